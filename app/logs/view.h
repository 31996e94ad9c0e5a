#pragma once

#include "logs/breakdown.h"

namespace mendbench::logs {

enum class Show : uint8_t {
    All,
    Failures,
    Valid,
    Syntax,
    CutOff,
    Shape,
    Semantic,
    Error,
    Text,
    Mendable,
    Taught,
    Right,
    /// Valid, but not the expected answer.
    Wrong,
    NowValid,
    NowFailing,
    WithExpected
};
constexpr size_t showCount = 16;
enum class SortKey : uint8_t { Line, Id, Verdict, Problem, Model, Time, Tokens, Field };

/// A stretch of times or, in a log without times, of row numbers. The end is exclusive.
using Period = std::pair<uint32_t, uint32_t>;

struct Query {
    Show show = Show::All;
    /// A group by its layer and title, since its number changes when a log is judged again.
    std::optional<std::pair<schema::Verdict, std::string>> group;
    std::optional<Cause> cause;
    /// From a field to the label of the value that it must have.
    std::map<std::string, std::string> values;
    std::optional<Period> period;
    /// Looked for in ids, models, inputs, outputs and errors, in any letter case.
    std::string text;
    SortKey sortKey = SortKey::Line;
    /// For SortKey::Field.
    std::string sortField;
    bool descending = false;
    /// The one or two fields to break the log down by. With none, it is the one that ranks first.
    std::vector<std::string> breakdown;
};

/// What holds for a whole log, whatever the query.
struct Findings {
    IndexPtr index;
    /// Null until it is made, and the rest is empty until then.
    SurveyPtr survey;
    std::vector<RankedField> fields;
    std::vector<Shift> shifts;
    RetryRates retries;

    explicit Findings(IndexPtr judged, SurveyPtr surveyed = nullptr);
};

/// The rows that a query selects, with totals. The query's scope is what its values, period and text select.
struct View : Findings {
    std::vector<uint32_t> rows;
    /// How many rows in scope each Show selects, each of the tally's groups holds, and each cause has.
    std::array<size_t, showCount> counts{};
    std::vector<size_t> groupCounts;
    std::array<size_t, causeCount> causeCounts{};
    /// For the causes of the rows in scope.
    std::vector<Advice> advice;
    /// Whether periods are times.
    bool timed = false;
    /// Of the rows with the query's values.
    std::vector<std::pair<Period, VerdictCounts>> periods;
    /// The fields of `slices`, which hold the rows in scope but for the values of those fields.
    std::vector<std::string> breakdown;
    std::vector<Slice> slices;
};

/// Each row's verdict under an earlier standard, to tell which have flipped.
using Baseline = std::vector<schema::Verdict>;

View makeView(const Findings& findings, const Query& query, const Baseline& baseline, const std::stop_token& stop);

} // namespace mendbench::logs
