#include "ui/editor/reading_bar.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QToolButton>

namespace mendbench::ui {

ReadingBar::ReadingBar()
    : m_path(named(clippedLabel("muted"), tr("Path at the cursor"), "cursorPath"))
    , m_copy(iconButton(tr("Copy the path (Ctrl+Alt+C)"), "copyPath", "copy"))
    , m_indent(iconButton(tr("Show indented, without changing the text (Ctrl+I)"), "indent", "indent"))
{
    m_path->setProperty("keepsEnd", true);
    m_indent->setCheckable(true);
    setLayout(row({{m_path, 1}, m_copy, m_indent}, 0));
    m_pause.setSingleShot(true);
    m_pause.setInterval(80);
    connect(&m_pause, &QTimer::timeout, this, &ReadingBar::refresh);
    connect(m_copy, &QToolButton::clicked, this, [this] { m_editor->copyPath(); });
    connect(m_indent, &QToolButton::clicked, this, [this](bool on) { m_editor->setIndented(on); });
}

void ReadingBar::follow(CodeEditor* editor)
{
    if (m_editor)
        m_editor->disconnect(&m_pause);
    m_editor = editor;
    connect(editor, &CodeEditor::cursorPositionChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(editor, &CodeEditor::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(editor, &CodeEditor::indentingChanged, &m_pause, qOverload<>(&QTimer::start));
    refresh();
}

void ReadingBar::refresh()
{
    const QString path = m_editor->pathAtCursor();
    m_path->setText(oneLine(path.toStdString(), 400));
    m_copy->setEnabled(!path.isEmpty());
    m_indent->setChecked(m_editor->isIndented());
}

} // namespace mendbench::ui
