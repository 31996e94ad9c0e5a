#include "ui/logs/overview.h"

#include "compare/figures.h"
#include "ui/common/widgets.h"
#include "ui/logs/causes_panel.h"
#include "ui/logs/trends.h"

#include <QEvent>
#include <QScrollBar>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

using logs::Show;
using schema::Verdict;

constexpr std::array tileOrder{Show::Right,  Show::Wrong,    Show::Valid,     Show::Syntax, Show::CutOff,
                               Show::Shape,  Show::Semantic, Show::Error,     Show::Text,   Show::Mendable,
                               Show::Taught, Show::NowValid, Show::NowFailing};

Look lookOfShow(Show show)
{
    switch (show) {
    case Show::Valid:
        return lookOf(Verdict::Valid);
    case Show::Syntax:
    case Show::CutOff:
        return lookOf(Verdict::Syntax, show == Show::CutOff);
    case Show::Shape:
        return lookOf(Verdict::Shape);
    case Show::Semantic:
        return lookOf(Verdict::Semantic);
    case Show::Text:
        return lookOf(Verdict::Text);
    case Show::Mendable:
        return {Overview::tr("Mendable"), "mend", Tone::Accent};
    case Show::Taught:
        return {Overview::tr("Calls saved"), "taught", Tone::Accent};
    case Show::Right:
        return {Overview::tr("Right"), "right", Tone::Valid};
    case Show::Wrong:
        return {Overview::tr("Valid, wrong"), "wrong", Tone::Syntax};
    case Show::NowValid:
        return {Overview::tr("Now valid"), "valid", Tone::Accent};
    case Show::NowFailing:
        return {Overview::tr("Now failing"), "failed", Tone::Accent};
    default:
        return lookOf(Verdict::Error);
    }
}

QString tipOf(Show show)
{
    switch (show) {
    case Show::Mendable:
        return Overview::tr("Failures that local mending alone would rescue");
    case Show::Taught:
        return Overview::tr("Failures that taught fixes rescue. Each would take at least one call.");
    case Show::Right:
        return Overview::tr("Valid outputs that match their expected answer, among the records that have one");
    case Show::Wrong:
        return Overview::tr("Valid outputs that differ from their expected answer");
    case Show::Text:
        return Overview::tr("Plain chat turns, which count in no rate");
    case Show::NowValid:
    case Show::NowFailing:
        return Overview::tr("Flipped by the last edit of the schema or rules");
    default:
        return Overview::tr("Show only these records");
    }
}

QString share(size_t part, size_t whole)
{
    return toQString(compare::percent(part, whole));
}

} // namespace

Overview::Overview(Session& session, LogController& controller)
    : m_controller(controller)
    , m_totals(panel(new QGridLayout))
    , m_groups(listView(tr("Failure groups"), "groups", {tr("Records"), tr("Failure"), tr("Commonest values")},
                        tr("No record fails.")))
    , m_causes(new CausesPanel(session, controller))
    , m_trends(new Trends(session, controller))
{
    for (const Show show : tileOrder) {
        const Look look = lookOfShow(show);
        QToolButton* tile = m_tiles[show] =
            iconButton(look.name, QString("show%1").arg(look.name.simplified().remove(' ').remove(',')), {});
        tile->setIcon(look.icon());
        tile->setCheckable(true);
        tile->setProperty("tile", true);
        tile->setToolButtonStyle(show >= Show::NowValid ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
        tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        tile->setToolTip(tipOf(show));
        tile->setParent(m_totals);
        tile->hide();
        connect(tile, &QToolButton::clicked, this, [this, show](bool on) {
            logs::Query query = m_controller.query();
            query.show = on ? show : Show::All;
            m_controller.setQuery(query);
        });
    }
    m_totals->installEventFilter(this);
    auto* failures = named(new QTabWidget, tr("Failures"), "logFailures");
    failures->addTab(m_causes, tr("Causes"));
    failures->addTab(m_groups, tr("By path"));
    m_groups->setUniformRowHeights(true);
    setLayout(row({splitter(Qt::Horizontal, "overview", {{failures, 11}, {m_trends, 9}})}));

    const auto chooseGroup = [this](QTreeWidgetItem* item) {
        logs::Query query = m_controller.query();
        const auto& group = m_groupNames[m_groups->indexOfTopLevelItem(item)];
        query.group = query.group == group ? std::nullopt : std::optional(group);
        m_controller.setQuery(query);
    };
    connect(m_groups, &QTreeWidget::itemClicked, this, chooseGroup);
    connect(m_groups, &QTreeWidget::itemActivated, this, [this, chooseGroup](QTreeWidgetItem* item) {
        if (m_controller.query().group != m_groupNames[m_groups->indexOfTopLevelItem(item)])
            chooseGroup(item);
    });
}

void Overview::refresh()
{
    m_view = m_controller.view();
    m_causes->refresh();
    m_trends->refresh();
    if (!m_view)
        return;
    showTotals();
    showGroups();
}

void Overview::showTotals()
{
    const auto count = [this](Show show) { return m_view->counts[static_cast<size_t>(show)]; };
    for (const auto& [show, tile] : m_tiles) {
        const QString name =
            lookOfShow(show).name +
            (show == Show::Valid   ? ' ' + share(count(show), count(Show::All) - count(Show::Error) - count(Show::Text))
             : show == Show::Right ? ' ' + share(count(show), count(Show::WithExpected))
                                   : QString());
        const QString whole = show == Show::Right ? tr(" of %1").arg(number(count(Show::WithExpected))) : QString();
        tile->setText(QString(" %1%2\n %3").arg(number(count(show)), whole, name));
        tile->setAccessibleName(tile->text());
        tile->setChecked(m_controller.query().show == show);
        // With expected answers, the empty tiles give up their room.
        const bool hasAnswers = count(Show::WithExpected) > 0;
        const bool isUsual = show == Show::Right || show == Show::Wrong
                                 ? hasAnswers
                                 : show == Show::Valid || (show < Show::Taught && show != Show::Text && !hasAnswers);
        tile->setVisible(isUsual || count(show) > 0 || tile->isChecked());
    }
    arrangeTiles();
}

bool Overview::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        arrangeTiles();
    return QWidget::eventFilter(watched, event);
}

/// Tiles that do not fit on one row go on two.
void Overview::arrangeTiles()
{
    const int mostInRow = m_totals->width() / (15 * fontMetrics().averageCharWidth());
    std::vector<QWidget*> shown;
    for (const Show show : tileOrder) {
        if (!m_tiles[show]->isHidden())
            shown.push_back(m_tiles[show]);
    }
    const int count = static_cast<int>(shown.size());
    const int columns = count > mostInRow ? (count + 1) / 2 : count;
    auto* grid = static_cast<QGridLayout*>(m_totals->layout());
    grid->setSpacing(tightGap);
    for (int place = 0; place < count; ++place) {
        grid->removeWidget(shown[place]);
        grid->addWidget(shown[place], place / columns, place % columns);
    }
    for (int column = 0; column < grid->columnCount(); ++column)
        grid->setColumnStretch(column, column < columns ? 1 : 0);
}

void Overview::showGroups()
{
    constexpr size_t mostShown = 200;
    const logs::Tally& tally = m_view->index->tally;
    const int scrolled = m_groups->verticalScrollBar()->value();
    m_groups->clear();
    m_groupNames.clear();
    std::vector<logs::Tally::GroupId> order = tally.largestFirst();
    std::ranges::stable_sort(order, std::greater(), [this](auto id) { return m_view->groupCounts[id]; });
    for (const logs::Tally::GroupId id : order) {
        const logs::Group& group = tally.groups()[id];
        const size_t records = m_view->groupCounts[id];
        // Values are counted over the whole log only.
        const QString values = records == group.records ? oneLine(group.commonestValues()) : QString();
        if (m_groupNames.size() == mostShown || records == 0)
            break;
        m_groupNames.emplace_back(group.layer, group.title());
        const Look look = lookOf(group.layer);
        QTreeWidgetItem* item = addRow(m_groups, {number(records), oneLine(group.title()), values}, look.icon());
        item->setToolTip(0, look.name);
        if (m_controller.query().group == m_groupNames.back())
            m_groups->setCurrentItem(item);
    }
    fitColumns(m_groups, 34);
    m_groups->verticalScrollBar()->setValue(scrolled);
}

} // namespace mendbench::ui
