#include "ui/charts/chart.h"

#include "ui/charts/plot.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"

#include <QBuffer>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QSvgGenerator>
#include <QToolTip>

namespace mendbench::ui {

Chart::Chart(const QString& accessibleName, const QString& name)
{
    named(this, accessibleName, name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(10 * wideGap, 8 * wideGap);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Chart::setData(ChartData data)
{
    m_data = std::move(data);
    setMinimumHeight(std::max(8 * wideGap, Plot(m_data, size(), font()).leastHeight()));
    m_focused = std::clamp<int>(m_focused, 0, std::max<qsizetype>(m_data.places.size() - 1, 0));
    update();
}

QPoint Chart::centreOf(int place) const
{
    return Plot(m_data, size(), font()).band(place).center().toPoint();
}

std::optional<int> Chart::placeAt(QPoint point) const
{
    const Plot plot(m_data, size(), font());
    for (int place = 0; place < m_data.places.size(); ++place) {
        if (plot.band(place).contains(point))
            return place;
    }
    return std::nullopt;
}

QString Chart::describe(int place) const
{
    QStringList lines{m_data.xTitle + ": " + m_data.places.value(place)};
    for (const ChartData::Series& series : m_data.series) {
        for (const ChartData::Point& point : series.points) {
            if (qRound(point.x) == place && !point.tooltip.isEmpty())
                lines << series.name + ": " + point.tooltip;
        }
    }
    return lines.join('\n');
}

QSize Chart::sizeToSave() const
{
    return {720, std::max(400, minimumHeight())};
}

std::string Chart::toSvg() const
{
    const QSize savedSize = sizeToSave();
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(savedSize);
    generator.setViewBox(QRect({}, savedSize));
    generator.setResolution(logicalDpiY());
    generator.setTitle(accessibleName());
    QPainter painter(&generator);
    Plot(m_data, savedSize, font()).paint(painter);
    painter.end();
    return buffer.data().toStdString();
}

void Chart::save(const QString& path) const
{
    if (path.endsWith(".svg", Qt::CaseInsensitive))
        return system::writeFile(path, toSvg());
    const QSize savedSize = sizeToSave();
    QImage image(2 * savedSize, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    QPainter painter(&image);
    Plot(m_data, savedSize, font()).paint(painter);
    painter.end();
    QBuffer buffer;
    image.save(&buffer, "PNG");
    system::writeFile(path, buffer.data().toStdString());
}

void Chart::askToSave()
{
    const QString path = askSavePath(this, tr("Save Chart"), objectName(), tr("PNG image (*.png);;SVG image (*.svg)"));
    try {
        if (!path.isEmpty())
            save(path);
    } catch (const std::runtime_error& error) {
        askChoice(this, error.what(), {});
    }
}

void Chart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const Plot plot(m_data, size(), font());
    plot.paint(painter);
    if (hasFocus() && !m_data.places.isEmpty()) {
        painter.setPen(QPen(colour(Tone::Accent), 1, Qt::DotLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(plot.band(m_focused));
    }
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    if (const auto place = placeAt(event->pos()); place && event->button() == Qt::LeftButton) {
        m_focused = *place;
        emit placeChosen(*place);
    }
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    if (m_data.places.isEmpty())
        return QWidget::keyPressEvent(event);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space)
        return emit placeChosen(m_focused);
    const bool back = event->key() == Qt::Key_Left || event->key() == Qt::Key_Up;
    if (!back && event->key() != Qt::Key_Right && event->key() != Qt::Key_Down)
        return QWidget::keyPressEvent(event);
    m_focused = std::clamp<int>(m_focused + (back ? -1 : 1), 0, m_data.places.size() - 1);
    setAccessibleDescription(describe(m_focused));
    QToolTip::showText(mapToGlobal(centreOf(m_focused)), plainTooltip(describe(m_focused)), this);
    update();
}

void Chart::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu menu(this);
    menu.addAction(tr("Save Chart As…"), this, &Chart::askToSave);
    menu.exec(event->globalPos());
}

bool Chart::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto place = placeAt(help->pos());
    QToolTip::showText(help->globalPos(), place ? plainTooltip(describe(*place)) : QString(), this);
    return true;
}

} // namespace mendbench::ui
