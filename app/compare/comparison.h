#pragma once

#include "logs/record.h"
#include "repair/run.h"
#include "rules/rules.h"

namespace mendbench::compare {

struct Variant {
    std::string name;
    repair::Prompt prompt;
    /// Empty for the baseline, which only mends locally.
    std::string model;
    bool mendLocally = true;
    /// If empty, each case's own schema applies, or else the plan's.
    std::string schemaText;
    /// For a million tokens.
    std::optional<double> inputPrice;
    std::optional<double> outputPrice;
    std::optional<int> tokenCap;
    /// The model and its settings in words.
    std::string settings;

    bool isBaseline() const { return model.empty(); }
    std::optional<double> cost(repair::Tokens input, repair::Tokens output) const;
};

/// The free variant that every comparison is measured against.
Variant baseline();

struct Plan {
    std::string title;
    /// Only `id`, `output`, `schema`, `error` and `truncated` matter.
    std::vector<logs::Record> cases;
    std::vector<Variant> variants;
    std::string schemaText;
    schema::Options schemaOptions;
    std::vector<rules::Rule> rules;
    int ceiling = repair::defaultCeiling;
    int repeats = 1;
    /// Replies are reused only among plans with the same label, so a new one asks the models afresh.
    std::string cacheLabel;
};

/// How a run stands under one ceiling.
struct Standing {
    repair::Outcome outcome = repair::Outcome::Failed;
    schema::Verdict verdict = schema::Verdict::Valid;
    int calls = 0;
    repair::Tokens inputTokens;
    repair::Tokens outputTokens;
    double seconds = 0;
};

/// One case under one variant, in one repeat.
struct Cell {
    std::vector<repair::Turn> turns;
    /// Why the server failed, if it did.
    std::string failure;
    /// Item k is for ceiling k.
    std::vector<Standing> standings;
    /// The layer at which the original fails, and its failure groups.
    schema::Verdict layer = schema::Verdict::Valid;
    std::vector<std::string> groups;

    Cell() = default;
    explicit Cell(const repair::Run& run);
};

/// A plan with the results so far. Copies share both, so taking one is cheap.
class Comparison {
public:
    explicit Comparison(Plan plan);

    const Plan& plan() const { return m_shared->plan; }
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
    struct Shared {
        Plan plan;
        std::map<std::string, schema::SchemaPtr> schemas;
        std::shared_ptr<const schema::RuleSet> rules;
    };
    std::shared_ptr<const Shared> m_shared;
    std::vector<std::shared_ptr<const Cell>> m_cells;
};

} // namespace mendbench::compare
