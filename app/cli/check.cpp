#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gates.h"
#include "cli/job.h"
#include "cli/summary.h"
#include "compare/figures.h"
#include "logs/export.h"
#include "logs/tally.h"

namespace mendbench::cli {
namespace {

using json::concat;
using schema::Verdict;

/// Stands for a file in the location of an output that is in no log; the offset is then its number.
constexpr uint16_t noFile = UINT16_MAX;

/// The results for some records, ready to print.
struct Piece {
    logs::Tally tally;
    logs::CauseSamples samples;
    repair::RightCounts answers;
    std::string text;
    std::string firstError;
    /// Records that had no schema.
    size_t unchecked = 0;
    size_t passedOver = 0;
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
        piece.passedOver =
            chunk.forEachRecord(m_reader, [&](const logs::Record& record, const logs::Location& location) {
                check(record, location, piece);
            });
        return piece;
    }

    void check(const logs::Record& record, const logs::Location& location, Piece& piece)
    {
        const schema::Judgement& judgement =
            m_judge.judge(record, m_arguments.summary ? schema::Detail::Groups : schema::Detail::Full);
        piece.unchecked +=
            m_job.schemas.empty() && record.schema.empty() && record.error.empty() && judgement.verdict != Verdict::Text
                ? 1
                : 0;
        m_groups.clear();
        piece.tally.add(judgement, m_groups);
        if (piece.firstError.empty() && !judgement.error.empty())
            piece.firstError = record.error.empty() ? concat(record.id, ": ", judgement.error) : record.error;
        const std::string& expected = m_decisions.empty() ? record.expected : m_decisions.expectedOf(record);
        const auto right = m_judge.isRight(expected, judgement);
        piece.answers.add(right, judgement.valid());
        if (m_arguments.summary) {
            piece.samples.add(record, location, judgement, m_judge.document());
            return;
        }
        const auto differences =
            judgement.valid() && right == false
                ? repair::differencesFrom(expected, m_judge.document().root(), m_job.recipe->ignored)
                : std::vector<repair::Difference>();
        if (m_arguments.json)
            logs::appendVerdictLine(piece.text, record, judgement, m_arguments.withInput, right, differences);
        else
            describe(record, judgement, differences, piece.text);
    }

private:
    void describe(const logs::Record& record, const schema::Judgement& judgement,
                  const std::vector<repair::Difference>& differences, std::string& out) const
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
        if (m_job.single && (judgement.valid() || judgement.verdict == Verdict::Text))
            addLine(verdictName(judgement.verdict), "");
        for (const repair::Difference& difference : differences)
            addLine("wrong: ", difference.describe());
        if (!judgement.hints.empty())
            addLine("hint: ", json::describe({json::Fault::LostBackslash, judgement.hints[0]}, record.output));
    }

    const Arguments& m_arguments;
    const Job& m_job;
    const repair::Decisions& m_decisions = m_job.workspace().decisions;
    logs::RecordReader m_reader{m_arguments.withInput || !m_decisions.empty() ? logs::RecordReader::WithInput
                                                                              : logs::RecordReader::ForChecking};
    logs::RecordJudge m_judge;
    std::vector<logs::Tally::GroupId> m_groups;
};

/// Says what was not checked, or how much was.
void reportCoverage(const Arguments& arguments, const Job& job, const Piece& total)
{
    if (total.unchecked > 0)
        printMessage(concat(
            "note: there was no schema", job.single ? "" : " for " + json::counted(total.unchecked, "record"),
            job.recipe.contract().rules ? ", so only syntax and rules were checked" : ", so only syntax was checked"));
    if (total.passedOver > 0 && !arguments.summary)
        printMessage(concat("note: passed over ", json::counted(total.passedOver, "line that is", "lines that are"),
                            " no model call"));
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
    // Freeing thousands of cached schemas one by one would only delay the exit.
    [[maybe_unused]] static const auto* volatile const keptUntilExit = new repair::CompiledRecipe(job.recipe);
    Piece total;
    logs::Tally& tally = total.tally;
    std::string& firstError = total.firstError;
    {
        ProgressBar progress(!arguments.summary);
        const auto deliver = [&](const Piece& piece) {
            tally.merge(piece.tally);
            total.samples.merge(piece.samples);
            total.answers.add(piece.answers);
            total.passedOver += piece.passedOver;
            firstError = firstError.empty() ? piece.firstError : firstError;
            total.unchecked += piece.unchecked;
            printOutput(piece.text);
            if (job.isLive())
                flushOutput();
            progress.show(piece.progress);
        };
        Piece own;
        Checker checker(arguments, job);
        for (size_t number = 0; number < job.outputs.size(); ++number)
            checker.check(job.outputs[number], {.offset = number, .file = noFile}, own);
        deliver(own);
        if (!job.log.empty())
            job.chunks().process({}, [&] { return Checker(arguments, job); }, deliver);
    }
    if (arguments.summary) {
        const auto read = [&](const logs::Location& at) {
            return at.file == noFile ? job.outputs[at.offset] : readRecord(job.log, at);
        };
        printOutput(summaryOf({tally, total.passedOver, total.samples.advise(job.recipe, read), total.answers},
                              arguments, job));
    }
    flushOutput();
    reportCoverage(arguments, job, total);
    const size_t valid = tally.count(Verdict::Valid);
    const size_t texts = tally.count(Verdict::Text);
    if (!arguments.summary && !arguments.json && !job.single)
        printMessage(concat(std::to_string(valid), " of ", json::counted(tally.records() - texts, "record"), " valid",
                            texts > 0 ? concat(", beside ", json::counted(texts, "plain chat turn")) : "",
                            total.answers.expected > 0 ? "; " + compare::describe(total.answers) : ""));
    if (arguments.summary && !firstError.empty())
        printMessage("first error: " + firstError);
    if (tally.records() == 0)
        throw std::invalid_argument(total.passedOver > 0 ? "the log holds no model calls" : "the log holds no records");
    if (texts == tally.records() && !job.single)
        throw std::invalid_argument("every record is a plain chat turn, so nothing was checked; to judge them all the "
                                    "same, name their field with --field output=PATH");
    bool passed = arguments.minimumRate ? meetsGate(tally.validShare(), *arguments.minimumRate, "is valid")
                                        : arguments.minimumRight || valid + texts == tally.records();
    if (arguments.minimumRight)
        passed = meetsRightGate(total.answers, *arguments.minimumRight) && passed;
    return tally.count(Verdict::Error) > 0 ? exitError : passed ? exitPassed : exitFailed;
}

} // namespace mendbench::cli
