#include "schema/validator.h"

#include "schema/arbiter.h"
#include "schema/messages.h"
#include "json/pointer.h"

namespace mendbench::schema {

using namespace json;

SchemaPtr Contract::anySchema()
{
    static const SchemaPtr schema = std::make_shared<const Schema>("");
    return schema;
}

Guide guideFor(const Schema& schema)
{
    return {&schema.outline(), [&schema](const Document& value) { return passes(schema, value.root()); }};
}

void findViolations(const Schema& schema, const Document& document, std::vector<Violation>& violations)
{
    explain(schema, document.root(), violations);
    for (const Value* node = &document.root(); document.hasRepeatedKeys() && node != document.root().after(); ++node) {
        if (node->isRepeatedKey())
            violations.push_back({Check::RepeatedKey, Verdict::Shape, node, nullptr, "duplicate key", node->text()});
    }
}

Judgement judge(std::string_view text, const Contract& contract)
{
    return Validator().judge(text, contract);
}

const Judgement& Validator::judge(std::string_view text, const Contract& contract, Detail detail, Encoding encoding)
{
    m_judgement.verdict = Verdict::Valid;
    m_judgement.cutOff = false;
    m_judgement.problemCount = 0;
    m_judgement.problems.clear();
    m_judgement.hints.clear();
    m_judgement.valuesMet.clear();
    m_judgement.error.clear();
    try {
        if (!contract.schema->ok())
            throw EvaluationError(concat("the schema is broken: ", contract.schema->error()));
        if (text.size() > maxOutputBytes)
            throw EvaluationError("the output is larger than the limit of 16 MB");
        if (!m_document.parse(text, encoding))
            judgeSyntax(contract, detail);
        else if (contract.schema->undeclaredTool().empty())
            judgeValues(contract, detail);
        else
            refuseTool(*contract.schema);
    } catch (const EvaluationError& error) {
        m_judgement = {.verdict = Verdict::Error, .error = error.what()};
    }
    return m_judgement;
}

void Validator::judgeSyntax(const Contract& contract, Detail detail)
{
    const std::string_view text = m_document.text();
    const size_t offset = m_document.errorOffset();
    const Span stop{offset, offset + characterAt(text, offset).size};
    if (m_document.status() == ParseStatus::Invalid)
        m_recovery = recover(text, guideFor(*contract.schema));
    else
        m_recovery = {{{m_document.status() == ParseStatus::TooDeep ? Fault::TooDeep : Fault::NotUtf8, stop}}};

    const auto isError = [](const Finding& finding) { return finding.fault != Fault::LostBackslash; };
    if (std::ranges::none_of(m_recovery.findings, isError))
        m_recovery.findings.push_back({Fault::Unexpected, stop});
    const Finding* obstacle = m_recovery.obstacle();
    if (obstacle && isPastLimit(obstacle->fault))
        throw EvaluationError(describe(*obstacle, text));
    m_judgement.verdict = Verdict::Syntax;
    m_judgement.cutOff = obstacle && isCutOff(obstacle->fault);

    PositionFinder positions(text);
    for (const Finding& finding : m_recovery.findings) {
        if (!isError(finding) || ++m_judgement.problemCount > maxListedProblems)
            continue;
        // Grouping needs each kind of fault only once.
        if (detail == Detail::Groups &&
            std::ranges::find(m_judgement.problems, finding.fault, &Problem::fault) != m_judgement.problems.end())
            continue;
        Problem& problem = m_judgement.problems.emplace_back();
        problem.rule = faultName(finding.fault);
        problem.fault = finding.fault;
        problem.span = finding.span;
        if (detail == Detail::Full) {
            // A string that is cut off is marked whole, but the place to look is its end.
            const size_t at = finding.fault == Fault::CutOffInString ? finding.span.end : finding.span.start;
            problem.position = positions.at(finding.span.start);
            const Position named = at == finding.span.start ? problem.position : PositionFinder(positions).at(at);
            problem.message = concat("line ", std::to_string(named.line), ", column ", std::to_string(named.column),
                                     ": ", describe(finding, text));
            if (isMendable(finding.fault))
                problem.cure = m_recovery.editsOf(finding);
        }
    }
}

void Validator::refuseTool(const Schema& schema)
{
    constexpr size_t longestList = 300;
    const std::string name = quote(shortened(schema.undeclaredTool(), 60));
    m_judgement.verdict = Verdict::Shape;
    m_judgement.problemCount = 1;
    m_judgement.problems.push_back(
        {.layer = Verdict::Shape,
         .check = Check::UndeclaredTool,
         .rule = "undeclared tool",
         .found = name,
         .span = m_document.root().span(),
         .message = concat("the output calls ", name, ", which is not a declared tool; expected one of ",
                           shortened(joined(schema.tools(), ", "), longestList))});
}

void Validator::judgeValues(const Contract& contract, Detail detail)
{
    if (detail == Detail::Full)
        m_judgement.hints = suspectEscapes(m_document);
    m_violations.clear();
    findViolations(*contract.schema, m_document, m_violations);
    const auto refused = contract.arbiter ? arbitrate(*contract.arbiter) : std::vector<RuleSet::Failure>();
    if (!m_violations.empty()) {
        const bool shape = std::ranges::find(m_violations, Verdict::Shape, &Violation::layer) != m_violations.end();
        m_judgement.verdict = shape ? Verdict::Shape : Verdict::Semantic;
        std::erase_if(m_violations, [&](const Violation& violation) { return violation.layer != m_judgement.verdict; });
        m_judgement.problemCount =
            listProblems(*contract.schema, m_document, m_violations, detail == Detail::Full, m_judgement.problems);
    }
    if (m_judgement.verdict == Verdict::Shape)
        return;
    addFailures(refused);
    if (contract.rules)
        addFailures(runRules(*contract.rules));
}

std::vector<RuleSet::Failure> Validator::arbitrate(const RuleSet& arbiter)
{
    return schema::arbitrate(arbiter, m_document, m_violations);
}

std::vector<RuleSet::Failure> Validator::runRules(const RuleSet& rules)
{
    try {
        RuleSet::Findings findings = rules.check(m_document);
        m_judgement.valuesMet = std::move(findings.valuesMet);
        return std::move(findings.failures);
    } catch (const EvaluationError&) {
        // A rule may fairly trip over a value that the schema has already refused.
        if (m_judgement.valid())
            throw;
        return {};
    }
}

void Validator::addFailures(const std::vector<RuleSet::Failure>& failures)
{
    if (failures.empty())
        return;
    const Locator locator(m_document.root());
    auto& problems = m_judgement.problems;
    m_judgement.verdict = Verdict::Semantic;
    for (const auto& [value, message, expression] : failures) {
        if (++m_judgement.problemCount > maxListedProblems)
            continue;
        Problem problem{Verdict::Semantic,
                        Check::Rule,
                        message,
                        locator.pointer(*value, true),
                        {},
                        value->isContainer() ? "" : preview(*value),
                        value->span(),
                        false,
                        locator.pointer(*value)};
        problem.message =
            concat(placeName(problem.pointer),
                   problem.found.empty() ? " breaks a rule: " : concat(" is ", problem.found, "; "), message);
        problem.schemaLocation = expression;
        problems.push_back(std::move(problem));
    }
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) { return problem.span.start; });
    PositionFinder positions(m_document.text());
    for (Problem& problem : problems)
        problem.position = positions.at(problem.span.start);
}

} // namespace mendbench::schema
