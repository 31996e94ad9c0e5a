#include "ui/charts/plot.h"

#include "ui/common/widgets.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>
#include <numbers>

namespace mendbench::ui {
namespace {

QFont smaller(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

} // namespace

Plot::Plot(const ChartData& data, QSize size, const QFont& font)
    : m_data(data)
    , m_size(size)
    , m_font(smaller(font))
    , m_metrics(m_font)
{
    if (!data.percent) {
        double highest = 1e-9;
        for (const ChartData::Series& series : data.series) {
            for (const ChartData::Point& point : series.points)
                highest = std::max(highest, point.y);
        }
        highest = highest > 1e-9 ? highest : 4;
        m_tick = std::pow(10, std::floor(std::log10(highest / 4)));
        m_tick *= highest / m_tick <= 4 ? 1 : highest / m_tick <= 8 ? 2 : highest / m_tick <= 20 ? 5 : 10;
        m_top = std::ceil(highest / m_tick) * m_tick;
    }
    for (const QString& place : data.places)
        m_widestPlace = std::max(m_widestPlace, m_metrics.horizontalAdvance(place) + gap);
    const int line = m_metrics.height();
    const int left = inRows() ? gap : gap + line + tightGap + m_metrics.horizontalAdvance(yLabel(m_top) + ' ');
    QPoint at(left, tightGap + 2);
    for (const ChartData::Series& series : data.series) {
        const int width = std::min(line + m_metrics.horizontalAdvance(series.name) + 2, size.width() - left - gap);
        if (at.x() > left && at.x() + width > size.width() - gap)
            at = {left, at.y() + line};
        m_legend.emplace_back(at, QSize(width, line));
        at.rx() += width + gap + 2;
    }
    m_area =
        QRectF(QPointF(left, at.y() + line + gap), QPointF(size.width() - gap - 2, size.height() - 2 * line - gap));
    m_tick *= data.percent && m_area.height() < 6 * line ? 2 : 1;
}

int Plot::leastHeight() const
{
    return inRows() ? static_cast<int>(band(static_cast<double>(m_data.places.size())).top()) + gap : 0;
}

QRectF Plot::band(double place) const
{
    if (const double height = m_metrics.height() + tightGap; inRows())
        return {m_area.left(), m_area.top() - tightGap + place * height, m_area.width(), height};
    const double width = m_area.width() / static_cast<double>(std::max<qsizetype>(m_data.places.size(), 1));
    return {m_area.left() + place * width, m_area.top(), width, m_area.height()};
}

QString Plot::yLabel(double value) const
{
    return m_data.percent ? QString("%1%").arg(qRound(100 * value))
           : m_tick >= 1  ? number(std::llround(value))
                          : QString::number(value, 'g', 3);
}

QColor Plot::colourOf(size_t series) const
{
    const auto tone = m_data.series[series].tone;
    // Passing is the pale ground that the failures stand out from, whatever the reader's colour vision.
    return !tone                 ? seriesColour(series)
           : tone == Tone::Valid ? wash(Tone::Valid, 0.3)
           : tone == Tone::Shape ? seriesColour(1)
                                 : wash(*tone, 0.72);
}

void Plot::paintMarker(QPainter& painter, size_t series, QPointF centre) const
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(series));
    const int corners = m_data.kind != ChartData::Lines ? 4 : std::array{16, 4, 3, 4, 3, 5}[series % 6];
    const double turn =
        m_data.kind != ChartData::Lines ? 0.125 : std::array{0.0, 0.125, 0.75, 0.0, 0.25, 0.75}[series % 6];
    QPolygonF shape;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(corner) / corners);
        shape << centre + (corners > 5 ? 4.2 : 5.5) * QPointF(std::cos(angle), std::sin(angle));
    }
    painter.drawPolygon(shape);
}

void Plot::paintAxes(QPainter& painter) const
{
    const int line = m_metrics.height();
    for (int tick = 0; tick * m_tick <= m_top * 1.001; ++tick) {
        const double y = std::round(yOf(tick * m_tick)) + 0.5;
        painter.setPen(colour(tick == 0 ? Tone::Edge : Tone::Line));
        painter.drawLine(QPointF(m_area.left(), y), QPointF(m_area.right(), y));
        painter.setPen(colour(Tone::Muted));
        painter.drawText(QRectF(0, y - line / 2.0, m_area.left() - tightGap, line), Qt::AlignRight,
                         yLabel(tick * m_tick));
    }
    // Numbers and times are thinned out to fit.
    const int stride = static_cast<int>(std::ceil(m_widestPlace / band(0).width()));
    for (int place = stride / 2; place < m_data.places.size(); place += stride) {
        const double width = stride * band(0).width();
        const QRectF box(band(place).center().x() - width / 2, m_area.bottom() + 2, width, line);
        if (box.right() <= m_size.width())
            painter.drawText(box, Qt::AlignHCenter,
                             m_metrics.elidedText(m_data.places[place], Qt::ElideRight, static_cast<int>(width) - 2));
    }
    painter.drawText(QRectF(m_area.left(), m_area.bottom() + line + 2, m_area.width(), line), Qt::AlignHCenter,
                     m_data.xTitle);
    painter.save();
    painter.translate(tightGap + 2, m_area.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(-m_size.height(), 0, 2 * m_size.height(), line), Qt::AlignHCenter, m_data.yTitle);
    painter.restore();
}

void Plot::paintBars(QPainter& painter) const
{
    std::map<double, double> heights;
    for (size_t series = 0; series < m_data.series.size(); ++series) {
        for (const ChartData::Point& point : m_data.series[series].points) {
            const QRectF strip = band(point.x);
            const double half = std::min(strip.width() * 0.4, 30.0);
            const double base = std::exchange(heights[point.x], heights[point.x] + point.y);
            painter.fillRect(QRectF(QPointF(strip.center().x() - half, yOf(base + point.y)),
                                    QPointF(strip.center().x() + half, yOf(base))),
                             colourOf(series));
        }
    }
}

void Plot::paintRows(QPainter& painter) const
{
    const double nameWidth = std::min<double>(m_widestPlace, m_area.width() * 0.55);
    double figureWidth = 0;
    for (const QString& figure : m_data.rowFigures)
        figureWidth = std::max<double>(figureWidth, m_metrics.horizontalAdvance(figure) + gap);
    const double barWidth = m_area.width() - nameWidth - figureWidth;
    std::map<double, double> widths;

    for (size_t series = 0; series < m_data.series.size(); ++series) {
        for (const ChartData::Point& point : m_data.series[series].points) {
            const QRectF strip = band(point.x).adjusted(0, 2, 0, -2);
            const double base = std::exchange(widths[point.x], widths[point.x] + point.y);

            painter.fillRect(
                QRectF(strip.left() + nameWidth + base * barWidth, strip.top(), point.y * barWidth, strip.height()),
                colourOf(series));
        }
    }
    painter.setPen(colour(Tone::Text));
    for (int place = 0; place < m_data.places.size(); ++place) {
        painter.drawText(
            band(place), Qt::AlignVCenter,
            m_metrics.elidedText(m_data.places[place], Qt::ElideMiddle, static_cast<int>(nameWidth) - tightGap));
        painter.drawText(band(place), Qt::AlignVCenter | Qt::AlignRight, m_data.rowFigures.value(place));
    }
    painter.setPen(colour(Tone::Muted));
    painter.drawText(band(-1), Qt::AlignVCenter | Qt::AlignRight, m_data.yTitle);
}

void Plot::paintLines(QPainter& painter) const
{
    for (size_t series = 0; series < m_data.series.size(); ++series) {
        // Each series is nudged sideways, so that equal values do not hide each other.
        const double nudge = (static_cast<double>(series) - static_cast<double>(m_data.series.size() - 1) / 2) *
                             std::min(6.0, band(0).width() / 12);
        QPolygonF line;
        for (const ChartData::Point& point : m_data.series[series].points) {
            const double x = band(point.x).center().x() + nudge;
            line << QPointF(x, yOf(point.y));
            painter.setPen(QPen(colourOf(series), 1));
            if (point.interval)
                painter.drawLine(QPointF(x, yOf(point.interval->first)), QPointF(x, yOf(point.interval->second)));
        }
        painter.setPen(QPen(colourOf(series), 2));
        painter.drawPolyline(line);
        for (const QPointF point : line)
            paintMarker(painter, series, point);
    }
}

void Plot::paintMarks(QPainter& painter) const
{
    painter.setPen(QPen(colour(Tone::Text), 1.5, Qt::DashLine));
    for (const double mark : m_data.marks) {
        const double x = band(0).left() + mark * band(0).width();
        const double top = m_area.top();
        painter.drawLine(QPointF(x, top), QPointF(x, m_area.bottom()));
        QPainterPath arrow;
        arrow.addPolygon(
            QPolygonF({{x - tightGap, top - tightGap - 1}, {x + tightGap, top - tightGap - 1}, {x, top + 1}}));
        painter.fillPath(arrow, colour(Tone::Text));
    }
}

void Plot::paint(QPainter& painter) const
{
    const QRect whole({}, m_size);
    painter.fillRect(whole, colour(Tone::Base));
    painter.setPen(colour(Tone::Line));
    painter.drawRect(whole.adjusted(0, 0, -1, -1));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(m_font);
    if (m_data.places.isEmpty() || m_area.height() < gap || m_area.width() < gap) {
        painter.setPen(colour(Tone::Muted));
        return painter.drawText(whole.adjusted(wideGap, 0, -wideGap, 0), Qt::AlignCenter | Qt::TextWordWrap,
                                m_data.emptyHint);
    }
    if (m_data.highlighted)
        painter.fillRect(band(*m_data.highlighted).adjusted(0, inRows() ? 0 : -tightGap, 0, 0),
                         wash(Tone::Accent, m_data.kind == ChartData::Lines ? 0.08 : 0.35));
    switch (m_data.kind) {
    case ChartData::StackedRows:
        paintRows(painter);
        break;
    case ChartData::StackedBars:
        paintAxes(painter);
        paintBars(painter);
        paintMarks(painter);
        break;
    case ChartData::Lines:
        paintAxes(painter);
        paintLines(painter);
        break;
    }
    for (size_t series = 0; series < m_legend.size(); ++series) {
        const QRect text = m_legend[series].adjusted(m_metrics.height(), 0, 0, 0);
        paintMarker(painter, series, QPointF(m_legend[series].left() + 6, text.center().y() + 1));
        painter.setPen(colour(Tone::Text));
        painter.drawText(text, 0, m_metrics.elidedText(m_data.series[series].name, Qt::ElideRight, text.width()));
    }
}

} // namespace mendbench::ui
