#include "ui/repair/repair_page.h"
#include "ui/common/banner.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/repair/detail_tabs.h"
#include "ui/repair/loan_banner.h"
#include "ui/repair/output_pane.h"
#include "ui/repair/status_text.h"
#include "ui/repair/step_strip.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>

namespace mendbench::ui {
namespace {

using repair::Outcome;
using repair::Source;

QString titleOf(const repair::Step& step)
{
    switch (step.source) {
    case Source::Original:
        return RepairPage::tr("Original");
    case Source::Local:
        return RepairPage::tr("Local");
    case Source::Call:
        return RepairPage::tr("Call %1").arg(step.calls);
    default:
        return RepairPage::tr("Restored");
    }
}

QString introductionOf(const store::SavedRun& example)
{
    return toQString(json::concat(example.title, ". ", example.explanation));
}

Look exampleLook()
{
    return {{}, "examples", Tone::Accent};
}

/// Why a call's cure was chosen, as a paragraph to add; empty if there was no choice.
QString reasonFor(const repair::Run& run, const repair::Step& step)
{
    const std::string why = step.source == Source::Call ? run.turnOf(step).why : "";
    return why.empty() ? QString() : "\n\n" + sentence(toQString(why)) + '.';
}

} // namespace

RepairPage::RepairPage(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_controller(session, models)
    , m_about(new Banner("about", true))
    , m_loan(new LoanBanner(session))
    , m_steps(new StepStrip(tr("Steps"), "steps", true))
    , m_takes(comboBox(tr("Runs"), "takes"))
    , m_again(button(tr("Run again from here"), "runAgain", "rerun"))
    , m_output(new OutputPane(session, m_controller))
    , m_details(new DetailTabs(session, m_controller))
    , m_status(new Banner("status"))
    , m_chooseModel(button(tr("Choose a model…"), "chooseModel"))
    , m_review(button(tr("Review"), "reviewRun", "review"))
    , m_copy(button(tr("Copy result"), "copyResult", "copy"))
    , m_save(button(tr("Save…"), "saveResult", "save"))
{
    m_again->setToolTip(tr("Start a new run from this step with the current prompt and model. This run is kept."));
    m_takes->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_takes->setMinimumContentsLength(14);
    for (QPushButton* action : {m_chooseModel, m_review, m_copy, m_save})
        m_status->addButton(action);
    m_status->setMinimumHeight(m_copy->sizeHint().height() + wideGap);
    setLayout(column({m_loan,
                      row({{m_steps, 1}, m_takes, m_again}),
                      {splitter(Qt::Horizontal, "repair", {{m_output, 1}, {m_details, 1}}), 1},
                      m_about,
                      m_status}));
    layout()->setContentsMargins(gap, gap, 0, gap);

    connect(&m_controller, &RunController::analysed, this, &RepairPage::refresh);
    connect(&m_controller, &RunController::answered, this, [this] { m_followEnd = true; });
    connect(&m_controller, &RunController::progressed, this, [this] {
        if (m_controller.isBusy())
            m_steps->setCurrent(m_controller.analysis()->run.steps().size());
        if (m_controller.awaitsManualReply())
            m_details->setCurrentIndex(DetailTabs::Prompt);
        if (m_controller.isFresh())
            refresh();
    });
    connect(&models, &Models::changed, this, &RepairPage::refresh);
    connect(&session, &Session::repairDeskChanged, this, [this](unsigned parts) {
        if ((parts & Session::Output) == 0)
            return;
        if (m_steps->current() != 0)
            choose(0);
        m_about->clear();
    });
    connect(&session, &Session::loanChanged, this, [this] {
        m_followEnd = m_walking = false;
        m_hiddenRecording.reset();
        m_models.setRecording(nullptr);
    });
    connect(m_steps, &StepStrip::chosen, this, &RepairPage::choose);
    connect(m_takes, &QComboBox::activated, this, [this](int index) {
        m_followEnd = true;
        m_controller.chooseTake(index);
    });
    connect(m_again, &QPushButton::clicked, this, &RepairPage::runAgainFromHere);
    connect(m_output, &OutputPane::ruleChosen, this, &RepairPage::ruleChosen);
    connect(m_output, &OutputPane::pasteWanted, this, &RepairPage::pasteOutput);
    connect(m_details, &DetailTabs::spanChosen, this, [this](size_t step, json::Span span) {
        choose(step);
        m_output->select(span);
    });
    connect(m_chooseModel, &QPushButton::clicked, this, &RepairPage::modelWanted);
    connect(m_review, &QPushButton::clicked, this, [this] { emit reviewWanted(reviewSource()); });
    connect(m_copy, &QPushButton::clicked, this, &RepairPage::copyResult);
    connect(m_save, &QPushButton::clicked, this, &RepairPage::saveResult);
    refresh();
}

std::vector<std::string> RepairPage::sampleOutputs() const
{
    std::vector<std::string> samples{m_session.repairDesk().workspace().subject.output};
    m_session.attempt([&] {
        for (const repair::Case& kept : m_session.testSets().cases(store::keptSet))
            samples.push_back(kept.output);
    });
    return samples;
}

std::vector<repair::Case> RepairPage::chosenCases() const
{
    const repair::Run run = m_controller.currentRun();
    return isBlank() ? std::vector<repair::Case>() : std::vector{run.recipe().withItsSchema(run.subject())};
}

ReviewSource RepairPage::reviewSource() const
{
    return {tr("The run on the Repair page"), 1,
            [run = m_controller.currentRun()](size_t) { return repair::Proposal::of(run, run.recipe()->ceiling); }};
}

CodeEditor* RepairPage::editor() const
{
    return m_output->currentEditor();
}

void RepairPage::openOutput(std::string_view text)
{
    if (text.size() > json::maxOutputBytes)
        return m_session.report(
            tr("That text is larger than the limit of 16 MB for one output, so nothing was changed."));
    const repair::Case& own = m_session.own().workspace().subject;
    const bool staleInput = !own.input.empty() && !own.output.empty();
    openCase({.input = own.input, .output = std::string(text)});
    if (staleInput && !m_session.loan())
        m_session.inform(tr("The input was kept. If this output answers another, change it in the Input tab."));
}

void RepairPage::openCase(const repair::Case& subject)
{
    if (!leaveLoan(m_session, this))
        return;
    m_session.own().setCase(subject);
    if (subject.truncated)
        m_controller.load(true, {});
    choose(0);
    m_output->focusEditor();
}

bool RepairPage::lend(const store::SavedRun& run, const std::vector<repair::Turn>& turns)
{
    if (m_session.loan() && m_session.loan()->hasEdits() && !leaveLoan(m_session, this))
        return false;
    m_session.inform({});
    m_session.lend(run.subject, run.recipe);
    m_controller.load(run.subject.truncated, turns);
    m_followEnd = !turns.empty();
    if (turns.empty())
        m_details->followContent();
    choose(0);
    focusSteps();
    return true;
}

void RepairPage::openRun(const store::SavedRun& run)
{
    const QString what = run.explanation.empty() ? oneLine(run.title, 60) + '.' : toQString(run.explanation);
    if (lend(run, run.turns))
        m_loan->setAbout(tr("%1 It is on loan, so edits here leave your workspace as it is.").arg(what),
                         Banner::news());
}

void RepairPage::startWith(const store::SavedRun& example)
{
    m_session.reset({.subject = example.subject});
    m_about->setMessage(introductionOf(example), exampleLook());
}

void RepairPage::setInView(bool inView)
{
    m_session.setRepairPageInView(inView);
    if (!inView && m_models.recording()) {
        m_hiddenRecording = m_models.recording();
        m_models.setRecording(nullptr);
    } else if (inView && m_hiddenRecording) {
        m_models.setRecording(std::exchange(m_hiddenRecording, nullptr));
    }
    if (!inView && m_session.loan() && m_session.loan()->hasEdits())
        m_session.inform(tr("Your edits on the Repair page are on loan, and this page uses your own workspace. Adopt "
                            "them there to use them here."));
}

bool RepairPage::isBlank() const
{
    const repair::Run& run = m_controller.analysis()->run;
    return run.original().empty() && run.turns().empty() && run.subject().error.empty() && !m_session.loan();
}

void RepairPage::openExample(const store::SavedRun& example)
{
    if (!lend(example, {}))
        return;
    std::vector<providers::Recording> recordings;
    for (const repair::Turn& turn : example.turns) {
        if (turn.source == Source::Call)
            recordings.push_back({turn.prompt, turn.reply, static_cast<int>(recordings.size()) + 1});
    }
    if (!recordings.empty())
        m_models.setRecording(std::make_shared<providers::RecordedModel>(recordings[0].reply.model, recordings));
    m_loan->setAbout(introductionOf(example), exampleLook());
    QSettings().setValue("lastExample", toQString(example.title));
}

void RepairPage::pasteOutput()
{
    if (const QString text = QApplication::clipboard()->text(); text.isEmpty())
        m_session.inform(tr("The clipboard holds no text. Copy a model's output first."));
    else
        openOutput(text.toStdString());
}

void RepairPage::start(int calls)
{
    m_session.inform({});
    m_controller.call(calls);
    refreshStatus();
}

void RepairPage::walk(int direction)
{
    const size_t current = m_steps->current();
    if (direction > 0 && current + 1 >= m_controller.analysis()->run.steps().size() && m_models.usesRecording() &&
        canStep() && !recordingIsStale()) {
        step();
        m_walking = true;
    } else if (direction > 0 ? current + 1 < m_steps->chips().size() : current > 0) {
        choose(current + direction);
    }
}

void RepairPage::focusSteps()
{
    m_steps->setFocus();
}

void RepairPage::showDiff()
{
    m_details->setCurrentIndex(DetailTabs::Diff);
}

void RepairPage::setPresenting(bool presenting)
{
    m_presenting = presenting;
    m_presentsInput = false;
    m_loan->setPresenting(presenting);
    m_output->setPresenting(presenting);
    m_details->setPresenting(presenting);
    refresh();
}

void RepairPage::toggleInput()
{
    m_presentsInput = !m_presentsInput;
    m_details->setCurrentIndex(m_presentsInput ? DetailTabs::Input : DetailTabs::Diff);
    choose(m_steps->current());
    focusSteps();
}

bool RepairPage::canRunAgain() const
{
    return !m_controller.analysis()->run.turns().empty() && !m_controller.isBusy();
}

void RepairPage::runAgainFromHere()
{
    if (!canRunAgain())
        return;
    // From a call, it is that call that is made again.
    const auto& steps = m_controller.analysis()->run.steps();
    const size_t step = std::min(m_steps->current(), steps.size() - 1);
    m_controller.rewindTo(steps[step].source == Source::Call ? step - 1 : step);
    run();
}

void RepairPage::copyResult()
{
    if (hasResult())
        QApplication::clipboard()->setText(toQString(m_controller.analysis()->last().output));
}

void RepairPage::saveResult()
{
    const std::string result = m_controller.analysis()->last().output;
    if (const QString path =
            hasResult() ? askSavePath(this, tr("Save Result"), "result.json", tr("JSON (*.json)")) : QString();
        !path.isEmpty())
        m_session.attempt([&] { system::writeFile(path, result); });
}

void RepairPage::choose(size_t step)
{
    // A step may have been named for an earlier run than the one that the strip now shows.
    m_steps->setCurrent(step);
    step = m_steps->current();
    m_output->showStep(step, m_steps->chips().at(step).title);
    m_details->showStep(step);
    m_details->setVisible(!m_presenting || step > 0 ||
                          (m_presentsInput && !m_controller.analysis()->run.subject().input.empty()));
}

void RepairPage::refresh()
{
    const Analysis& analysis = *m_controller.analysis();
    const auto& steps = analysis.run.steps();
    const size_t current = m_steps->current();
    refreshSteps();
    size_t step = current;
    if (m_controller.isFresh() && std::exchange(m_followEnd, false)) {
        // An audience sees a reply before what local mending makes of it.
        const bool beforeMending = std::exchange(m_walking, false) && analysis.last().source == Source::Local;
        step = analysis.run.failedCall() ? steps.size() : analysis.result.step - (beforeMending ? 1 : 0);
        if (analysis.result.outcome == Outcome::Review)
            m_details->setCurrentIndex(DetailTabs::Changes);
    }
    choose(step);
    refreshTakes();
    refreshStatus();
    emit abilitiesChanged();
}

void RepairPage::refreshSteps()
{
    const Analysis& analysis = *m_controller.analysis();
    const auto& steps = analysis.run.steps();
    std::vector<StepStrip::Chip> chips;
    for (size_t i = 0; i < steps.size(); ++i) {
        const schema::Judgement& judgement = steps[i].judgement;
        const bool moot = i > analysis.result.step;
        const bool restoredNext = i + 1 < steps.size() && steps[i + 1].source == Source::Restored && judgement.valid();
        const bool review = restoredNext || (i == analysis.result.step && analysis.result.outcome == Outcome::Review);
        const QString why = steps[i].calls > analysis.run.recipe()->ceiling
                                ? tr("Past the ceiling, so it does not count.")
                                : tr("An earlier step now ends the run.");
        chips.push_back({titleOf(steps[i]),
                         review ? lookOf(Outcome::Review) : lookOf(judgement.verdict, judgement.cutOff), moot,
                         moot ? why : toQString(judgement.headline()) + reasonFor(analysis.run, steps[i])});
    }
    if (isBlank()) {
        chips = {{titleOf(steps[0]), {tr("empty"), "pending"}, true}};
    } else if (analysis.run.needsCall()) {
        const QString title = tr("Call %1").arg(steps.back().calls + 1);
        if (m_controller.isBusy())
            chips.push_back(
                {title, {m_controller.awaitsManualReply() ? tr("your turn") : tr("running…"), "run", Tone::Accent}});
        else if (analysis.run.failedCall())
            chips.push_back({title, lookOf(schema::Verdict::Error), false, toQString(analysis.result.error)});
        else
            chips.push_back(
                {title, {tr("not sent"), "pending"}, true, tr("Choose this to read the prompt before it is sent.")});
    }
    m_steps->setChips(std::move(chips));
}

void RepairPage::refreshTakes()
{
    const auto& takes = m_controller.takes();
    m_takes->clear();
    for (const RunController::Take& take : takes) {
        const QString calls =
            plural(std::ranges::count(take.turns, Source::Call, &repair::Turn::source), tr("%1 call"), tr("%1 calls"));
        m_takes->addItem(take.turns.empty()
                             ? tr("New run")
                             : tr("Run %1: %2, %3").arg(m_takes->count() + 1).arg(toQString(take.prompt.name), calls));
        m_takes->setItemData(m_takes->count() - 1, plainTooltip(oneLine(take.original, 120)), Qt::ToolTipRole);
    }
    m_takes->setCurrentIndex(static_cast<int>(m_controller.currentTake()));
    m_takes->setVisible(takes.size() > 1 && !m_presenting);
    m_again->setVisible(canRunAgain() && !m_presenting);
}

bool RepairPage::recordingIsStale() const
{
    const auto& next = m_controller.analysis()->next;
    return m_models.usesRecording() && next && !m_models.recording()->answers(*next);
}

void RepairPage::refreshStatus()
{
    const Analysis& analysis = *m_controller.analysis();
    const Look waiting{{}, "pending", Tone::Muted};
    const bool pending = analysis.run.needsCall() && !analysis.run.failedCall();
    if (isBlank()) {
        m_status->setMessage(tr("Paste an output to begin, or open one of the examples."), waiting);
    } else if (m_controller.awaitsManualReply()) {
        m_status->setMessage(
            tr("Copy the prompt into any chat, paste the reply on the left, and press Use this reply."),
            Banner::news());
    } else if (m_controller.isBusy()) {
        m_status->setMessage(m_controller.notice().isEmpty() ? tr("Waiting for the model…") : m_controller.notice(),
                             Banner::news());
    } else if (recordingIsStale()) {
        m_status->setMessage(tr("The next prompt differs from the recorded one, so no recorded reply answers it. Undo "
                                "your edit, or use a live model."),
                             Banner::caution());
    } else if (analysis.result.calls == 0 && !m_session.loan() && isForAnotherSchema(analysis)) {
        m_status->setMessage(
            tr("None of this output's keys is in the schema. If it is the wrong schema, give yours on the "
               "right, or choose Schema > Infer from the Outputs at Hand."),
            Banner::caution());
    } else if (pending) {
        const QString how =
            m_presenting && m_models.usesRecording() ? tr("Press Right to play its reply.") : tr("Press Step or Run.");
        const QString spent = analysis.result.inputTokens ? costOf(analysis.result) : QString();
        m_status->setMessage(tr("This needs a model. Call %1 of %2 is next%3. %4")
                                 .arg(analysis.result.calls + 1)
                                 .arg(analysis.run.recipe()->ceiling)
                                 .arg(spent, how),
                             waiting);
    } else {
        const RunController::Take& take = m_controller.takes()[m_controller.currentTake()];
        const bool isStale = analysis.result.calls > 0 && take.prompt.text != analysis.run.recipe()->prompt.text;
        m_status->setMessage(outcomeText(analysis) + rightText(analysis.result) + costOf(analysis.result) +
                                 (isStale ? tr(" · the prompt has changed since") : QString()),
                             lookOf(analysis.result.outcome, analysis.result.right));
    }
    m_chooseModel->setVisible(
        !m_controller.isBusy() && !isBlank() &&
        (recordingIsStale() || (pending && m_controller.isManual()) || analysis.run.failedCall()));
    m_review->setVisible(analysis.result.outcome == Outcome::Review && !m_presenting);
    m_copy->setVisible(hasResult() && !m_presenting);
    m_save->setVisible(hasResult() && !m_presenting);
}

} // namespace mendbench::ui
