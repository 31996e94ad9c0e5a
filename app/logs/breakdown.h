#pragma once

#include "logs/survey.h"

/// Answers "since when" and "on which model or prompt" from a judged log and its survey.
namespace mendbench::logs {

struct VerdictCounts {
    std::array<uint32_t, schema::verdictCount> counts{};

    void add(schema::Verdict verdict) { ++counts[static_cast<size_t>(verdict)]; }
    uint32_t of(schema::Verdict verdict) const { return counts[static_cast<size_t>(verdict)]; }
    uint32_t total() const;
    /// Errors and chat turns count in no rate.
    uint32_t judged() const { return total() - of(schema::Verdict::Error) - of(schema::Verdict::Text); }
    uint32_t valid() const { return of(schema::Verdict::Valid); }
};

/// The records with one value of a field, or one pair of values of two.
struct Slice {
    std::vector<std::string> labels;
    VerdictCounts verdicts;
};

/// Worst first: by how many more records fail than the overall rate would give.
std::vector<Slice> breakDown(const Index& index, std::span<const uint32_t> rows,
                             std::span<const Column* const> columns);

struct RankedField {
    std::string field;
    /// Whether its values' valid shares differ by more than chance.
    bool matters = false;
};
/// The fields with more than one value, those that best tell valid from failing first.
std::vector<RankedField> rankFields(const Index& index, const Survey& survey);

/// A lasting change of the valid share that chance does not explain.
struct Shift {
    /// The first row after it, and that row's time; 0 if the log has none.
    uint32_t row = 0;
    uint32_t time = 0;
    double before = 0;
    double after = 0;
    /// Such as "model: small to large". Empty if no field changed with it.
    std::vector<std::string> changes;

    /// "valid fell from 90% to 61%, with model: small to large".
    std::string describe() const;
};
/// In order of time, or of position in a log without times.
std::vector<Shift> findShifts(const Index& index, const Survey& survey);

/// Over the tasks in a log with retries, where a chain is one task.
struct RetryRates {
    size_t tasks = 0;
    size_t retried = 0;
    size_t validAtFirst = 0;
    size_t validAtLast = 0;

    /// Empty if nothing was retried.
    std::string describe() const;
};
RetryRates retryRatesOf(const Index& index, const Survey& survey);

} // namespace mendbench::logs
