#pragma once

#include "schema/validator.h"

#include <atomic>

namespace mendbench::rules {

struct Rule {
    /// A JSON Pointer in which "*" stands for every item or member. Empty for the whole output.
    std::string place;
    /// JavaScript that is true when the rule holds.
    std::string expression;
    std::string message;

    bool operator==(const Rule&) const = default;
};

/// Reads a JSON list of {"place", "expression", "message"}. Throws std::runtime_error with the cause.
std::vector<Rule> parseRules(std::string_view text);

/// Why an expression is not JavaScript; empty if it is. Runs none of it.
std::string syntaxError(const std::string& expression);

/// Runs rules in a bare engine with no I/O, one engine a thread. Needs a QCoreApplication.
class ScriptRules final : public schema::RuleSet {
public:
    explicit ScriptRules(std::vector<Rule> rules);
    /// Null if no rule has an expression.
    static std::shared_ptr<const schema::RuleSet> make(const std::vector<Rule>& rules);

    std::vector<Failure> check(const json::Document& document) const override;

private:
    std::vector<Rule> m_rules;
    /// A rule that keeps running out of time is not run again, so that a long log still ends.
    mutable std::vector<std::atomic<int>> m_timeouts;
};

/// The index of the rule that an EvaluationError's message blames, if any.
std::optional<size_t> blamedRule(std::string_view error);

} // namespace mendbench::rules
