#include "ui/logs/batch_dialog.h"
#include "ui/logs/export_path.h"

#include "compare/figures.h"
#include "system/parallel.h"
#include "ui/common/widgets.h"

#include <QElapsedTimer>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QTreeWidget>

namespace mendbench::ui {

using repair::Outcome;

struct BatchDialog::Work {
    logs::IndexPtr index;
    std::vector<uint32_t> rows;
    repair::Setup setup;
    std::string promptName;
    std::vector<rules::Rule> rules;

    repair::Run runOf(const logs::Record& record, logs::RecordJudge& judge, const Done& done) const
    {
        repair::Setup own = setup;
        own.contract = judge.contractFor(record);
        repair::Run run = logs::startRun(record, std::move(own), done.turns);
        if (done.outcome == Outcome::Error && run.needsCall())
            run.accept({}, repair::Reply::failure(done.error));
        return run;
    }
};

BatchDialog::BatchDialog(Session& session, Models& models, logs::IndexPtr index, std::vector<uint32_t> rows,
                         QWidget* parent)
    : QDialog(parent)
    , m_session(session)
    , m_totals(label({}, "heading"))
    , m_progress(progressBar())
    , m_results(listView(tr("Results"), "batchResults", {tr("Outcome"), tr("Id"), tr("Calls"), tr("Error")},
                         tr("Results are listed here. Enter opens one on the Repair page.")))
    , m_start(primaryButton(tr("Start"), "startBatch"))
    , m_stop(button(tr("Stop"), "stopBatch", "stop"))
    , m_export(button(tr("Export results…"), "exportResults", "save"))
    , m_job([this](const QString& problem) {
        showProgress();
        m_totals->setText(sentence(problem));
    })
{
    const std::optional<providers::Endpoint> endpoint =
        models.chosen() ? std::optional(*models.chosen()) : std::nullopt;
    repair::Setup setup = session.setup();
    setup.ceiling = endpoint ? setup.ceiling : 0;
    const auto mendable =
        std::ranges::count_if(rows, [&](uint32_t row) { return setup.mendLocally && index->rows[row].mendable; });
    const auto failing = std::ranges::count_if(rows, [&](uint32_t row) {
        return index->rows[row].verdict != schema::Verdict::Valid && index->rows[row].verdict != schema::Verdict::Error;
    });
    QString plan = tr("Records: %1. Failing: %2. Local mending rescues: %3.")
                       .arg(number(std::ssize(rows)), number(failing), number(mendable)) +
                   '\n';
    plan += endpoint ? tr("The rest take at most %1 to %2, with the prompt \"%3\".")
                           .arg(plural((failing - mendable) * setup.ceiling, tr("%1 call"), tr("%1 calls")),
                                toQString(endpoint->label), toQString(session.workspace().prompt))
                     : tr("No calls will be made. To repair the rest, choose a model in the toolbar first.");
    m_work = std::make_shared<const Work>(
        Work{std::move(index), std::move(rows), setup, session.workspace().prompt, session.workspace().rules});

    QLabel* planLabel = label(plan);
    planLabel->setObjectName("batchPlan");
    planLabel->setWordWrap(true);
    m_totals->setObjectName("batchTotals");
    m_totals->setWordWrap(true);
    m_results->setUniformRowHeights(true);
    QPushButton* close = button(tr("Close"), "closeBatch");
    fillDialog(this, tr("Repair Records"),
               column({planLabel, m_progress, m_totals, {m_results, 1}, row({m_export, {}, close, m_stop, m_start})}),
               {720, 480});

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_stop, &QPushButton::clicked, this, [this] { m_job.requestStop(); });
    connect(m_start, &QPushButton::clicked, this, [this, &models, endpoint] {
        m_start->setEnabled(false);
        if (endpoint)
            models.acquire(*endpoint, this, [this](const Models::ModelPtr& model) { start(model); });
        else
            start(nullptr);
    });
    connect(m_export, &QPushButton::clicked, this, [this] { exportTo(askExportPath(this, m_session, "results")); });
    connect(m_results, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        const size_t number = m_listed[m_results->indexOfTopLevelItem(item)];
        const logs::Record record = m_work->index->record(m_work->rows[number]);
        logs::RecordJudge judge(m_work->index->standard);
        emit runChosen(m_work->runOf(record, judge, m_done[number]), record.id);
    });
    showProgress();
}

void BatchDialog::start(const Models::ModelPtr& model)
{
    const auto deliver = [this](const std::vector<Done>& more) { add(more); };
    const auto notify = [this](const QString& notice) { m_totals->setText(notice); };
    m_job.start(
        [work = m_work, first = m_done.size(), model, history = m_session.history(), deliver, notify,
         parallel = QSettings().value("parallel", 4).toInt()](const LatestJob::Context& context) {
            const repair::Listener listener{
                {}, [&](const std::string& notice) { context.post([notify, notice] { notify(toQString(notice)); }); }};
            const auto makeWorker = [&] {
                return [&, judge =
                               logs::RecordJudge(work->index->standard)](size_t number) mutable -> std::optional<Done> {
                    const logs::Record record = work->index->record(work->rows[first + number]);
                    repair::Run run = work->runOf(record, judge, {});
                    if (model) {
                        runToEnd(run, *model, listener, context.stop,
                                 [&, id = store::History::newId()](const repair::Run& sofar) {
                                     if (!sofar.turns().empty())
                                         history->saveRun(
                                             id, store::SavedRun::of(sofar, record.id, work->promptName, work->rules),
                                             sofar.result());
                                 });
                    }
                    const repair::Result result = run.result();
                    return run.needsCall() && !run.failedCall()
                               ? std::nullopt
                               : std::optional(Done{result.outcome, run.turns(), result.error});
                };
            };
            std::vector<Done> ready;
            bool interrupted = false;
            QElapsedTimer clock;
            system::forEachInOrder(model ? parallel : system::coreCount(), 10'000, context.stop,
                                   system::countTo(work->rows.size() - first), makeWorker,
                                   [&](std::optional<Done> done) {
                                       interrupted |= !done;
                                       if (!interrupted)
                                           ready.push_back(std::move(*done));
                                       if (!clock.isValid() || clock.elapsed() > 100) {
                                           clock.start();
                                           context.post([deliver, more = std::exchange(ready, {})] { deliver(more); });
                                       }
                                   });
            return ready;
        },
        deliver);
    showProgress();
}

void BatchDialog::add(std::vector<Done> more)
{
    constexpr size_t mostListed = 2000;
    for (Done& done : more) {
        m_outcomes.add(done.outcome);
        m_calls += done.turns.size();
        if (done.outcome != Outcome::Valid && m_listed.size() < mostListed) {
            const Look look = lookOf(done.outcome);
            addRow(m_results,
                   {look.name, oneLine(m_work->index->id(m_work->rows[m_done.size()])), number(std::ssize(done.turns)),
                    oneLine(done.error)},
                   look.icon());
            m_listed.push_back(m_done.size());
        }
        m_done.push_back(std::move(done));
    }
    fitColumns(m_results, 30);
    showProgress();
}

void BatchDialog::showProgress()
{
    const auto rate = [this](size_t part) { return toQString(compare::percent(part, m_outcomes.judged())); };
    m_totals->setText(m_done.empty() ? QString()
                                     : tr("%1 of %2 done · %3 usable, %4 faithful, %5 · %6")
                                           .arg(number(std::ssize(m_done)), number(std::ssize(m_work->rows)),
                                                rate(m_outcomes.usable()), rate(m_outcomes.faithful()),
                                                plural(m_outcomes.errors(), tr("%1 error"), tr("%1 errors")),
                                                plural(m_calls, tr("%1 call"), tr("%1 calls"))));
    m_progress->setValue(static_cast<int>(1000 * m_done.size() / std::max<size_t>(m_work->rows.size(), 1)));
    m_progress->setVisible(m_job.running());
    m_stop->setVisible(m_job.running());
    m_start->setEnabled(!m_job.running() && m_done.size() < m_work->rows.size());
    m_export->setEnabled(!m_job.running() && !m_done.empty());
}

void BatchDialog::exportTo(const QString& path)
{
    if (path.isEmpty())
        return;
    m_job.start(
        [work = m_work, done = m_done, path](const LatestJob::Context& context) {
            system::writeFile(path, [&](const system::Sink& write) {
                logs::RecordJudge judge(work->index->standard);
                write(logs::resultsHeader(exportFormatOf(path)));
                for (size_t number = 0; number < done.size(); ++number) {
                    if (context.stop.stop_requested())
                        throw std::runtime_error("the export was stopped, and nothing was written");
                    const logs::Record record = work->index->record(work->rows[number]);
                    const repair::Run run = work->runOf(record, judge, done[number]);
                    write(logs::resultLine(record, run, run.result(), exportFormatOf(path)));
                }
            });
            return true;
        },
        [this, path](bool) {
            showProgress();
            m_session.inform(tr("Exported the results to %1.").arg(path));
        });
    showProgress();
}

} // namespace mendbench::ui
