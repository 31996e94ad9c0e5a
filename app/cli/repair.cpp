#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "compare/figures.h"
#include "logs/export.h"
#include "repair/outcome_counts.h"
#include "store/history.h"
#include "system/parallel.h"
#include "json/writer.h"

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
        , m_prompt(job.prompt(arguments.prompts.empty() ? "" : arguments.prompts[0]))
        , m_model(job.model(arguments.models.empty() ? "" : arguments.models[0]))
    {
    }

    bool hasModel() const { return m_model != nullptr; }

    void repairOne(const logs::Record& record, logs::RecordJudge& judge, RepairedPiece& piece)
    {
        repair::Run run = logs::startRun(
            record, {judge.contractFor(record), m_prompt.text, m_model ? m_job.ceiling : 0, m_job.mendLocally});
        if (m_model) {
            const QString id = store::History::newId();
            runToEnd(run, *m_model, {{}, printMessage}, {},
                     [&](const repair::Run& sofar) { remember(id, record, sofar); });
        }
        const repair::Result result = run.result();
        piece.outcomes.add(result.outcome);
        piece.addCosts(result);
        if (m_arguments.summary)
            return;
        for (const repair::Change& change : result.changes) {
            if (!change.faithful() && (m_job.single || !m_arguments.json))
                piece.reviewNotes.push_back(concat(m_job.single ? " " : record.id + ":", " ", describe(change)));
        }
        if (m_arguments.json)
            piece.text += logs::resultLine(record, run, result, logs::ExportFormat::Jsonl);
        else if (m_job.single)
            describeSingle(run, result, piece.text);
        else
            piece.text +=
                plain(concat(record.id, ": ", result.outcome == Outcome::Failed ? "" : outcomeName(result.outcome),
                             result.outcome == Outcome::Error ? ": " : "", result.error)) +
                '\n';
    }

private:
    void remember(const QString& id, const logs::Record& record, const repair::Run& run)
    {
        if (m_arguments.noHistory || run.turns().empty())
            return;
        try {
            m_history.saveRun(id, store::SavedRun::of(run, record.id, m_prompt.name, m_job.rules), run.result());
        } catch (const std::runtime_error& error) {
            std::call_once(m_warned, [&] {
                printMessage(concat("warning: runs are not being kept in the history: ", error.what()));
            });
        }
    }

    /// Only JSON that passes goes to standard output.
    static void describeSingle(const repair::Run& run, const repair::Result& result, std::string& out)
    {
        const repair::Step& last = run.steps()[result.step];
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
    repair::Prompt m_prompt;
    std::shared_ptr<repair::Model> m_model;
    store::History m_history;
    std::once_flag m_warned;
};

std::string summaryOf(const RepairedPiece& total, bool asJson)
{
    const repair::OutcomeCounts& counts = total.outcomes;
    std::string out;
    json::Writer writer(out);
    std::vector<std::vector<std::string>> rows{{"records", std::to_string(counts.runs())}};
    writer.line([&] {
        writer.field("records", counts.runs());
        for (const Outcome outcome :
             {Outcome::Valid, Outcome::Repaired, Outcome::Review, Outcome::Failed, Outcome::Error}) {
            writer.field(outcomeName(outcome), counts.count(outcome));
            rows.push_back({std::string(outcomeName(outcome)), std::to_string(counts.count(outcome))});
        }
        writer.field("calls", total.calls)
            .field("input_tokens", total.inputTokens)
            .field("output_tokens", total.outputTokens);
    });
    return asJson ? out
                  : concat(alignedTable(rows), "\n", compare::percent(counts.usable(), counts.judged()), " usable, ",
                           compare::percent(counts.faithful(), counts.judged()), " faithful, ",
                           json::counted(counts.errors(), "error"), "; ", json::counted(total.calls, "call"), ", ",
                           tokensText(total.inputTokens, total.outputTokens), "\n");
}

void repairLog(const Arguments& arguments, const Job& job, Repairer& repairer,
               const std::function<void(const RepairedPiece&)>& deliver)
{
    // Waiting for a model is shared out by the record, and local work by the chunk.
    if (repairer.hasModel()) {
        logs::RecordStream records(job.log);
        const auto next = [&] {
            auto record = records.next();
            return record ? std::optional(std::pair(std::move(*record), records.progress())) : std::nullopt;
        };
        const auto makeWorker = [&] {
            return [&, judge = logs::RecordJudge(job.standard)](const std::pair<logs::Record, double>& item) mutable {
                RepairedPiece piece{.progress = item.second};
                repairer.repairOne(item.first, judge, piece);
                return piece;
            };
        };
        return system::forEachInOrder(arguments.parallel, 10'000, {}, next, makeWorker, deliver);
    }
    logs::ChunkReader chunks(job.log);
    const auto makeWorker = [&] {
        return [&, reader = logs::RecordReader(),
                judge = logs::RecordJudge(job.standard)](const logs::Chunk& chunk) mutable {
            RepairedPiece piece{.progress = chunk.progress};
            chunk.forEachRecord(reader,
                                [&](const logs::Record& record, auto...) { repairer.repairOne(record, judge, piece); });
            return piece;
        };
    };
    chunks.process({}, makeWorker, deliver);
}

} // namespace

int runRepair(const Arguments& arguments)
{
    Job job(arguments);
    Repairer repairer(arguments, job);
    RepairedPiece total;
    {
        ProgressBar progress(!arguments.summary);
        const auto deliver = [&](const RepairedPiece& piece) {
            total.outcomes.add(piece.outcomes);
            total.addCosts(piece);
            printOutput(piece.text);
            std::ranges::for_each(piece.reviewNotes, printMessage);
            if (piece.calls > 0)
                flushOutput();
            progress.show(piece.progress);
        };
        if (job.single) {
            RepairedPiece piece;
            logs::RecordJudge judge(job.standard);
            repairer.repairOne(*job.single, judge, piece);
            deliver(piece);
        } else {
            repairLog(arguments, job, repairer, deliver);
        }
    }
    if (arguments.summary)
        printOutput(summaryOf(total, arguments.json));
    const repair::OutcomeCounts& counts = total.outcomes;
    if (counts.runs() == 0)
        throw std::invalid_argument("the log holds no records");
    const size_t passed = arguments.acceptUsable ? counts.usable() : counts.faithful();
    return counts.errors() > 0 ? exitError : passed < counts.runs() ? exitFailed : exitPassed;
}

} // namespace mendbench::cli
