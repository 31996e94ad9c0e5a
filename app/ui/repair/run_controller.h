#pragma once

#include "store/saved_run.h"
#include "ui/session/models.h"
#include "ui/session/session.h"

namespace mendbench::ui {

/// A run as judged under the Repair page's recipe.
struct Analysis {
    repair::Run run;
    repair::Result result;
    /// What the next call would send, if the loop needs one.
    std::optional<repair::Request> next;
    /// Why there is no `next` though one is needed.
    std::string promptFault;

    const repair::Step& last() const { return run.steps()[result.step]; }
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// Drives the Repair page's run: it judges on every edit, and calls a model only when asked.
class RunController final : public QObject {
    Q_OBJECT

public:
    /// The replies that one run got for one original.
    struct Take {
        QString id = store::History::newId();
        std::string original;
        bool truncated = false;
        /// As it was at the last call.
        repair::Prompt prompt;
        std::vector<repair::Turn> turns;
        std::optional<repair::Turn> failedCall;
    };

    RunController(Session& session, Models& models);

    /// Lags the session by a moment after an edit; then isFresh() is false.
    const AnalysisPtr& analysis() const { return m_analysis; }
    bool isFresh() const { return !m_judging.running(); }

    bool canCall() const { return !isBusy() && (m_analysis->run.needsCall() || !isFresh()); }
    bool isBusy() const { return m_callsWanted > 0; }
    /// Replies are pasted by the user, so no constraint can be sent.
    bool isManual() const { return !m_models.usesRecording() && !m_models.chosen(); }
    bool awaitsManualReply() const { return m_awaitsManualReply; }
    const std::string& streamedText() const { return m_streamed; }
    const QString& notice() const { return m_notice; }

    /// Makes up to that many calls, within the ceiling.
    void call(int count);
    void stop();
    void acceptManualReply(const std::string& text);
    /// Starts a new take from a step; the old one is kept.
    void rewindTo(size_t step);
    void restore(const repair::Change& change);

    /// Shows replies for the page's output.
    void load(bool truncated, std::vector<repair::Turn> turns);
    const std::vector<Take>& takes() const { return m_takes; }
    size_t currentTake() const { return m_current; }
    void chooseTake(size_t take);
    /// The current take under the page's recipe. Unlike analysis(), it never lags.
    repair::Run currentRun() const;

signals:
    void analysed();
    void progressed();
    void modelChanged();
    /// A reply has been added to the take; analysed() follows.
    void answered();

private:
    Take& take() { return m_takes[m_current]; }
    const store::Workspace& workspace() const { return m_session.repairDesk().workspace(); }
    void followLoan();
    void followOutput();
    void addTake(Take added);
    void analyse();
    void advance();
    /// `pricing` is null for a reply that costs nothing.
    void send(const Models::ModelPtr& model, const runner::Pricing* pricing);

    Session& m_session;
    Models& m_models;
    std::vector<Take> m_takes{1};
    size_t m_current = 0;
    /// The user's own takes and the current one, while a loan has the page.
    std::optional<std::pair<std::vector<Take>, size_t>> m_setAside;
    /// One for each press of Run or Step, so that the budget holds for all its calls.
    std::shared_ptr<runner::Runner> m_runner;
    /// What that runner has to say of the history. It is read only between calls.
    std::shared_ptr<std::string> m_warning;
    AnalysisPtr m_analysis = std::make_shared<const Analysis>();
    int m_callsWanted = 0;
    /// Owns the wait for a model, so that deleting it abandons the wait.
    std::unique_ptr<QObject> m_acquiring;
    bool m_awaitsManualReply = false;
    std::string m_streamed;
    QString m_notice;
    LatestJob m_judging;
    LatestJob m_calling;
};

} // namespace mendbench::ui
