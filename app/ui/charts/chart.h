#pragma once

#include "ui/common/looks.h"

#include <QWidget>

namespace mendbench::ui {

struct ChartData {
    /// StackedRows shows shares, with each place named beside its own row.
    enum Kind : uint8_t { StackedBars, StackedRows, Lines };

    struct Point {
        double x = 0;
        double y = 0;
        QString tooltip;
        /// An interval round `y`, drawn as a whisker.
        std::optional<std::pair<double, double>> interval;
    };
    struct Series {
        QString name;
        /// Without one, the series takes the next colour and marker shape in turn.
        std::optional<Tone> tone;
        std::vector<Point> points;
    };

    Kind kind = Lines;
    QString xTitle;
    QString yTitle;
    /// The y axis shows shares from 0 to 1 as percentages.
    bool percent = false;
    /// The labels of x = 0, 1, 2 and so on.
    QStringList places;
    /// For StackedRows: a figure at the end of each row, under `yTitle`.
    QStringList rowFigures;
    std::vector<Series> series;
    /// A place to shade, such as the chosen bar.
    std::optional<int> highlighted;
    /// For StackedBars: where to draw a line across the chart, in places from its left edge.
    std::vector<double> marks;
    QString emptyHint;
};

/// Draws a chart in the theme's colours. A place can be chosen by mouse, or by arrow keys and Enter; the context menu
/// saves it.
class Chart final : public QWidget {
    Q_OBJECT

public:
    Chart(const QString& accessibleName, const QString& name);

    const ChartData& data() const { return m_data; }
    void setData(ChartData data);
    /// The middle of a place, in the widget.
    QPoint centreOf(int place) const;

    /// As PNG or SVG, by the suffix. Throws if it cannot be written.
    void save(const QString& path) const;
    void askToSave();
    std::string toSvg() const;

signals:
    void placeChosen(int place);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool event(QEvent* event) override;

private:
    std::optional<int> placeAt(QPoint point) const;
    QString describe(int place) const;
    QSize sizeToSave() const;

    ChartData m_data;
    int m_focused = 0;
};

} // namespace mendbench::ui
