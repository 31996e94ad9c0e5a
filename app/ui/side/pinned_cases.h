#pragma once

#include "ui/session/trial.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

/// A few cases that the prompt is tried on while it is being edited.
class PinnedCases final : public QWidget {
    Q_OBJECT

public:
    PinnedCases(Session& session, Models& models);

    void tryPrompt();

signals:
    void pinWanted();

private:
    const std::vector<repair::Case>& pinned() const { return m_session.own().workspace().pinnedCases; }
    void refresh();
    void showReply();

    Session& m_session;
    Models& m_models;
    Trial m_trial;
    /// The cases that the trial is of.
    std::vector<repair::Case> m_tried;
    QTreeWidget* m_list;
    QLabel* m_status;
    QLabel* m_reply;
    QToolButton* m_unpin;
    QPushButton* m_try;
};

} // namespace mendbench::ui
