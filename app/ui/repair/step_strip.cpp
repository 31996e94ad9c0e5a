#include "ui/repair/step_strip.h"

#include "ui/common/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace mendbench::ui {

constexpr int arrowWidth = wideGap + 2;

StepStrip::StepStrip(const QString& accessibleName, const QString& name, bool selectable)
    : m_selectable(selectable)
{
    named(this, accessibleName, name);
    setFocusPolicy(selectable ? Qt::StrongFocus : Qt::NoFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void StepStrip::setChips(std::vector<Chip> chips)
{
    m_chips = std::move(chips);
    setCurrent(m_current);
}

void StepStrip::setCurrent(size_t index)
{
    m_current = std::min(index, std::max<size_t>(m_chips.size(), 1) - 1);
    QStringList spoken;
    for (size_t i = 0; i < m_chips.size(); ++i) {
        if (!m_selectable || i == m_current)
            spoken << m_chips[i].title + ": " + m_chips[i].look.name;
    }
    setAccessibleDescription(spoken.join(", "));
    update();
}

QSize StepStrip::sizeHint() const
{
    return {0, m_selectable ? 2 * fontMetrics().height() + gap + 2 : fontMetrics().height() + gap};
}

/// A strip that cannot slide leaves out the words that its icons and dashes say too, when they do not fit.
bool StepStrip::showsName(const Chip& chip) const
{
    int needed = -arrowWidth;
    for (const Chip& other : m_chips)
        needed += fontMetrics().height() + fontMetrics().horizontalAdvance(other.title + other.look.name) + 2 * gap +
                  tightGap + arrowWidth;
    return m_selectable || needed <= width() || (!chip.faded && chip.look.tone != Tone::Valid);
}

int StepStrip::chipWidth(const Chip& chip) const
{
    const QFontMetrics metrics = fontMetrics();
    const int title = metrics.horizontalAdvance(chip.title);
    const int name = showsName(chip) ? metrics.horizontalAdvance(chip.look.name) + tightGap + 1 : 0;
    return metrics.height() +
           (m_selectable ? std::max(title + tightGap, name) + 3 * gap - 2 : title + name + 2 * gap - 1);
}

QRect StepStrip::chipRect(size_t index) const
{
    const auto leftOf = [this](size_t chip) {
        int left = 0;
        for (size_t i = 0; i < std::min(chip, m_chips.size()); ++i)
            left += chipWidth(m_chips[i]) + arrowWidth;
        return left;
    };
    // A strip too long for its place slides, so that the chip after the current one is in view.
    const int slide = m_selectable ? std::clamp(leftOf(m_current + 2) - arrowWidth - width(), 0, leftOf(m_current)) : 0;
    return {leftOf(index) - slide, 0, chipWidth(m_chips[index]), height()};
}

std::optional<size_t> StepStrip::chipAt(QPoint point) const
{
    for (size_t i = 0; i < m_chips.size(); ++i) {
        if (chipRect(i).contains(point))
            return i;
    }
    return std::nullopt;
}

void StepStrip::paintChip(QPainter& painter, size_t index) const
{
    const Chip& chip = m_chips[index];
    const QRect box = chipRect(index);
    const bool current = m_selectable && index == m_current;
    const Tone tone = chip.faded ? Tone::Muted : chip.look.tone;
    const double pen = current && hasFocus() ? 2.5 : current ? 1.5 : 1;
    painter.setPen(QPen(current ? colour(Tone::Accent) : wash(tone, 0.4), pen,
                        chip.faded && !current ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(chip.faded ? QBrush() : wash(tone, 0.1));
    painter.drawRoundedRect(QRectF(box).adjusted(pen / 2, pen / 2, -pen / 2, -pen / 2), 6, 6);

    const int size = fontMetrics().height() - 2;
    const int inset = m_selectable ? gap : tightGap + 1;
    icon(chip.look.iconName, tone)
        .paint(&painter, QRect(box.left() + inset, box.center().y() - size / 2 + 1, size, size));
    const QRect text = box.adjusted(size + 2 * inset, tightGap + 1, -inset - 1, -tightGap - 1);
    painter.setPen(colour(chip.faded ? Tone::Muted : Tone::Text));
    painter.drawText(text, (m_selectable ? Qt::AlignTop : Qt::AlignVCenter) | Qt::TextDontClip, chip.title);
    painter.setPen(colour(tone));
    painter.drawText(
        text, (m_selectable ? Qt::Alignment(Qt::AlignBottom) : Qt::AlignVCenter | Qt::AlignRight) | Qt::TextDontClip,
        showsName(chip) ? chip.look.name : QString());
    if (index > 0)
        icon("next", Tone::Muted).paint(&painter, QRect(box.left() - arrowWidth + 3, box.center().y() - 5, 12, 12));
}

void StepStrip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (size_t i = 0; i < m_chips.size(); ++i)
        paintChip(painter, i);
}

void StepStrip::mousePressEvent(QMouseEvent* event)
{
    if (const auto index = chipAt(event->pos()); index && m_selectable)
        emit chosen(*index);
}

void StepStrip::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Left:
        return emit chosen(m_current - (m_current > 0 ? 1 : 0));
    case Qt::Key_Right:
        return emit chosen(std::min(m_current + 1, m_chips.size() - 1));
    case Qt::Key_Home:
        return emit chosen(0);
    case Qt::Key_End:
        return emit chosen(m_chips.size() - 1);
    default:
        QWidget::keyPressEvent(event);
    }
}

bool StepStrip::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto index = chipAt(help->pos());
    QToolTip::showText(help->globalPos(), index ? plainTooltip(m_chips[*index].tooltip) : QString(), this);
    return true;
}

} // namespace mendbench::ui
