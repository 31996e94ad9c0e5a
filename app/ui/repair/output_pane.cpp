#include "ui/repair/output_pane.h"

#include "schema/loosen.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/reading_bar.h"
#include "ui/repair/problems_panel.h"

#include <QPushButton>
#include <QStackedWidget>

namespace mendbench::ui {
namespace {

QString factsOf(const repair::Reply& reply, bool unchanged)
{
    QStringList facts{toQString(reply.model), tokensText(reply.inputTokens, reply.outputTokens)};
    if (reply.seconds > 0)
        facts << OutputPane::tr("%1 s").arg(reply.seconds, 0, 'f', 1);
    if (reply.cached)
        facts << OutputPane::tr("cached");
    if (unchanged)
        facts.prepend(OutputPane::tr("came back unchanged"));
    if (reply.ending != repair::Ending::Complete)
        facts.prepend(reply.ending == repair::Ending::Refusal    ? OutputPane::tr("the model refused")
                      : reply.ending == repair::Ending::TokenCap ? OutputPane::tr("hit the token cap")
                                                                 : OutputPane::tr("not finished"));
    facts.removeAll("");
    return facts.join(" · ");
}

} // namespace

OutputPane::OutputPane(Session& session, RunController& controller)
    : m_session(session)
    , m_controller(controller)
    , m_analysis(controller.analysis())
    , m_title(label({}, "heading"))
    , m_facts(note())
    , m_paste(button(tr("Paste new"), "pasteOutput", "paste"))
    , m_useReply(primaryButton(tr("Use this reply"), "useReply"))
    , m_original(new CodeEditor(tr("Original output"), "original"))
    , m_later(CodeEditor::viewer(tr("Output at this step"), "stepOutput"))
    , m_reply(new CodeEditor(tr("The model's reply"), "manualReply"))
    , m_editors(new QStackedWidget)
    , m_reading(new ReadingBar)
    , m_problems(new ProblemsPanel("problems"))
    , m_rule(note())
    , m_cure(button({}, "cure", "mend"))
    , m_loosen(button({}, "loosen"))
{
    m_facts->setObjectName("stepFacts");
    m_rule->setObjectName("rule");
    m_paste->setToolTip(tr("Replace the output with the clipboard's text"));
    m_loosen->setToolTip(tr("Loosen the schema so that this passes. Undo takes it back."));
    m_original->setPlaceholderText(tr("Paste a model's output here, or drop a file on the window."));
    m_reply->setPlaceholderText(tr("Copy the prompt into any chat, then paste its reply here."));
    for (CodeEditor* editor : {m_original, m_later, m_reply}) {
        m_editors->addWidget(editor);
        connect(editor, &CodeEditor::tooLong, this, [this] {
            m_session.report(tr("That text would pass the limit of 16 MB for one output, so it was not pasted."));
        });
    }
    m_title->setMinimumHeight(m_paste->sizeHint().height());
    setLayout(column({row({m_title, {m_facts, 1}, m_paste, m_useReply}),
                      {column({{m_editors, 1}, m_reading}, 0), 3},
                      {m_problems, 2},
                      row({{m_rule, 1}, m_cure, m_loosen})},
                     tightGap));

    m_reading->follow(m_original);
    connect(m_editors, &QStackedWidget::currentChanged, this, [this] { m_reading->follow(currentEditor()); });
    // The choice holds for every step.
    for (const auto& [from, to] : {std::pair(m_original, m_later), std::pair(m_later, m_original)}) {
        connect(from, &CodeEditor::indentingChosen, to, [from, to] {
            if (to->isIndented() != from->isIndented())
                to->setIndented(from->isIndented());
        });
    }
    connect(m_original, &CodeEditor::edited, this,
            [this](const json::Edit& edit) { m_session.repairDesk().editText(Desk::Output, edit); });
    connect(&session, &Session::repairDeskChanged, this, [this](unsigned parts) {
        if ((parts & Session::Output) != 0)
            m_original->setText(m_session.repairDesk().workspace().subject.output);
    });
    connect(m_paste, &QPushButton::clicked, this, &OutputPane::pasteWanted);
    connect(m_later, &CodeEditor::pasteRefused, this, &OutputPane::pasteWanted);
    connect(m_reply, &CodeEditor::edited, this, [this] { m_useReply->setEnabled(!json::isBlank(m_reply->text())); });
    connect(m_useReply, &QPushButton::clicked, this, [this] {
        m_controller.acceptManualReply(m_reply->text());
        m_reply->setText({});
        m_useReply->setEnabled(false);
    });
    connect(m_problems, &ProblemsPanel::spanChosen, this, &OutputPane::select);
    connect(m_problems, &ProblemsPanel::choiceChanged, this, [this] {
        showRule();
        if (const schema::Problem* problem = chosenProblem(); problem && problem->schemaSpan)
            emit ruleChosen(*problem->schemaSpan);
    });
    connect(m_cure, &QPushButton::clicked, this, [this] {
        if (const schema::Problem* problem = chosenProblem())
            m_session.repairDesk().setText(Desk::Output, json::applyEdits(m_analysis->run.original(), problem->cure));
    });
    connect(m_loosen, &QPushButton::clicked, this, [this] {
        const schema::Problem* problem = chosenProblem();
        if (const auto loosening =
                problem ? loosen(*m_analysis->run.contract().schema, *problem, m_analysis->run.steps()[m_step].output)
                        : std::nullopt)
            m_session.setSchema(tr("Loosen Schema"), loosening->text);
    });
    m_useReply->setEnabled(false);
    showStep(0, {});
}

CodeEditor* OutputPane::currentEditor() const
{
    return static_cast<CodeEditor*>(m_editors->currentWidget());
}

void OutputPane::select(json::Span span)
{
    currentEditor()->reveal(span);
}

void OutputPane::setPresenting(bool presenting)
{
    m_presenting = presenting;
    m_reading->setVisible(!presenting);
}

void OutputPane::focusEditor()
{
    currentEditor()->setFocus();
}

const schema::Problem* OutputPane::chosenProblem() const
{
    const auto chosen = m_problems->chosen();
    const auto& steps = m_analysis->run.steps();
    const bool current = m_controller.isFresh() && m_analysis == m_controller.analysis() && m_step < steps.size();
    return chosen && current && *chosen < steps[m_step].judgement.problems.size()
               ? &steps[m_step].judgement.problems[*chosen]
               : nullptr;
}

void OutputPane::showStep(size_t step, const QString& title)
{
    const bool same = m_analysis == m_controller.analysis() && m_step == step && m_title->text() == title;
    m_analysis = m_controller.analysis();
    m_step = step;
    m_title->setText(title);
    const bool upcoming = step >= m_analysis->run.steps().size();
    m_paste->setVisible(step == 0 && !m_presenting);
    m_useReply->setVisible(upcoming && m_controller.awaitsManualReply());
    if (upcoming)
        return showNextCall();
    if (same && !title.isEmpty())
        return;

    const repair::Step& shown = m_analysis->run.steps()[step];
    m_editors->setCurrentWidget(step == 0 ? m_original : m_later);
    if (step > 0)
        m_later->setText(shown.output);
    const bool empty = step == 0 && shown.output.empty() && m_analysis->run.turns().empty() && !m_session.loan();
    if (step > 0 || m_controller.isFresh())
        currentEditor()->setMarks(empty ? std::vector<Mark>() : marksFor(shown.judgement));
    if (!shown.judgement.problems.empty() && !currentEditor()->hasFocus() && currentEditor()->selection().end == 0)
        select({shown.judgement.problems[0].span.start, shown.judgement.problems[0].span.start});
    m_problems->show(empty ? nullptr : &shown.judgement, shown.declined);
    m_facts->setText(
        shown.source == repair::Source::Call
            ? factsOf(m_analysis->run.turnOf(shown).reply,
                      json::trimmed(shown.output) == json::trimmed(m_analysis->run.steps()[step - 1].output))
        : shown.source == repair::Source::Local
            ? plural(std::ssize(shown.fixes), tr("%1 fix, at no cost"), tr("%1 fixes, at no cost"))
            : QString());
    showRule();
}

void OutputPane::showNextCall()
{
    const bool manual = m_controller.awaitsManualReply();
    const bool opening = manual && currentEditor() != m_reply;
    m_editors->setCurrentWidget(manual ? m_reply : m_later);
    if (opening)
        m_reply->setFocus();
    m_later->setMarks({});
    m_later->setText(m_controller.streamedText());
    m_later->moveCursor(QTextCursor::End);
    m_later->setPlaceholderText(m_controller.isBusy()
                                    ? tr("Waiting for the model…")
                                    : tr("Nothing has been sent. Read the prompt, then press Step or Run."));
    m_facts->setText(manual ? tr("paste the reply below") : m_controller.notice());
    m_problems->show(nullptr);
    showRule();
}

void OutputPane::showRule()
{
    const schema::Problem* problem = chosenProblem();
    const schema::Schema& schema = *m_analysis->run.contract().schema;
    const auto loosening = problem ? loosen(schema, *problem, m_analysis->run.steps()[m_step].output) : std::nullopt;
    m_loosen->setText(loosening ? literal(toQString(loosening->label)) : QString());
    m_loosen->setVisible(loosening.has_value());
    m_cure->setText(tr("Fix this"));
    m_cure->setVisible(problem && !problem->cure.empty() && m_step == 0);
    QString rule;
    if (problem && problem->check == schema::Check::Rule)
        rule = tr("Your rule: %1").arg(oneLine(problem->schemaLocation, 120));
    else if (problem && problem->schemaSpan)
        rule = oneLine(problem->schemaSpan->in(schema.text()), 90);
    else if (problem)
        rule =
            problem->schemaLocation.empty() ? sentence(toQString(problem->rule)) : toQString(problem->schemaLocation);
    m_rule->setText(rule);
    m_rule->setVisible(!rule.isEmpty());
}

} // namespace mendbench::ui
