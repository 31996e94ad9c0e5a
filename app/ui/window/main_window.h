#pragma once

#include "ui/session/models.h"
#include "ui/window/workspace_actions.h"

#include <QMainWindow>

class QStackedWidget;

namespace mendbench::ui {

class Banner;
class ComparePage;
class LogsPage;
class Page;
class RepairPage;
class ReviewPage;
class SidePanel;
class TestsPage;
class ToolBar;

struct Launch {
    /// Outputs, logs or a workspace.
    QStringList paths;
    QString schema;
    bool useKeychain = true;
};

/// Holds the pages and the side panel, and routes files and runs between them. Its commands are in menus.h.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Launch& launch = {});
    ~MainWindow() override;

    Session& session() { return m_session; }
    Models& models() { return m_models; }
    WorkspaceActions& workspaceActions() { return m_workspaceActions; }
    SidePanel& sidePanel() { return *m_side; }
    Page& currentPage() const;

    /// Each shows its page, building it the first time.
    RepairPage& repairPage();
    LogsPage& logsPage();
    ComparePage& comparePage();
    ReviewPage& reviewPage();
    TestsPage& testsPage();
    /// Each takes what the open page shows or has selected.
    void review();
    void addToTestSet();
    void pinCases();

    /// Opens each file as what it is: a workspace, a schema, a comparison, an example, a log or one output.
    void openPaths(const QStringList& paths);
    void editInSidePanel(int tab);
    /// Undoes or redoes an edit, and brings what it changed into view.
    void undo(bool redo);
    void showModels();
    void showHistory();
    void showGallery();
    /// Opens the example after or before the last one, in the gallery's order.
    void walkExamples(int direction);
    void setPresenting(bool presenting);
    void setSidePanelShown(bool shown);
    bool isSidePanelShown() const;
    /// 0 goes back to the system's size.
    void zoomBy(int steps);

signals:
    /// The page, or what it can do, has changed.
    void pageChanged();

protected:
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addPage(Page* page);
    LogsPage& builtLogsPage();
    void start(const Launch& launch);
    bool openUnlessLog(const QString& path);
    void refreshTitle();
    /// Hides the side panel while its schema is not in use, and brings it back afterwards.
    void fitSidePanel();

    Session m_session;
    Banner* m_message;
    Models m_models;
    WorkspaceActions m_workspaceActions;
    QStackedWidget* m_pages;
    RepairPage* m_repair;
    LogsPage* m_logs = nullptr;
    ComparePage* m_compare = nullptr;
    ReviewPage* m_review = nullptr;
    TestsPage* m_tests = nullptr;
    SidePanel* m_side;
    ToolBar* m_toolBar = nullptr;
    bool m_presenting = false;
    bool m_sideIsIdle = false;
    bool m_sideMadeWay = false;
};

/// Applies the theme and text size that the user last chose. Call it before the first window is made.
void restoreAppearance();

} // namespace mendbench::ui
