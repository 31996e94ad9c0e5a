#include "ui/logs/logs_page.h"
#include "ui/common/banner.h"
#include "ui/logs/export_path.h"

#include "store/folders.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/logs/batch_dialog.h"
#include "ui/logs/mapping_dialog.h"
#include "ui/logs/overview.h"
#include "ui/logs/record_browser.h"
#include "ui/logs/record_model.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace mendbench::ui {

LogsPage::LogsPage(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_controller(session)
    , m_stack(new QStackedWidget)
    , m_title(clippedLabel("heading"))
    , m_standard(comboBox(tr("Judge by"), "judgeBy", {tr("Each record's own schema"), tr("The workspace's schema")}))
    , m_follow(named(new QCheckBox(tr("Follow")), tr("Follow the log as it grows"), "follow"))
    , m_progress(progressBar())
    , m_notice(new Banner("logNotice"))
    , m_overview(new Overview(session, m_controller))
    , m_search(lineEdit(tr("Search"), "search", tr("Search inputs, outputs and ids")))
    , m_failuresOnly(checkBox(tr("Failures only"), "failuresOnly"))
    , m_shown(clippedLabel("muted"))
    , m_clear(button(tr("Clear filter"), "clearFilter", "close"))
    , m_repair(button({}, "repairRecords", "mend"))
    , m_batchButton(button({}, "showBatch"))
    , m_browser(new RecordBrowser(session, m_controller))
    , m_export([this](const QString& problem) {
        m_session.report(problem);
        refresh();
    })
{
    QPushButton* open = primaryButton(tr("Open a log…"), "openLog");
    QPushButton* sample = button(tr("Open the sample log"), "openSampleLog");
    connect(open, &QPushButton::clicked, this, [this] { askToOpen(); });
    connect(sample, &QPushButton::clicked, this, &LogsPage::openSample);
    m_stack->addWidget(emptyState(tr("Drop a log here to see why its outputs fail"),
                                  tr("Model calls are found in any JSONL, JSON, CSV, HAR or text log, trace or folder: "
                                     "those of OpenAI, Anthropic, Gemini, LangChain, OpenTelemetry and the tools that "
                                     "wrap them. Nothing leaves this machine."),
                                  {open, sample}));
    m_stack->addWidget(buildContent());
    setLayout(column({m_progress, {m_stack, 1}}, tightGap));
    layout()->setContentsMargins(gap, 0, 0, gap);

    connect(&m_controller, &LogController::viewChanged, this, &LogsPage::refresh);
    connect(&m_controller, &LogController::mappingNeeded, this, &LogsPage::askForMapping);
    connect(&m_controller, &LogController::progressed, this, [this](double share) {
        m_progress->setRange(0, share > 0 ? 1000 : 0);
        m_progress->setValue(static_cast<int>(1000 * share));
        m_progress->show();
        emit abilitiesChanged();
    });
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Session::Schema) != 0 && isVisible() && m_standard->isVisible() &&
            m_controller.prefersOwnSchemas())
            m_session.inform(tr("These records are judged by their own schemas. To try the one on the right, choose "
                                "\"The workspace's schema\" above the totals."));
    });
    connect(m_browser, &RecordBrowser::recordActivated, this, &LogsPage::openRecord);
    connect(m_browser, &RecordBrowser::selectionChanged, this, &LogsPage::refreshFilter);
    refresh();
}

QWidget* LogsPage::buildContent()
{
    QToolButton* open = iconButton(tr("Open another log"), "openOtherLog", "open");
    QToolButton* reload = iconButton(tr("Read the log again"), "reloadLog", "rerun");
    QToolButton* fields = iconButton(tr("Choose the log's fields"), "logFields", "settings");
    QPushButton* save = button(tr("Export…"), "exportRecords", "save");
    QPushButton* columns = button(tr("Columns"), "columns");
    columns->setMenu(new QMenu(columns));
    connect(columns->menu(), &QMenu::aboutToShow, this, [this, columns] { m_browser->listColumns(*columns->menu()); });
    m_title->setObjectName("logTitle");
    m_shown->setObjectName("shown");
    m_search->setClearButtonEnabled(true);
    m_follow->setToolTip(m_follow->accessibleName());
    connect(open, &QToolButton::clicked, this, [this] { askToOpen(); });
    connect(reload, &QToolButton::clicked, &m_controller, &LogController::reload);
    connect(fields, &QToolButton::clicked, this, &LogsPage::editFields);
    connect(save, &QPushButton::clicked, this, [this] { exportRecords(askExportPath(this, "records")); });
    m_batchButton->hide();
    connect(m_batchButton, &QPushButton::clicked, this, &LogsPage::showBatch);
    connect(m_repair, &QPushButton::clicked, this, &LogsPage::run);
    connect(m_follow, &QCheckBox::toggled, &m_controller, &LogController::setFollowing);
    connect(m_standard, &QComboBox::activated, this, [this](int index) {
        m_session.inform({});
        m_controller.preferOwnSchemas(index == 0);
    });
    connect(m_clear, &QPushButton::clicked, this, [this] {
        const logs::Query& query = m_controller.query();
        m_controller.setQuery({.sortKey = query.sortKey,
                               .sortField = query.sortField,
                               .descending = query.descending,
                               .breakdown = query.breakdown});
    });
    connect(m_search, &QLineEdit::textEdited, this, [this](const QString& text) {
        logs::Query query = m_controller.query();
        query.text = text.toStdString();
        m_controller.setQuery(query);
    });
    connect(m_failuresOnly, &QCheckBox::clicked, this, [this](bool on) {
        logs::Query query = m_controller.query();
        query.show = on ? logs::Show::Failures : logs::Show::All;
        m_controller.setQuery(query);
    });
    QLayout* records =
        column({row({{m_search, 2}, m_failuresOnly, {m_shown, 3}, m_clear, columns, m_batchButton, m_repair, save}),
                {m_browser, 1}},
               tightGap);
    return panel(column({row({{m_title, 1}, m_standard, m_follow, row({fields, reload, open}, 0)}),
                         m_overview->totals(),
                         {splitter(Qt::Vertical, "logs", {{m_overview, 9}, {records, 11}}), 1},
                         m_notice},
                        gap - 2));
}

void LogsPage::showEvent(QShowEvent* /*event*/)
{
    m_controller.setActive(true);
}

void LogsPage::hideEvent(QHideEvent* /*event*/)
{
    m_controller.setActive(false);
}

void LogsPage::refresh()
{
    const ViewPtr& view = m_controller.view();
    m_progress->setVisible(m_controller.isReading() || m_export.running());
    m_stack->setCurrentIndex(view ? 1 : 0);
    m_overview->refresh();
    m_browser->refresh();
    emit abilitiesChanged();
    if (!view)
        return;
    const logs::Index& index = *view->index;
    const QString name =
        index.log.size() == 1 ? QFileInfo(index.log[0]->path()).fileName() : tr("%1 files").arg(index.log.size());
    const logs::LogFile& first = *index.log[0];
    // The Python package writes such a log while its program runs.
    if (std::exchange(m_lastOpened, first.path()) != first.path() && !first.isCopy() &&
        (!first.format().steps.empty() || first.samples().empty()))
        m_follow->setChecked(true);
    const QString format = first.mapping().empty() ? toQString(first.format().name)
                                                   : tr("field \"%1\"").arg(toQString(first.mapping().at("output")));
    m_title->setText(
        QString("%1 · %2 · %3").arg(name, plural(std::ssize(index.rows), tr("%1 record"), tr("%1 records")), format) +
        (index.passedOver > 0 ? plural(static_cast<qint64>(index.passedOver), tr(" · %1 other line passed over"),
                                       tr(" · %1 other lines passed over"))
                              : QString()));
    m_standard->setVisible(index.withOwnSchema > 0);
    m_standard->setCurrentIndex(m_controller.prefersOwnSchemas() ? 0 : 1);
    const bool mismatched = index.tally.count(schema::Verdict::Valid) == 0 &&
                            index.tally.count(schema::Verdict::Shape) > 0 && index.withOwnSchema == 0;
    if (const schema::Schema& schema = *m_session.own().recipe().contract().schema;
        !schema.ok() && !schema.awaitsTool())
        m_notice->setMessage(
            tr("The schema is broken, so these verdicts are not its own. They follow once it is put right."),
            Banner::problem());
    else if (index.progress < 1 && !m_controller.isReading())
        m_notice->setMessage(tr("Reading was stopped, so this is only the start of the log."), Banner::caution());
    else if (mismatched && m_session.own().workspace().recipe.schema == store::defaultSchema())
        m_notice->setMessage(tr("Nothing meets the sample schema on the right. Open your own there, or use Schema > "
                                "Infer from the Outputs at Hand."),
                             Banner::news());
    else if (index.tally.judged() == 0 && index.tally.count(schema::Verdict::Text) > 0)
        m_notice->setMessage(tr("Every reply is a plain chat turn, so nothing was checked. To judge them all the same, "
                                "name their field under Log > Choose Fields."),
                             Banner::caution());
    else if (index.unreadableTimeLine > 0)
        m_notice->setMessage(tr("Some times, as on line %1, are unreadable or ambiguous (01/02/2026), so the chart "
                                "leaves them out. Write them as 2026-02-01.")
                                 .arg(index.unreadableTimeLine),
                             Banner::caution());
    else
        m_notice->clear();
    refreshFilter();
}

bool LogsPage::ignoresWorkspaceSchema() const
{
    const ViewPtr& view = m_controller.view();
    return view && view->index->recipe->ownSchemas && view->index->recipe->rules.empty() &&
           view->index->withOwnSchema > 0 && view->index->withOwnSchema >= view->index->tally.judged();
}

void LogsPage::refreshFilter()
{
    const logs::Query& query = m_controller.query();
    const ViewPtr& view = m_controller.view();
    if (!view)
        return;
    QStringList parts{tr("%1 shown").arg(number(std::ssize(view->rows)))};
    if (query.group)
        parts << oneLine(query.group->second, 60);
    if (query.cause)
        parts << toQString(causeName(*query.cause));
    for (const auto& [field, value] : query.values)
        parts << QString("%1: %2").arg(oneLine(field, 30), oneLine(value, 40));
    if (query.period)
        parts << (view->timed ? tr("from %1").arg(timeText(query.period->first))
                              : tr("from record %1").arg(number(query.period->first + 1)));
    m_shown->setText(parts.join(" · "));
    m_shown->setToolTip(plainTooltip(m_shown->text()));
    m_clear->setVisible(parts.size() > 1 || query.show != logs::Show::All || !query.text.empty());
    m_failuresOnly->setChecked(query.show == logs::Show::Failures);
    if (m_search->text() != toQString(query.text))
        m_search->setText(toQString(query.text));
    m_repair->setText(m_browser->hasSelection() ? tr("Repair selected…") : tr("Repair…"));
    m_repair->setEnabled(canRun());
}

void LogsPage::askToOpen(bool folder)
{
    const QString filter = tr("Logs (*.jsonl *.ndjson *.json *.csv *.tsv *.gz *.log *.har);;All files (*)");
    if (const QStringList paths = askOpenPaths(this, tr("Open Log"), folder ? QString() : filter, true);
        !paths.isEmpty())
        m_controller.open(paths);
}

void LogsPage::openSample()
{
    const QString path = store::dataPath("sample-log.jsonl");
    if (m_session.attempt([&] { system::writeFile(path, system::readTextFile(":/samples/log.jsonl")); }))
        m_controller.open({path});
}

void LogsPage::editFields()
{
    if (m_controller.view())
        askForMapping({*m_controller.view()->index->log[0], {}});
}

void LogsPage::askForMapping(const logs::UnknownFormat& log)
{
    auto* dialog = opened(new MappingDialog(log, m_session.own().workspace().logFields, this));
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { m_controller.open(m_session.own().workspace().logs, dialog->mapping()); });
}

void LogsPage::openRecord()
{
    const auto row = m_browser->currentRow();
    if (!row)
        return;
    const logs::Index& index = *m_controller.view()->index;
    if (const std::string error = index.record(*row).error; !error.empty())
        return m_session.report(tr("This record has no output to open: %1").arg(toQString(error)));
    // The index was judged without regard to the prompt and the loop's settings, so it may hold older ones.
    const repair::Run logged = index.run(chainOf(index, m_controller.view()->survey.get(), *row));
    repair::Recipe recipe = m_session.own().workspace().recipe;
    recipe.ownSchemas = index.recipe->ownSchemas;
    recipe.ceiling = std::clamp(logged.steps().back().calls, recipe.ceiling, repair::maxCeiling);
    lendRun({logged.subject(), m_session.own().recipe().changedTo(std::move(recipe)), logged.turns()});
}

void LogsPage::lendRun(const repair::Run& run)
{
    store::SavedRun saved = store::SavedRun::of(run);
    saved.explanation =
        (run.recipe().usesOwnSchema(run.subject()) ? tr("Record %1, with its own schema.") : tr("Record %1."))
            .arg(toQString(saved.title))
            .toStdString();
    emit runChosen(saved);
}

void LogsPage::useRecordSchema()
{
    const auto row = m_browser->currentRow();
    const json::OwnedDocument schema(row ? m_controller.view()->index->record(*row).schema : "");
    if (schema.ok())
        m_session.setSchema(tr("Use Record's Schema"), json::pretty(schema.root()) + '\n');
    else
        m_session.inform(tr("The selected record has no schema of its own."));
}

std::vector<std::string> LogsPage::sampleOutputs() const
{
    constexpr size_t mostSamples = 300;
    const std::vector<uint32_t> rows = m_browser->chosenRows();
    std::vector<std::string> outputs;
    for (size_t i = 0; i < rows.size(); i += rows.size() / mostSamples + 1)
        outputs.push_back(m_controller.view()->index->record(rows[i]).output);
    return outputs;
}

std::vector<repair::Case> LogsPage::chosenCases() const
{
    constexpr size_t mostCases = 20'000;
    const auto current = m_browser->currentRow();
    const std::vector<uint32_t> rows = m_browser->hasSelection() ? m_browser->chosenRows()
                                       : current                 ? std::vector{*current}
                                                                 : std::vector<uint32_t>();
    if (rows.size() > mostCases)
        throw std::runtime_error("at most 20,000 records can be taken at once; select fewer");
    std::vector<repair::Case> cases;
    for (const uint32_t row : rows) {
        const logs::Index& index = *m_controller.view()->index;
        cases.push_back(index.recipe.withItsSchema(index.record(row)));
    }
    return cases;
}

ReviewSource LogsPage::reviewSource() const
{
    const ViewPtr& view = m_controller.view();
    if (!view)
        return {};
    if (m_batch && m_batch->log() == view->index->log && m_batch->outcomes().count(repair::Outcome::Review) > 0)
        return m_batch->reviewSource();
    return {QFileInfo(view->index->log[0]->path()).fileName(), view->rows.size(), [view](size_t position) {
                const uint32_t row = view->rows[position];
                const logs::Index& index = *view->index;
                return index.rows[row].fails() ? repair::Proposal::of(index.run({&row, 1}), repair::maxCeiling)
                                               : std::nullopt;
            }};
}

void LogsPage::run()
{
    if (!canRun())
        return;
    if (m_batch && m_batch->isRunning())
        openDialogOn(m_batch);
    else
        openDialogOn(std::make_shared<Batch>(m_session, m_models, m_controller.view()->index, m_browser->chosenRows()));
}

void LogsPage::showBatch()
{
    if (m_batch)
        openDialogOn(m_batch);
    else
        m_session.inform(tr("No records have been repaired yet. Open a log, and press Repair."));
}

void LogsPage::openDialogOn(const std::shared_ptr<Batch>& batch)
{
    for (BatchDialog* earlier : findChildren<BatchDialog*>())
        earlier->close();
    auto* dialog = new BatchDialog(m_session, batch, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &BatchDialog::started, this, [this, batch] {
        if (std::exchange(m_batch, batch) == batch)
            return;
        m_openedResult = 0;
        connect(batch.get(), &Batch::changed, this, &LogsPage::refreshBatchButton);
    });
    connect(dialog, &BatchDialog::resultChosen, this, [this, batch](size_t number) {
        m_openedResult = number;
        lendRun(batch->runOf(number));
    });
    connect(dialog, &BatchDialog::reviewWanted, this, [this, batch] { emit reviewWanted(batch->reviewSource()); });
    dialog->show();
    if (batch == m_batch)
        dialog->select(m_openedResult);
}

void LogsPage::refreshBatchButton()
{
    m_batchButton->setText(m_batch->isRunning()
                               ? tr("Repairing: %1%").arg(100 * m_batch->outcomes().runs() / m_batch->results().size())
                               : tr("Results"));
    m_batchButton->show();
    emit abilitiesChanged();
}

bool LogsPage::canStop() const
{
    return m_controller.isReading() || m_export.running() || (m_batch && m_batch->isRunning());
}

void LogsPage::stop()
{
    if (m_batch)
        m_batch->stop();
    m_export.cancel();
    m_controller.stop();
}

void LogsPage::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void LogsPage::exportRecords(const QString& path)
{
    if (path.isEmpty() || !m_controller.view())
        return;
    m_export.start(
        [index = m_controller.view()->index, rows = m_browser->chosenRows(), path](const LatestJob::Context& context) {
            system::writeFile(path, [&](const system::Sink& write) {
                logs::exportRecords(*index, rows, exportFormatOf(path), write, context.stop);
            });
            return std::ssize(rows);
        },
        [this, path](qint64 count) {
            m_session.inform(
                plural(count, tr("Exported %1 record to %2."), tr("Exported %1 records to %2.")).arg(path));
            refresh();
        });
    m_progress->setRange(0, 0);
    refresh();
}

} // namespace mendbench::ui
