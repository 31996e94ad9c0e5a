#include "compare/reports.h"

#include "compare/tables.h"
#include "system/files.h"
#include <QDate>

namespace mendbench::compare {
namespace {

using json::concat;

std::string escaped(std::string_view text)
{
    return system::toQString(text).toHtmlEscaped().toStdString();
}

/// `inside` must be HTML already.
std::string element(std::string_view name, std::string_view inside, std::string_view style = {})
{
    return concat("<", name, style.empty() ? "" : concat(" class=\"", style, "\""), ">", inside, "</", name, ">");
}

std::string page(const std::string& title, const std::string& body)
{
    return concat(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
        R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">)"
        R"(<meta name="viewport" content="width=device-width">)",
        element("title", escaped(title)), element("style", system::readTextFile(":/export/report.css")), "</head>\n",
        element("body", element("h1", escaped(title)) + body), "</html>\n");
}

std::string section(std::string_view heading, const Table& table)
{
    std::string rows;
    for (const auto& row : table) {
        std::string cells;
        for (const std::string& cell : row)
            cells += element(&row == table.data() ? "th" : "td", escaped(cell));
        rows += element("tr", cells) + "\n";
    }
    return table.size() < 2 ? "" : element("h2", heading) + element("table", rows);
}

std::string folded(const std::string& summary, std::string_view text)
{
    return element("details", element("summary", escaped(summary)) + element("pre", escaped(text)));
}

std::string markedOutput(const repair::Step& step)
{
    const std::string_view text = step.output;
    std::string html;
    size_t at = 0;
    for (const schema::Problem& problem : step.judgement.problems) {
        if (problem.span.start < at)
            continue;
        html += escaped(text.substr(at, problem.span.start - at)) +
                element("mark", escaped(problem.span.in(text)), verdictName(problem.layer));
        at = problem.span.end;
    }
    return element("pre", html + escaped(text.substr(at)));
}

} // namespace

std::string htmlReport(const Comparison& comparison, int ceiling, const std::vector<std::string>& charts)
{
    const Plan& plan = comparison.plan();
    std::string body =
        element("p", concat(json::counted(plan.cases.size(), "case"), ", ", json::counted(plan.repeats, "repeat"),
                            ", ceiling ", std::to_string(ceiling), ". ", std::to_string(comparison.doneCount()), " of ",
                            json::counted(comparison.cellCount(), "run"), " done. Exported on ",
                            QDate::currentDate().toString(Qt::ISODate).toStdString(), "."));
    body += element("p", escaped(describeLead(comparison, ceiling)), "lead") +
            section("Variants", summaryTable(comparison, ceiling));
    body +=
        element("p",
                "Usable: passes in the end. Faithful: also, every change can be read from the original. Errors count "
                "in neither rate.",
                "note");
    for (const std::string& svg : charts)
        body += concat(R"(<img alt="Chart of the ceiling table below" src="data:image/svg+xml;base64,)",
                       QByteArray::fromStdString(svg).toBase64().toStdString(), "\">");
    body += section("By layer", layerTable(comparison, ceiling)) + section("By ceiling", ceilingTable(comparison));
    body += section("Where failures go", flowTable(comparison, ceiling)) +
            section("Faithful repairs by failure group", groupTable(comparison, ceiling));
    body += section("Cases", caseTable(comparison, ceiling)) + element("h2", "What was tested");
    for (const Variant& variant : plan.variants) {
        if (variant.isBaseline())
            continue;
        body += folded(concat(variant.name, ": ", variant.settings.empty() ? variant.model : variant.settings,
                              variant.mendLocally ? ", with local mending" : ", no local mending"),
                       variant.prompt.text);
        if (!variant.schemaText.empty())
            body += folded("Schema of " + variant.name, variant.schemaText);
    }
    const bool ownSchemas =
        std::ranges::any_of(plan.cases, [](const logs::Record& record) { return !record.schema.empty(); });
    body += folded(ownSchemas ? "Schema of the cases that have none of their own" : "Schema", plan.schemaText);
    for (const rules::Rule& rule : plan.rules)
        body += folded(concat("Rule: ", rule.place, " ", rule.message), rule.expression);
    return page(plan.title, body);
}

std::string htmlOfRun(const std::string& title, const repair::Run& run)
{
    const repair::Result result = run.result();
    std::string body = element(
        "p",
        escaped(concat("Outcome: ", outcomeName(result.outcome), ", after ", json::counted(result.calls, "call"),
                       " of at most ", std::to_string(run.setup().ceiling), ". ", result.error)),
        "lead");
    body += folded("Schema", run.setup().contract.schema->text());
    for (const repair::Step& step : std::span(run.steps()).first(result.step + 1)) {
        const bool call = step.source == repair::Source::Call;
        const std::string_view verdict = verdictName(step.judgement.verdict);
        const std::string name =
            call ? concat("call ", std::to_string(step.calls), " (", run.turnOf(step).reply.model, ")")
                 : std::string(sourceName(step.source));
        body += element("h2", concat(escaped(name), ": ", element("mark", verdict, verdict)), "step");
        if (call)
            body += folded("Prompt", run.turnOf(step).prompt);
        std::string notes;
        for (const repair::Fix& fix :
             std::span(step.fixes).first(std::min(step.fixes.size(), schema::maxListedProblems)))
            notes += element("li", escaped(fix.name));
        for (const schema::Problem& problem : step.judgement.problems)
            notes += element("li", escaped(problem.message));
        body += markedOutput(step) + element("ul", notes);
    }
    Table changes{{"Kind", "Path", "Before", "After", "Why"}};
    for (const repair::Change& change : result.changes)
        changes.push_back(
            {std::string(changeKindName(change.kind)), change.pointer, change.before, change.after, change.note});
    return page(title, body + section("Changes", changes));
}

} // namespace mendbench::compare
