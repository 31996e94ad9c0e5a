#include "ui/logs/batch.h"

#include "ui/common/widgets.h"
#include "ui/logs/export_path.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace mendbench::ui {
namespace {

Batch::Result resultOf(const repair::Run& run)
{
    const repair::Result result = run.result();
    return {result.outcome, run.turns(), result.firstConcern(), run.failedCall().has_value(), result.right};
}

} // namespace

repair::Run Batch::Work::runOf(const logs::Record& record, const Result& result) const
{
    repair::Run run(record, recipe, result.turns);
    run.failCall(result.serverFailed ? result.note : "");
    return run;
}

Batch::Batch(Session& session, Models& models, logs::IndexPtr index, std::vector<uint32_t> rows)
    : m_session(session)
    , m_models(models)
    , m_endpoint(models.chosen() ? std::optional(*models.chosen()) : std::nullopt)
    , m_results(rows.size())
    , m_job([this](const QString& problem) {
        m_notice = sentence(problem);
        emit changed();
    })
{
    repair::Recipe recipe = session.own().workspace().recipe;
    recipe.ownSchemas = index->recipe->ownSchemas;
    recipe.ceiling = m_endpoint ? recipe.ceiling : 0;
    const auto mendable =
        std::ranges::count_if(rows, [&](uint32_t row) { return recipe.mendLocally && index->rows[row].mendable; });
    const auto failing = std::ranges::count_if(rows, [&](uint32_t row) { return index->rows[row].fails(); });
    m_plan = tr("Records: %1. Failing: %2. Local mending rescues: %3.")
                 .arg(number(std::ssize(rows)), number(failing), number(mendable)) +
             '\n';
    m_plan += m_endpoint ? tr("The rest take at most %1 to %2, with the prompt \"%3\".")
                               .arg(plural((failing - mendable) * recipe.ceiling, tr("%1 call"), tr("%1 calls")),
                                    toQString(m_endpoint->label), toQString(recipe.prompt.name))
                         : tr("No calls will be made. To repair the rest, choose a model in the toolbar first.");
    m_work = std::make_shared<const Work>(
        Work{std::move(index), std::move(rows), session.own().recipe().changedTo(std::move(recipe))});
}

ReviewSource Batch::reviewSource() const
{
    auto waiting = std::make_shared<Finished>();
    for (size_t number = 0; number < m_results.size(); ++number) {
        if (m_results[number] && m_results[number]->outcome == repair::Outcome::Review)
            waiting->emplace_back(number, *m_results[number]);
    }
    return {QFileInfo(log()[0]->path()).fileName(), waiting->size(), [work = m_work, waiting](size_t position) {
                const auto& [number, result] = (*waiting)[position];
                return repair::Proposal::of(work->runOf(work->index->record(work->rows[number]), result),
                                            repair::maxCeiling);
            }};
}

void Batch::start(bool reuseReplies)
{
    m_notice.clear();
    if (!m_endpoint)
        return launch(nullptr, reuseReplies);
    m_acquiring = true;
    emit changed();
    m_models.acquire(*m_endpoint, this, [this, reuseReplies](const Models::ModelPtr& model) {
        m_acquiring = false;
        launch(model, reuseReplies);
    });
}

void Batch::launch(const Models::ModelPtr& model, bool reuseReplies)
{
    std::vector<size_t> pending;
    for (size_t number = 0; number < m_results.size(); ++number) {
        if (!m_results[number] || m_results[number]->serverFailed)
            pending.push_back(number);
    }
    runner::Settings settings = m_session.runnerSettings();
    settings.parallel = model ? settings.parallel : static_cast<int>(runner::coreCount());
    settings.reuseReplies = reuseReplies;
    const auto show = [this](const Finished& finished) { add(finished); };
    const auto notify = [this](const QString& notice) {
        m_notice = notice;
        emit changed();
    };
    m_job.start(
        [work = m_work, pending, model, settings, show, notify,
         pricing = m_endpoint ? m_endpoint->pricing() : runner::Pricing(), history = m_session.history(),
         report = m_session.reporter()](const LatestJob::Context& context) mutable {
            settings.listener.notice = context.relay(notify);
            settings.warn = context.relay(report);
            runner::Runner calls(settings);
            const auto repairOne = [&](size_t position) -> Finished {
                const size_t number = pending[position];
                runner::Task task{repair::Run(work->index->record(work->rows[number]), work->recipe), model.get(),
                                  pricing, model ? store::History::newId().toStdString() : ""};
                return calls.advance(task, context.stop) == runner::Halt::Finished
                           ? Finished{{number, resultOf(task.run)}}
                           : Finished();
            };
            Finished ready;
            QElapsedTimer clock;
            const auto gather = [&](Finished finished) {
                std::ranges::move(finished, std::back_inserter(ready));
                if (!clock.isValid() || clock.elapsed() > 100) {
                    clock.start();
                    context.post([show, more = std::exchange(ready, {})] { show(more); });
                }
            };
            const runner::Halt halt = calls.runAll(runner::countTo(pending.size()), repairOne, gather, context.stop);
            return std::pair(halt, std::move(ready));
        },
        [this](std::pair<runner::Halt, Finished> end) {
            m_notice = end.first == runner::Halt::BudgetSpent ? tr("The budget is spent. Resume spends as much again.")
                                                              : QString();
            add(std::move(end.second));
        });
    emit changed();
}

void Batch::add(Finished finished)
{
    for (auto& [number, result] : finished)
        m_results[number] = std::move(result);
    m_outcomes = {};
    m_calls = m_cachedCalls = m_serverFailures = 0;
    for (const std::optional<Result>& result : m_results) {
        if (!result)
            continue;
        m_outcomes.add(result->outcome, result->right);
        m_calls += result->turns.size();
        m_cachedCalls +=
            std::ranges::count_if(result->turns, [](const repair::Turn& turn) { return turn.reply.cached; });
        m_serverFailures += result->serverFailed ? 1 : 0;
    }
    emit changed();
}

void Batch::exportTo(const QString& path)
{
    if (path.isEmpty() || isRunning())
        return;
    m_job.start(
        [work = m_work, results = m_results, path](const LatestJob::Context& context) {
            system::writeFile(path, [&](const system::Sink& write) {
                write(logs::resultsHeader(exportFormatOf(path)));
                for (size_t number = 0; number < results.size(); ++number) {
                    if (context.stop.stop_requested())
                        throw std::runtime_error("the export was stopped, and nothing was written");
                    if (!results[number])
                        continue;
                    const logs::Record record = work->index->record(work->rows[number]);
                    const repair::Run run = work->runOf(record, *results[number]);
                    write(logs::resultLine(run, run.result(), exportFormatOf(path), record.numericId));
                }
            });
            return true;
        },
        [this, path](bool) {
            emit changed();
            m_session.inform(tr("Exported the results to %1.").arg(path));
        });
    emit changed();
}

} // namespace mendbench::ui
