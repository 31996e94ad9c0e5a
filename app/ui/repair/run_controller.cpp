#include "ui/repair/run_controller.h"

#include "ui/common/widgets.h"

#include <ranges>

namespace mendbench::ui {
namespace {

using namespace repair;

std::string titleOf(std::string_view original)
{
    return oneLine(original, 80).toStdString();
}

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
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & Session::Output) != 0)
            followOutput();
        if ((parts & ~(Session::Saved | Session::Logs)) != 0)
            analyse();
    });
    connect(&models, &Models::changed, this, [this] {
        if (awaitsManualReply())
            stop();
    });
}

void RunController::followOutput()
{
    const std::string& output = m_session.workspace().output;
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
        addTake({.original = output});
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
    addTake({.original = m_session.workspace().output,
             .truncated = truncated,
             .promptName = m_session.workspace().prompt,
             .turns = std::move(turns)});
    analyse();
}

void RunController::chooseTake(size_t number)
{
    stop();
    m_current = number;
    m_session.setOutput(take().original);
    analyse();
}

void RunController::rewindTo(size_t step)
{
    load(m_analysis->run.truncated(), m_analysis->run.rewoundTo(step).turns());
}

void RunController::restore(const Change& change)
{
    Run run = m_analysis->run;
    run.restore(change);
    if (run.turns().size() <= take().turns.size())
        load(run.truncated(), {}); // steps that had become moot stay in the old take
    take().turns = run.turns();
    m_session.attempt([&] { m_session.history()->saveRun(take().id, savedRun(), run.result()); });
    emit answered();
    analyse();
}

store::SavedRun RunController::savedRun() const
{
    const store::Workspace& workspace = m_session.workspace();
    const Take& current = m_takes[m_current];
    return {titleOf(current.original), {},
            current.original,          current.truncated,
            workspace.schema,          workspace.rules,
            workspace.currentPrompt(), workspace.ceiling,
            workspace.mendLocally,     current.turns};
}

void RunController::analyse()
{
    m_judging.start(
        [take = take(), setup = m_session.setup()](const LatestJob::Context& context) mutable {
            Analysis analysis{Run(std::move(take.original), setup, take.truncated, take.turns)};
            if (take.failedCall && analysis.run.needsCall())
                analysis.run.accept({take.failedCall->prompt}, take.failedCall->reply);
            if (context.stop.stop_requested())
                return AnalysisPtr();
            analysis.result = analysis.run.result();
            try {
                if (analysis.run.needsCall())
                    analysis.next = analysis.run.nextRequest();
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
    m_callsWanted = count;
    advance();
}

void RunController::advance()
{
    if (!isBusy() || !isFresh() || m_calling.running() || m_acquiring)
        return;
    m_streamed.clear();
    m_notice.clear();
    m_manualRequest.reset();
    if (!m_analysis->next) {
        m_callsWanted = 0;
        if (!m_analysis->promptFault.empty())
            m_session.report(toQString(m_analysis->promptFault));
    } else if (m_models.usesRecording() && !m_models.recording()->answers(*m_analysis->next)) {
        m_callsWanted = 0;
    } else if (m_models.usesRecording()) {
        send(m_models.recording(), *m_analysis->next);
    } else if (const providers::Endpoint* endpoint = m_models.chosen()) {
        m_acquiring = std::make_unique<QObject>();
        m_models.acquire(*endpoint, m_acquiring.get(), [this](const Models::ModelPtr& model) {
            m_acquiring.release()->deleteLater();
            // An edit may have come while the keychain was being asked.
            if (isFresh() && m_analysis->next)
                send(model, *m_analysis->next);
            else
                advance();
        });
    } else {
        m_manualRequest = m_analysis->next;
    }
    emit progressed();
}

void RunController::acceptManualReply(const std::string& text)
{
    const Request request = *std::exchange(m_manualRequest, std::nullopt);
    send(std::make_shared<PastedReply>(text), request);
}

void RunController::send(const Models::ModelPtr& model, const Request& request)
{
    const auto showText = [this](const std::string& more) {
        m_streamed += more;
        m_notice.clear();
        emit progressed();
    };
    const auto showNotice = [this](const QString& notice) {
        m_notice = notice;
        emit progressed();
    };
    // A recording costs nothing, and would only clutter the history.
    const auto history = m_models.usesRecording() ? nullptr : m_session.history();
    m_calling.start(
        [model, request, history, showText, showNotice, report = m_session.reporter(), analysis = m_analysis,
         saved = savedRun(), id = take().id](const LatestJob::Context& context) mutable {
            const Listener listener{
                [&](std::string_view more) { context.post([showText, text = std::string(more)] { showText(text); }); },
                [&](const std::string& notice) {
                    context.post([showNotice, notice] { showNotice(toQString(notice)); });
                }};
            Run run = analysis->run;
            run.accept(request, model->complete(request, listener, context.stop));
            try {
                if (history && saved.turns.size() < run.turns().size()) {
                    saved.turns = run.turns();
                    history->saveRun(id, saved, run.result());
                }
            } catch (const std::runtime_error& error) {
                context.post([report, cause = QString(error.what())] {
                    report(tr("The reply could not be kept in the history: %1").arg(cause));
                });
            }
            return run;
        },
        [this](const Run& run) {
            const bool replied = run.turns().size() > take().turns.size();
            take().turns = run.turns();
            take().failedCall = run.failedCall();
            take().promptName = m_session.workspace().prompt;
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
    m_manualRequest.reset();
    m_streamed.clear();
    m_notice.clear();
    emit progressed();
}

} // namespace mendbench::ui
