#pragma once

#include "logs/index.h"
#include "repair/outcome_counts.h"
#include "ui/common/page.h"
#include "ui/session/models.h"
#include "ui/session/session.h"

namespace mendbench::ui {

/// The repair of some records of a log. It keeps its results, and goes on, whether or not a dialog shows it.
class Batch final : public QObject {
    Q_OBJECT

public:
    /// What cannot be worked out again for one record.
    struct Result {
        repair::Outcome outcome = repair::Outcome::Failed;
        std::vector<repair::Turn> turns;
        /// What there is to say of it: why it failed, or what to review.
        std::string note;
        bool serverFailed = false;
        std::optional<bool> right;
    };

    /// It takes the workspace's recipe and the chosen model as they are now.
    Batch(Session& session, Models& models, logs::IndexPtr index, std::vector<uint32_t> rows);

    /// The most calls that it could take, in words.
    const QString& plan() const { return m_plan; }
    bool callsModel() const { return m_endpoint.has_value(); }
    /// One for each record; empty until it is done.
    const std::vector<std::optional<Result>>& results() const { return m_results; }
    std::string_view idOf(size_t number) const { return m_work->index->id(m_work->rows[number]); }
    repair::Run runOf(size_t number) const
    {
        return m_work->runOf(m_work->index->record(m_work->rows[number]), *m_results[number]);
    }
    ReviewSource reviewSource() const;
    const logs::Log& log() const { return m_work->index->log; }
    bool promptHasChanged() const
    {
        return m_calls > 0 && m_session.own().workspace().hasChanged(m_work->recipe->prompt);
    }
    const repair::OutcomeCounts& outcomes() const { return m_outcomes; }
    size_t calls() const { return m_calls; }
    size_t cachedCalls() const { return m_cachedCalls; }
    /// News of retries or of the budget, or why the last job failed.
    const QString& notice() const { return m_notice; }

    bool isRunning() const { return m_acquiring || m_job.running(); }
    bool hasWorkLeft() const { return m_outcomes.runs() < m_results.size() || m_serverFailures > 0; }
    /// Repairs the records that are not done, or whose server failed.
    void start(bool reuseReplies);
    void stop() { m_job.requestStop(); }
    void exportTo(const QString& path);

signals:
    void changed();

private:
    struct Work {
        logs::IndexPtr index;
        std::vector<uint32_t> rows;
        repair::CompiledRecipe recipe;

        repair::Run runOf(const logs::Record& record, const Result& result) const;
    };
    using Finished = std::vector<std::pair<size_t, Result>>;

    void launch(const Models::ModelPtr& model, bool reuseReplies);
    void add(Finished finished);

    Session& m_session;
    Models& m_models;
    std::optional<providers::Endpoint> m_endpoint;
    std::shared_ptr<const Work> m_work;
    QString m_plan;
    QString m_notice;
    std::vector<std::optional<Result>> m_results;
    repair::OutcomeCounts m_outcomes;
    size_t m_calls = 0;
    size_t m_cachedCalls = 0;
    size_t m_serverFailures = 0;
    bool m_acquiring = false;
    LatestJob m_job;
};

} // namespace mendbench::ui
