#include "ui/repair/run_controller.h"

#include "repair/strategy.h"
#include "ui/common/widgets.h"

#include <ranges>

namespace mendbench::ui {
namespace {

using namespace repair;

/// Gives back a reply that the user pasted.
class PastedReply final : public Model {
public:
    explicit PastedReply(std::string text)
        : m_text(std::move(text))
    {
    }

    std::string name() const override { return "manual"; }
    Reply complete(const Request& /*request*/, const Listener& /*listener*/, const std::stop_token& /*stop*/) override
    {
        return {.text = m_text, .model = name()};
    }

private:
    std::string m_text;
};

Run runOf(const RunController::Take& take, Case subject, const CompiledRecipe& recipe)
{
    subject.truncated = take.truncated;
    Run run(std::move(subject), recipe, take.turns);
    if (take.failedCall && run.needsCall())
        run.accept({{{"user", take.failedCall->prompt}}}, take.failedCall->reply);
    return run;
}

} // namespace

RunController::RunController(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_judging(session.reporter())
    , m_calling([this](const QString& problem) {
        stop();
        m_session.report(problem);
    })
{
    connect(&session, &Session::loanChanged, this, &RunController::followLoan);
    connect(&session, &Session::repairDeskChanged, this, [this](unsigned parts) {
        if ((parts & Session::Output) != 0)
            followOutput();
        if ((parts & ~(Session::Saved | Session::Logs)) != 0)
            analyse();
    });
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Session::Answers) != 0 && m_session.loan())
            analyse();
    });
    connect(&models, &Models::changed, this, [this] {
        if (awaitsManualReply())
            stop();
        emit modelChanged();
    });
}

void RunController::followLoan()
{
    stop();
    if (m_session.loan() && !m_setAside)
        m_setAside.emplace(std::move(m_takes), m_current);
    if (m_session.loan())
        std::tie(m_takes, m_current) = std::pair(std::vector<Take>(1), 0);
    else
        std::tie(m_takes, m_current) = *std::exchange(m_setAside, std::nullopt);
}

void RunController::followOutput()
{
    const std::string& output = workspace().subject.output;
    if (take().original == output)
        return;
    stop();
    // Undoing an edit finds the replies that were paid for again.
    const auto earlier = std::ranges::find_if(std::views::reverse(m_takes), [&](const Take& other) {
        return !other.turns.empty() && other.original == output;
    });
    if (earlier != m_takes.rend())
        m_current = m_takes.rend() - earlier - 1;
    else
        addTake({.original = output, .truncated = workspace().subject.truncated && take().original.empty()});
}

void RunController::addTake(Take added)
{
    constexpr size_t mostTakes = 30;
    std::erase_if(m_takes, [](const Take& other) { return other.turns.empty(); });
    if (m_takes.size() == mostTakes)
        m_takes.erase(m_takes.begin());
    m_takes.push_back(std::move(added));
    m_current = m_takes.size() - 1;
}

void RunController::load(bool truncated, std::vector<Turn> turns)
{
    stop();
    addTake({.original = workspace().subject.output,
             .truncated = truncated,
             .prompt = workspace().recipe.prompt,
             .turns = std::move(turns)});
    analyse();
}

void RunController::chooseTake(size_t number)
{
    stop();
    m_current = number;
    m_session.repairDesk().setText(Desk::Output, take().original);
    analyse();
}

void RunController::rewindTo(size_t step)
{
    load(m_analysis->run.subject().truncated, m_analysis->run.rewoundTo(step).turns());
}

void RunController::restore(const Change& change)
{
    Run run = m_analysis->run;
    run.restore(change);
    if (run.turns().size() <= take().turns.size())
        load(run.subject().truncated, {}); // steps that had become moot stay in the old take
    take().turns = run.turns();
    m_session.attempt([&] { m_session.history()->saveRun(take().id.toStdString(), run); });
    emit answered();
    analyse();
}

Run RunController::currentRun() const
{
    return runOf(m_takes[m_current], m_session.decisions().applied(workspace().subject),
                 m_session.repairDesk().recipe());
}

void RunController::analyse()
{
    // The take goes without its copy of the original, which may be megabytes long.
    m_judging.start(
        [take = Take{.id = {}, .truncated = take().truncated, .turns = take().turns, .failedCall = take().failedCall},
         subject = workspace().subject, decisions = m_session.decisions(),
         recipe = m_session.repairDesk().recipe()](const LatestJob::Context& context) mutable {
            Analysis analysis{runOf(take, decisions.applied(std::move(subject)), recipe)};
            if (context.stop.stop_requested())
                return AnalysisPtr();
            analysis.result = analysis.run.result();
            try {
                if (analysis.run.needsCall())
                    analysis.next = nextRequest(analysis.run);
            } catch (const std::invalid_argument& fault) {
                analysis.promptFault = fault.what();
            }
            return std::make_shared<const Analysis>(std::move(analysis));
        },
        [this](AnalysisPtr analysis) {
            m_analysis = std::move(analysis);
            emit analysed();
            advance();
        });
}

void RunController::call(int count)
{
    runner::Settings settings = m_session.runnerSettings();
    settings.reuseReplies = false; // whoever repairs one output again wants another try
    m_warning = std::make_shared<std::string>();
    settings.warn = [warning = m_warning](const std::string& text) { *warning = text; };
    m_runner = std::make_shared<runner::Runner>(std::move(settings));
    m_callsWanted = count;
    advance();
}

void RunController::advance()
{
    if (!isBusy() || !isFresh() || m_calling.running() || m_acquiring)
        return;
    m_streamed.clear();
    m_notice.clear();
    m_awaitsManualReply = false;
    if (!m_analysis->next) {
        m_callsWanted = 0;
        if (!m_analysis->promptFault.empty())
            m_session.report(toQString(m_analysis->promptFault));
    } else if (m_models.usesRecording() && !m_models.recording()->answers(*m_analysis->next)) {
        m_callsWanted = 0;
    } else if (m_models.usesRecording()) {
        send(m_models.recording(), nullptr);
    } else if (const providers::Endpoint* endpoint = m_models.chosen()) {
        m_acquiring = std::make_unique<QObject>();
        m_models.acquire(*endpoint, m_acquiring.get(),
                         [this, pricing = endpoint->pricing()](const Models::ModelPtr& model) {
                             m_acquiring.release()->deleteLater();
                             // An edit may have come while the keychain was being asked.
                             if (isFresh() && m_analysis->next)
                                 send(model, &pricing);
                             else
                                 advance();
                         });
    } else {
        m_awaitsManualReply = true;
    }
    emit progressed();
}

void RunController::acceptManualReply(const std::string& text)
{
    if (std::exchange(m_awaitsManualReply, false))
        send(std::make_shared<PastedReply>(text), nullptr);
}

void RunController::send(const Models::ModelPtr& model, const runner::Pricing* pricing)
{
    const auto showText = [this](const std::string& more) {
        m_streamed += more;
        m_notice.clear();
        emit progressed();
    };
    const auto showNotice = [this](const QString& notice) {
        m_notice = notice;
        m_streamed.clear(); // a retry starts the reply again
        emit progressed();
    };
    std::shared_ptr<runner::Runner> calls = m_runner;
    if (!pricing) {
        // A recording would only clutter the history; a pasted reply belongs there.
        calls = std::make_shared<runner::Runner>(
            runner::Settings{.archive = m_models.usesRecording() ? nullptr : m_session.history().get(),
                             .reuseReplies = false,
                             .warn = [warning = m_warning](const std::string& text) { *warning = text; }});
    }
    m_calling.start(
        [model, calls, showText, showNotice, history = m_session.history(), analysis = m_analysis,
         id = take().id.toStdString(),
         pricing = pricing ? *pricing : runner::Pricing()](const LatestJob::Context& context) {
            const Listener listener{
                [&](std::string_view more) { context.post([showText, text = std::string(more)] { showText(text); }); },
                context.relay(showNotice)};
            runner::Task task{.run = analysis->run,
                              .model = model.get(),
                              .pricing = pricing,
                              .historyId = id,
                              .mostCalls = 1,
                              .listener = listener};
            const runner::Halt halt = calls->advance(task, context.stop);
            return std::pair(std::move(task.run), halt);
        },
        [this](const std::pair<Run, runner::Halt>& end) {
            const Run& run = end.first;
            if (end.second == runner::Halt::BudgetSpent)
                m_session.inform(tr("The budget is spent. Run spends as much again, and Run > Budget changes it."));
            if (!m_warning->empty())
                m_session.report(toQString(std::exchange(*m_warning, {})));
            const bool replied = run.turns().size() > take().turns.size();
            take().turns = run.turns();
            take().failedCall = run.failedCall();
            take().prompt = run.recipe()->prompt;
            m_callsWanted = replied ? m_callsWanted - 1 : 0;
            m_streamed.clear();
            emit answered();
            analyse();
        });
}

void RunController::stop()
{
    if (!isBusy())
        return;
    m_callsWanted = 0;
    m_calling.cancel();
    m_acquiring.reset();
    m_awaitsManualReply = false;
    m_streamed.clear();
    m_notice.clear();
    emit progressed();
}

} // namespace mendbench::ui
