#include "ui/logs/overview.h"

#include "compare/figures.h"
#include "ui/charts/chart.h"
#include "ui/common/widgets.h"
#include "ui/logs/record_model.h"

#include <QScrollBar>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeWidget>

#include <numeric>

namespace mendbench::ui {
namespace {

using logs::Show;
using schema::Verdict;

Look lookOf(Show show)
{
    switch (show) {
    case Show::Valid:
        return ui::lookOf(Verdict::Valid);
    case Show::Syntax:
    case Show::CutOff:
        return ui::lookOf(Verdict::Syntax, show == Show::CutOff);
    case Show::Shape:
        return ui::lookOf(Verdict::Shape);
    case Show::Semantic:
        return ui::lookOf(Verdict::Semantic);
    case Show::Mendable:
        return {Overview::tr("Mendable"), "mend", Tone::Accent};
    case Show::NowValid:
        return {Overview::tr("Now valid"), "valid", Tone::Accent};
    case Show::NowFailing:
        return {Overview::tr("Now failing"), "failed", Tone::Accent};
    default:
        return ui::lookOf(Verdict::Error);
    }
}

QString share(size_t part, size_t whole)
{
    return toQString(compare::percent(part, whole));
}

ChartData verdictBars(const std::vector<logs::VerdictCounts>& bars)
{
    ChartData data{.kind = ChartData::StackedBars, .yTitle = Overview::tr("Share"), .percent = true};
    for (size_t verdict = 0; verdict < schema::verdictCount; ++verdict) {
        const Look look = ui::lookOf(static_cast<Verdict>(verdict));
        ChartData::Series series{look.name, look.tone};
        for (size_t bar = 0; bar < bars.size(); ++bar) {
            const size_t count = bars[bar][verdict];
            const size_t total = std::reduce(bars[bar].begin(), bars[bar].end());
            if (count > 0)
                series.points.push_back({static_cast<double>(bar),
                                         static_cast<double>(count) / static_cast<double>(total),
                                         QString("%1 (%2)").arg(number(count), share(count, total))});
        }
        if (!series.points.empty())
            data.series.push_back(std::move(series));
    }
    return data;
}

} // namespace

Overview::Overview(LogController& controller)
    : m_controller(controller)
    , m_totals(panel(row({}, tightGap)))
    , m_groups(listView(tr("Failure groups"), "groups", {tr("Records"), tr("Failure"), tr("Commonest values")},
                        tr("No record fails.")))
    , m_overTime(new Chart(tr("Verdicts over time"), "verdicts-over-time"))
    , m_byModel(new Chart(tr("Verdicts by model"), "verdicts-by-model"))
{
    for (const Show show : {Show::Valid, Show::Syntax, Show::CutOff, Show::Shape, Show::Semantic, Show::Error,
                            Show::Mendable, Show::NowValid, Show::NowFailing}) {
        const Look look = lookOf(show);
        QToolButton* tile = m_tiles[show] =
            iconButton(look.name, QString("show%1").arg(look.name.simplified().remove(' ')), {});
        tile->setIcon(look.icon());
        tile->setCheckable(true);
        tile->setProperty("tile", true);
        tile->setToolButtonStyle(show >= Show::NowValid ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
        tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        tile->setToolTip(show == Show::Mendable   ? tr("Failures that local mending alone would rescue")
                         : show >= Show::NowValid ? tr("Flipped by the last edit of the schema or rules")
                                                  : tr("Show only these records"));
        static_cast<QBoxLayout*>(m_totals->layout())->addWidget(tile, show == Show::Valid ? 12 : 10);
        connect(tile, &QToolButton::clicked, this, [this, show](bool on) {
            logs::Query query = m_controller.query();
            query.show = on ? show : Show::All;
            m_controller.setQuery(query);
        });
    }
    auto* charts = named(new QTabWidget, tr("Charts"), "logCharts");
    charts->addTab(m_overTime, tr("Over time"));
    charts->addTab(scrolling(m_byModel), tr("By model"));
    m_groups->setUniformRowHeights(true);
    setLayout(row({splitter(Qt::Horizontal, "overview", {{m_groups, 11}, {charts, 9}})}));

    const auto chooseGroup = [this](QTreeWidgetItem* item) {
        toggle(&logs::Query::group, m_groupNames[m_groups->indexOfTopLevelItem(item)]);
    };
    connect(m_groups, &QTreeWidget::itemClicked, this, chooseGroup);
    connect(m_groups, &QTreeWidget::itemActivated, this, [this, chooseGroup](QTreeWidgetItem* item) {
        if (m_controller.query().group != m_groupNames[m_groups->indexOfTopLevelItem(item)])
            chooseGroup(item);
    });
    connect(m_overTime, &Chart::placeChosen, this,
            [this](int bar) { toggle(&logs::Query::period, m_view->periods[bar].first); });
    connect(m_byModel, &Chart::placeChosen, this,
            [this](int bar) { toggle(&logs::Query::model, m_view->index->models[m_modelOrder[bar]]); });
}

template <typename Value>
void Overview::toggle(std::optional<Value> logs::Query::* filter, const Value& value)
{
    logs::Query query = m_controller.query();
    query.*filter = query.*filter == value ? std::nullopt : std::optional(value);
    m_controller.setQuery(query);
}

void Overview::refresh()
{
    m_view = m_controller.view();
    if (!m_view)
        return;
    showTotals();
    showGroups();
    showCharts();
}

void Overview::showTotals()
{
    const auto count = [this](Show show) { return m_view->counts[static_cast<size_t>(show)]; };
    for (const auto& [show, tile] : m_tiles) {
        const QString name =
            lookOf(show).name +
            (show == Show::Valid ? ' ' + share(count(show), count(Show::All) - count(Show::Error)) : QString());
        tile->setText(QString(" %1\n %2").arg(number(count(show)), name));
        tile->setAccessibleName(tile->text());
        tile->setChecked(m_controller.query().show == show);
        tile->setVisible(show < Show::NowValid || count(show) > 0 || tile->isChecked());
    }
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
        const Look look = ui::lookOf(group.layer);
        QTreeWidgetItem* item = addRow(m_groups, {number(records), oneLine(group.title()), values}, look.icon());
        item->setToolTip(0, look.name);
        if (m_controller.query().group == m_groupNames.back())
            m_groups->setCurrentItem(item);
    }
    fitColumns(m_groups, 34);
    m_groups->verticalScrollBar()->setValue(scrolled);
}

void Overview::showCharts()
{
    const logs::Query& query = m_controller.query();
    std::vector<logs::VerdictCounts> bars;
    for (const auto& period : m_view->periods)
        bars.push_back(period.second);
    ChartData overTime = verdictBars(bars);
    overTime.xTitle = m_view->timed ? tr("Time (UTC)") : tr("Position in the log, which gives no times");
    for (const auto& [period, counts] : m_view->periods) {
        constexpr uint32_t day = 86400;
        const bool oneDay = m_view->periods.front().first.first / day == m_view->periods.back().first.first / day;
        const uint32_t width = period.second - period.first;
        if (query.period == period)
            overTime.highlighted = overTime.places.size();
        overTime.places << (!m_view->timed ? number(period.first + 1)
                                           : timeText(period.first, width >= day ? "yyyy-MM-dd"
                                                                    : width < 60 ? "HH:mm:ss"
                                                                    : oneDay     ? "HH:mm"
                                                                                 : "MMM d HH:mm"));
    }
    m_overTime->setData(std::move(overTime));

    constexpr size_t mostModels = 40;
    m_modelOrder.resize(m_view->byModel.size());
    std::iota(m_modelOrder.begin(), m_modelOrder.end(), 0);
    std::ranges::stable_sort(m_modelOrder, std::greater(), [this](size_t model) {
        return std::reduce(m_view->byModel[model].begin(), m_view->byModel[model].end());
    });
    bars.resize(std::min(m_modelOrder.size(), mostModels));
    for (size_t bar = 0; bar < bars.size(); ++bar)
        bars[bar] = m_view->byModel[m_modelOrder[bar]];
    ChartData byModel = verdictBars(bars);
    byModel.xTitle = tr("Model");
    byModel.yTitle = ui::lookOf(Verdict::Valid).name;
    byModel.kind = ChartData::StackedRows;
    for (size_t bar = 0; bar < bars.size(); ++bar) {
        const std::string& name = m_view->index->models[m_modelOrder[bar]];
        if (query.model == name)
            byModel.highlighted = static_cast<int>(bar);
        byModel.places << (name.empty() ? tr("not logged") : oneLine(name));
        const auto count = [&](Verdict verdict) { return bars[bar][static_cast<size_t>(verdict)]; };
        byModel.rowFigures << share(count(Verdict::Valid),
                                    std::reduce(bars[bar].begin(), bars[bar].end()) - count(Verdict::Error));
    }
    m_byModel->setData(std::move(byModel));
}

} // namespace mendbench::ui
