#include "compare/execution.h"

#include "compare/figures.h"
#include "repair/strategy.h"

namespace mendbench::compare {
namespace {

bool isPending(const Comparison& comparison, size_t number)
{
    return !comparison.cell(number) || !comparison.cell(number)->failure.empty();
}

} // namespace

Estimate estimate(const Comparison& comparison, const std::stop_token& stop)
{
    Estimate total;
    for (size_t number = 0; number < comparison.cellCount() && !stop.stop_requested(); ++number) {
        const Variant& variant = comparison.plan().variants[comparison.variantOf(number)];
        if (variant.isBaseline() || !isPending(comparison, number))
            continue;
        const repair::Run run = comparison.freshRun(number);
        if (!run.needsCall())
            continue;
        const int64_t calls = comparison.plan().ceiling();
        const int64_t outputSize = repair::estimateTokens(run.steps().back().output);
        const int64_t reply = variant.pricing.tokenCap.value_or(outputSize);
        // Later prompts carry a reply in place of the output or, with a history, besides it.
        const bool accumulates = variant.recipe->prompt.text.contains("#history");
        const int64_t growth =
            accumulates ? reply * calls * (calls - 1) / 2 : std::max<int64_t>(reply - outputSize, 0) * (calls - 1);
        const int64_t first = repair::estimateTokens(nextRequest(run).transcript());
        // A question that does not cure it may be followed by the whole request.
        const int64_t whole = run.plan().approach == repair::Approach::Ask
                                  ? repair::estimateTokens(run.subject().input + run.contract().schema->promptText())
                                  : 0;
        const int64_t input = first + (calls - 1) * std::max(first, whole) + growth;
        const auto cost = variant.cost(input, calls * reply);
        total.calls += calls;
        total.tokens += input + calls * reply;
        const bool addsUp = total.currency.empty() || total.currency == variant.pricing.currency;
        total.currency = variant.pricing.currency;
        total.money = total.money && cost && addsUp ? std::optional(*total.money + *cost) : std::nullopt;
        total.capped = total.capped && variant.pricing.tokenCap;
    }
    return total;
}

std::string describe(const Estimate& estimate)
{
    if (estimate.calls == 0)
        return "No calls are needed.";
    const std::string money = estimate.money ? ", costing about " + moneyText(*estimate.money, estimate.currency) : "";
    return json::concat(
        "At most ", json::counted(estimate.calls, "call"), " and about ", std::to_string(estimate.tokens), " tokens",
        money, estimate.capped ? "." : ", if replies are as long as the outputs; no token cap holds them to that.");
}

runner::Halt runComparison(Comparison& comparison, const Execution& execution, const std::stop_token& stop)
{
    const Plan& plan = comparison.plan();
    for (const Variant& variant : plan.variants) {
        if (variant.isBaseline())
            continue;
        requireEnforceable(execution.settings.budget, variant.pricing, variant.model);
        requireOneCurrency(execution.settings.budget, plan.variants[0].pricing, variant.pricing);
    }
    runner::Settings settings = execution.settings;
    settings.cacheLabel = plan.cacheLabel;
    runner::Runner calls(std::move(settings));
    return runComparison(comparison, execution, calls, stop);
}

runner::Halt runComparison(Comparison& comparison, const Execution& execution, runner::Runner& calls,
                           const std::stop_token& stop)
{
    const Plan& plan = comparison.plan();
    const auto save = [&] {
        if (execution.save)
            calls.useArchive([&] { execution.save(comparison); });
    };
    std::mutex delivering;
    // A cell is handed over as soon as it is done, not in order, so that one slow call hides no result.
    const auto runCell = [&](size_t number) {
        if (!isPending(comparison, number))
            return true;
        const size_t variant = comparison.variantOf(number);
        runner::Task task{.run = comparison.freshRun(number),
                          .model = execution.models[variant].get(),
                          .pricing = plan.variants[variant].pricing,
                          .repeat = comparison.repeatOf(number)};
        if (calls.advance(task, stop) != runner::Halt::Finished)
            return false;
        const auto cell = std::make_shared<const Cell>(task.run);
        const std::scoped_lock lock(delivering);
        comparison.setCell(number, cell);
        if (execution.cellDone)
            execution.cellDone(number, cell);
        return true;
    };
    save();
    const runner::Halt halt = calls.runAll(runner::countTo(comparison.cellCount()), runCell, [](bool) {}, stop);
    save();
    return halt;
}

} // namespace mendbench::compare
