#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "compare/figures.h"
#include "logs/export.h"
#include "repair/outcome_counts.h"
#include "runner/parallel.h"
#include "store/history.h"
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
        , m_model(job.model(arguments.models.empty() ? "" : arguments.models[0]))
        , m_recipe(job.recipe)
        , m_runner(settings())
    {
        repair::Recipe recipe = *job.recipe;
        recipe.ceiling = m_model ? recipe.ceiling : 0;
        m_recipe = m_recipe.changedTo(std::move(recipe));
        if (m_model)
            requireEnforceable(arguments.budget, arguments.endpoint.pricing(), m_model->name());
    }

    bool hasModel() const { return m_model != nullptr; }
    runner::Runner& runner() { return m_runner; }

    void repairOne(const logs::Record& record, RepairedPiece& piece)
    {
        runner::Task task{repair::Run(record, m_recipe), m_model.get(), m_arguments.endpoint.pricing(),
                          m_model ? store::History::newId().toStdString() : ""};
        repair::Run& run = task.run;
        if (m_runner.advance(task, {}) == runner::Halt::BudgetSpent)
            run.failCall(m_job.single || m_arguments.noHistory
                             ? "the budget is spent"
                             : "the budget is spent; the same command goes on from there");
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
            piece.text += logs::resultLine(run, result, logs::ExportFormat::Jsonl, record.numericId);
        else if (m_job.single)
            describeSingle(run, result, piece.text);
        else
            piece.text +=
                plain(concat(record.id, ": ", result.outcome == Outcome::Failed ? "" : outcomeName(result.outcome),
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

void repairLog(const Job& job, Repairer& repairer, const std::function<void(const RepairedPiece&)>& deliver)
{
    // Waiting for a model is shared out by the record, and local work by the chunk.
    if (repairer.hasModel()) {
        logs::RecordStream records(job.log);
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
    logs::ChunkReader chunks(job.log);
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
    const size_t passed = arguments.acceptUsable ? counts.usable() : counts.faithful();
    return counts.errors() > 0 ? exitError : passed < counts.judged() ? exitFailed : exitPassed;
}

} // namespace mendbench::cli
