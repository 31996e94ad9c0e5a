#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "compare/figures.h"
#include "logs/export.h"
#include "logs/tally.h"
#include "json/writer.h"

namespace mendbench::cli {
namespace {

using json::concat;
using schema::Verdict;

constexpr size_t groupsShown = 10;
constexpr std::array verdicts = {Verdict::Valid, Verdict::Syntax, Verdict::Shape, Verdict::Semantic, Verdict::Error};

/// The results for some records, ready to print.
struct Piece {
    logs::Tally tally;
    std::string text;
    std::string firstError;
    /// Records that had no schema.
    size_t unchecked = 0;
    double progress = 1;
};

class Checker {
public:
    Checker(const Arguments& arguments, const Job& job)
        : m_arguments(arguments)
        , m_job(job)
        , m_judge(job.recipe)
    {
    }

    Piece operator()(const logs::Chunk& chunk)
    {
        Piece piece{.progress = chunk.progress};
        piece.text.reserve(m_arguments.summary ? 0 : chunk.bytes.size());
        m_judge.prepareFor(chunk, m_reader);
        chunk.forEachRecord(m_reader, [&](const logs::Record& record, auto...) { check(record, piece); });
        return piece;
    }

    void check(const logs::Record& record, Piece& piece)
    {
        const schema::Judgement& judgement =
            m_judge.judge(record, m_arguments.summary ? schema::Detail::Groups : schema::Detail::Full);
        piece.unchecked += m_job.schemas.empty() && record.schema.empty() && record.error.empty() ? 1 : 0;
        m_groups.clear();
        piece.tally.add(judgement, m_groups);
        if (piece.firstError.empty() && !judgement.error.empty())
            piece.firstError = record.error.empty() ? concat(record.id, ": ", judgement.error) : record.error;
        if (m_arguments.summary)
            return;
        if (m_arguments.json)
            logs::appendVerdictLine(piece.text, record, judgement);
        else
            describe(record, judgement, piece.text);
    }

private:
    void describe(const logs::Record& record, const schema::Judgement& judgement, std::string& out) const
    {
        const auto addLine = [&](std::string_view kind, std::string_view text) {
            out += plain(concat(m_job.single ? "" : record.id + ": ", kind, text)) + '\n';
        };
        for (const schema::Problem& problem : judgement.problems)
            addLine(concat(verdictName(problem.layer), ": "), problem.message);
        if (judgement.problemCount > judgement.problems.size())
            addLine("and ", json::counted(judgement.problemCount - judgement.problems.size(), "more problem"));
        if (judgement.verdict == Verdict::Error)
            addLine("error: ", judgement.error);
        if (judgement.valid() && m_job.single)
            addLine("valid", "");
        if (!judgement.hints.empty())
            addLine("hint: ", json::describe({json::Fault::LostBackslash, judgement.hints[0]}, record.output));
    }

    const Arguments& m_arguments;
    const Job& m_job;
    logs::RecordReader m_reader{logs::RecordReader::ForChecking};
    logs::RecordJudge m_judge;
    std::vector<logs::Tally::GroupId> m_groups;
};

std::vector<const logs::Group*> topGroups(const logs::Tally& tally)
{
    std::vector<const logs::Group*> groups;
    for (const logs::Tally::GroupId id : tally.largestFirst()) {
        if (groups.size() < groupsShown)
            groups.push_back(&tally.groups()[id]);
    }
    return groups;
}

std::string summaryJson(const logs::Tally& tally)
{
    std::string out;
    json::Writer writer(out);
    writer.line([&] {
        writer.field("records", tally.records());
        for (const Verdict verdict : verdicts)
            writer.field(verdictName(verdict), tally.count(verdict));
        writer.field("cut_off", tally.cutOff());
        if (!tally.valuesMet().empty()) {
            writer.objects("rules", tally.valuesMet(), [&](size_t count) { writer.field("values", count); });
        }
        writer.objects("groups", topGroups(tally), [&](const logs::Group* group) {
            writer.field("layer", verdictName(group->layer))
                .field("path", group->path)
                .field("rule", group->rule)
                .field("title", group->title());
            writer.field("records", group->records).field("values", group->commonestValues());
        });
    });
    return out;
}

std::string summaryText(const logs::Tally& tally)
{
    std::vector<std::vector<std::string>> totals{{"records", std::to_string(tally.records())}};
    for (const Verdict verdict : verdicts) {
        totals.push_back({std::string(verdictName(verdict)), std::to_string(tally.count(verdict)),
                          compare::percent(tally.count(verdict), tally.records())});
        if (verdict == Verdict::Syntax && tally.cutOff() > 0)
            totals.back().push_back(concat("of which ", std::to_string(tally.cutOff()), " cut off"));
    }
    std::vector<std::vector<std::string>> groups;
    for (const logs::Group* group : topGroups(tally))
        groups.push_back({std::to_string(group->records), std::string(verdictName(group->layer)), group->title(),
                          group->commonestValues()});
    return alignedTable(totals) + (groups.empty() ? "" : "\nTop failures\n" + alignedTable(groups));
}

/// Says what was not checked, or how much was.
void reportCoverage(const Arguments& arguments, const Job& job, const Piece& total)
{
    if (total.unchecked > 0)
        printMessage(concat(
            "note: there was no schema", job.single ? "" : " for " + json::counted(total.unchecked, "record"),
            job.recipe.contract().rules ? ", so only syntax and rules were checked" : ", so only syntax was checked"));
    const std::vector<size_t>& met = total.tally.valuesMet();
    for (size_t rule = 0; rule < met.size(); ++rule) {
        if (met[rule] == 0 || !arguments.json)
            printMessage(concat(met[rule] == 0 ? "warning: rule " : "rule ", std::to_string(rule + 1), " met ",
                                json::counted(met[rule], "value")));
    }
}

} // namespace

int runCheck(const Arguments& arguments)
{
    const Job job(arguments);
    Piece total;
    logs::Tally& tally = total.tally;
    std::string& firstError = total.firstError;
    {
        ProgressBar progress(!arguments.summary);
        const auto deliver = [&](const Piece& piece) {
            tally.merge(piece.tally);
            firstError = firstError.empty() ? piece.firstError : firstError;
            total.unchecked += piece.unchecked;
            printOutput(piece.text);
            progress.show(piece.progress);
        };
        Piece own;
        Checker checker(arguments, job);
        for (const logs::Record& record : job.outputs)
            checker.check(record, own);
        deliver(own);
        if (!job.log.empty())
            logs::ChunkReader(job.log).process({}, [&] { return Checker(arguments, job); }, deliver);
    }
    if (arguments.summary)
        printOutput(arguments.json ? summaryJson(tally) : summaryText(tally));
    flushOutput();
    reportCoverage(arguments, job, total);
    const size_t valid = tally.count(Verdict::Valid);
    if (!arguments.summary && !arguments.json && !job.single)
        printMessage(concat(std::to_string(valid), " of ", json::counted(tally.records(), "record"), " valid"));
    if (arguments.summary && !firstError.empty())
        printMessage("first error: " + firstError);
    if (tally.records() == 0)
        throw std::invalid_argument("the log holds no records");
    const bool passed =
        arguments.minimumRate ? tally.validShare() >= *arguments.minimumRate - 1e-12 : valid == tally.records();
    if (arguments.minimumRate && !passed)
        printMessage(concat(compare::percent(tally.validShare()), " is valid, below the minimum of ",
                            compare::percent(*arguments.minimumRate)));
    return tally.count(Verdict::Error) > 0 ? exitError : passed ? exitPassed : exitFailed;
}

} // namespace mendbench::cli
