#include "cli/summary.h"

#include "cli/console.h"
#include "compare/figures.h"
#include "logs/view.h"
#include "repair/run_json.h"

namespace mendbench::cli {
namespace {

using json::concat;
using schema::Verdict;
using Table = std::vector<std::vector<std::string>>;

constexpr size_t groupsShown = 10;
constexpr size_t slicesShown = 20;
constexpr std::array verdicts = {Verdict::Valid,    Verdict::Syntax, Verdict::Shape,
                                 Verdict::Semantic, Verdict::Error,  Verdict::Text};

std::vector<const logs::Group*> topGroups(const logs::Tally& tally)
{
    std::vector<const logs::Group*> groups;
    for (const logs::Tally::GroupId id : tally.largestFirst()) {
        if (groups.size() < groupsShown)
            groups.push_back(&tally.groups()[id]);
    }
    return groups;
}

/// Nothing unless the arguments ask for it.
std::optional<logs::View> explanationOf(const Arguments& arguments, const Job& job)
{
    if (!arguments.explain && arguments.breakdown.empty())
        return std::nullopt;
    const auto index = std::make_shared<const logs::Index>(logs::buildIndex(job.log, job.recipe, {}));
    const auto survey = std::make_shared<const logs::Survey>(logs::surveyOf(*index, arguments.breakdown, {}));
    for (const std::string& field : arguments.breakdown) {
        if (survey->find(field)->values.size() == 1)
            throw std::invalid_argument(concat("--by ", field, ": no record has that field. The fields are: ",
                                               json::shortened(json::joined(logs::fieldsOf(job.log), ", "), 600)));
    }
    return logs::makeView(logs::Findings(index, survey), {.breakdown = arguments.breakdown}, {}, {});
}

std::vector<std::string> promptVersionsOf(const logs::View& view)
{
    const std::vector<std::string>& texts = view.survey->find(logs::promptField)->values;
    return {texts.begin() + 1, texts.begin() + std::min(texts.size(), slicesShown + 1)};
}

void writeExplanation(json::Writer& writer, const logs::View& view)
{
    writer.objects("fields", view.fields, [&](const logs::RankedField& field) {
        writer.field("field", field.field).field("matters", field.matters);
    });
    writer.field("by", view.breakdown);
    writer.objects("breakdown", view.slices, [&](const logs::Slice& slice) {
        writer.field("values", slice.labels).field("records", slice.verdicts.total());
        for (const Verdict verdict : verdicts)
            writer.field(verdictName(verdict), slice.verdicts.of(verdict));
    });
    writer.field("system_prompts", promptVersionsOf(view));
    writer.objects("shifts", view.shifts, [&](const logs::Shift& shift) {
        writer.field("line", view.index->rows[shift.row].line)
            .field("time", shift.time > 0 ? std::optional(repair::isoTime(shift.time)) : std::nullopt);
        writer.field("before", shift.before).field("after", shift.after).field("with", shift.changes);
    });
    if (const logs::RetryRates& rates = view.retries; rates.retried > 0) {
        writer.field("tasks", rates.tasks).field("retried", rates.retried);
        writer.field("valid_at_first", rates.validAtFirst).field("valid_after_retries", rates.validAtLast);
    }
}

std::string summaryJson(const CheckTotals& totals, const std::optional<logs::View>& view)
{
    const logs::Tally& tally = totals.tally;
    std::string out;
    json::Writer writer(out);
    writer.line([&] {
        writer.field("records", tally.records());
        for (const Verdict verdict : verdicts)
            writer.field(verdictName(verdict), tally.count(verdict));
        writer.field("cut_off", tally.cutOff()).field("passed_over", totals.passedOver);
        repair::writeRightCounts(writer, totals.answers);
        if (!tally.valuesMet().empty())
            writer.objects("rules", tally.valuesMet(), [&](size_t count) { writer.field("values", count); });
        writer.objects("causes", totals.causes, [&](const logs::Advice& advice) {
            writer.field("cause", causeName(advice.cause)).field("records", advice.records);
            writer.field("cure", cureName(advice.cure)).field("advice", advice.text);
            writer.objects("examples", advice.examples, [&](const auto& example) {
                writer.field("fault", example.first).field("id", example.second);
            });
            if (advice.loosening)
                writer.field("schema", advice.loosening->text);
        });
        writer.objects("groups", topGroups(tally), [&](const logs::Group* group) {
            writer.field("layer", verdictName(group->layer))
                .field("path", group->path)
                .field("rule", group->rule)
                .field("title", group->title());
            writer.field("records", group->records).field("values", group->commonestValues());
        });
        if (view)
            writeExplanation(writer, *view);
    });
    return out;
}

std::string section(std::string_view title, const Table& rows)
{
    return rows.empty() ? "" : concat("\n", plain(std::string(title)), "\n", alignedTable(rows));
}

std::string explanationText(const logs::View& view)
{
    Table shifts;
    for (const logs::Shift& shift : view.shifts)
        shifts.push_back(
            {shift.time > 0 ? repair::isoTime(shift.time) : "line " + std::to_string(view.index->rows[shift.row].line),
             shift.describe()});
    Table slices;
    for (const logs::Slice& slice : std::span(view.slices).first(std::min(view.slices.size(), slicesShown))) {
        slices.push_back(slice.labels);
        slices.back().push_back(json::counted(slice.verdicts.total(), "record"));
        slices.back().push_back(compare::percent(slice.verdicts.valid(), slice.verdicts.judged()) + " valid");
        if (slice.verdicts.judged() < slice.verdicts.total())
            slices.back().back() += " of " + std::to_string(slice.verdicts.judged());
    }
    if (view.slices.size() > slicesShown)
        slices.push_back({concat("and ", std::to_string(view.slices.size() - slicesShown), " more")});
    Table versions;
    for (const std::string& text : promptVersionsOf(view))
        versions.push_back({"version " + std::to_string(versions.size() + 1), json::quote(json::shortened(text, 100))});
    std::vector<std::string> telling;
    for (const logs::RankedField& field : view.fields) {
        if (field.matters)
            telling.push_back(field.field);
    }
    const std::string retries = view.retries.describe();
    return concat(section("Changes", shifts.empty() ? Table{{"The valid share is steady."}} : shifts),
                  section("Fields that go with failing",
                          {{telling.empty() ? "None, beyond chance." : json::joined(telling, ", ")}}),
                  section(concat("By ", json::joined(view.breakdown, " and "), ", worst first"), slices),
                  section("System prompts", versions.size() > 1 ? versions : Table()),
                  section("Retries", retries.empty() ? Table() : Table{{retries}}));
}

std::string summaryText(const CheckTotals& totals)
{
    const logs::Tally& tally = totals.tally;
    Table counts{{"records", std::to_string(tally.records())}};
    for (const Verdict verdict : verdicts) {
        const size_t count = tally.count(verdict);
        if (verdict != Verdict::Text || count > 0)
            counts.push_back(
                {std::string(verdictName(verdict)), std::to_string(count),
                 verdict == Verdict::Text || verdict == Verdict::Error ? "" : compare::percent(count, tally.judged())});
        if (verdict == Verdict::Syntax && tally.cutOff() > 0)
            counts.back().push_back(concat("of which ", std::to_string(tally.cutOff()), " cut off"));
    }
    if (totals.passedOver > 0)
        counts.push_back({"other lines", std::to_string(totals.passedOver)});
    Table causes;
    for (const logs::Advice& advice : totals.causes) {
        std::vector<std::string> examples;
        examples.reserve(advice.examples.size());
        for (const auto& [fault, id] : advice.examples)
            examples.push_back(fault);
        causes.push_back({std::to_string(advice.records), std::string(causeName(advice.cause))});
        if (!examples.empty())
            causes.push_back({"", concat("  such as ", json::joined(examples, ", "))});
        causes.push_back({"", "  " + advice.text});
    }
    Table groups;
    for (const logs::Group* group : topGroups(tally))
        groups.push_back({std::to_string(group->records), std::string(verdictName(group->layer)), group->title(),
                          group->commonestValues()});
    const std::string answers = compare::describe(totals.answers);
    return concat(alignedTable(counts), section("Expected answers", answers.empty() ? Table() : Table{{answers}}),
                  section("Causes", causes), section("Top failures", groups));
}

} // namespace

std::string summaryOf(const CheckTotals& totals, const Arguments& arguments, const Job& job)
{
    const std::optional<logs::View> view = explanationOf(arguments, job);
    return arguments.json ? summaryJson(totals, view) : summaryText(totals) + (view ? explanationText(*view) : "");
}

} // namespace mendbench::cli
