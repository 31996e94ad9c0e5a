#include "ui/common/banner.h"

#include "ui/common/widgets.h"

#include <QEvent>
#include <QPainter>
#include <QTimer>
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
    place();
    update();
}

void Banner::floatOver(QWidget* page)
{
    setParent(page);
    page->installEventFilter(this);
    m_expiry = new QTimer(this);
    connect(m_expiry, &QTimer::timeout, this, [this] {
        if (!underMouse())
            clearNews();
    });
    setVisible(!text().isEmpty());
    place();
}

void Banner::place()
{
    constexpr int aboveStatus = 4 * wideGap;
    if (!m_expiry)
        return;
    if (text().isEmpty())
        return m_expiry->stop();
    const QSize room = parentWidget()->size();
    const int widest = std::min(110 * fontMetrics().averageCharWidth(), room.width() - 2 * wideGap);
    const int width = std::min(widest, fontMetrics().horizontalAdvance(text()) + 6 * wideGap);
    const int height = heightForWidth(width);
    setGeometry((room.width() - width) / 2, room.height() - height - aboveStatus, width, height);
    raise();
    m_expiry->start(6000 + 60 * static_cast<int>(text().size()));
}

bool Banner::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        place();
    return false;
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
    if (m_expiry) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour(Tone::Base));
        painter.drawRoundedRect(rect(), 5, 5);
    }
    painter.setPen(wash(m_look.tone, m_expiry ? 0.8 : 0.35));
    painter.setBrush(wash(m_look.tone, 0.1));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    m_look.icon().paint(&painter, QRect(gap + 1, height() / 2 - gap, wideGap, wideGap));
}

} // namespace mendbench::ui
