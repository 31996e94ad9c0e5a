#pragma once

#include "schema/evaluator.h"

namespace mendbench::schema {

/// The user's own checks, which belong to the semantic layer. Safe to call from any thread.
class RuleSet {
public:
    struct Failure {
        const json::Value* value;
        std::string message;
        std::string expression;
    };

    struct Findings {
        std::vector<Failure> failures;
        /// For each rule, how many values it was tried on.
        std::vector<size_t> valuesMet;
    };

    virtual ~RuleSet() = default;
    /// Throws EvaluationError if a rule is itself at fault.
    virtual Findings check(const json::Document& document) const = 0;
    /// The same rules, made quicker for outputs that are about to be checked; null if they cannot be. The result must
    /// not outlive this.
    virtual std::shared_ptr<const RuleSet> preparedFor(std::vector<std::string>&& /*outputs*/) const { return nullptr; }
};

/// What an output must meet. Cheap to copy and safe to share.
struct Contract {
    SchemaPtr schema = anySchema();
    std::shared_ptr<const RuleSet> rules;
    /// The user's own type that the schema was made from, such as a Pydantic model. It has the last word: a value that
    /// it accepts passes the schema, and what only it refuses is a semantic failure.
    std::shared_ptr<const RuleSet> arbiter;

    static SchemaPtr anySchema();
};

enum class Detail : uint8_t {
    Groups, ///< the verdict, and what grouping needs of each problem
    Full
};

/// Judges outputs layer by layer. It keeps its working memory between calls, so each thread needs its own.
class Validator {
public:
    /// The result lasts until the next call.
    const Judgement& judge(std::string_view text, const Contract& contract, Detail detail = Detail::Full,
                           json::Encoding encoding = json::Encoding::Unknown);

    /// What the last judge() parsed; after a syntax failure, what it recovered.
    const json::Document& document() const { return m_document; }
    const json::Recovery& recovery() const { return m_recovery; }

private:
    void judgeSyntax(const Contract& contract, Detail detail);
    void judgeValues(const Contract& contract, Detail detail);
    void refuseTool(const Schema& schema);
    /// Drops the violations that the arbiter does not share, and returns the failures that only it found.
    std::vector<RuleSet::Failure> arbitrate(const RuleSet& arbiter);
    std::vector<RuleSet::Failure> runRules(const RuleSet& rules);
    void addFailures(const std::vector<RuleSet::Failure>& failures);

    json::Document m_document;
    json::Recovery m_recovery;
    std::vector<Violation> m_violations;
    Judgement m_judgement;
};

Judgement judge(std::string_view text, const Contract& contract);

/// Every failed check in a parsed output, of both layers, repeated keys included.
void findViolations(const Schema& schema, const json::Document& document, std::vector<Violation>& violations);
/// Lets a schema guide the recovering parser. The guide must not outlive it.
json::Guide guideFor(const Schema& schema);

} // namespace mendbench::schema
