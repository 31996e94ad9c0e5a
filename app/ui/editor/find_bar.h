#pragma once

#include <QFrame>

class QLabel;
class QLineEdit;

namespace mendbench::ui {

class CodeEditor;

/// Floats over an editor and finds text in it, in any letter case. Enter goes on, Shift+Enter back, and Escape closes
/// it.
class FindBar final : public QFrame {
    Q_OBJECT

public:
    explicit FindBar(CodeEditor* editor);

    void open();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void findFrom(int direction);

    CodeEditor* m_editor;
    QLineEdit* m_input;
    QLabel* m_count;
};

} // namespace mendbench::ui
