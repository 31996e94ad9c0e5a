#pragma once

#include "ui/charts/chart.h"

namespace mendbench::ui {

/// Lays a chart out in a rectangle, and paints it on any device.
class Plot {
public:
    Plot(const ChartData& data, QSize size, const QFont& font);

    void paint(QPainter& painter) const;
    /// The strip of the plotting area that belongs to a place.
    QRectF band(double place) const;
    /// The height that shows every row; 0 for a chart that fits any.
    int leastHeight() const;

private:
    double yOf(double value) const { return m_area.bottom() - value / m_top * m_area.height(); }
    bool inRows() const { return m_data.kind == ChartData::StackedRows; }
    QString yLabel(double value) const;
    QColor colourOf(size_t series) const;
    void paintMarker(QPainter& painter, size_t series, QPointF centre) const;
    void paintAxes(QPainter& painter) const;
    void paintBars(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;
    void paintRows(QPainter& painter) const;
    void paintLines(QPainter& painter) const;

    const ChartData& m_data;
    QSize m_size;
    QFont m_font;
    QFontMetrics m_metrics;
    int m_widestPlace = gap;
    double m_top = 1;
    double m_tick = 0.25;
    std::vector<QRect> m_legend;
    QRectF m_area;
};

} // namespace mendbench::ui
