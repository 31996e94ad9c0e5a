#include "ui/repair/call_view.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QApplication>
#include <QClipboard>
#include <QPushButton>

namespace mendbench::ui {

CallView::CallView()
    : m_note(note())
    , m_copy(button(tr("Copy prompt"), "copyPrompt", "copy"))
    , m_prompt(CodeEditor::viewer(tr("Prompt"), "sentPrompt", Language::Plain))
    , m_extras(panel(column({}, tightGap)))
{
    m_note->setObjectName("promptNote");
    setLayout(column({row({{m_note, 1}, m_copy}), {m_prompt, 1}, {m_extras, 1}}, tightGap));
    m_extras->hide();
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(toQString(m_prompt->text())); });
}

void CallView::showCall(const QString& heading, const repair::Turn& call)
{
    m_note->setText(call.why.empty() ? heading : QString("%1 %2.").arg(heading, sentence(toQString(call.why))));
    m_prompt->setPlaceholderText(tr("The log does not hold this prompt."));
    m_prompt->setText(call.prompt);
    m_copy->setEnabled(!call.prompt.empty());
    // A reply that is the whole output is on show beside this already.
    const std::string answer = call.reply.text == call.output ? "" : call.reply.text;
    m_extras->setVisible(!answer.empty() || !call.reply.constraint.empty());
    if (m_extras->isHidden())
        return;
    // They are built when first needed, which keeps the start quick.
    if (!m_constraint) {
        m_constraint = CodeEditor::viewer(tr("Constraint"), "sentConstraint");
        m_answer = CodeEditor::viewer(tr("Raw answer"), "rawAnswer");
        for (CodeEditor* editor : {m_constraint, m_answer})
            static_cast<QBoxLayout*>(m_extras->layout())
                ->addWidget(panel(column({label(editor->accessibleName(), "muted"), {editor, 1}}, 2)),
                            editor == m_answer ? 2 : 3);
    }
    for (const auto& [editor, text] : {std::pair(m_constraint, &call.reply.constraint), std::pair(m_answer, &answer)}) {
        editor->setText(*text);
        editor->parentWidget()->setVisible(!text->empty());
    }
}

void CallView::showNone(const QString& reason)
{
    showCall({}, {});
    m_prompt->setPlaceholderText(reason);
}

} // namespace mendbench::ui
