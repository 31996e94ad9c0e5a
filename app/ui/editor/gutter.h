#pragma once

#include <QWidget>

namespace mendbench::ui {

class CodeEditor;

/// An editor's line numbers, with an icon beside each block where a mark starts, and an arrow where one can be folded.
class Gutter final : public QWidget {
public:
    explicit Gutter(CodeEditor* editor);

    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    CodeEditor* m_editor;
};

} // namespace mendbench::ui
