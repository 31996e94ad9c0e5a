#pragma once

#include "ui/common/looks.h"
#include "ui/common/words.h"

#include <QBoxLayout>
#include <QLabel>

class QCheckBox;
class QDialog;
class QComboBox;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QSplitter;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

/// Small parts that every page is built from. Whatever text they are given stays text.
namespace mendbench::ui {

/// A widget or layout with its share of spare room. An empty one is that room.
struct Part {
    Part() = default;
    Part(QWidget* part, int share = 0)
        : widget(part)
        , stretch(share)
    {
    }
    Part(QLayout* part, int share = 0)
        : layout(part)
        , stretch(share)
    {
    }

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 1;
};

QBoxLayout* row(std::initializer_list<Part> parts, int spacing = gap);
QBoxLayout* column(std::initializer_list<Part> parts, int spacing = gap);
QWidget* panel(QLayout* layout, int margin = 0);
/// Scrolls `content` when there is too little room for it.
QWidget* scrolling(QWidget* content);
/// A splitter that remembers its sizes under `name`.
QSplitter* splitter(Qt::Orientation orientation, const QString& name, std::initializer_list<Part> parts);

QLabel* label(const QString& text = {}, const char* role = "");
/// One line that takes the room it is given. Text that does not fit ends in "…", and is whole in the tooltip. With the
/// property `keepsEnd`, it starts with it.
QLabel* clippedLabel(const char* role);
/// Muted, and wrapped to its width.
QLabel* note(const QString& text = {});
QPushButton* button(const QString& text, const QString& name, const QString& iconName = {});
QPushButton* primaryButton(const QString& text, const QString& name);
/// An icon alone; its text is its tooltip and its accessible name.
QToolButton* iconButton(const QString& text, const QString& name, const QString& iconName);
QCheckBox* checkBox(const QString& text, const QString& name);
QLineEdit* lineEdit(const QString& accessibleName, const QString& name, const QString& placeholder = {});
QComboBox* comboBox(const QString& accessibleName, const QString& name, const QStringList& items = {});
QSpinBox* spinBox(const QString& accessibleName, const QString& name, int least, int most, int value);
/// Each gives a control the value that it had last time, and keeps its later ones, under its name.
QSpinBox* remembered(QSpinBox* box);
QCheckBox* remembered(QCheckBox* box, bool atFirst);
/// A flat list with columns; with none, it has no header. `emptyHint` shows while it has no rows.
QTreeWidget* listView(const QString& accessibleName, const QString& name, const QStringList& columns = {},
                      const QString& emptyHint = {});
void setEmptyHint(QTreeWidget* list, const QString& hint);
/// Keeps a list no taller than its rows, so that its neighbours get the room.
void hugRows(QTreeWidget* list);
/// SIZE_MAX if there is none.
size_t currentRow(const QTreeWidget* list);
/// Each cell gets its whole text as a tooltip.
QTreeWidgetItem* addRow(QTreeWidget* list, const QStringList& cells, const QIcon& icon = {});
/// Fits the columns to their content, up to `widest` characters.
void fitColumns(QTreeWidget* list, int widest = 40);
QProgressBar* progressBar();

/// Gives a dialog its title, content and first size.
void fillDialog(QDialog* dialog, const QString& title, QLayout* content, QSize size);

/// Opens a modal dialog that deletes itself when it is closed.
template <typename Dialog>
Dialog* opened(Dialog* dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return dialog;
}

/// Names a widget for tests and for assistive technology.
template <typename Widget>
Widget* named(Widget* widget, const QString& accessibleName, const QString& name)
{
    widget->setAccessibleName(accessibleName);
    widget->setObjectName(name);
    return widget;
}

/// What an empty page shows: a heading, a hint and some buttons.
QWidget* emptyState(const QString& heading, const QString& hint, std::initializer_list<Part> buttons);

} // namespace mendbench::ui
