#include "ui/logs/trends.h"

#include "compare/figures.h"
#include "ui/charts/chart.h"
#include "ui/common/widgets.h"
#include "ui/logs/prompt_versions.h"
#include "ui/logs/record_model.h"

#include <QComboBox>
#include <QPushButton>

namespace mendbench::ui {
namespace {

using schema::Verdict;

/// Chat turns stay out of the shares.
ChartData verdictBars(const std::vector<logs::VerdictCounts>& bars)
{
    ChartData data{.kind = ChartData::StackedBars, .yTitle = Trends::tr("Share"), .percent = true};
    for (const Verdict verdict : {Verdict::Valid, Verdict::Syntax, Verdict::Shape, Verdict::Semantic, Verdict::Error}) {
        const Look look = lookOf(verdict);
        ChartData::Series series{look.name, look.tone};
        for (size_t bar = 0; bar < bars.size(); ++bar) {
            const size_t count = bars[bar].of(verdict);
            const size_t total = bars[bar].total() - bars[bar].of(Verdict::Text);
            if (count > 0)
                series.points.push_back(
                    {static_cast<double>(bar), static_cast<double>(count) / static_cast<double>(total),
                     QString("%1 (%2)").arg(number(count), toQString(compare::percent(count, total)))});
        }
        if (!series.points.empty())
            data.series.push_back(std::move(series));
    }
    return data;
}

} // namespace

Trends::Trends(Session& session, LogController& controller)
    : m_controller(controller)
    , m_overTime(new Chart(tr("Verdicts over time"), "verdicts-over-time"))
    , m_shifts(named(note(), tr("Changes of the valid share"), "shifts"))
    , m_field(comboBox(tr("Break down by"), "breakdownField"))
    , m_crossed(comboBox(tr("Crossed with"), "crossedField"))
    , m_versions(button(tr("Compare…"), "comparePrompts"))
    , m_breakdown(new Chart(tr("Verdicts by field"), "verdicts-by-field"))
{
    named(this, tr("Charts"), "logCharts");
    m_shifts->setContentsMargins(gap, 0, gap, tightGap);
    m_versions->setToolTip(tr("Show how the system prompt's versions differ"));
    for (QComboBox* fields : {m_field, m_crossed}) {
        fields->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        fields->setToolTip(tr("Fields that tell valid records from failing ones come first, marked with a dot"));
        connect(fields, &QComboBox::activated, this, &Trends::chooseFields);
    }
    QBoxLayout* choices = row({{m_field, 1}, label("×", "muted"), {m_crossed, 1}, m_versions}, tightGap);
    choices->setContentsMargins(tightGap, tightGap, tightGap, 0);
    addTab(panel(column({{m_overTime, 1}, m_shifts}, tightGap)), tr("Over time"));
    addTab(panel(column({choices, {scrolling(m_breakdown), 1}}, tightGap)), tr("Breakdown"));

    connect(m_overTime, &Chart::placeChosen, this, [this](int bar) {
        logs::Query query = m_controller.query();
        const logs::Period period = m_view->periods[bar].first;
        query.period = query.period == period ? std::nullopt : std::optional(period);
        m_controller.setQuery(query);
    });
    connect(m_breakdown, &Chart::placeChosen, this, &Trends::chooseSlice);
    connect(m_versions, &QPushButton::clicked, this,
            [this, &session] { opened(promptVersionsDialog(session, *m_view, this)); });
}

void Trends::refresh()
{
    m_view = m_controller.view();
    if (!m_view)
        return;
    showOverTime();
    listFields();
    showBreakdown();
}

void Trends::showOverTime()
{
    constexpr uint32_t day = 86400;
    const auto& periods = m_view->periods;
    std::vector<logs::VerdictCounts> bars;
    bars.reserve(periods.size());
    for (const auto& period : periods)
        bars.push_back(period.second);
    ChartData data = verdictBars(bars);
    data.xTitle = m_view->timed ? tr("Time (UTC)") : tr("Position in the log, which gives no times");
    const bool oneDay = !periods.empty() && periods.front().first.first / day == periods.back().first.first / day;
    for (const auto& [period, counts] : periods) {
        const uint32_t width = period.second - period.first;
        if (m_controller.query().period == period)
            data.highlighted = data.places.size();
        data.places << (!m_view->timed ? number(period.first + 1)
                                       : timeText(period.first, width >= day ? "yyyy-MM-dd"
                                                                : width < 60 ? "HH:mm:ss"
                                                                : oneDay     ? "HH:mm"
                                                                             : "MMM d HH:mm"));
    }
    QStringList lines;
    for (const logs::Shift& shift : m_view->shifts) {
        const uint32_t at = m_view->timed ? shift.time : shift.row;
        const auto bar = std::ranges::find_if(periods, [&](const auto& one) { return at < one.first.second; });
        if (bar != periods.end())
            data.marks.push_back(static_cast<double>(bar - periods.begin()) +
                                 static_cast<double>(at - std::min(at, bar->first.first)) /
                                     (bar->first.second - bar->first.first));
        lines << QString("▾ %1: %2.")
                     .arg(m_view->timed ? timeText(at, oneDay ? "HH:mm" : "MMM d HH:mm")
                                        : tr("Record %1").arg(number(at + 1)),
                          oneLine(shift.describe()));
    }
    if (const std::string retries = m_view->retries.describe(); !retries.empty())
        lines << toQString(retries) + '.';
    constexpr int mostLines = 2;
    m_shifts->setToolTip(plainTooltip(lines.join('\n')));
    m_shifts->setText(
        lines.mid(0, mostLines).join('\n') +
        (lines.size() > mostLines ? tr(" Point here for %1 more.").arg(lines.size() - mostLines) : QString()));
    m_shifts->setVisible(!lines.isEmpty());
    m_overTime->setData(std::move(data));
}

void Trends::listFields()
{
    std::vector<logs::RankedField> fields = m_view->fields;
    for (const std::string& field : m_controller.fields()) {
        if (std::ranges::count(fields, field, &logs::RankedField::field) == 0)
            fields.push_back({field});
    }
    const std::vector<std::string>& asked = m_controller.query().breakdown;
    const std::vector<std::string>& chosen = asked.empty() ? m_view->breakdown : asked;
    for (QComboBox* box : {m_field, m_crossed}) {
        const size_t number = box == m_field ? 0 : 1;
        box->clear();
        if (box == m_crossed)
            box->addItem(tr("nothing else"), QString());
        for (const auto& [field, matters] : fields)
            box->addItem(oneLine(field) + (matters ? " •" : ""), toQString(field));
        box->setCurrentIndex(
            std::max(0, box->findData(number < chosen.size() ? toQString(chosen[number]) : QString())));
    }
    const logs::Column* prompts = m_view->survey ? m_view->survey->find(logs::promptField) : nullptr;
    m_versions->setVisible(prompts && prompts->values.size() > 2 && std::ranges::count(chosen, logs::promptField) > 0);
}

void Trends::chooseFields()
{
    logs::Query query = m_controller.query();
    query.breakdown = {m_field->currentData().toString().toStdString()};
    if (const std::string crossed = m_crossed->currentData().toString().toStdString();
        !crossed.empty() && crossed != query.breakdown[0])
        query.breakdown.push_back(crossed);
    m_controller.setQuery(query);
}

bool Trends::isChosen(const logs::Slice& slice) const
{
    const auto& values = m_controller.query().values;
    for (size_t i = 0; i < slice.labels.size(); ++i) {
        if (!values.contains(m_view->breakdown[i]) || values.at(m_view->breakdown[i]) != slice.labels[i])
            return false;
    }
    return true;
}

void Trends::chooseSlice(int number)
{
    logs::Query query = m_controller.query();
    const logs::Slice& slice = m_view->slices[number];
    for (size_t i = 0; i < slice.labels.size(); ++i) {
        if (isChosen(slice))
            query.values.erase(m_view->breakdown[i]);
        else
            query.values[m_view->breakdown[i]] = slice.labels[i];
    }
    m_controller.setQuery(query);
}

void Trends::showBreakdown()
{
    constexpr size_t mostRows = 60;
    const auto slices = std::span(m_view->slices).first(std::min(m_view->slices.size(), mostRows));
    std::vector<logs::VerdictCounts> bars;
    for (const logs::Slice& slice : slices)
        bars.push_back(slice.verdicts);
    ChartData data = verdictBars(bars);
    data.kind = ChartData::StackedRows;
    data.xTitle = oneLine(json::joined(m_view->breakdown, " × "));
    data.yTitle = lookOf(Verdict::Valid).name;
    data.emptyHint =
        m_view->survey ? tr("No field of this log has more than one value.") : tr("Reading the log's fields…");
    for (const logs::Slice& slice : slices) {
        if (isChosen(slice))
            data.highlighted = data.places.size();
        data.places << oneLine(json::joined(slice.labels, " × "));
        data.rowFigures << tr("%1 of %2")
                               .arg(toQString(compare::percent(slice.verdicts.valid(), slice.verdicts.judged())),
                                    number(slice.verdicts.judged()));
    }
    m_breakdown->setData(std::move(data));
}

} // namespace mendbench::ui
