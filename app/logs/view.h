#pragma once

#include "logs/index.h"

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
    Mendable,
    NowValid,
    NowFailing
};
constexpr size_t showCount = 11;
enum class SortKey : uint8_t { Line, Id, Verdict, Problem, Model, Time, Tokens };

/// A stretch of times or, in a log without times, of row numbers. The end is exclusive.
using Period = std::pair<uint32_t, uint32_t>;

struct Query {
    Show show = Show::All;
    /// A group by its layer and title, and a model by its name, since their numbers change when a log is judged again.
    std::optional<std::pair<schema::Verdict, std::string>> group;
    std::optional<std::string> model;
    std::optional<Period> period;
    /// Looked for in ids, models, outputs and errors, in any letter case.
    std::string text;
    SortKey sortKey = SortKey::Line;
    bool descending = false;
};

using VerdictCounts = std::array<uint32_t, schema::verdictCount>;

/// The rows that a query selects, with totals. The query's scope is what its model, period and text select.
struct View {
    IndexPtr index;
    std::vector<uint32_t> rows;
    /// How many rows in scope each Show selects.
    std::array<size_t, showCount> counts{};
    /// How many rows in scope are in each of the tally's groups.
    std::vector<size_t> groupCounts;
    /// Whether periods are times.
    bool timed = false;
    std::vector<std::pair<Period, VerdictCounts>> periods;
    /// In the order of Index::models.
    std::vector<VerdictCounts> byModel;
};

/// Each row's verdict under an earlier standard, to tell which have flipped.
using Baseline = std::vector<schema::Verdict>;

View makeView(IndexPtr index, const Query& query, const Baseline& baseline, const std::stop_token& stop);

} // namespace mendbench::logs
