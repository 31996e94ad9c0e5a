#include "ui/common/case_detail.h"

#include "ui/common/differences_view.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/session/desk.h"

namespace mendbench::ui {

CaseDetail::CaseDetail(Desk& desk, const QString& name)
    : m_problem(named(clippedLabel("muted"), tr("Problem"), name + "Problem"))
    , m_ending(clippedLabel("muted"))
    , m_original(CodeEditor::viewer(tr("Original"), name + "Original"))
    , m_result(CodeEditor::viewer(tr("Result"), name + "Result"))
    , m_differences(new DifferencesView(name + "Differences"))
{
    for (QWidget* clipped : {m_original, m_result})
        clipped->setSizePolicy(QSizePolicy::Ignored, clipped->sizePolicy().verticalPolicy());
    m_original->setPlaceholderText(tr("Select a case to see it here."));
    setLayout(row({{column({m_problem, {m_original, 1}}, tightGap), 1},
                   {column({m_ending, {m_result, 1}}, tightGap), 1},
                   {m_differences, 1}}));
    connect(m_differences, &DifferencesView::ignoreWanted, &desk, &Desk::ignore);
    showNothing();
}

void CaseDetail::showRun(const repair::Run& run, int ceiling)
{
    const repair::Result result = run.result(ceiling);
    const repair::Step& first = run.steps()[0];
    const repair::Step& last = run.steps()[result.step];
    m_problem->setText(tr("Original · %1").arg(oneLine(first.judgement.headline())));
    m_ending->setText(tr("Result · %1").arg(lookOf(result.outcome, result.right).name.toLower()));
    m_original->setText(first.output);
    m_original->setMarks(marksFor(first.judgement));
    m_result->setText(last.output);
    m_result->setMarks(last.judgement.valid() ? marksFor(result.changes) : marksFor(last.judgement));
    m_differences->showDifferences(result.differences, {});
    m_differences->setVisible(!result.differences.empty());
}

void CaseDetail::showNothing()
{
    m_problem->setText(tr("Original"));
    m_ending->setText(tr("Result"));
    for (CodeEditor* editor : {m_original, m_result}) {
        editor->setText({});
        editor->setMarks({});
    }
    m_differences->hide();
}

} // namespace mendbench::ui
