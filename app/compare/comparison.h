#pragma once

#include "repair/decisions.h"
#include "repair/run.h"
#include "runner/budget.h"

namespace mendbench::compare {

struct Variant {
    std::string name;
    repair::CompiledRecipe recipe;
    /// Empty for the baseline, which only mends locally.
    std::string model;
    runner::Pricing pricing;
    /// The model and its settings in words.
    std::string settings;

    bool isBaseline() const { return model.empty(); }
    std::optional<double> cost(repair::Tokens input, repair::Tokens output, int64_t cached = 0) const
    {
        return isBaseline() ? 0 : recipe->laterModel.empty() ? pricing.cost(input, output, cached) : std::nullopt;
    }
};

/// The free variant that every comparison is measured against.
Variant baseline(const repair::CompiledRecipe& recipe);

struct Plan {
    std::string title;
    std::vector<repair::Case> cases;
    /// At least one. All have the same ceiling.
    std::vector<Variant> variants;
    int repeats = 1;
    /// Replies are reused only among plans with the same label, so a new one asks the models afresh.
    std::string cacheLabel;

    int ceiling() const { return variants.front().recipe->ceiling; }
};

/// How a run ends under one ceiling.
struct CeilingResult {
    repair::Outcome outcome = repair::Outcome::Failed;
    schema::Verdict verdict = schema::Verdict::Valid;
    int calls = 0;
    repair::Tokens inputTokens;
    repair::Tokens outputTokens;
    int64_t cachedInputTokens = 0;
    double seconds = 0;
    std::optional<bool> right;
};

/// One case under one variant, in one repeat.
struct Cell {
    std::vector<repair::Turn> turns;
    /// Why the server failed, if it did.
    std::string failure;
    /// Item k is for ceiling k.
    std::vector<CeilingResult> byCeiling;
    /// The layer at which the original fails, and its failure groups.
    schema::Verdict layer = schema::Verdict::Valid;
    std::vector<std::string> groups;
    /// The original's first problem.
    std::string problem;

    Cell() = default;
    explicit Cell(const repair::Run& run);
};

/// A plan with the results so far. Copies share both, so taking one is cheap.
class Comparison {
public:
    explicit Comparison(Plan plan);

    const Plan& plan() const { return *m_plan; }
    /// Whether any case has an expected answer. Variants are then ranked by their right rate.
    bool hasAnswers() const { return m_hasAnswers; }
    /// The same results, with the answers that the user has given since, and with these places left out too.
    Comparison judgedBy(const repair::Decisions& decisions, const std::vector<std::string>& ignored) const;
    /// How many expected answers judgedBy() has brought. They are mostly the variants' own outputs, accepted in review.
    size_t laterAnswers() const { return m_laterAnswers; }
    /// Cells are numbered case by case, so that an unfinished comparison is still paired.
    size_t cellCount() const { return m_cells.size(); }
    size_t cellNumber(size_t caseNumber, size_t variant, size_t repeat) const;
    size_t caseOf(size_t cell) const { return cell / (plan().variants.size() * plan().repeats); }
    size_t variantOf(size_t cell) const { return cell % plan().variants.size(); }
    size_t repeatOf(size_t cell) const { return cell / plan().variants.size() % plan().repeats; }
    /// Null until it is done.
    const Cell* cell(size_t number) const { return m_cells[number].get(); }
    void setCell(size_t number, std::shared_ptr<const Cell> cell) { m_cells[number] = std::move(cell); }
    size_t doneCount() const;

    /// The cell's run before any call, and as it ended.
    repair::Run freshRun(size_t cell) const { return runWith(cell, {}); }
    repair::Run finishedRun(size_t cell) const;
    repair::Run runWith(size_t cell, const std::vector<repair::Turn>& turns, const std::string& failure = {}) const;

private:
    std::shared_ptr<const Plan> m_plan;
    std::vector<std::shared_ptr<const Cell>> m_cells;
    bool m_hasAnswers;
    size_t m_laterAnswers = 0;
};

} // namespace mendbench::compare
