#include "ui/repair/expected_tab.h"

#include "ui/common/differences_view.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QPushButton>

namespace mendbench::ui {

ExpectedTab::ExpectedTab(Session& session, RunController& controller)
    : m_session(session)
    , m_controller(controller)
    , m_editor(new CodeEditor(tr("Expected answer"), "expected"))
    , m_useResult(button(tr("Use the result"), "expectResult"))
    , m_differences(new DifferencesView("differences"))
{
    m_editor->setPlaceholderText(tr("Type or paste the right answer."));
    setLayout(column({row({{note(tr(R"({"$any": [a, b]} accepts either value.)")), 1}, m_useResult}),
                      {m_editor, 1},
                      {m_differences, 1}},
                     tightGap));
    layout()->setContentsMargins(0, tightGap, 0, 0);
    connect(m_editor, &CodeEditor::edited, this, [this] { setExpected(m_editor->text()); });
    connect(m_useResult, &QPushButton::clicked, this, [this] { setExpected(m_controller.analysis()->last().output); });
    connect(m_differences, &DifferencesView::ignoreWanted, this,
            [this](const std::string& place) { m_session.repairDesk().ignore(place); });
    connect(&controller, &RunController::analysed, this, &ExpectedTab::refresh);
}

void ExpectedTab::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

/// An answer that came from review is edited there, since it would hide the case's own.
void ExpectedTab::setExpected(const std::string& text)
{
    const repair::Case& subject = m_session.repairDesk().workspace().subject;
    if (const repair::Decision* known = m_session.decisions().find(subject); known && !known->expected.empty()) {
        repair::Decision decision = *known;
        decision.expected = text;
        m_session.own().edit(
            tr("Edit Expected Answer"),
            [&, key = repair::Decisions::keyOf(subject)](store::Workspace& workspace) {
                workspace.decisions.set({{key, decision}});
            },
            "expected");
    } else {
        m_session.repairDesk().edit(
            tr("Edit Expected Answer"), [&](store::Workspace& workspace) { workspace.subject.expected = text; },
            "expected");
    }
}

void ExpectedTab::refresh()
{
    if (!isVisible())
        return;
    const Analysis& analysis = *m_controller.analysis();
    const bool passes = analysis.last().judgement.valid() && !analysis.last().output.empty();
    m_editor->setText(m_session.decisions().expectedOf(m_session.repairDesk().workspace().subject));
    m_useResult->setEnabled(passes);
    m_differences->showDifferences(analysis.result.differences,
                                   analysis.result.right == true ? tr("The result is the expected answer.")
                                   : passes ? tr("With an answer above, each field that differs is listed here.")
                                            : tr("Once the output passes, it is compared field by field."));
}

} // namespace mendbench::ui
