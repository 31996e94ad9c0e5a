#include "ui/logs/record_browser.h"

#include "ui/common/telling_apart.h"
#include "ui/common/widgets.h"
#include "ui/logs/record_model.h"
#include "ui/logs/record_pane.h"

#include <QEvent>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QSplitter>
#include <QTableView>
#include <QTimer>

namespace mendbench::ui {
namespace {

/// Qt's search by typed letters reads every row, and the letters are shortcuts here.
class RecordTable final : public QTableView {
public:
    void keyboardSearch(const QString& /*search*/) override {}

protected:
    void paintEvent(QPaintEvent* event) override
    {
        if (const int height = fontMetrics().height() + gap - 2; verticalHeader()->defaultSectionSize() != height)
            verticalHeader()->setDefaultSectionSize(height);
        QTableView::paintEvent(event);
    }
};

} // namespace

RecordBrowser::RecordBrowser(Session& session, LogController& controller)
    : m_controller(controller)
    , m_model(new RecordModel(this))
    , m_table(named(new RecordTable, tr("Records"), "records"))
    , m_pane(new RecordPane(session))
{
    m_table->setModel(m_model);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    tellApart(m_table, RecordModel::Id);
    tellApart(m_table, RecordModel::Line);
    m_table->setTabKeyNavigation(false);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(gap);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + gap - 2);
    QHeaderView* header = m_table->horizontalHeader();
    // With a selection model, the header asks of every row whether its column is selected.
    header->setSelectionModel(new QItemSelectionModel(m_model, header));
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setSortIndicator(RecordModel::Line, Qt::AscendingOrder);
    header->setSortIndicatorShown(true);
    header->setStretchLastSection(true);
    disconnect(header, &QHeaderView::sectionPressed, m_table, nullptr);
    setLayout(row({splitter(Qt::Horizontal, "records", {{m_table, 11}, {m_pane, 9}})}));

    connect(header, &QHeaderView::sortIndicatorChanged, this, [this](int column, Qt::SortOrder order) {
        logs::Query query = m_controller.query();
        query.sortKey = static_cast<logs::SortKey>(std::min<int>(column, RecordModel::ColumnCount));
        query.sortField = m_model->fieldOf(column);
        query.descending = order == Qt::DescendingOrder;
        m_controller.setQuery(query);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &RecordBrowser::showRecord);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &RecordBrowser::selectionChanged);
    connect(m_table, &QTableView::activated, this, &RecordBrowser::recordActivated);
    m_table->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_table, &QWidget::customContextMenuRequested, this, &RecordBrowser::offerCellMenu);
}

void RecordBrowser::refresh()
{
    const ViewPtr& view = m_controller.view();
    if (view == m_view)
        return;
    const bool sameLog = view && m_view && view->index->log == m_view->index->log;
    const std::vector<std::string>& fields = m_controller.columns();
    const bool otherColumns = m_model->columnCount() != RecordModel::ColumnCount + std::ssize(fields);
    // The survey arrives while the user may be at work in the table.
    if (sameLog && !otherColumns && view->index == m_view->index && view->rows == m_view->rows) {
        m_view = view;
        m_model->replaceView(view);
        return;
    }
    const bool grewOrRejudged = sameLog && (view->index != m_view->index || otherColumns);
    const bool refit = !sameLog || otherColumns || m_view->index->progress < 1;
    const auto current = sameLog ? currentRow() : std::nullopt;
    const int scrolled = m_table->verticalScrollBar()->value();
    m_view = view;
    m_model->setView(view, fields);
    if (view && !view->rows.empty()) {
        // A new order or filter starts from its top; the same one over new verdicts keeps its place.
        const auto kept = grewOrRejudged && current ? std::ranges::find(view->rows, *current) : view->rows.end();
        m_table->setCurrentIndex(m_model->index(
            kept == view->rows.end() ? 0 : static_cast<int>(kept - view->rows.begin()), RecordModel::Line));
        m_table->verticalScrollBar()->setValue(grewOrRejudged ? scrolled : 0);
    } else {
        showRecord();
    }
    // The side panel may be about to make way.
    if (view && refit) {
        fitTable();
        QTimer::singleShot(0, this, [this] { return m_view ? fitTable() : void(); });
    }
    const QSignalBlocker blocker(m_table->horizontalHeader());
    const logs::Query& query = m_controller.query();
    const auto field =
        query.sortKey == logs::SortKey::Field ? std::ranges::find(fields, query.sortField) - fields.begin() : 0;
    m_table->horizontalHeader()->setSortIndicator(static_cast<int>(query.sortKey) + static_cast<int>(field),
                                                  m_controller.query().descending ? Qt::DescendingOrder
                                                                                  : Qt::AscendingOrder);
}

void RecordBrowser::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange && m_view)
        fitTable();
}

void RecordBrowser::fitTable()
{
    const logs::Index& index = *m_view->index;
    const int digit = fontMetrics().horizontalAdvance('0');
    const auto lastId = static_cast<int>(index.rows.empty() ? 0 : index.id(index.rows.size() - 1).size());
    const auto longestModel =
        static_cast<int>(index.models.empty() ? 0 : std::ranges::max(index.models, {}, &std::string::size).size());
    const std::array widths{
        index.log.size() > 1 ? 18 : std::max(7, static_cast<int>(std::to_string(index.rows.size()).size()) + 2),
        std::clamp(lastId + 2, 6, 18),
        14,
        22,
        std::clamp(longestModel + 2, 8, 30),
        20,
        11};
    for (int column = 0; column < RecordModel::ColumnCount; ++column)
        m_table->setColumnWidth(column, widths[column] * digit);
    // A chosen field stands beside the verdict, where it is in view.
    QHeaderView* header = m_table->horizontalHeader();
    for (int column = RecordModel::ColumnCount; column < m_model->columnCount(); ++column) {
        m_table->setColumnWidth(column, 16 * digit);
        header->moveSection(header->visualIndex(column), RecordModel::Problem + column - RecordModel::ColumnCount);
    }
    m_table->setColumnHidden(RecordModel::Model, index.models.size() == 1 && index.models[0].empty());
    m_table->setColumnHidden(RecordModel::Time,
                             std::ranges::none_of(index.rows, [](const logs::Row& row) { return row.time > 0; }));
    m_table->setColumnHidden(RecordModel::Tokens, std::ranges::none_of(index.rows, [](const logs::Row& row) {
                                 return row.outputTokens >= 0;
                             }));
    int spare = m_table->viewport()->width();
    for (int column = 0; column < m_model->columnCount(); ++column)
        spare -=
            m_table->isColumnHidden(column) ? 0 : (column < RecordModel::ColumnCount ? widths[column] : 16) * digit;
    m_table->setColumnWidth(RecordModel::Problem, widths[RecordModel::Problem] * digit + std::max(spare, 0));
}

std::optional<uint32_t> RecordBrowser::currentRow() const
{
    const QModelIndex current = m_table->currentIndex();
    return current.isValid() ? std::optional(m_view->rows[current.row()]) : std::nullopt;
}

bool RecordBrowser::hasSelection() const
{
    const QItemSelection ranges = m_table->selectionModel()->selection();
    return ranges.size() > 1 || (ranges.size() == 1 && ranges[0].height() > 1);
}

std::vector<uint32_t> RecordBrowser::chosenRows() const
{
    if (!hasSelection())
        return m_view ? m_view->rows : std::vector<uint32_t>();
    std::vector<uint32_t> rows;
    for (const QItemSelectionRange& range : m_table->selectionModel()->selection())
        rows.insert(rows.end(), m_view->rows.begin() + range.top(), m_view->rows.begin() + range.bottom() + 1);
    return rows;
}

void RecordBrowser::goToFailure(int direction)
{
    for (int row = m_table->currentIndex().row() + direction; row >= 0 && row < m_model->rowCount(); row += direction) {
        if (m_view->index->rows[m_view->rows[row]].verdict != schema::Verdict::Valid)
            return m_table->selectionModel()->setCurrentIndex(m_model->index(row, RecordModel::Line),
                                                              QItemSelectionModel::ClearAndSelect |
                                                                  QItemSelectionModel::Rows);
    }
}

void RecordBrowser::focusTable()
{
    m_table->setFocus();
}

void RecordBrowser::showRecord()
{
    if (const auto row = currentRow())
        m_pane->showRow(m_view->index, *row);
    else
        m_pane->showNothing(m_view ? tr("No record matches the filter.") : QString());
}

void RecordBrowser::listColumns(QMenu& menu)
{
    constexpr size_t mostInOneMenu = 20;
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    // Among many fields, those inside one object go into a menu of their own.
    std::map<std::string, QMenu*> menus;
    const bool areMany = m_controller.fields().size() > mostInOneMenu;
    for (const std::string& field : m_controller.fields()) {
        if (field == logs::modelField)
            continue;
        const std::string holder = areMany && field.contains('/') ? field.substr(0, field.find('/')) : "";
        QMenu*& own = menus[holder];
        if (!own)
            own = holder.empty() ? &menu : menu.addMenu(literal(oneLine(holder, 80)));
        QAction* action = own->addAction(literal(oneLine(field, 80)), this, [this, field](bool on) {
            std::vector<std::string> columns = m_controller.columns();
            std::erase(columns, field);
            columns.insert(columns.end(), on ? 1 : 0, field);
            m_controller.setColumns(std::move(columns));
        });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(m_controller.columns(), field) > 0);
    }
}

void RecordBrowser::offerCellMenu(QPoint point)
{
    QMenu menu(this);
    const QModelIndex cell = m_table->indexAt(point).isValid() ? m_table->indexAt(point) : m_table->currentIndex();
    const logs::Column* column =
        cell.isValid() && m_view->survey ? m_view->survey->find(m_model->fieldOf(cell.column())) : nullptr;
    if (column) {
        const std::string value = column->label(column->codeAt(m_view->rows[cell.row()]));
        menu.addAction(literal(tr("Show Only %1").arg(oneLine(value, 40))), this, [this, field = column->field, value] {
            logs::Query query = m_controller.query();
            query.values[field] = value;
            m_controller.setQuery(query);
        });
    }
    listColumns(*menu.addMenu(tr("Columns")));
    menu.exec(m_table->viewport()->mapToGlobal(point));
}

} // namespace mendbench::ui
