#pragma once

#include "ui/session/session.h"

namespace mendbench::ui {

/// New, Open and Save for workspaces, with the questions that keep work from being lost, and the list of recent files.
class WorkspaceActions final : public QObject {
    Q_OBJECT

public:
    WorkspaceActions(Session& session, QWidget* window)
        : m_session(session)
        , m_window(window)
    {
    }

    /// Offers to save any edits. False if the user cancels.
    bool mayDiscard();
    void startNew();
    void open(const QString& path);
    /// Both are false if cancelled or failed.
    bool save();
    bool saveAs();
    /// Each case comes with the schema that judges it.
    void addToTestSet(std::vector<repair::Case> cases);
    void pin(std::vector<repair::Case> cases);

    static void remember(const QString& path);
    static QStringList recentFiles();

private:
    Session& m_session;
    QWidget* m_window;
};

} // namespace mendbench::ui
