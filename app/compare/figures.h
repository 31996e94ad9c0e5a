#pragma once

#include "compare/comparison.h"
#include "compare/statistics.h"
#include "repair/outcome_counts.h"

#include <array>

/// The figures of a comparison. The page, the command line and the reports all take them from here.
namespace mendbench::compare {

/// One variant under one ceiling, over the cells that are done. Failed attempts and cached replies count in the costs.
struct Figures {
    size_t runs = 0;
    size_t errors = 0;
    size_t usable = 0;
    size_t faithful = 0;
    /// Repeats of a case are not independent, so the intervals count cases.
    Rate usableRate;
    Rate faithfulRate;
    /// Among the runs whose case has an expected answer.
    size_t expected = 0;
    size_t right = 0;
    size_t validButWrong = 0;
    Rate rightRate;
    /// The right runs and their rate or, in a comparison with no expected answers, the faithful ones.
    size_t good = 0;
    Rate goodRate;
    int64_t calls = 0;
    size_t cachedCalls = 0;
    repair::Tokens inputTokens = 0;
    repair::Tokens outputTokens = 0;
    int64_t cachedInputTokens = 0;
    std::optional<double> cost;
    /// What was spent on the runs that could be good. In a comparison with expected answers, those are the runs that
    /// have one.
    struct {
        int64_t calls = 0;
        repair::Tokens tokens = 0;
        std::optional<double> cost;
    } scored;
    /// Of the runs that made a call.
    double medianSeconds = 0;
    double slowSeconds = 0; ///< the 95th percentile

    repair::Tokens tokens() const { return repair::add(inputTokens, outputTokens); }
    std::optional<double> perGood(std::optional<double> total) const;
};

/// With `layer`, only the cases whose original fails there.
Figures figuresOf(const Comparison& comparison, size_t variant, int ceiling, std::optional<schema::Verdict> layer = {});

/// What a comparison ranks by: "right" if it has expected answers, and else "faithful".
std::string_view measureOf(const Comparison& comparison);
/// Whether a run meets that measure; nothing if it counts neither way.
std::optional<bool> isGood(const Comparison& comparison, const CeilingResult& result);

/// Two variants' good runs, case by case.
struct Pairing {
    size_t wins = 0;
    size_t losses = 0;
    double chance = 1;

    bool isReal() const { return chance < 0.05; }
    /// "p = 0.031".
    std::string chanceText() const;
};
Pairing pair(const Comparison& comparison, size_t variant, size_t rival, int ceiling);

/// The variant with the highest good rate; among equals, the highest usable rate, then the fewest tokens.
size_t leader(const Comparison& comparison, int ceiling);
/// The same among those that call a model, if any does.
size_t bestWithModel(const Comparison& comparison, int ceiling);
/// Says on how many cases one variant beats another, and whether that is more than chance.
std::string describePair(const Comparison& comparison, size_t variant, size_t rival, int ceiling);
/// Says who leads whom, and whether the lead is real.
std::string describeLead(const Comparison& comparison, int ceiling);
/// "A third call: +0.4 points for +31% tokens".
std::string describeNextCall(const Comparison& comparison, size_t variant, int ceiling);

/// How many runs went from one verdict to another at a call.
using Flow = std::array<std::array<size_t, schema::verdictCount>, schema::verdictCount>;
/// Call 0 is local mending of the original.
Flow flowOf(const Comparison& comparison, size_t variant, int call);

struct GroupResult {
    std::string group;
    /// For each variant: the good runs, and all the runs, whose original is in the group.
    std::vector<std::pair<size_t, size_t>> mended;
};
/// Largest first.
std::vector<GroupResult> resultsByGroup(const Comparison& comparison, int ceiling);

bool variantsDisagree(const Comparison& comparison, size_t caseNumber, int ceiling);

/// "41.0% right (41 of 100); 7 valid but wrong". Empty if nothing has an expected answer.
std::string describe(const repair::RightCounts& counts);
/// "0.0123 USD".
std::string moneyText(double amount, std::string_view currency);
std::string percent(double share);
/// 0.0% if the whole is 0.
std::string percent(size_t part, size_t whole);

} // namespace mendbench::compare
