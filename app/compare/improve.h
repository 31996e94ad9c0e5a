#pragma once

#include "compare/execution.h"
#include "compare/tables.h"
#include "runner/sample.h"

/// Looks for a better prompt on half of some cases, and reports the winner only on the other half.
namespace mendbench::compare {

constexpr size_t leastImproveCases = 8;

struct ImprovePlan {
    std::string title;
    /// The prompt to improve, with the model that repairs.
    Variant current;
    std::vector<repair::Case> tuning;
    std::vector<repair::Case> heldOut;
    /// How many rewrites to ask for.
    int rewrites = 4;
    /// Also tries the current prompt led by some tuning cases with their expected answers.
    bool withExamples = true;

    /// Takes the distinct cases that need a call and, if any has an expected answer, have one. Throws
    /// std::invalid_argument if too few are left, or the prompt has no words to improve.
    void split(std::vector<repair::Case> cases, unsigned seed = runner::defaultSeed);
    /// The cases, and the most calls that it could take.
    std::string describe() const;
};

struct Candidate {
    repair::Prompt prompt;
    /// "current", "rewrite 2", "with the facts" or "with examples".
    std::string origin;
    /// On the tuning cases that it was tried on.
    size_t good = 0;
    size_t usable = 0;
    size_t tried = 0;
    int64_t tokens = 0;
    /// Why it is out; empty while it is in.
    std::string fate;
};

struct Improvement {
    /// The current prompt comes first.
    std::vector<Candidate> candidates;
    /// The rival that did best in tuning, if it beat the current prompt there.
    std::optional<size_t> winner;
    /// The winner, and then the current prompt.
    std::optional<Comparison> heldOut;
    /// What is being done or, at the end, what was found.
    std::string status;
    /// The winner's lead on the held-out cases is more than chance.
    bool isBetter = false;
    bool ranOutOfBudget = false;

    Table table() const;
};

struct Improver {
    std::shared_ptr<repair::Model> model;
    /// It proposes the rewrites.
    std::shared_ptr<repair::Model> writer;
    runner::Pricing writerPricing;
    /// A third of the budget is kept for the held-out cases.
    runner::Settings settings;
    std::function<void(const Improvement&)> progressed;
    /// Puts the last comparison in the history.
    std::function<void(const Comparison&)> keepHeldOut;

    /// Throws std::runtime_error if a server fails, and std::invalid_argument if the budget cannot be enforced.
    Improvement run(const ImprovePlan& plan, const std::stop_token& stop) const;
};

} // namespace mendbench::compare
