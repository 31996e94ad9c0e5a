#include "compare/comparison.h"

#include <ranges>

#include "logs/tally.h"

namespace mendbench::compare {

Variant baseline(const repair::CompiledRecipe& recipe)
{
    repair::Recipe local = *recipe;
    local.mendLocally = true;
    local.prompt = *repair::findBuiltInPrompt("concise"); // `questions` would settle stray keys, which mending does not
    return {"local mending only", recipe.changedTo(std::move(local))};
}

Cell::Cell(const repair::Run& run)
    : turns(run.turns())
    , failure(run.failedCall() ? run.failedCall()->reply.error : "")
    , layer(run.steps()[0].judgement.verdict)
    , problem(layer == schema::Verdict::Valid ? "" : json::shortened(run.steps()[0].judgement.headline(), 200))
{
    for (repair::Turn& turn : turns)
        turn.reply.request = turn.reply.curl = turn.reply.response = {};
    for (int ceiling = 0; ceiling <= run.recipe()->ceiling; ++ceiling) {
        if (ceiling > 0 && byCeiling.back().outcome != repair::Outcome::Failed) {
            byCeiling.push_back(byCeiling.back());
            continue;
        }
        const repair::Result result = run.result(ceiling);
        byCeiling.push_back({result.outcome, run.steps()[result.step].judgement.verdict, result.calls,
                             result.inputTokens, result.outputTokens, result.cachedInputTokens, result.seconds,
                             result.right});
    }
    logs::Tally tally;
    std::vector<logs::Tally::GroupId> ids;
    tally.add(run.steps()[0].judgement, ids);
    for (const logs::Group& group : tally.groups())
        groups.push_back(json::concat(verdictName(group.layer), ": ", group.title()));
}

Comparison::Comparison(Plan plan)
    : m_plan(std::make_shared<const Plan>(std::move(plan)))
    , m_cells(m_plan->cases.size() * m_plan->variants.size() * m_plan->repeats)
    , m_hasAnswers(!std::ranges::all_of(m_plan->cases, json::isBlank, &repair::Case::expected))
{
}

Comparison Comparison::judgedBy(const repair::Decisions& decisions, const std::vector<std::string>& ignored) const
{
    Plan decided = plan();
    for (repair::Case& subject : decided.cases)
        subject.expected = decisions.expectedOf(subject);
    bool ignoresMore = false;
    for (Variant& variant : decided.variants) {
        repair::Recipe recipe = *variant.recipe;
        std::ranges::copy_if(ignored, std::back_inserter(recipe.ignored), [&](const std::string& place) {
            return std::ranges::count(variant.recipe->ignored, place) == 0;
        });
        if (recipe.ignored != variant.recipe->ignored) {
            ignoresMore = true;
            variant.recipe = variant.recipe.changedTo(std::move(recipe));
        }
    }
    if (!ignoresMore && decided.cases == plan().cases)
        return *this;
    Comparison result(std::move(decided));
    result.m_cells = m_cells;
    for (const auto& [now, before] : std::views::zip(result.plan().cases, plan().cases))
        result.m_laterAnswers += now.expected != before.expected && !now.expected.empty() ? 1 : 0;
    for (size_t number = 0; number < cellCount(); ++number) {
        if (cell(number) &&
            (ignoresMore || result.plan().cases[caseOf(number)].expected != plan().cases[caseOf(number)].expected))
            result.setCell(number, std::make_shared<const Cell>(result.finishedRun(number)));
    }
    return result;
}

size_t Comparison::cellNumber(size_t caseNumber, size_t variant, size_t repeat) const
{
    return (caseNumber * plan().repeats + repeat) * plan().variants.size() + variant;
}

size_t Comparison::doneCount() const
{
    return m_cells.size() - std::ranges::count(m_cells, nullptr);
}

repair::Run Comparison::finishedRun(size_t cell) const
{
    return m_cells[cell] ? runWith(cell, m_cells[cell]->turns, m_cells[cell]->failure) : freshRun(cell);
}

repair::Run Comparison::runWith(size_t cell, const std::vector<repair::Turn>& turns, const std::string& failure) const
{
    repair::Run run(plan().cases[caseOf(cell)], plan().variants[variantOf(cell)].recipe, turns);
    run.failCall(failure);
    return run;
}

} // namespace mendbench::compare
