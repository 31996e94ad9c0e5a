#pragma once

#include "ui/repair/run_controller.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace mendbench::ui {

class CodeEditor;
class ProblemsPanel;
class ReadingBar;

/// The output at one step with its problems. The original can be edited; a call that is yet to be answered shows its
/// reply as it comes, or takes a pasted one.
class OutputPane final : public QWidget {
    Q_OBJECT

public:
    OutputPane(Session& session, RunController& controller);

    /// A step past the last one is the next call.
    void showStep(size_t step, const QString& title);
    void select(json::Span span);

    void focusEditor();
    void setPresenting(bool presenting);
    CodeEditor* currentEditor() const;

signals:
    void ruleChosen(mendbench::json::Span schemaSpan);
    void pasteWanted();

private:
    const schema::Problem* chosenProblem() const;
    void showNextCall();
    void showRule();

    Session& m_session;
    RunController& m_controller;
    AnalysisPtr m_analysis;
    size_t m_step = 0;
    bool m_presenting = false;

    QLabel* m_title;
    QLabel* m_facts;
    QPushButton* m_paste;
    QPushButton* m_useReply;
    CodeEditor* m_original;
    CodeEditor* m_later;
    CodeEditor* m_reply;
    QStackedWidget* m_editors;
    ReadingBar* m_reading;
    ProblemsPanel* m_problems;
    QLabel* m_rule;
    QPushButton* m_cure;
    QPushButton* m_loosen;
};

} // namespace mendbench::ui
