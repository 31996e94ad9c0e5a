#include "ui/compare/past_view.h"

#include "compare/figures.h"
#include "ui/charts/chart.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"

#include <QDateTime>
#include <QPushButton>
#include <QTreeWidget>

namespace mendbench::ui {

PastView::PastView(Session& session)
    : m_session(session)
    , m_list(listView(tr("Past comparisons"), "pastComparisons", {tr("When"), tr("Cases"), tr("Rates")},
                      tr("Each comparison that you start is kept here.")))
    , m_open(button(tr("Open"), "openComparison", "open"))
    , m_delete(button(tr("Delete"), "deleteComparison", "remove"))
    , m_chart(new Chart(tr("Rate over time"), "rate-over-time"))
    , m_loading(session.reporter())
{
    setLayout(column({{m_list, 2}, row({{}, m_delete, m_open}), {m_chart, 3}}));
    layout()->setContentsMargins(0, gap, 0, 0);
    const auto open = [this] { emit comparisonChosen(chosen()->id); };
    connect(m_list, &QTreeWidget::currentItemChanged, this, &PastView::showChart);
    connect(m_list, &QTreeWidget::itemActivated, this, open);
    connect(m_open, &QPushButton::clicked, this, open);
    connect(m_delete, &QPushButton::clicked, this, [this] {
        const QString id = chosen()->id;
        if (askChoice(this, tr("Delete this comparison for good?"), {tr("Delete")}) == 0 &&
            m_session.attempt([&] { m_session.history()->deleteComparison(id); }))
            refresh();
    });
    showChart();
}

void PastView::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void PastView::refresh()
{
    m_loading.start(
        [history = m_session.history()](const auto&) { return history->comparisons(); },
        [this](std::vector<store::ComparisonEntry> entries) {
            m_list->clear();
            m_entries = std::move(entries);
            for (const store::ComparisonEntry& entry : m_entries) {
                QStringList rates;
                for (const auto& variant : entry.variants)
                    rates << variant.name + ' ' + toQString(compare::percent(variant.rate));
                addRow(m_list,
                       {QDateTime::fromMSecsSinceEpoch(entry.time).toString("yyyy-MM-dd HH:mm"), entry.title,
                        entry.finished ? (entry.hasAnswers ? tr("Right: ") : tr("Faithful: ")) + rates.join(" · ")
                                       : tr("unfinished")});
            }
            fitColumns(m_list);
            m_list->setCurrentItem(m_list->topLevelItem(0));
            showChart();
        });
}

const store::ComparisonEntry* PastView::chosen() const
{
    const size_t index = currentRow(m_list);
    return index < m_entries.size() ? &m_entries[index] : nullptr;
}

void PastView::showChart()
{
    const store::ComparisonEntry* current = chosen();
    m_open->setEnabled(current != nullptr);
    m_delete->setEnabled(current != nullptr);
    ChartData data{
        .yTitle = current && current->hasAnswers ? tr("Right") : tr("Faithful"),
        .percent = true,
        .emptyHint = tr(
            "Run the same comparison again after a model update, without cached replies, and any change shows here.")};
    // A line joins only the same recipe and model, on the same cases.
    std::map<QString, size_t> lines;
    std::map<QString, int> versions;
    for (auto entry = m_entries.rbegin(); current && entry != m_entries.rend(); ++entry) {
        if (entry->casesDigest != current->casesDigest || !entry->finished)
            continue;
        for (const auto& [name, rate, digest] : entry->variants) {
            const auto [line, isNew] = lines.emplace(digest, data.series.size());
            if (isNew)
                data.series.push_back(
                    {++versions[name] > 1 ? tr("%1, change %2").arg(name).arg(versions[name] - 1) : name});
            data.series[line->second].points.push_back(
                {static_cast<double>(data.places.size()), rate, toQString(compare::percent(rate))});
        }
        data.xTitle = tr("Comparisons on these very cases of %1").arg(current->title);
        data.highlighted = &*entry == current ? std::optional(static_cast<int>(data.places.size())) : data.highlighted;
        data.places << QDateTime::fromMSecsSinceEpoch(entry->time).toString("MMM d HH:mm");
    }
    m_chart->setData(std::move(data));
}

} // namespace mendbench::ui
