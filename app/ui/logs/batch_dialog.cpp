#include "ui/logs/batch_dialog.h"

#include "compare/figures.h"
#include "ui/common/telling_apart.h"
#include "ui/common/widgets.h"
#include "ui/logs/export_path.h"
#include "ui/session/budget_form.h"

#include <QCheckBox>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeWidget>

namespace mendbench::ui {

BatchDialog::BatchDialog(Session& session, std::shared_ptr<Batch> batch, QWidget* parent)
    : QDialog(parent)
    , m_batch(std::move(batch))
    , m_reuse(checkBox(tr("Reuse cached replies"), "batchReuse"))
    , m_totals(label({}, "heading"))
    , m_progress(progressBar())
    , m_results(listView(tr("Results"), "batchResults", {tr("Outcome"), tr("Id"), tr("Calls"), tr("Note")},
                         tr("Results are listed here. Enter opens one on the Repair page.")))
    , m_start(primaryButton({}, "startBatch"))
    , m_stop(button(tr("Stop"), "stopBatch", "stop"))
    , m_export(button(tr("Export results…"), "exportResults", "save"))
    , m_review(primaryButton({}, "reviewBatch"))
{
    tellApart(m_results, 1);
    QLabel* plan = label(m_batch->plan());
    plan->setObjectName("batchPlan");
    plan->setWordWrap(true);
    m_totals->setObjectName("batchTotals");
    m_totals->setWordWrap(true);
    m_results->setUniformRowHeights(true);
    m_reuse->setChecked(true);
    QWidget* limits = panel(row({{new BudgetForm(session), 1}, m_reuse}));
    QPushButton* close = button(tr("Close"), "closeBatch");
    fillDialog(this, tr("Repair Records"),
               column({plan,
                       limits,
                       m_progress,
                       m_totals,
                       {m_results, 1},
                       row({m_export, {}, close, m_stop, m_review, m_start})}),
               {780, 480});
    limits->setVisible(m_batch->callsModel());

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_stop, &QPushButton::clicked, m_batch.get(), &Batch::stop);
    connect(m_start, &QPushButton::clicked, this, [this] {
        emit started();
        m_batch->start(m_reuse->isChecked());
    });
    connect(m_review, &QPushButton::clicked, this, [this] {
        accept();
        emit reviewWanted();
    });
    connect(m_export, &QPushButton::clicked, this, [this] { exportTo(askExportPath(this, "results")); });
    connect(m_results, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        const size_t number = m_listed[m_results->indexOfTopLevelItem(item)].first;
        accept();
        emit resultChosen(number);
    });
    connect(m_batch.get(), &Batch::changed, this, &BatchDialog::refresh);
    refresh();
}

void BatchDialog::select(size_t number)
{
    const auto row = std::ranges::find_if(m_listed, [&](const auto& listed) { return listed.first >= number; });
    m_results->setCurrentItem(m_results->topLevelItem(static_cast<int>(row - m_listed.begin())));
    m_results->setFocus();
}

void BatchDialog::refreshRows()
{
    constexpr size_t mostListed = 2000;
    const auto& results = m_batch->results();
    decltype(m_listed) wanted;
    for (size_t number = 0; number < results.size() && wanted.size() < mostListed; ++number) {
        if (results[number] && (results[number]->outcome != repair::Outcome::Valid || results[number]->right == false))
            wanted.emplace_back(number, results[number]->outcome);
    }
    // Results mostly come in order, so the rows that stand are kept, and with them the user's place.
    const size_t kept = std::ranges::mismatch(m_listed, wanted).in1 - m_listed.begin();
    if (kept == wanted.size() && kept == m_listed.size())
        return;
    for (size_t row = m_listed.size(); row-- > kept;)
        delete m_results->takeTopLevelItem(static_cast<int>(row));
    m_listed = std::move(wanted);
    for (const auto& [record, outcome] : std::span(m_listed).subspan(kept)) {
        const Look look = lookOf(outcome, results[record]->right);
        addRow(m_results,
               {look.name, oneLine(m_batch->idOf(record)), number(std::ssize(results[record]->turns)),
                oneLine(results[record]->note)},
               look.icon());
    }
    fitColumns(m_results, 30);
}

void BatchDialog::refresh()
{
    refreshRows();
    const repair::OutcomeCounts& outcomes = m_batch->outcomes();
    const size_t total = m_batch->results().size();
    const auto rate = [&](size_t part) { return toQString(compare::percent(part, outcomes.judged())); };
    QStringList parts;
    if (outcomes.runs() > 0) {
        parts << tr("%1 of %2 done").arg(number(outcomes.runs()), number(total))
              << toQString(compare::describe(outcomes.answers()))
              << tr("%1 usable, %2 faithful, %3")
                     .arg(rate(outcomes.usable()), rate(outcomes.faithful()),
                          plural(outcomes.errors(), tr("%1 error"), tr("%1 errors")))
              << plural(m_batch->calls(), tr("%1 call"), tr("%1 calls")) +
                     (m_batch->cachedCalls() > 0 ? tr(" (%1 cached)").arg(number(m_batch->cachedCalls())) : QString());
    }
    parts << (m_batch->promptHasChanged() ? tr("the prompt has changed since") : QString()) << m_batch->notice();
    parts.removeAll(QString());
    m_totals->setText(parts.join(" · "));
    m_progress->setValue(static_cast<int>(1000 * outcomes.runs() / std::max<size_t>(total, 1)));
    m_progress->setVisible(m_batch->isRunning());
    m_stop->setVisible(m_batch->isRunning());
    m_start->setText(outcomes.runs() > 0 ? tr("Resume") : tr("Start"));
    m_start->setVisible(!m_batch->isRunning() && m_batch->hasWorkLeft());
    const size_t reviews = outcomes.count(repair::Outcome::Review);
    m_review->setText(tr("Review %1").arg(number(static_cast<qint64>(reviews))));
    m_review->setVisible(reviews > 0 && !m_batch->isRunning());
    m_export->setEnabled(!m_batch->isRunning() && outcomes.runs() > 0);
}

} // namespace mendbench::ui
