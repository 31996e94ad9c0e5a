#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace mendbench::ui {

class CodeEditor;

/// The path at an editor's cursor, with buttons to copy it and to indent the text.
class ReadingBar final : public QWidget {
    Q_OBJECT

public:
    ReadingBar();

    void follow(CodeEditor* editor);

private:
    void refresh();

    CodeEditor* m_editor = nullptr;
    QLabel* m_path;
    QToolButton* m_copy;
    QToolButton* m_indent;
    /// Finding the path reads the text up to the cursor, so it waits for a pause.
    QTimer m_pause;
};

} // namespace mendbench::ui
