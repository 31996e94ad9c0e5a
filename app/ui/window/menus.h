#pragma once

#include <QKeySequence>
#include <QObject>

#include <functional>

class QAction;
class QMenu;

namespace mendbench::ui {

class MainWindow;

/// Every command of the window, with its shortcut, and when it is enabled.
class Menus final : public QObject {
    Q_OBJECT

public:
    explicit Menus(MainWindow& window);

    const QList<QAction*>& pageActions() const { return m_pages; }
    const QList<QAction*>& toolActions() const { return m_tools; }

private:
    QAction* add(QMenu* menu, const QString& text, const QKeySequence& shortcut, const std::function<void()>& run,
                 std::function<bool()> enabled = {});
    void addFileMenu();
    void addEditMenu();
    void addSchemaMenu();
    void addRunMenu();
    void addLogMenu();
    void addReviewMenu();
    void addViewMenu();
    void addReadingActions(QMenu* menu);
    /// The one with the focus, or else the first on the open page; null if none is in view.
    template <typename Part>
    Part* partInView() const;
    void addHelpMenu();
    void saveAsExample();
    void exportRun();
    void refresh();

    template <typename PageType>
    PageType* openPage() const;

    MainWindow& m_window;
    QList<QAction*> m_pages;
    QList<QAction*> m_tools;
    std::vector<std::pair<QAction*, std::function<bool()>>> m_conditions;
};

} // namespace mendbench::ui
