#include "ui/dialogs/history_dialog.h"
#include "ui/logs/export_path.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"

#include <QDateTime>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

constexpr int mostListed = 1000;

Look lookOfOutcome(const QString& name)
{
    size_t outcome = 0;
    while (outcome + 1 < repair::outcomeCount && toQString(outcomeName(static_cast<repair::Outcome>(outcome))) != name)
        ++outcome;
    return lookOf(static_cast<repair::Outcome>(outcome));
}

} // namespace

HistoryDialog::HistoryDialog(Session& session, QWidget* parent)
    : QDialog(parent)
    , m_session(session)
    , m_search(lineEdit(tr("Search"), "historySearch", tr("Search outputs, prompts, models and outcomes")))
    , m_list(listView(tr("Past runs"), "history",
                      {tr("Outcome"), tr("When"), tr("Model"), tr("Calls"), tr("Tokens"), tr("Output")},
                      tr("Every run that gets a reply from a model is kept here.")))
    , m_job(session.reporter())
{
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setUniformRowHeights(true);
    QPushButton* open = primaryButton(tr("Open"), "openRun");
    QPushButton* save = button(tr("Export…"), "exportRuns", "save");
    QPushButton* remove = button(tr("Delete"), "deleteRuns", "remove");
    QPushButton* forget = button(tr("Clear reply cache"), "clearCache");
    QPushButton* close = button(tr("Close"), "close");
    fillDialog(this, tr("History"),
               column({m_search,
                       {m_list, 1},
                       note(tr("The newest %1 matches are listed.").arg(number(mostListed))),
                       row({save, remove, forget, {}, close, open})}),
               {900, 520});

    const auto refreshButtons = [this, open, save, remove] {
        for (QPushButton* action : {open, save, remove})
            action->setEnabled(!m_list->selectedItems().isEmpty());
    };
    refreshButtons();
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, refreshButtons);
    connect(m_list, &QTreeWidget::itemActivated, this, &HistoryDialog::openSelected);
    connect(m_search, &QLineEdit::textChanged, this, &HistoryDialog::refresh);
    connect(open, &QPushButton::clicked, this, &HistoryDialog::openSelected);
    connect(remove, &QPushButton::clicked, this, &HistoryDialog::deleteSelected);
    connect(save, &QPushButton::clicked, this, [this] { exportTo(askExportPath(this, "runs")); });
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(forget, &QPushButton::clicked, this, [this] {
        if (askChoice(this, tr("Delete the cached replies? Running a batch or comparison again will then pay again."),
                      {tr("Delete")}) == 0)
            m_session.attempt([this] { m_session.history()->deleteReplies(); });
    });
    refresh();
}

void HistoryDialog::refresh()
{
    m_job.start([history = m_session.history(),
                 text = m_search->text()](const auto&) { return history->runs(text, mostListed); },
                [this](const std::vector<store::RunEntry>& entries) {
                    m_list->clear();
                    for (const store::RunEntry& entry : entries) {
                        const Look look = lookOfOutcome(entry.outcome);
                        const QStringList cells{look.name,
                                                QDateTime::fromMSecsSinceEpoch(entry.time).toString("yyyy-MM-dd HH:mm"),
                                                entry.model,
                                                number(entry.calls),
                                                entry.tokens ? number(*entry.tokens) : tr("unknown"),
                                                entry.title};
                        addRow(m_list, cells, look.icon())->setData(0, Qt::UserRole, entry.id);
                    }
                    fitColumns(m_list, 28);
                    m_list->setCurrentItem(m_list->topLevelItem(0));
                });
}

QStringList HistoryDialog::selectedIds() const
{
    QStringList ids;
    for (const QTreeWidgetItem* item : m_list->selectedItems())
        ids << item->data(0, Qt::UserRole).toString();
    return ids;
}

void HistoryDialog::openSelected()
{
    m_session.attempt([this] { emit runChosen(m_session.history()->loadRun(selectedIds().value(0))); });
    accept();
}

void HistoryDialog::deleteSelected()
{
    const QStringList ids = selectedIds();
    if (askChoice(this, plural(ids.size(), tr("Delete %1 run for good?"), tr("Delete %1 runs for good?")),
                  {tr("Delete")}) == 0 &&
        m_session.attempt([&] { m_session.history()->deleteRuns(ids); }))
        refresh();
}

void HistoryDialog::exportTo(const QString& path)
{
    if (path.isEmpty())
        return;
    m_job.start(
        [history = m_session.history(), ids = selectedIds(), path](const auto&) {
            system::writeFile(path, [&](const system::Sink& write) {
                write(logs::resultsHeader(exportFormatOf(path)));
                for (const QString& id : ids) {
                    store::SavedRun saved = history->loadRun(id);
                    saved.subject.id = saved.subject.id.empty() ? saved.title : saved.subject.id;
                    if (!saved.recipe.ownSchemas || saved.subject.schema.empty())
                        saved.subject.schema = saved.recipe.schema;
                    const repair::Run run = saved.replay();
                    write(logs::resultLine(run, run.result(), exportFormatOf(path)));
                }
            });
            return true;
        },
        [this, path](bool) { m_session.inform(tr("Exported to %1.").arg(path)); });
}

} // namespace mendbench::ui
