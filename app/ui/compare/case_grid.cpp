#include "ui/compare/case_grid.h"

#include "compare/figures.h"
#include "ui/common/case_detail.h"
#include "ui/common/telling_apart.h"
#include "ui/common/widgets.h"
#include "ui/repair/diff_view.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace mendbench::ui {

using namespace compare;

namespace {

bool isShown(const CeilingResult& result, CaseModel::Filter filter)
{
    using repair::Outcome;
    switch (filter) {
    case CaseModel::Valid:
        return result.outcome == Outcome::Valid;
    case CaseModel::Repaired:
        return result.outcome == Outcome::Repaired;
    case CaseModel::Review:
        return result.outcome == Outcome::Review;
    case CaseModel::Failed:
        return result.outcome == Outcome::Failed;
    case CaseModel::Error:
        return result.outcome == Outcome::Error;
    case CaseModel::Right:
        return result.right == true;
    default:
        return result.right == false && result.outcome != Outcome::Failed;
    }
}

/// The baseline does not count, since it fails wherever a call is needed.
bool hasShownCell(const Comparison& comparison, size_t firstCell, int ceiling, CaseModel::Filter filter)
{
    const std::vector<Variant>& variants = comparison.plan().variants;
    for (size_t variant = 0; variant < variants.size() && filter != CaseModel::All; ++variant) {
        const Cell* cell = comparison.cell(firstCell + variant);
        if (cell && !variants[variant].isBaseline() && isShown(cell->byCeiling[ceiling], filter))
            return true;
    }
    return filter == CaseModel::All;
}

} // namespace

void CaseModel::show(const Comparison& comparison, int ceiling, Filter filter, bool disagreementsOnly)
{
    std::vector<size_t> firstCells;
    for (size_t cell = 0; cell < comparison.cellCount(); cell += comparison.plan().variants.size()) {
        if (hasShownCell(comparison, cell, ceiling, filter) &&
            (!disagreementsOnly || variantsDisagree(comparison, comparison.caseOf(cell), ceiling)))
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
    return parent.isValid() || !m_comparison ? 0 : static_cast<int>(m_comparison->plan().variants.size()) + 1;
}

QVariant CaseModel::data(const QModelIndex& index, int role) const
{
    const Cell* cell = index.isValid() ? m_comparison->cell(cellOf(index)) : nullptr;
    if (!cell)
        return {};
    const CeilingResult& result = cell->byCeiling[m_ceiling];
    const Look look = index.column() == 0 ? lookOf(cell->layer) : lookOf(result.outcome, result.right);
    if (index.column() == 0 && (role == Qt::DisplayRole || role == Qt::ToolTipRole)) {
        // The icon stands for the layer's name.
        const QString problem = cell->problem.empty() ? look.name : oneLine(cell->problem).section(": ", 1);
        return role == Qt::DisplayRole ? problem : plainTooltip(problem);
    }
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
    if (orientation == Qt::Horizontal && section == 0)
        return tr("Problem");
    const Plan& plan = m_comparison->plan();
    const QString text =
        oneLine(orientation == Qt::Horizontal ? plan.variants[section - 1].name
                                              : plan.cases[m_comparison->caseOf(m_firstCells[section])].id);
    const QString repeat = orientation == Qt::Vertical && plan.repeats > 1
                               ? QString(" #%1").arg(m_comparison->repeatOf(m_firstCells[section]) + 1)
                               : QString();
    constexpr int longest = 30;
    if (role == Qt::ToolTipRole)
        return plainTooltip(text + repeat);
    QStringList nearby;
    for (int row = std::max(section - 15, 0);
         orientation == Qt::Vertical && text.size() > longest && row < std::min(section + 15, rowCount()); ++row)
        nearby << oneLine(plan.cases[m_comparison->caseOf(m_firstCells[row])].id);
    return orientation == Qt::Vertical ? shortenedApart(text, nearby, longest) + repeat : text;
}

CaseGrid::CaseGrid(Session& session)
    : m_session(session)
    , m_model(new CaseModel(this))
    , m_table(named(new QTableView, tr("Cases by variants"), "cases"))
    , m_detail(new CaseDetail(session.own(), "cell"))
    , m_filter(comboBox(tr("Show"), "caseFilter",
                        {tr("Every outcome"), tr("Valid"), tr("Repaired"), tr("Review"), tr("Failed"), tr("Error"),
                         tr("Right"), tr("Usable but wrong")}))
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
    setLayout(column({row({m_filter, m_disagreements, {}, m_diff, m_open}),
                      {splitter(Qt::Vertical, "cases", {{m_table, 3}, {m_detail, 2}}), 1}},
                     tightGap));
    layout()->setContentsMargins(0, gap, 0, 0);

    const auto refreshButtons = [this] {
        const QModelIndexList selected = m_table->selectionModel()->selectedIndexes();
        m_open->setEnabled(selected.size() == 1);
        m_diff->setEnabled(selected.size() == 2);
    };
    refreshButtons();
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, refreshButtons);
    connect(m_model, &CaseModel::modelReset, this, refreshButtons);
    const auto filter = [this] { show(Comparison(m_model->comparison()), m_model->ceiling()); };
    connect(m_disagreements, &QCheckBox::toggled, this, filter);
    connect(m_filter, &QComboBox::activated, this, filter);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, &CaseGrid::showDetail);
    connect(m_table, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit cellChosen(m_model->cellOf(index)); });
    connect(m_open, &QPushButton::clicked, this,
            [this] { emit cellChosen(m_model->cellOf(m_table->selectionModel()->selectedIndexes()[0])); });
    connect(m_diff, &QPushButton::clicked, this, &CaseGrid::showDiff);
}

void CaseGrid::show(const Comparison& comparison, int ceiling)
{
    const QModelIndex current = m_table->currentIndex();
    const std::pair place(std::max(current.row(), 0), std::max(current.column(), 1));
    m_model->show(comparison, ceiling, static_cast<CaseModel::Filter>(m_filter->currentIndex()),
                  m_disagreements->isChecked());
    if (!m_table->currentIndex().isValid())
        m_table->setCurrentIndex(m_model->index(place.first < m_model->rowCount() ? place.first : 0,
                                                std::min(place.second, m_model->columnCount() - 1)));
    showDetail();
}

std::vector<size_t> CaseGrid::selectedCells() const
{
    std::vector<size_t> cells;
    for (const QModelIndex& index : m_table->selectionModel()->selectedIndexes())
        cells.push_back(m_model->cellOf(index));
    return cells;
}

void CaseGrid::showDetail()
{
    if (const QModelIndex current = m_table->currentIndex(); current.isValid())
        m_detail->showRun(m_model->comparison().finishedRun(m_model->cellOf(current)), m_model->ceiling());
    else
        m_detail->showNothing();
}

void CaseGrid::showDiff()
{
    QStringList names;
    std::vector<std::string> outputs;
    for (const QModelIndex& index : m_table->selectionModel()->selectedIndexes()) {
        const repair::Run run = m_model->comparison().finishedRun(m_model->cellOf(index));
        outputs.push_back(run.steps()[run.lastStep(m_model->ceiling())].output);
        names << m_model->headerData(std::max(index.column(), 1), Qt::Horizontal, Qt::DisplayRole).toString();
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
