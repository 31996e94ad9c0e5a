#include "ui/repair/input_tab.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/session/session.h"

#include <QCheckBox>
#include <QTreeWidget>

namespace mendbench::ui {

InputTab::InputTab(Session& session)
    : m_session(session)
    , m_note(note())
    , m_editor(new CodeEditor(tr("Input"), "input", Language::Plain))
    , m_transcript(CodeEditor::viewer(tr("Input messages"), "inputMessages", Language::Plain))
    , m_asJson(checkBox(tr("Edit as JSON"), "editInput"))
    , m_facts(listView(tr("Other fields"), "caseFields", {tr("Field"), tr("Value")}))
{
    m_editor->setPlaceholderText(tr("Paste what the model was asked, as text or as a JSON list of chat messages."));
    m_note->setMinimumHeight(m_asJson->sizeHint().height());
    setLayout(column({row({{m_note, 1}, m_asJson}), {m_editor, 2}, {m_transcript, 2}, {m_facts, 1}}, tightGap));
    layout()->setContentsMargins(0, tightGap, 0, 0);

    connect(m_editor, &CodeEditor::edited, this, [this](const json::Edit& edit) {
        // The editor must not give way to the transcript while it is typed in.
        const QSignalBlocker blocker(m_asJson);
        m_asJson->setChecked(true);
        m_session.repairDesk().editText(Desk::Input, edit);
    });
    connect(m_editor, &CodeEditor::tooLong, this,
            [this] { m_session.report(tr("An input may be 16 MB at most, so that text was not pasted.")); });
    connect(m_asJson, &QCheckBox::toggled, this, &InputTab::refresh);
    connect(&session, &Session::loanChanged, this, [this] { m_asJson->setChecked(false); });
    connect(&session, &Session::repairDeskChanged, this, [this](unsigned parts) {
        if ((parts & Desk::Input) != 0)
            refresh();
    });
    refresh();
}

void InputTab::refresh()
{
    const repair::Case& subject = m_session.repairDesk().workspace().subject;
    const auto messages = repair::messagesOf(subject.input);
    const bool asTranscript = !messages.empty() && !m_asJson->isChecked();
    m_note->setText(messages.empty() ? tr("A prompt takes it as {{input}}.")
                                     : plural(std::ssize(messages), tr("%1 message. A prompt takes it as {{input}}."),
                                              tr("%1 messages. A prompt takes them as {{input}}.")));
    m_asJson->setVisible(!messages.empty());
    m_editor->setText(subject.input);
    m_editor->setVisible(!asTranscript);
    m_transcript->setText(asTranscript ? transcriptOf(messages) : "");
    m_transcript->setVisible(asTranscript);

    m_facts->clear();
    const auto add = [this](const QString& name, std::string_view value) {
        if (!value.empty())
            addRow(m_facts, {name, oneLine(value, 300)});
    };
    add(tr("Tool"), subject.tool);
    add(tr("Model"), subject.model);
    add(tr("Stop reason"), subject.stopReason);
    if (const json::Document fields(subject.fields); fields.ok()) {
        for (const auto [key, value] : fields.root().members()) {
            if (m_facts->topLevelItemCount() < static_cast<int>(schema::maxListedProblems))
                add(oneLine(key.text(), 60), value.text());
        }
    }
    m_facts->setVisible(m_facts->topLevelItemCount() > 0);
    fitColumns(m_facts, 24);
}

} // namespace mendbench::ui
