#include "ui/common/banner.h"

#include "ui/common/widgets.h"

#include <QPainter>
#include <QToolButton>

namespace mendbench::ui {

Banner::Banner(const QString& name, bool closable)
    : m_label(label())
    , m_buttons(row({}, tightGap))
{
    setObjectName(name);
    m_label->setWordWrap(true);
    m_label->setMinimumWidth(1);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setLayout(row({{m_label, 1}, m_buttons}));
    layout()->setContentsMargins(2 * wideGap, gap - 2, gap, gap - 2);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    if (closable) {
        QToolButton* close = iconButton(tr("Dismiss"), "dismiss", "close");
        connect(close, &QToolButton::clicked, this, &Banner::clear);
        layout()->addWidget(close);
    }
    hide();
}

void Banner::setMessage(const QString& text, const Look& look)
{
    constexpr int longest = 600;
    m_look = look;
    m_label->setText(text.size() > longest ? text.left(longest) + "…" : text);
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void Banner::clearNews()
{
    if (m_look.tone == news().tone)
        clear();
}

void Banner::addButton(QAbstractButton* button)
{
    m_buttons->addWidget(button);
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(wash(m_look.tone, 0.35));
    painter.setBrush(wash(m_look.tone, 0.1));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    m_look.icon().paint(&painter, QRect(gap + 1, height() / 2 - gap, wideGap, wideGap));
}

} // namespace mendbench::ui
