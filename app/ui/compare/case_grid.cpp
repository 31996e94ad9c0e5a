#include "ui/compare/case_grid.h"

#include "compare/figures.h"
#include "ui/common/widgets.h"
#include "ui/repair/diff_view.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>

namespace mendbench::ui {

using namespace compare;

void CaseModel::show(const Comparison& comparison, int ceiling, bool disagreementsOnly)
{
    std::vector<size_t> firstCells;
    for (size_t cell = 0; cell < comparison.cellCount(); cell += comparison.plan().variants.size()) {
        if (!disagreementsOnly || variantsDisagree(comparison, comparison.caseOf(cell), ceiling))
            firstCells.push_back(cell);
    }
    // While results fill in, the selection stays.
    const bool sameGrid = m_comparison && &m_comparison->plan() == &comparison.plan() && firstCells == m_firstCells;
    if (!sameGrid)
        beginResetModel();
    m_comparison = comparison;
    m_ceiling = ceiling;
    m_firstCells = std::move(firstCells);
    if (!sameGrid)
        endResetModel();
    else if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int CaseModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_firstCells.size());
}

int CaseModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_comparison ? 0 : static_cast<int>(m_comparison->plan().variants.size());
}

QVariant CaseModel::data(const QModelIndex& index, int role) const
{
    const Cell* cell = index.isValid() ? m_comparison->cell(cellOf(index)) : nullptr;
    if (!cell)
        return {};
    const CeilingResult& result = cell->byCeiling[m_ceiling];
    const Look look = lookOf(result.outcome);
    if (role == Qt::DecorationRole)
        return look.icon();
    if (role != Qt::DisplayRole)
        return {};
    const bool cached = result.calls > 0 && cell->turns[0].reply.cached;
    return look.name + (result.calls == 0 ? QString() : plural(result.calls, tr(", %1 call"), tr(", %1 calls"))) +
           (cached ? tr(", cached") : QString());
}

QVariant CaseModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Horizontal ? columnCount() : rowCount()) ||
        (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Plan& plan = m_comparison->plan();
    QString text = oneLine(orientation == Qt::Horizontal ? plan.variants[section].name
                                                         : plan.cases[m_comparison->caseOf(m_firstCells[section])].id);
    if (orientation == Qt::Vertical && plan.repeats > 1)
        text += QString(" #%1").arg(m_comparison->repeatOf(m_firstCells[section]) + 1);
    constexpr int longest = 30;
    return role == Qt::ToolTipRole                                ? plainTooltip(text)
           : orientation == Qt::Vertical && text.size() > longest ? "…" + text.right(longest)
                                                                  : text;
}

CaseGrid::CaseGrid(Session& session)
    : m_session(session)
    , m_model(new CaseModel(this))
    , m_table(named(new QTableView, tr("Cases by variants"), "cases"))
    , m_disagreements(checkBox(tr("Only where variants disagree"), "disagreements"))
    , m_open(button(tr("Open steps"), "openCell"))
    , m_diff(button(tr("Diff two cells"), "diffCells"))
{
    m_table->setModel(m_model);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    m_diff->setToolTip(tr("Select two cells, holding Ctrl, to compare their final outputs."));
    setLayout(column({row({m_disagreements, {}, m_diff, m_open}), {m_table, 1}}, tightGap));
    layout()->setContentsMargins(0, gap, 0, 0);

    const auto refreshButtons = [this] {
        const QModelIndexList selected = m_table->selectionModel()->selectedIndexes();
        m_open->setEnabled(selected.size() == 1);
        m_diff->setEnabled(selected.size() == 2);
    };
    refreshButtons();
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, refreshButtons);
    connect(m_model, &CaseModel::modelReset, this, refreshButtons);
    connect(m_disagreements, &QCheckBox::toggled, this,
            [this] { show(Comparison(m_model->comparison()), m_model->ceiling()); });
    connect(m_table, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit cellChosen(m_model->cellOf(index)); });
    connect(m_open, &QPushButton::clicked, this,
            [this] { emit cellChosen(m_model->cellOf(m_table->selectionModel()->selectedIndexes()[0])); });
    connect(m_diff, &QPushButton::clicked, this, &CaseGrid::showDiff);
}

void CaseGrid::show(const Comparison& comparison, int ceiling)
{
    m_model->show(comparison, ceiling, m_disagreements->isChecked());
}

void CaseGrid::showDiff()
{
    QStringList names;
    std::vector<std::string> outputs;
    for (const QModelIndex& index : m_table->selectionModel()->selectedIndexes()) {
        const repair::Run run = m_model->comparison().finishedRun(m_model->cellOf(index));
        outputs.push_back(run.steps()[run.lastStep(m_model->ceiling())].output);
        names << m_model->headerData(index.column(), Qt::Horizontal, Qt::DisplayRole).toString();
    }
    auto* dialog = new QDialog(this);
    auto* diff = new DiffView(m_session.reporter());
    diff->addControl(label(tr(R"(From "%1" to "%2")").arg(names[0], names[1]), "heading"));
    diff->compare(outputs[0], outputs[1]);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    fillDialog(dialog, tr("Final Outputs"), column({diff}), {900, 520});
    dialog->show();
}

} // namespace mendbench::ui
