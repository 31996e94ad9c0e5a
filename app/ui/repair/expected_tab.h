#pragma once

#include "ui/repair/run_controller.h"

#include <QWidget>

class QPushButton;

namespace mendbench::ui {

class CodeEditor;
class DifferencesView;

/// The case's expected answer, to read and edit, and how the result differs from it.
class ExpectedTab final : public QWidget {
    Q_OBJECT

public:
    ExpectedTab(Session& session, RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void setExpected(const std::string& text);

    Session& m_session;
    RunController& m_controller;
    CodeEditor* m_editor;
    QPushButton* m_useResult;
    DifferencesView* m_differences;
};

} // namespace mendbench::ui
