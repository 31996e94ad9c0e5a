#include "ui/compare/results_view.h"

#include "ui/charts/chart.h"
#include "ui/common/widgets.h"

#include <QScrollBar>
#include <QSplitter>
#include <QTreeWidget>

namespace mendbench::ui {

using namespace compare;

void showTable(QTreeWidget* list, const Table& table)
{
    const int scrolled = list->verticalScrollBar()->value();
    const int selected = list->indexOfTopLevelItem(list->selectedItems().value(0));
    list->clear();
    list->setUniformRowHeights(true);
    list->setHeaderHidden(false);
    list->setColumnCount(static_cast<int>(table[0].size()));
    for (const auto& line : table) {
        QStringList cells;
        for (const std::string& cell : line)
            cells << oneLine(cell);
        // Long titles take two lines, so that every column fits.
        if (&line == table.data())
            list->setHeaderLabels(cells.replaceInStrings(" / ", " /\n"));
        else
            addRow(list, cells);
    }
    fitColumns(list);
    list->setCurrentItem(list->topLevelItem(selected));
    list->verticalScrollBar()->setValue(scrolled);
}

ResultsView::ResultsView()
    : m_lead(label({}, "heading"))
    , m_summary(listView(tr("Figures by variant"), "summary"))
    , m_nextCall(note())
    , m_rates(new Chart(tr("Rate by ceiling"), "rate-by-ceiling"))
    , m_costs(new Chart(tr("Cost by ceiling"), "cost-by-ceiling"))
{
    m_lead->setObjectName("lead");
    m_lead->setWordWrap(true);
    m_nextCall->setObjectName("nextCall");
    setLayout(column(
        {m_lead,
         {splitter(Qt::Vertical, "results", {{m_summary, 2}, {column({m_nextCall, {row({m_rates, m_costs}), 1}}), 3}}),
          1}}));
    layout()->setContentsMargins(0, gap, 0, 0);
    for (Chart* chart : {m_rates, m_costs})
        connect(chart, &Chart::placeChosen, this, &ResultsView::ceilingChosen);
}

void ResultsView::show(const Comparison& comparison, int ceiling)
{
    const Plan& plan = comparison.plan();
    m_lead->setText(toQString(describeLead(comparison, ceiling)));
    showTable(m_summary, summaryTable(comparison, ceiling));

    const bool priced = std::ranges::all_of(plan.variants, [&](const Variant& variant) {
        return variant.isBaseline() ||
               (variant.cost(0, 0) && variant.pricing.currency == plan.variants[0].pricing.currency);
    });
    ChartData rates{.xTitle = tr("Ceiling (repair calls)"),
                    .yTitle =
                        comparison.hasAnswers() ? tr("Right, with 95% interval") : tr("Faithful, with 95% interval"),
                    .percent = true,
                    .highlighted = ceiling};
    for (int place = 0; place <= plan.ceiling(); ++place)
        rates.places << QString::number(place);
    ChartData costs{.xTitle = rates.xTitle,
                    .yTitle = priced ? tr("Cost of all calls (%1)").arg(toQString(plan.variants[0].pricing.currency))
                                     : tr("Tokens of all calls"),
                    .places = rates.places,
                    .highlighted = ceiling};
    QStringList nextCalls;
    for (size_t variant = 0; variant < plan.variants.size(); ++variant) {
        const QString name = toQString(plan.variants[variant].name);
        rates.series.push_back({name});
        costs.series.push_back({name});
        for (int place = 0; place <= plan.ceiling(); ++place) {
            const Figures figures = figuresOf(comparison, variant, place);
            const Rate& rate = figures.goodRate;
            const auto x = static_cast<double>(place);
            if (figures.runs > figures.errors)
                rates.series.back().points.push_back(
                    {x,
                     rate.value,
                     tr("%1 %2, %3 usable")
                         .arg(toQString(percent(rate.value)), toQString(measureOf(comparison)),
                              toQString(percent(figures.usableRate.value))),
                     {{rate.low, rate.high}}});
            if (const auto tokens = figures.tokens())
                costs.series.back().points.push_back(
                    {x, priced ? *figures.cost : static_cast<double>(*tokens),
                     tr("%1 tokens in %2 calls").arg(number(*tokens), number(figures.calls))});
        }
        if (const std::string next = describeNextCall(comparison, variant, ceiling); !next.empty())
            nextCalls << name + ". " + toQString(next) + '.';
    }
    m_nextCall->setText(nextCalls.isEmpty()
                            ? tr("Lower the ceiling, here or in the toolbar, to see what each call buys.")
                            : nextCalls.join('\n'));
    m_rates->setData(std::move(rates));
    m_costs->setData(std::move(costs));
}

std::optional<size_t> ResultsView::chosenVariant() const
{
    const int row = m_summary->indexOfTopLevelItem(m_summary->selectedItems().value(0));
    return row >= 0 && row + 1 < m_summary->topLevelItemCount() ? std::optional<size_t>(row) : std::nullopt;
}

std::vector<std::string> ResultsView::chartsAsSvg() const
{
    return {m_rates->toSvg(), m_costs->toSvg()};
}

} // namespace mendbench::ui
