#pragma once

#include "compare/regression.h"
#include "ui/session/models.h"
#include "ui/session/session.h"

namespace mendbench::ui {

/// Runs a few cases under one recipe with the toolbar's model, in the background. With no model it only mends locally.
class Trial final : public QObject {
    Q_OBJECT

public:
    struct Result {
        compare::Comparison comparison;
        compare::SetReport report;
    };

    Trial(Session& session, Models& models);

    /// The user's recipe with that prompt, in which a case's own schema applies if it has one.
    repair::Recipe recipeWith(const repair::Prompt& prompt) const;
    void start(const std::string& title, std::vector<repair::Case> cases, const repair::Prompt& prompt,
               compare::Baseline baseline = {});
    void stop();
    void clear();
    bool isRunning() const { return m_acquiring || m_job.running(); }
    /// From 0 to 1.
    double progress() const { return m_progress; }
    /// Null until a run has ended. After a stop, it lacks the cases that were not done.
    const std::shared_ptr<const Result>& result() const { return m_result; }

signals:
    void progressed();
    /// It has started or ended.
    void changed();

private:
    Session& m_session;
    Models& m_models;
    /// Owns the wait for a model, so that deleting it abandons the wait.
    std::unique_ptr<QObject> m_acquiring;
    double m_progress = 0;
    std::shared_ptr<const Result> m_result;
    LatestJob m_job;
};

/// A variant for a recipe and a model; `endpoint` may be null, for one that makes no call.
compare::Variant variantOf(const repair::CompiledRecipe& recipe, const providers::Endpoint* endpoint);

} // namespace mendbench::ui
