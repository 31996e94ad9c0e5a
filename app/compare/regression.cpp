#include "compare/regression.h"

#include "system/files.h"
#include "json/writer.h"

#include <QXmlStreamWriter>

namespace mendbench::compare {
namespace {

using json::concat;
using repair::Outcome;

int rankOf(Outcome outcome)
{
    return outcome == Outcome::Failed ? 0 : outcome == Outcome::Review ? 1 : 2;
}

std::optional<Outcome> outcomeNamed(const json::Value* name)
{
    for (size_t number = 0; name && number < repair::outcomeCount; ++number) {
        if (outcomeName(static_cast<Outcome>(number)) == name->text())
            return static_cast<Outcome>(number);
    }
    return std::nullopt;
}

/// XML has no way to write most control characters.
QString forXml(std::string_view text)
{
    QString written = system::toQString(text);
    for (QChar& character : written) {
        if (character.unicode() < ' ' || character.unicode() >= 0xFFFE)
            character = QChar::ReplacementCharacter;
    }
    return written;
}

void writeSuite(QXmlStreamWriter& xml, const SetReport& report, bool newCasesFail)
{
    const auto tagOf = [&](const CaseCheck& check) -> QString {
        return check.isError()                                      ? "error"
               : check.failsSet() && (newCasesFail || check.before) ? "failure"
               : check.now.passes()                                 ? ""
                                                                    : "skipped";
    };
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", forXml(report.name));
    xml.writeAttribute("tests", QString::number(report.checks.size()));
    for (const auto& [attribute, tag] : {std::pair("failures", "failure"), {"errors", "error"}, {"skipped", "skipped"}})
        xml.writeAttribute(attribute, QString::number(std::ranges::count(report.checks, tag, tagOf)));
    for (const CaseCheck& check : report.checks) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", forXml(report.name));
        xml.writeAttribute("name", forXml(check.now.id));
        if (const QString tag = tagOf(check); !tag.isEmpty()) {
            xml.writeEmptyElement(tag);
            xml.writeAttribute("message", forXml(check.describe()));
        }
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

} // namespace

std::string endingText(Outcome outcome, std::optional<bool> right)
{
    return concat(outcomeName(outcome), !right || outcome == Outcome::Failed ? "" : *right ? ", right" : ", wrong");
}

CaseEnding CaseEnding::of(const repair::Case& subject, const repair::Result& result)
{
    return {subject.id, result.outcome, result.right, result.right == true ? "" : result.firstConcern()};
}

bool CaseEnding::passes() const
{
    return right.value_or(outcome == Outcome::Valid || outcome == Outcome::Repaired || outcome == Outcome::Text);
}

std::string_view trendName(Trend trend)
{
    constexpr std::array<std::string_view, 4> names = {"new", "same", "better", "worse"};
    return names[static_cast<size_t>(trend)];
}

Trend CaseCheck::trend() const
{
    if (!before || isError())
        return before ? Trend::Same : Trend::New;
    const auto order =
        std::pair(now.passes(), rankOf(now.outcome)) <=> std::pair(before->passes(), rankOf(before->outcome));
    return std::is_gt(order) ? Trend::Better : std::is_lt(order) ? Trend::Worse : Trend::Same;
}

bool CaseCheck::failsSet() const
{
    return trend() == Trend::Worse || (!before && !isError() && !now.passes());
}

std::string CaseCheck::describe() const
{
    const std::string ending = now.outcome == Outcome::Failed ? now.reason
                                                              : concat(endingText(now.outcome, now.right),
                                                                       now.reason.empty() ? "" : ": ", now.reason);
    if (!before || trend() == Trend::Same)
        return concat(isError() ? "" : before ? "as before: " : "new: ", ending);
    return concat(trendName(trend()), ": was ", endingText(before->outcome, before->right), "; now ", ending);
}

Baseline::Baseline(std::string_view text)
{
    json::Document document;
    size_t number = 0;
    for (const std::string_view line : json::splitLines(text)) {
        ++number;
        if (json::isBlank(line))
            continue;
        if (!document.parse(line))
            throw std::invalid_argument(concat("line ", std::to_string(number), " is not one JSON value: ",
                                               schema::judge(line, {}).problems[0].message));
        const json::Value* id = document.root().find("id");
        const auto outcome = id ? outcomeNamed(document.root().find("outcome")) : std::nullopt;
        if (!outcome)
            throw std::invalid_argument(
                concat("line ", std::to_string(number),
                       R"( has no "id" and "outcome"; a baseline is what repair --json prints)"));
        const json::Value* right = document.root().find("right");
        m_endings[std::string(id->text())].push_back(
            {std::string(id->text()), *outcome,
             right && right->isBoolean() ? std::optional(right->isTrue()) : std::nullopt});
    }
}

std::string Baseline::textOf(const std::vector<CaseCheck>& checks)
{
    std::string text;
    json::Writer writer(text);
    for (const CaseCheck& check : checks) {
        // An outage must not wipe out what was known of a case.
        const CaseEnding& ending = check.isError() && check.before ? *check.before : check.now;
        writer.line([&] {
            writer.field("id", ending.id).field("outcome", outcomeName(ending.outcome)).field("right", ending.right);
        });
    }
    return text;
}

CaseCheck Baseline::check(CaseEnding now)
{
    CaseCheck result{std::move(now)};
    if (const auto found = m_endings.find(result.now.id); found != m_endings.end() && !found->second.empty()) {
        if (found->second.front().outcome != Outcome::Error)
            result.before = found->second.front();
        found->second.pop_front();
    }
    return result;
}

std::vector<std::string> Baseline::unmet() const
{
    std::vector<std::string> ids;
    for (const auto& [id, endings] : m_endings)
        ids.insert(ids.end(), endings.size(), id);
    return ids;
}

SetReport SetReport::of(const Comparison& comparison, Baseline baseline)
{
    SetReport report{comparison.plan().title};
    for (size_t number = 0; number < comparison.plan().cases.size(); ++number) {
        if (const size_t cell = comparison.cellNumber(number, 0, 0); comparison.cell(cell))
            report.checks.push_back(
                baseline.check(CaseEnding::of(comparison.plan().cases[number], comparison.finishedRun(cell).result())));
    }
    report.gone = comparison.doneCount() == comparison.cellCount() ? baseline.unmet().size() : 0;
    return report;
}

std::string SetReport::describe() const
{
    const auto passing = std::ranges::count_if(checks, &CaseEnding::passes, &CaseCheck::now);
    std::vector<std::string> parts;
    for (const Trend trend : {Trend::Better, Trend::Worse, Trend::New}) {
        if (count(trend) > 0 && count(Trend::New) < checks.size())
            parts.push_back(concat(std::to_string(count(trend)), " ", trendName(trend)));
    }
    if (gone > 0)
        parts.push_back(concat(std::to_string(gone), " of the baseline's gone"));
    if (errors() > 0)
        parts.push_back(json::counted(errors(), "error"));
    return concat(std::to_string(passing), " of ", json::counted(checks.size(), "case passes", "cases pass"), "; ",
                  !parts.empty()          ? json::joined(parts, ", ")
                  : count(Trend::New) > 0 ? "no baseline yet"
                                          : "none has changed");
}

std::string junitXml(const std::vector<SetReport>& reports, bool newCasesFail)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const SetReport& report : reports)
        writeSuite(xml, report, newCasesFail);
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace mendbench::compare
