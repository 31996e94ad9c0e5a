#pragma once

#include "repair/run.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace mendbench::ui {

class CodeEditor;

/// One call: why it was made, its prompt, its constraint, and the answer as it came.
class CallView final : public QWidget {
    Q_OBJECT

public:
    CallView();

    /// The call may be one that is yet to be made.
    void showCall(const QString& heading, const repair::Turn& call);
    void showNone(const QString& reason);

private:
    QLabel* m_note;
    QPushButton* m_copy;
    CodeEditor* m_prompt;
    CodeEditor* m_constraint = nullptr;
    CodeEditor* m_answer = nullptr;
    QWidget* m_extras;
};

} // namespace mendbench::ui
