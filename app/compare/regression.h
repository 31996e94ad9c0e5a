#pragma once

#include "compare/comparison.h"

#include <deque>

/// Which cases got better or worse than in an earlier run of the same cases.
namespace mendbench::compare {

/// "review" or, with an expected answer, "review, right".
std::string endingText(repair::Outcome outcome, std::optional<bool> right);

struct CaseEnding {
    std::string id;
    repair::Outcome outcome = repair::Outcome::Failed;
    std::optional<bool> right;
    /// Why it does not pass; empty if it does.
    std::string reason;

    static CaseEnding of(const repair::Case& subject, const repair::Result& result);
    /// Right or, with no expected answer, faithful.
    bool passes() const;
};

enum class Trend : uint8_t { New, Same, Better, Worse };
std::string_view trendName(Trend trend);

struct CaseCheck {
    CaseEnding now;
    /// Nothing if the baseline lacks the case, or could not judge it.
    std::optional<CaseEnding> before;

    /// Being right counts first; then faithful is better than review, and that than failed. An error is Same.
    Trend trend() const;
    bool isError() const { return now.outcome == repair::Outcome::Error; }
    /// It got worse, or it is new and does not pass.
    bool failsSet() const;
    /// "worse: was repaired, now failed: …".
    std::string describe() const;
};

/// An earlier run's endings. Cases are matched by id, and those that share one by their order.
class Baseline {
public:
    Baseline() = default;
    /// Takes the lines of `repair --json`, or of textOf(). Throws std::invalid_argument.
    explicit Baseline(std::string_view text);
    static std::string textOf(const std::vector<CaseCheck>& checks);

    /// Uses up the case's entry.
    CaseCheck check(CaseEnding now);
    /// The ids that check() has not met.
    std::vector<std::string> unmet() const;

private:
    std::map<std::string, std::deque<CaseEnding>> m_endings;
};

/// One set's results.
struct SetReport {
    std::string name;
    std::vector<CaseCheck> checks;
    /// How many of the baseline's cases the set no longer has.
    size_t gone = 0;

    /// Of the first variant's cells that are done.
    static SetReport of(const Comparison& comparison, Baseline baseline);
    size_t count(Trend trend) const { return std::ranges::count(checks, trend, &CaseCheck::trend); }
    size_t failures() const { return std::ranges::count_if(checks, &CaseCheck::failsSet); }
    size_t errors() const { return std::ranges::count_if(checks, &CaseCheck::isError); }
    /// "9 of 12 cases pass; 1 better, 2 worse, 3 new".
    std::string describe() const;
};

/// A case that does not pass, and did not in the baseline either, is marked as skipped. With `newCasesFail` false, so
/// is one that the baseline lacks.
std::string junitXml(const std::vector<SetReport>& reports, bool newCasesFail = true);

} // namespace mendbench::compare
