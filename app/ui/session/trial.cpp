#include "ui/session/trial.h"

#include "compare/execution.h"

namespace mendbench::ui {

using namespace compare;

Variant variantOf(const repair::CompiledRecipe& recipe, const providers::Endpoint* endpoint)
{
    if (!endpoint)
        return {recipe->prompt.name, recipe};
    return {recipe->prompt.name, recipe, endpoint->label, endpoint->pricing(), describeSettings(*endpoint)};
}

Trial::Trial(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_job([this](const QString& problem) {
        m_session.report(problem);
        emit changed();
    })
{
}

repair::Recipe Trial::recipeWith(const repair::Prompt& prompt) const
{
    repair::Recipe recipe = m_session.own().workspace().recipe;
    recipe.prompt = prompt;
    recipe.ownSchemas = true;
    recipe.ceiling = m_models.chosen() ? recipe.ceiling : 0;
    return recipe;
}

void Trial::start(const std::string& title, std::vector<repair::Case> cases, const repair::Prompt& prompt,
                  Baseline baseline)
{
    const Variant variant = variantOf(m_session.own().recipe().changedTo(recipeWith(prompt)), m_models.chosen());
    const auto showProgress = [this](double share) {
        m_progress = share;
        emit progressed();
    };
    const auto work = [plan = Plan{title, std::move(cases), {variant}}, baseline = std::move(baseline), showProgress,
                       history = m_session.history(), settings = m_session.runnerSettings(),
                       report = m_session.reporter()](const Models::ModelPtr& model,
                                                      const LatestJob::Context& context) {
        Comparison comparison(plan);
        Execution execution{{model}, settings};
        execution.settings.warn = context.relay(report);
        execution.save = [&, id = store::History::newId()](const Comparison& sofar) {
            history->saveResults(id, sofar);
        };
        execution.cellDone = [&, done = 0.0](size_t, const auto&) mutable {
            context.post(
                [showProgress, share = ++done / static_cast<double>(comparison.cellCount())] { showProgress(share); });
        };
        if (runComparison(comparison, execution, context.stop) == runner::Halt::BudgetSpent)
            context.relay(report)("the budget is spent; running again goes on from there");
        return std::make_shared<const Result>(Result{comparison, SetReport::of(comparison, baseline)});
    };
    m_progress = 0;
    m_acquiring = std::make_unique<QObject>();
    m_models.acquireAll({variant.model}, m_acquiring.get(), [this, work](const std::vector<Models::ModelPtr>& models) {
        m_acquiring.release()->deleteLater();
        m_job.start([work, model = models[0]](const LatestJob::Context& context) { return work(model, context); },
                    [this](std::shared_ptr<const Result> result) {
                        m_result = std::move(result);
                        emit changed();
                    });
    });
    emit changed();
}

void Trial::stop()
{
    m_acquiring.reset();
    m_job.requestStop();
    emit changed();
}

void Trial::clear()
{
    m_acquiring.reset();
    m_job.cancel();
    m_result.reset();
}

} // namespace mendbench::ui
