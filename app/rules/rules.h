#pragma once

#include "repair/compiled_recipe.h"

#include <atomic>

namespace mendbench::rules {

using repair::Rule;

/// Compiles a recipe so that its rules run here.
repair::CompiledRecipe compile(repair::Recipe recipe, schema::Sources sources = {});

/// Reads a JSON list of {"place", "expression", "message"}. Throws std::runtime_error with the cause.
std::vector<Rule> parseRules(std::string_view text);

/// Why an expression is not JavaScript; empty if it is. Runs none of it.
std::string syntaxError(const std::string& expression);

/// Runs rules in a bare engine with no I/O, one engine a thread. Needs a QCoreApplication.
class ScriptRules final : public schema::RuleSet {
public:
    explicit ScriptRules(std::vector<Rule> rules);

    std::vector<Failure> check(const json::Document& document) const override;

private:
    std::vector<Rule> m_rules;
    /// A rule that keeps running out of time is not run again, so that a long log still ends.
    mutable std::vector<std::atomic<int>> m_timeouts;
};

/// The index of the rule that an EvaluationError's message blames, if any.
std::optional<size_t> blamedRule(std::string_view error);

} // namespace mendbench::rules
