#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gates.h"
#include "cli/job.h"
#include "compare/figures.h"
#include "logs/export.h"
#include "repair/run_json.h"
#include "runner/parallel.h"
#include "store/history.h"
#include "store/test_sets.h"

namespace mendbench::cli {
namespace {

using json::concat;
using repair::Outcome;

/// The results for some records, ready to print.
struct RepairedPiece {
    repair::OutcomeCounts outcomes;
    int64_t calls = 0;
    repair::Tokens inputTokens = 0;
    repair::Tokens outputTokens = 0;
    std::string text;
    /// For standard error.
    std::vector<std::string> reviewNotes;
    /// Only for --baseline and --junit.
    std::vector<compare::CaseEnding> endings;
    double progress = 1;

    template <typename Spent>
    void addCosts(const Spent& spent)
    {
        calls += spent.calls;
        inputTokens = repair::add(inputTokens, spent.inputTokens);
        outputTokens = repair::add(outputTokens, spent.outputTokens);
    }
};

std::string tokensText(repair::Tokens input, repair::Tokens output)
{
    return input && output ? concat(std::to_string(*input), " tokens in, ", std::to_string(*output), " out")
                           : "tokens unknown";
}

class Repairer {
public:
    Repairer(const Arguments& arguments, Job& job)
        : m_arguments(arguments)
        , m_job(job)
        , m_model(job.model(arguments.models.empty() ? "" : arguments.models[0]))
        , m_recipe(job.variant(m_model.get()).recipe)
        , m_runner(settings())
    {
        if (m_model)
            requireEnforceable(arguments.budget, arguments.endpoint.pricing(), m_model->name());
    }

    bool hasModel() const { return m_model != nullptr; }
    runner::Runner& runner() { return m_runner; }

    void repairOne(const logs::Record& record, RepairedPiece& piece)
    {
        runner::Task task{repair::Run(m_job.workspace().decisions.applied(record), m_recipe), m_model.get(),
                          m_arguments.endpoint.pricing(), m_model ? store::History::newId().toStdString() : ""};
        repair::Run& run = task.run;
        if (m_runner.advance(task, {}) == runner::Halt::BudgetSpent)
            run.failCall(m_job.single || m_arguments.noHistory
                             ? "the budget is spent"
                             : "the budget is spent; the same command goes on from there");
        const repair::Result result = run.result();
        piece.outcomes.add(result.outcome, result.right);
        if (!m_arguments.baseline.empty() || !m_arguments.junit.empty())
            piece.endings.push_back(compare::CaseEnding::of(record, result));
        piece.addCosts(result);
        if (m_arguments.summary)
            return;
        for (const repair::Change& change : result.changes) {
            if (!change.faithful() && (m_job.single || !m_arguments.json))
                piece.reviewNotes.push_back(concat(m_job.single ? " " : record.id + ":", " ", describe(change)));
        }
        for (const repair::Difference& difference :
             std::span(result.differences).first(m_arguments.json ? 0 : result.differences.size()))
            piece.reviewNotes.push_back(
                concat(m_job.single ? " " : record.id + ":", " wrong: ", difference.describe()));
        if (m_arguments.json)
            piece.text += logs::resultLine(run, result, logs::ExportFormat::Jsonl, record.numericId);
        else if (m_job.single)
            describeSingle(run, result, piece.text);
        else
            piece.text +=
                plain(concat(record.id, ": ",
                             result.outcome == Outcome::Failed ? "" : compare::endingText(result.outcome, result.right),
                             result.outcome == Outcome::Error ? ": " : "", result.error)) +
                '\n';
    }

private:
    runner::Settings settings()
    {
        runner::Settings wanted = m_job.runnerSettings(m_history);
        wanted.reuseReplies = !m_job.single; // whoever repairs one output again wants another try
        return wanted;
    }

    /// Only JSON that passes goes to standard output.
    static void describeSingle(const repair::Run& run, const repair::Result& result, std::string& out)
    {
        const repair::Step& last = run.steps()[result.step];
        if (result.outcome == Outcome::Text)
            return printMessage("text: a plain chat turn, with nothing to repair");
        if (!last.judgement.valid()) {
            printMessage(result.outcome == Outcome::Error ? "error: " + result.error : result.error);
            if (!last.declined.empty())
                printMessage("not mended locally: " + last.declined);
            return;
        }
        out = last.output + (last.output.ends_with('\n') ? "" : "\n");
        if (result.outcome != Outcome::Valid)
            printMessage(concat(outcomeName(result.outcome), ": ",
                                result.calls == 0 ? "mended locally"
                                                  : concat(json::counted(result.calls, "call"), ", ",
                                                           tokensText(result.inputTokens, result.outputTokens))));
    }

    const Arguments& m_arguments;
    const Job& m_job;
    std::shared_ptr<repair::Model> m_model;
    repair::CompiledRecipe m_recipe;
    store::History m_history;
    runner::Runner m_runner;
};

std::string repairSummary(const RepairedPiece& total, bool asJson)
{
    const repair::OutcomeCounts& counts = total.outcomes;
    std::string out;
    json::Writer writer(out);
    std::vector<std::vector<std::string>> rows{{"records", std::to_string(counts.runs())}};
    writer.line([&] {
        writer.field("records", counts.runs());
        for (const Outcome outcome :
             {Outcome::Valid, Outcome::Repaired, Outcome::Review, Outcome::Failed, Outcome::Error, Outcome::Text}) {
            writer.field(outcomeName(outcome), counts.count(outcome));
            if (outcome != Outcome::Text || counts.count(outcome) > 0)
                rows.push_back({std::string(outcomeName(outcome)), std::to_string(counts.count(outcome))});
        }
        repair::writeRightCounts(writer, counts.answers());
        writer.field("calls", total.calls)
            .field("input_tokens", total.inputTokens)
            .field("output_tokens", total.outputTokens);
    });
    return asJson
               ? out
               : concat(alignedTable(rows), "\n", compare::describe(counts.answers()),
                        counts.answers().expected > 0 ? "\n" : "", compare::percent(counts.usable(), counts.judged()),
                        " usable, ", compare::percent(counts.faithful(), counts.judged()), " faithful, ",
                        json::counted(counts.errors(), "error"), "; ", json::counted(total.calls, "call"), ", ",
                        tokensText(total.inputTokens, total.outputTokens), "\n");
}

void repairLog(const Job& job, Repairer& repairer, const std::function<void(const RepairedPiece&)>& deliver)
{
    // Waiting for a model is shared out by the record, and local work by the chunk.
    if (repairer.hasModel()) {
        logs::RecordStream records(job.chunks());
        const auto next = [&] {
            auto record = records.next();
            return record ? std::optional(std::pair(std::move(*record), records.progress())) : std::nullopt;
        };
        const auto work = [&](const std::pair<logs::Record, double>& item) {
            RepairedPiece piece{.progress = item.second};
            repairer.repairOne(item.first, piece);
            return piece;
        };
        repairer.runner().runAll(next, work, deliver, {});
        return;
    }
    logs::ChunkReader chunks = job.chunks();
    const auto makeWorker = [&] {
        return [&, reader = logs::RecordReader()](const logs::Chunk& chunk) mutable {
            RepairedPiece piece{.progress = chunk.progress};
            chunk.forEachRecord(reader,
                                [&](const logs::Record& record, auto...) { repairer.repairOne(record, piece); });
            return piece;
        };
    };
    chunks.process({}, makeWorker, deliver);
}

/// Names each case that changed. Throws if the baseline is of other cases altogether, since it would then pass
/// anything.
bool holdsBaseline(const compare::SetReport& report, const compare::Baseline& baseline)
{
    flushOutput();
    if (report.count(compare::Trend::New) == report.checks.size())
        throw std::invalid_argument("the baseline has none of these cases' ids, so nothing could be compared");
    for (const compare::CaseCheck& check : report.checks) {
        if (check.trend() == compare::Trend::Better || check.trend() == compare::Trend::Worse)
            printMessage(concat(check.now.id, ": ", check.describe()));
    }
    if (const std::vector<std::string> gone = baseline.unmet(); !gone.empty())
        printMessage(concat("note: only the baseline has ", json::shortened(json::joined(gone, ", "), 300)));
    printMessage(report.describe());
    return report.count(compare::Trend::Worse) == 0;
}

} // namespace

int runRepair(const Arguments& arguments)
{
    Job job(arguments);
    compare::Baseline baseline =
        arguments.baseline.empty() ? compare::Baseline() : store::readBaseline(system::toQString(arguments.baseline));
    compare::SetReport report{job.title()};
    requireWritable(arguments.junit);
    Repairer repairer(arguments, job);
    RepairedPiece total;
    {
        ProgressBar progress(!arguments.summary);
        const auto deliver = [&](const RepairedPiece& piece) {
            total.outcomes.add(piece.outcomes);
            total.addCosts(piece);
            for (const compare::CaseEnding& ending : piece.endings)
                report.checks.push_back(baseline.check(ending));
            printOutput(piece.text);
            std::ranges::for_each(piece.reviewNotes, printMessage);
            if (piece.calls > 0 || job.isLive())
                flushOutput();
            progress.show(piece.progress);
        };
        for (const logs::Record& record : job.outputs) {
            RepairedPiece piece;
            repairer.repairOne(record, piece);
            deliver(piece);
        }
        if (!job.log.empty())
            repairLog(job, repairer, deliver);
    }
    if (arguments.summary)
        printOutput(repairSummary(total, arguments.json));
    const repair::OutcomeCounts& counts = total.outcomes;
    if (counts.runs() == 0)
        throw std::invalid_argument("the log holds no records");
    const size_t accepted = arguments.acceptUsable ? counts.usable() : counts.faithful();
    if (!arguments.junit.empty())
        system::writeFile(system::toQString(arguments.junit), compare::junitXml({report}, arguments.baseline.empty()));
    bool passed = !arguments.baseline.empty() ? holdsBaseline(report, baseline)
                                              : arguments.minimumRight || accepted == counts.judged();
    if (arguments.minimumRight && counts.judged() > 0)
        passed = meetsRightGate(counts.answers(), *arguments.minimumRight) && passed;
    return counts.errors() > 0 ? exitError : passed ? exitPassed : exitFailed;
}

} // namespace mendbench::cli
