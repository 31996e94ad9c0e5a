#include "ui/repair/detail_tabs.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/repair/call_view.h"
#include "ui/repair/diff_view.h"
#include "ui/repair/expected_tab.h"
#include "ui/repair/input_tab.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QTreeWidget>

#include <ranges>

namespace mendbench::ui {
namespace {

using repair::Source;

/// Beyond this size, the tabs wait for a pause in typing.
constexpr size_t longOutput = 8 << 10;

QWidget* tabPage(QLayout* layout)
{
    QWidget* page = panel(layout);
    layout->setContentsMargins(0, tightGap, 0, 0);
    return page;
}

} // namespace

DetailTabs::DetailTabs(Session& session, RunController& controller)
    : m_controller(controller)
    , m_analysis(controller.analysis())
    , m_prompt(new CallView)
    , m_diff(new DiffView(session.reporter()))
    , m_against(comboBox(tr("Compare with"), "diffAgainst", {tr("From the step before"), tr("From the original")}))
    , m_fixes(listView(tr("Local fixes"), "fixes", {tr("Local fix"), tr("Text"), tr("Path")}))
    , m_changes(listView(tr("Changes"), "changes", {tr("Kind"), tr("Path"), tr("Before"), tr("After")}))
    , m_changeNote(note())
    , m_showInDiff(button(tr("Show in diff"), "showInDiff"))
    , m_restore(primaryButton(tr("Restore original"), "restore"))
    , m_copyCurl(button(tr("Copy as curl"), "copyCurl", "copy"))
    , m_exchange(CodeEditor::viewer(tr("Request and response"), "exchange", Language::Plain))
{
    named(this, tr("Details of this step"), "details");
    m_diff->addControl(m_against);
    m_fixes->setUniformRowHeights(true);
    hugRows(m_fixes);
    m_changes->setUniformRowHeights(true);
    addTab(panel(column({})), tr("Input"));
    addTab(tabPage(column({m_prompt})), tr("Prompt"));
    addTab(tabPage(column({{m_diff, 5}, {m_fixes, 2}})), tr("Diff"));
    addTab(tabPage(column({{m_changes, 1}, m_changeNote, row({{}, m_showInDiff, m_restore})})), tr("Changes"));
    addTab(panel(column({})), tr("Expected"));
    addTab(tabPage(column(
               {row({{note(tr("As it went over the wire, with any key hidden.")), 1}, m_copyCurl}), {m_exchange, 1}},
               tightGap)),
           tr("Request"));
    setCurrentIndex(Diff);

    m_delay.setSingleShot(true);
    m_delay.setInterval(300);
    connect(&m_delay, &QTimer::timeout, this, &DetailTabs::refresh);
    // These are built when they are first opened, which keeps the start quick.
    connect(this, &QTabWidget::currentChanged, this, [this, &session](int index) {
        if (index == Input && widget(Input)->layout()->count() == 0)
            widget(Input)->layout()->addWidget(new InputTab(session));
        if (index == Expected && widget(Expected)->layout()->count() == 0)
            widget(Expected)->layout()->addWidget(new ExpectedTab(session, m_controller));
    });
    connect(this, &QTabWidget::currentChanged, this, [this](int index) {
        if (index != m_unchosen)
            m_unchosen = index == Diff && tabWithContent() == Diff ? Diff : -1;
        refresh();
    });
    connect(m_against, &QComboBox::currentIndexChanged, this, &DetailTabs::refresh);
    // Whether the next prompt has a constraint depends on the model.
    connect(&controller, &RunController::modelChanged, this, &DetailTabs::refresh);
    connect(m_copyCurl, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(turn() ? toQString(turn()->reply.curl) : QString()); });
    connect(m_fixes, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        const auto& fixes = m_analysis->run.steps()[diffedStep()].fixes;
        // Only the last step's fixes, which end the list, have places in the output that is shown.
        const size_t earlier = m_fixes->topLevelItemCount() - std::min(fixes.size(), schema::maxListedProblems);
        if (const size_t index = m_fixes->indexOfTopLevelItem(item) - earlier; item && index < fixes.size())
            m_diff->reveal(fixes[index].after, true);
    });
    connect(m_changes, &QTreeWidget::currentItemChanged, this, &DetailTabs::chooseChange);
    connect(m_restore, &QPushButton::clicked, this, [this] {
        if (const repair::Change* change = chosenChange();
            change && m_controller.isFresh() && m_analysis == m_controller.analysis())
            m_controller.restore(*change);
    });
    connect(m_showInDiff, &QPushButton::clicked, this, [this] {
        if (!chosenChange())
            return;
        const repair::Change change = *chosenChange();
        emit spanChosen(m_analysis->result.step, change.afterSpan.value_or(json::Span()));
        m_against->setCurrentIndex(1);
        setCurrentIndex(Diff);
        m_diff->reveal(change.afterSpan.value_or(change.beforeSpan.value_or(json::Span())),
                       change.afterSpan.has_value());
    });
}

void DetailTabs::showStep(size_t step)
{
    const bool moved = std::exchange(m_step, step) != step;
    const AnalysisPtr& analysis = m_controller.analysis();
    const bool review = analysis->result.outcome == repair::Outcome::Review;
    if (review == tabIcon(Changes).isNull()) // setting it repaints the whole tab
        setTabIcon(Changes, review ? lookOf(repair::Outcome::Review).icon() : QIcon());
    const auto [shorter, longer] = std::minmax({analysis->run.original().size(), m_analysis->run.original().size()});
    if (!moved && shorter > longOutput && longer - shorter < longOutput)
        m_delay.start();
    else if (moved || analysis != m_analysis)
        refresh();
}

void DetailTabs::followContent()
{
    if (currentIndex() == Changes || currentIndex() == Request)
        m_unchosen = currentIndex();
}

void DetailTabs::setPresenting(bool presenting)
{
    m_diff->setControlsShown(!presenting);
}

void DetailTabs::refresh()
{
    m_delay.stop();
    m_analysis = m_controller.analysis();
    if (const Tab fullest = tabWithContent(); currentIndex() == m_unchosen && m_unchosen != fullest &&
                                              !currentWidget()->isAncestorOf(QApplication::focusWidget())) {
        m_unchosen = fullest;
        return setCurrentIndex(fullest);
    }
    switch (currentIndex()) {
    case Prompt:
        return showPrompt();
    case Diff:
        return showDiff();
    case Changes:
        return showChanges();
    case Request:
        return showRequest();
    default:
        return; // the others look after themselves
    }
}

DetailTabs::Tab DetailTabs::tabWithContent() const
{
    const repair::Run& run = m_analysis->run;
    if (diffedStep() > 0 && m_step < run.steps().size())
        return Diff;
    return m_analysis->next ? Prompt : run.subject().input.empty() ? Diff : Input;
}

const repair::Turn* DetailTabs::turn() const
{
    const repair::Run& run = m_analysis->run;
    if (m_step >= run.steps().size())
        return run.failedCall() ? &*run.failedCall() : nullptr;
    return run.steps()[m_step].source == Source::Call ? &run.turnOf(run.steps()[m_step]) : nullptr;
}

void DetailTabs::showPrompt()
{
    const auto& steps = m_analysis->run.steps();
    const bool sent = m_step < steps.size() && turn();
    // Any other step shows the prompt that came of it, or will.
    const auto later = std::find_if(steps.begin() + std::min(m_step, steps.size()), steps.end(),
                                    [](const repair::Step& step) { return step.source == Source::Call; });
    if (later != steps.end()) {
        const repair::Turn& made = m_analysis->run.turnOf(*later);
        m_prompt->showCall(sent ? tr("Sent to get this step.") : tr("Sent next, as call %1.").arg(later->calls), made);
    } else if (const auto& next = m_analysis->next) {
        const bool constrained = next->wantsConstraint && !m_controller.isManual();
        const std::string prompt = (constrained ? *next : next->unconstrained()).transcript();
        m_prompt->showCall(
            tr("The next prompt: about %1 tokens.").arg(number(repair::estimateTokens(prompt))),
            {.prompt = prompt, .reply = {.constraint = constrained ? next->constraint : ""}, .why = next->why});
    } else {
        const repair::Plan& plan = m_analysis->run.plan();
        m_prompt->showNone(!m_analysis->promptFault.empty() ? sentence(toQString(m_analysis->promptFault))
                           : m_analysis->last().judgement.problems.empty() ? tr("No prompt is needed.")
                           : !plan.approach ? tr("No prompt will be sent, since %1.").arg(toQString(plan.why))
                                            : tr("No prompt will be sent. Raise the ceiling to allow a call."));
    }
}

/// The original has no step before it, so it shows what becomes of it.
size_t DetailTabs::diffedStep() const
{
    return m_step == 0 ? m_analysis->result.step : std::min(m_step, m_analysis->run.steps().size() - 1);
}

void DetailTabs::showDiff()
{
    const auto& steps = m_analysis->run.steps();
    const size_t step = diffedStep();
    const QSignalBlocker blocker(m_fixes);
    m_fixes->clear();
    m_against->setVisible(m_step > 1);
    if (step == 0 || m_step >= steps.size()) {
        m_fixes->hide();
        return m_diff->clear(steps[0].judgement.valid() ? tr("Nothing changes: a valid output is left untouched.")
                                                        : tr("What each step changes is shown here."));
    }
    const bool fromOriginal = m_step == 0 || step == 1 || m_against->currentIndex() == 1;
    std::vector<Mark> notes =
        step == m_analysis->result.step ? marksFor(m_analysis->result.changes) : std::vector<Mark>();
    m_diff->compare(m_analysis, steps[fromOriginal ? 0 : step - 1].output, steps[step].output, std::move(notes));
    for (size_t made = fromOriginal ? 1 : step; made <= step; ++made) {
        const std::string& before = steps[made - 1].output;
        for (const repair::Fix& fix : steps[made].fixes | std::views::take(schema::maxListedProblems)) {
            // Finding a path reads the text up to it.
            const std::string path = before.size() < 8 * longOutput ? json::pointerAt(before, fix.before.start) : "";
            addRow(m_fixes, {toQString(fix.name), oneLine(fix.before.in(before), 80), oneLine(path)},
                   icon("mend", Tone::Muted));
        }
    }
    m_fixes->setVisible(m_fixes->topLevelItemCount() > 0);
    fitColumns(m_fixes, 32);
}

const repair::Change* DetailTabs::chosenChange() const
{
    const size_t index = currentRow(m_changes);
    return index < m_analysis->result.changes.size() ? &m_analysis->result.changes[index] : nullptr;
}

void DetailTabs::showChanges()
{
    {
        const QSignalBlocker blocker(m_changes);
        m_changes->clear();
        for (const repair::Change& change : m_analysis->result.changes) {
            const Look look = lookOf(change.kind);
            const auto [before, after] = json::fromDifference(change.before, change.after, 6);
            QTreeWidgetItem* item = addRow(
                m_changes,
                {look.name, change.pointer.empty() ? "/" : oneLine(change.pointer), oneLine(before), oneLine(after)},
                look.icon());
            item->setToolTip(0, plainTooltip(sentence(toQString(change.note))));
        }
        m_changes->setCurrentItem(m_changes->topLevelItem(0));
    }
    fitColumns(m_changes, 19);
    setEmptyHint(m_changes, m_analysis->last().judgement.valid()
                                ? tr("No value differs from the original.")
                                : tr("Once the output passes, each difference from the original is listed here, with "
                                     "whether it is faithful."));
    chooseChange();
}

void DetailTabs::chooseChange()
{
    const repair::Change* change = chosenChange();
    QStringList lines;
    if (change) {
        lines << sentence(toQString(change->note)) + '.';
        if (!change->before.empty())
            lines << tr("Before: %1").arg(oneLine(change->before));
        if (!change->after.empty())
            lines << tr("After: %1").arg(oneLine(change->after));
    }
    m_changeNote->setText(lines.join('\n'));
    m_showInDiff->setEnabled(change != nullptr);
    m_restore->setVisible(change && change->restore);
}

void DetailTabs::showRequest()
{
    const repair::Turn* call = turn();
    const bool known = call && !call->reply.request.empty();
    m_exchange->setPlaceholderText(
        call ? tr("This reply did not come over HTTP here: it was pasted, recorded, cached or logged.")
             : tr("Choose a call to see its request and response."));
    m_exchange->setText(known ? json::concat(call->reply.request, "\n\n",
                                             call->reply.response.empty() ? call->reply.error : call->reply.response)
                              : "");
    m_copyCurl->setEnabled(known);
}

} // namespace mendbench::ui
