#include "ui/common/widgets.h"
#include "ui/common/tab_order.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QSpinBox>
#include <QSplitter>
#include <QToolButton>
#include <QToolTip>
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

/// Takes Enter while it has the focus. Qt does that only for a button that may also become a dialog's default.
class EnterButton final : public QPushButton {
public:
    using QPushButton::QPushButton;

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            click();
        else
            QPushButton::keyPressEvent(event);
    }
};

class HintedList final : public QTreeWidget {
public:
    QString hint;
    /// What the columns were last fitted to, or 0.
    int widest = 0;
    bool hugs = false;

protected:
    void updateGeometries() override
    {
        constexpr int mostCounted = 40;
        QTreeWidget::updateGeometries();
        if (!hugs)
            return;
        int height = topLevelItemCount() == 0 ? fontMetrics().height() + gap : 0;
        for (int row = 0; row < std::min(topLevelItemCount(), mostCounted); ++row)
            height += indexRowSizeHint(model()->index(row, 0));
        // Room for a scroll bar that wide columns may bring.
        const int bar = isHeaderHidden() ? 0 : header()->sizeHint().height() + gap;
        setMaximumHeight(height + bar + 2 * frameWidth() + 2);
    }

    void changeEvent(QEvent* event) override
    {
        QTreeWidget::changeEvent(event);
        if (event->type() == QEvent::FontChange && widest > 0)
            fitColumns(this, widest);
    }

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

class ClippedLabel final : public QLabel {
    QString fittingText() const
    {
        return fontMetrics().elidedText(text(), property("keepsEnd").toBool() ? Qt::ElideLeft : Qt::ElideRight,
                                        contentsRect().width());
    }

    void paintEvent(QPaintEvent*) override
    {
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()), fittingText());
    }

    bool event(QEvent* event) override
    {
        if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() || fittingText() == text())
            return QLabel::event(event);
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
        return true;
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

QWidget* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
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

QLabel* clippedLabel(const char* role)
{
    auto* widget = new ClippedLabel;
    widget->setTextFormat(Qt::PlainText);
    widget->setProperty("role", role);
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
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
    auto* widget = new EnterButton(iconName.isEmpty() ? QIcon() : icon(iconName), text);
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

QCheckBox* checkBox(const QString& text, const QString& name)
{
    return named(new QCheckBox(text), text, name);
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

QSpinBox* spinBox(const QString& accessibleName, const QString& name, int least, int most, int value)
{
    auto* box = named(new QSpinBox, accessibleName, name);
    box->setRange(least, most);
    box->setValue(value);
    return box;
}

QSpinBox* remembered(QSpinBox* box)
{
    box->setValue(QSettings().value(box->objectName(), box->value()).toInt());
    QObject::connect(box, &QSpinBox::valueChanged, box,
                     [box](int value) { QSettings().setValue(box->objectName(), value); });
    return box;
}

QCheckBox* remembered(QCheckBox* box, bool atFirst)
{
    box->setChecked(QSettings().value(box->objectName(), atFirst).toBool());
    QObject::connect(box, &QCheckBox::toggled, box, [box](bool on) { QSettings().setValue(box->objectName(), on); });
    return box;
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

void hugRows(QTreeWidget* list)
{
    static_cast<HintedList*>(list)->hugs = true;
    list->doItemsLayout();
}

size_t currentRow(const QTreeWidget* list)
{
    return static_cast<size_t>(list->indexOfTopLevelItem(list->currentItem()));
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
    static_cast<HintedList*>(list)->widest = widest;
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
    auto* bar = named(new QProgressBar, QProgressBar::tr("Progress"), "progress");
    bar->setTextVisible(false);
    bar->setRange(0, 1000);
    QSizePolicy policy = bar->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    bar->setSizePolicy(policy);
    bar->hide();
    return bar;
}

void fillDialog(QDialog* dialog, const QString& title, QLayout* content, QSize size)
{
    dialog->setWindowTitle(title);
    content->setContentsMargins(wideGap, wideGap, wideGap, wideGap);
    dialog->setLayout(content);
    dialog->resize(size);
    orderTabsAsLaidOut({dialog});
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
