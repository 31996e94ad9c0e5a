#pragma once

#include <QDialog>

class QLineEdit;
class QMenuBar;
class QTreeWidget;

namespace mendbench::ui {

/// Finds any menu command by some words of its name, and runs it.
class CommandPalette final : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const QMenuBar& menus, QWidget* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void collect(const QList<QAction*>& actions, const QString& path);
    void filter();
    void runCurrent();

    std::vector<std::pair<QAction*, QString>> m_commands;
    std::vector<QAction*> m_shown;
    QLineEdit* m_input;
    QTreeWidget* m_list;
};

} // namespace mendbench::ui
