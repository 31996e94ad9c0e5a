#include "ui/common/widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<Part> parts, int spacing)
{
    auto* layout = new QBoxLayout(direction);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (const Part& part : parts) {
        if (part.widget)
            layout->addWidget(part.widget, part.stretch);
        else if (part.layout)
            layout->addLayout(part.layout, part.stretch);
        else
            layout->addStretch(part.stretch);
    }
    return layout;
}

class HintedList final : public QTreeWidget {
public:
    QString hint;

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QTreeWidget::paintEvent(event);
        if (topLevelItemCount() > 0)
            return;
        QPainter painter(viewport());
        painter.setPen(colour(Tone::Muted));
        painter.drawText(viewport()->rect().adjusted(wideGap, 0, -wideGap, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         hint);
    }
};

} // namespace

QBoxLayout* row(std::initializer_list<Part> parts, int spacing)
{
    return box(QBoxLayout::LeftToRight, parts, spacing);
}

QBoxLayout* column(std::initializer_list<Part> parts, int spacing)
{
    return box(QBoxLayout::TopToBottom, parts, spacing);
}

QWidget* panel(QLayout* layout, int margin)
{
    auto* widget = new QWidget;
    layout->setContentsMargins(margin, margin, margin, margin);
    widget->setLayout(layout);
    return widget;
}

QSplitter* splitter(Qt::Orientation orientation, const QString& name, std::initializer_list<Part> parts)
{
    auto* split = new QSplitter(orientation);
    QList<int> sizes;
    for (const Part& part : parts) {
        split->addWidget(part.widget ? part.widget : panel(part.layout));
        sizes << 1000 * part.stretch;
    }
    split->setSizes(sizes);
    split->restoreState(QSettings().value("layout/" + name).toByteArray());
    split->setChildrenCollapsible(false);
    split->setHandleWidth(gap);
    QObject::connect(split, &QSplitter::splitterMoved, split,
                     [split, name] { QSettings().setValue("layout/" + name, split->saveState()); });
    return split;
}

QLabel* label(const QString& text, const char* role)
{
    auto* widget = new QLabel;
    widget->setTextFormat(Qt::PlainText);
    widget->setText(text);
    widget->setProperty("role", role);
    return widget;
}

QLabel* note(const QString& text)
{
    QLabel* widget = label(text, "muted");
    widget->setWordWrap(true);
    widget->setMinimumWidth(1);
    return widget;
}

QPushButton* button(const QString& text, const QString& name, const QString& iconName)
{
    auto* widget = new QPushButton(iconName.isEmpty() ? QIcon() : icon(iconName), text);
    widget->setObjectName(name);
    widget->setAutoDefault(false);
    return widget;
}

QPushButton* primaryButton(const QString& text, const QString& name)
{
    QPushButton* widget = button(text, name);
    widget->setProperty("primary", true);
    return widget;
}

QToolButton* iconButton(const QString& text, const QString& name, const QString& iconName)
{
    auto* widget = named(new QToolButton, text, name);
    widget->setText(text);
    widget->setIcon(icon(iconName));
    widget->setToolTip(text);
    return widget;
}

QLineEdit* lineEdit(const QString& accessibleName, const QString& name, const QString& placeholder)
{
    auto* widget = named(new QLineEdit, accessibleName, name);
    widget->setPlaceholderText(placeholder);
    widget->setProperty("plain", true);
    return widget;
}

QComboBox* comboBox(const QString& accessibleName, const QString& name, const QStringList& items)
{
    auto* widget = named(new QComboBox, accessibleName, name);
    widget->addItems(items);
    return widget;
}

QTreeWidget* listView(const QString& accessibleName, const QString& name, const QStringList& columns,
                      const QString& emptyHint)
{
    auto* list = named(new HintedList, accessibleName, name);
    list->hint = emptyHint;
    list->setRootIsDecorated(false);
    list->setAllColumnsShowFocus(true);
    list->setHeaderLabels(columns);
    list->setHeaderHidden(columns.isEmpty());
    list->header()->setResizeContentsPrecision(100);
    list->setMinimumHeight(3 * wideGap);
    return list;
}

void setEmptyHint(QTreeWidget* list, const QString& hint)
{
    static_cast<HintedList*>(list)->hint = hint;
    list->viewport()->update();
}

QTreeWidgetItem* addRow(QTreeWidget* list, const QStringList& cells, const QIcon& icon)
{
    auto* item = new QTreeWidgetItem(cells);
    item->setIcon(0, icon);
    for (int i = 0; i < cells.size(); ++i)
        item->setToolTip(i, plainTooltip(cells[i]));
    list->addTopLevelItem(item);
    return item;
}

void fitColumns(QTreeWidget* list, int widest)
{
    // The last column takes the rest, and needs only room for its title.
    const int last = list->columnCount() - 1;
    list->setColumnWidth(last, list->header()->sectionSizeHint(last));
    for (int i = 0; i < last; ++i) {
        list->resizeColumnToContents(i);
        list->setColumnWidth(
            i, std::min(list->columnWidth(i) + tightGap, widest * list->fontMetrics().averageCharWidth()));
    }
}

QProgressBar* progressBar()
{
    auto* bar = named(new QProgressBar, Banner::tr("Progress"), "progress");
    bar->setTextVisible(false);
    bar->setRange(0, 1000);
    QSizePolicy policy = bar->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    bar->setSizePolicy(policy);
    bar->hide();
    return bar;
}

QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString literal(QString text)
{
    return text.replace('&', "&&");
}

QString oneLine(std::string_view text, size_t limit)
{
    return toQString(json::shortened(text, limit)).simplified();
}

QString sentence(QString text)
{
    // A path or file name keeps its own spelling.
    if (!text.isEmpty() && !text.section(' ', 0, 0).contains('.') && !text.startsWith("llama-") &&
        !text.startsWith("http"))
        text[0] = text[0].toUpper();
    return text;
}

QString number(qint64 value)
{
    return (QLocale() == QLocale::c() ? QLocale(QLocale::English) : QLocale()).toString(value);
}

QString plural(qint64 count, const QString& one, const QString& many)
{
    return (count == 1 ? one : many).arg(number(count));
}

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

QWidget* emptyState(const QString& heading, const QString& hint, std::initializer_list<Part> buttons)
{
    QLabel* title = label(heading, "heading");
    QLabel* text = note(hint);
    title->setAlignment(Qt::AlignCenter);
    text->setAlignment(Qt::AlignCenter);
    return panel(row({{}, {column({{}, title, text, row({{}, row(buttons), {}}), {}}, wideGap), 3}, {}}), wideGap);
}

} // namespace mendbench::ui
