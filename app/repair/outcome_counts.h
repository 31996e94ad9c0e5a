#pragma once

#include "repair/run.h"

#include <array>
#include <numeric>

namespace mendbench::repair {

/// How many runs ended each way. Errors and chat turns count in neither rate.
class OutcomeCounts {
public:
    void add(Outcome outcome) { ++m_counts[static_cast<size_t>(outcome)]; }
    void add(const OutcomeCounts& other)
    {
        std::ranges::transform(m_counts, other.m_counts, m_counts.begin(), std::plus());
    }

    size_t count(Outcome outcome) const { return m_counts[static_cast<size_t>(outcome)]; }
    size_t runs() const { return std::reduce(m_counts.begin(), m_counts.end()); }
    size_t errors() const { return count(Outcome::Error); }
    size_t judged() const { return runs() - errors() - count(Outcome::Text); }
    size_t faithful() const { return count(Outcome::Valid) + count(Outcome::Repaired); }
    size_t usable() const { return faithful() + count(Outcome::Review); }

private:
    std::array<size_t, outcomeCount> m_counts{};
};

} // namespace mendbench::repair
