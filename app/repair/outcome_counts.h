#pragma once

#include "repair/run.h"

#include <array>
#include <numeric>

namespace mendbench::repair {

/// How outputs compare with their expected answers.
struct RightCounts {
    /// The outputs that could be judged and have an answer.
    size_t expected = 0;
    size_t right = 0;
    /// Valid as they stand, and yet wrong.
    size_t validButWrong = 0;

    void add(std::optional<bool> isRight, bool isValid)
    {
        expected += isRight ? 1 : 0;
        right += isRight == true ? 1 : 0;
        validButWrong += isValid && isRight == false ? 1 : 0;
    }
    void add(const RightCounts& other)
    {
        expected += other.expected;
        right += other.right;
        validButWrong += other.validButWrong;
    }
    double share() const { return static_cast<double>(right) / static_cast<double>(std::max<size_t>(expected, 1)); }
};

/// How many runs ended each way. Errors and chat turns count in neither rate.
class OutcomeCounts {
public:
    void add(Outcome outcome, std::optional<bool> right)
    {
        ++m_counts[static_cast<size_t>(outcome)];
        m_answers.add(right, outcome == Outcome::Valid);
    }
    void add(const OutcomeCounts& other)
    {
        std::ranges::transform(m_counts, other.m_counts, m_counts.begin(), std::plus());
        m_answers.add(other.m_answers);
    }

    size_t count(Outcome outcome) const { return m_counts[static_cast<size_t>(outcome)]; }
    size_t runs() const { return std::reduce(m_counts.begin(), m_counts.end()); }
    size_t errors() const { return count(Outcome::Error); }
    size_t judged() const { return runs() - errors() - count(Outcome::Text); }
    size_t faithful() const { return count(Outcome::Valid) + count(Outcome::Repaired); }
    size_t usable() const { return faithful() + count(Outcome::Review); }
    const RightCounts& answers() const { return m_answers; }

private:
    std::array<size_t, outcomeCount> m_counts{};
    RightCounts m_answers;
};

} // namespace mendbench::repair
