#pragma once

#include "system/files.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QLabel>

class QAbstractButton;
class QComboBox;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSplitter;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

/// Small parts that every page is built from. Whatever text they are given stays text.
namespace mendbench::ui {

using system::toQString;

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
/// A splitter that remembers its sizes under `name`.
QSplitter* splitter(Qt::Orientation orientation, const QString& name, std::initializer_list<Part> parts);

QLabel* label(const QString& text = {}, const char* role = "");
/// Muted, and wrapped to its width.
QLabel* note(const QString& text = {});
QPushButton* button(const QString& text, const QString& name, const QString& iconName = {});
QPushButton* primaryButton(const QString& text, const QString& name);
/// An icon alone; its text is its tooltip and its accessible name.
QToolButton* iconButton(const QString& text, const QString& name, const QString& iconName);
QLineEdit* lineEdit(const QString& accessibleName, const QString& name, const QString& placeholder = {});
QComboBox* comboBox(const QString& accessibleName, const QString& name, const QStringList& items = {});
/// A flat list with columns; with none, it has no header. `emptyHint` shows while it has no rows.
QTreeWidget* listView(const QString& accessibleName, const QString& name, const QStringList& columns = {},
                      const QString& emptyHint = {});
void setEmptyHint(QTreeWidget* list, const QString& hint);
/// Each cell gets its whole text as a tooltip.
QTreeWidgetItem* addRow(QTreeWidget* list, const QStringList& cells, const QIcon& icon = {});
/// Fits the columns to their content, up to `widest` characters.
void fitColumns(QTreeWidget* list, int widest = 40);
QProgressBar* progressBar();

/// Names a widget for tests and for assistive technology.
template <typename Widget>
Widget* named(Widget* widget, const QString& accessibleName, const QString& name)
{
    widget->setAccessibleName(accessibleName);
    widget->setObjectName(name);
    return widget;
}

QString plainTooltip(const QString& text);
/// For a button or menu, where "&" would otherwise mark a shortcut.
QString literal(QString text);
/// On one line, and short enough for a cell.
QString oneLine(std::string_view text, size_t limit = 300);
/// With a capital letter at its start.
QString sentence(QString text);
QString number(qint64 value);
/// "1 call", "2 calls". Both forms hold "%1".
QString plural(qint64 count, const QString& one, const QString& many);

/// A message on a tinted ground, with an icon, and room for buttons. It hides while it has no text.
class Banner final : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& name, bool closable = false);

    void setMessage(const QString& text, const Look& look);
    void clear() { setMessage({}, {}); }
    QString text() const { return m_label->text(); }
    void addButton(QAbstractButton* button);

    static Look problem() { return {{}, "warning", Tone::Syntax}; }
    static Look caution() { return {{}, "warning", Tone::Shape}; }
    static Look news() { return {{}, "info", Tone::Accent}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QBoxLayout* m_buttons;
    Look m_look;
};

/// What an empty page shows: a heading, a hint and some buttons.
QWidget* emptyState(const QString& heading, const QString& hint, std::initializer_list<Part> buttons);

} // namespace mendbench::ui
