#include "compare/reports.h"

#include "compare/tables.h"
#include "repair/run_json.h"
#include "system/files.h"

#include <QDate>
#include <kainjow/mustache.hpp>

namespace mendbench::compare {
namespace {

using json::concat;
using Data = kainjow::mustache::data;
using Fields = kainjow::mustache::object;
using List = kainjow::mustache::list;

/// Fills in resources/export/page.html, which escapes every value. `part` names the template for its body.
std::string page(const std::string& title, const char* part, const Fields& content)
{
    Data values(Fields{{"title", title}, {part, content}});
    for (const char* name : {"report.css", "table.html", "folded.html", "comparison.html", "run.html"})
        values.set(name, kainjow::mustache::partial(
                             [text = system::readTextFile(QString(":/export/") + name)] { return text; }));
    return kainjow::mustache::mustache(system::readTextFile(":/export/page.html")).render(values);
}

/// False for a table with nothing under its header.
Data section(const std::string& heading, const Table& table)
{
    if (table.size() < 2)
        return Data(false);
    List rows;
    for (const auto& row : std::span(table).subspan(1))
        rows.emplace_back(Fields{{"cells", List(row.begin(), row.end())}});
    return Fields{{"heading", heading}, {"columns", List(table[0].begin(), table[0].end())}, {"rows", rows}};
}

Data folded(const std::string& summary, const std::string& text)
{
    return Fields{{"summary", summary}, {"text", text}};
}

void addChecks(List& parts, const repair::Recipe& recipe)
{
    for (const auto& [address, text] : recipe.schemaFiles)
        parts.push_back(folded("Schema file " + address, text));
    for (const repair::Rule& rule : recipe.rules)
        parts.push_back(folded(concat("Rule: ", rule.place, " ", rule.message), rule.expression));
}

void addContext(List& parts, const repair::Case& subject, const std::string& prefix)
{
    for (const auto& [name, text] : {std::pair("Input", repair::inputText(subject.input)),
                                     {"Expected answer", subject.expected},
                                     {"Tool", subject.tool},
                                     {"Stop reason", subject.stopReason},
                                     {"Other fields", subject.fields}}) {
        if (!text.empty())
            parts.push_back(folded(prefix + name, text));
    }
}

List testedParts(const Plan& plan)
{
    constexpr size_t mostCases = 500;
    const repair::Recipe shared = plan.variants.back().recipe.portable();
    List parts;
    for (const Variant& variant : plan.variants) {
        if (variant.isBaseline())
            continue;
        parts.push_back(folded(concat(variant.name, ": ", variant.settings.empty() ? variant.model : variant.settings,
                                      variant.recipe->mendLocally ? ", with local mending" : ", no local mending"),
                               variant.recipe->prompt.text));
        if (variant.recipe->schema != shared.schema)
            parts.push_back(folded("Schema of " + variant.name, variant.recipe->schema));
    }
    const bool ownSchemas = shared.ownSchemas && std::ranges::any_of(plan.cases, [](const repair::Case& subject) {
                                return !subject.schema.empty();
                            });
    parts.push_back(folded(ownSchemas ? "Schema of the cases that have none of their own" : "Schema", shared.schema));
    addChecks(parts, shared);
    for (const repair::Case& subject : std::span(plan.cases).first(std::min(plan.cases.size(), mostCases)))
        addContext(parts, {.input = subject.input, .expected = subject.expected}, concat("Case ", subject.id, ": "));
    return parts;
}

/// The output, cut at its problems.
List markedPieces(const repair::Step& step)
{
    List pieces;
    size_t at = 0;
    for (const schema::Problem& problem : step.judgement.problems) {
        if (problem.span.start < at)
            continue;
        pieces.emplace_back(Fields{{"plain", step.output.substr(at, problem.span.start - at)},
                                   {"marked", std::string(problem.span.in(step.output))}});
        at = problem.span.end;
    }
    pieces.emplace_back(Fields{{"plain", step.output.substr(at)}});
    return pieces;
}

Data stepFields(const repair::Run& run, const repair::Step& step)
{
    const bool call = step.source == repair::Source::Call;
    List notes;
    for (const repair::Fix& fix : std::span(step.fixes).first(std::min(step.fixes.size(), schema::maxListedProblems)))
        notes.emplace_back(std::string(fix.name));
    for (const schema::Problem& problem : step.judgement.problems)
        notes.emplace_back(problem.message);
    return Fields{{"name", call ? concat("call ", std::to_string(step.calls), " (", run.turnOf(step).reply.model, ")")
                                : std::string(sourceName(step.source))},
                  {"verdict", std::string(verdictName(step.judgement.verdict))},
                  {"prompt", call ? folded("Prompt", run.turnOf(step).prompt) : Data(false)},
                  {"pieces", markedPieces(step)},
                  {"notes", notes}};
}

} // namespace

std::string htmlReport(const Comparison& comparison, int ceiling, const std::vector<std::string>& charts)
{
    const Plan& plan = comparison.plan();
    List images;
    for (const std::string& svg : charts)
        images.emplace_back(QByteArray::fromStdString(svg).toBase64().toStdString());
    List tables{
        section("By layer", layerTable(comparison, ceiling)), section("By ceiling", ceilingTable(comparison)),
        section("Where failures go", flowTable(comparison, ceiling)),
        section(comparison.hasAnswers() ? "Right answers by failure group" : "Faithful repairs by failure group",
                groupTable(comparison, ceiling)),
        section("Cases", caseTable(comparison, ceiling))};
    std::erase_if(tables, [](const Data& table) { return table.is_false(); });
    const std::string extent =
        concat(json::counted(plan.cases.size(), "case"), ", ", json::counted(plan.repeats, "repeat"), ", ceiling ",
               std::to_string(ceiling), ". ", std::to_string(comparison.doneCount()), " of ",
               json::counted(comparison.cellCount(), "run"), " done. Exported on ",
               QDate::currentDate().toString(Qt::ISODate).toStdString(), ".");
    return page(plan.title, "comparison",
                {{"extent", extent},
                 {"lead", describeLead(comparison, ceiling)},
                 {"variants", section("Variants", summaryTable(comparison, ceiling))},
                 {"charts", images},
                 {"tables", tables},
                 {"tested", testedParts(plan)}});
}

std::string htmlOfRun(const repair::Run& run, const std::string& note)
{
    const repair::Result result = run.result();
    List context;
    addContext(context, run.subject(), "");
    context.push_back(folded("Schema", run.contract().schema->text()));
    addChecks(context, run.recipe().portable({&run.subject(), 1}));
    List steps;
    for (const repair::Step& step : std::span(run.steps()).first(result.step + 1))
        steps.push_back(stepFields(run, step));
    Table changes{{"Kind", "Path", "Before", "After", "Why"}};
    for (const repair::Change& change : result.changes)
        changes.push_back(
            {std::string(changeKindName(change.kind)), change.pointer, change.before, change.after, change.note});
    constexpr size_t mostNamed = 10;
    std::vector<std::string> differences;
    for (const repair::Difference& difference : result.differences | std::views::take(mostNamed))
        differences.push_back(difference.describe());
    if (result.differences.size() > mostNamed)
        differences.push_back(concat("and ", std::to_string(result.differences.size() - mostNamed), " more"));
    const std::string lead =
        concat("Outcome: ", outcomeName(result.outcome), ", after ", json::counted(result.calls, "call"),
               " of at most ", std::to_string(run.recipe()->ceiling), ". ", result.error,
               result.right == true ? "It is the expected answer." : "",
               differences.empty() ? "" : concat("It is not the expected answer: ", json::joined(differences, "; ")));
    std::vector<std::string> origin{run.subject().id, run.subject().model,
                                    run.subject().time.transform(repair::isoTime).value_or("")};
    std::erase(origin, "");
    return page(run.subject().id.empty() ? "Mendbench run" : "Run of " + run.subject().id, "run",
                {{"lead", lead},
                 {"origin", json::joined(origin, " · ")},
                 {"remark", note},
                 {"context", context},
                 {"steps", steps},
                 {"changes", section("Changes", changes)}});
}

} // namespace mendbench::compare
