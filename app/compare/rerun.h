#pragma once

#include "compare/figures.h"
#include "compare/tables.h"
#include "runner/runner.h"

/// Sends cases' original requests again, changed, to see whether failures stop at their source.
namespace mendbench::compare {

struct RerunPlan {
    /// Each must pass canBeRerun().
    std::vector<repair::Case> cases;
    repair::CompiledRecipe recipe;
    /// In place of each case's system prompt, which `{{system}}` stands for. Nothing leaves it as it was.
    std::optional<std::string> system;
    /// Holds replies to the schema.
    bool constrained = false;
    /// With a new system prompt, sends the unchanged request too, since some failures go away on any second try.
    bool withControl = true;

    bool hasControl() const { return withControl && system; }
    size_t calls() const { return cases.size() * (hasControl() ? 2 : 1); }
};

/// Whether a case has an input to send, and an output to hold the new one against.
bool canBeRerun(const repair::Case& subject);
/// The case's first system message; empty if it has none.
std::string systemPromptOf(const repair::Case& subject);

/// A case with one answer to its request, judged as it stands.
struct Response {
    repair::Case subject;
    schema::Verdict verdict = schema::Verdict::Error;
    std::optional<bool> right;
    /// Its first problem, or its first difference from the expected answer.
    std::string problem;
    repair::Tokens tokens = 0;

    bool passes() const { return verdict == schema::Verdict::Valid && right != false; }
    bool isError() const { return verdict == schema::Verdict::Error; }
    /// "shape", or "valid, wrong".
    std::string ending() const;
};

struct RerunCase {
    Response logged;
    Response changed;
    std::optional<Response> control;

    bool isFixed() const { return !logged.passes() && changed.passes(); }
    bool isBroken() const { return logged.passes() && !changed.passes() && !changed.isError(); }
};

/// `deliver` gets the cases in order, from one worker thread at a time.
runner::Halt rerun(const RerunPlan& plan, repair::Model& model, const runner::Pricing& pricing, runner::Runner& calls,
                   const std::function<void(RerunCase)>& deliver, const std::stop_token& stop);

/// A row for the log, the control and the changed request.
Table rerunTable(const std::vector<RerunCase>& cases);
/// How many were fixed and broken, and whether the change is more than chance.
std::string describeRerun(const std::vector<RerunCase>& cases);

} // namespace mendbench::compare
