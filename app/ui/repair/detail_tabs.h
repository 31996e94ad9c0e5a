#pragma once

#include "ui/repair/run_controller.h"

#include <QTabWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

class CallView;
class CodeEditor;
class DiffView;

/// What the model was asked, what was sent to get a step, and what that changed. Only the tab in view is kept up to
/// date.
class DetailTabs final : public QTabWidget {
    Q_OBJECT

public:
    enum Tab { Input, Prompt, Diff, Changes, Expected, Request };

    DetailTabs(Session& session, RunController& controller);

    /// A step past the last one is the next call.
    void showStep(size_t step);
    /// For a case with no calls yet, leaves a tab that is about the results of calls.
    void followContent();
    void setPresenting(bool presenting);

signals:
    /// The span is in the step's output.
    void spanChosen(size_t step, mendbench::json::Span span);

private:
    void refresh();
    void showPrompt();
    void showDiff();
    void showChanges();
    void showRequest();
    void chooseChange();
    const repair::Turn* turn() const;
    const repair::Change* chosenChange() const;
    size_t diffedStep() const;
    Tab tabWithContent() const;

    RunController& m_controller;
    AnalysisPtr m_analysis;
    size_t m_step = 0;
    /// The tab that is in view only because it has content; -1 once another has been chosen.
    int m_unchosen = Diff;
    /// Waits out typing in a long output.
    QTimer m_delay;

    CallView* m_prompt;
    DiffView* m_diff;
    QComboBox* m_against;
    QTreeWidget* m_fixes;
    QTreeWidget* m_changes;
    QLabel* m_changeNote;
    QPushButton* m_showInDiff;
    QPushButton* m_restore;
    QPushButton* m_copyCurl;
    CodeEditor* m_exchange;
};

} // namespace mendbench::ui
