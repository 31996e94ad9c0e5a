#include "compare/tables.h"

#include "compare/regression.h"

#include <QString>

namespace mendbench::compare {
namespace {

using json::concat;
using schema::Verdict;
using std::to_string;

constexpr const char* rightTitle = "Right (95%)";
constexpr std::array layers = {Verdict::Syntax, Verdict::Shape, Verdict::Semantic};

std::string shown(std::optional<double> value, int decimals)
{
    return value ? QString::number(*value, 'f', decimals).toStdString() : "unknown";
}

std::string shown(const Figures& figures, const Rate& rate)
{
    if (figures.runs == figures.errors)
        return "–";
    return concat(percent(rate.value), " (", shown(100 * rate.low, 0), "–", shown(100 * rate.high, 0), ")");
}

std::string perGood(const Figures& figures, std::optional<double> total, int decimals)
{
    return figures.good == 0 ? "–" : shown(figures.perGood(total), decimals);
}

std::string costPerGood(const Figures& figures, const runner::Pricing& pricing)
{
    if (!figures.scored.cost || figures.good == 0)
        return figures.scored.cost ? "–" : "no prices";
    const bool isBound = figures.cachedInputTokens > 0 && !pricing.cachedInput;
    const double cost = *figures.perGood(figures.scored.cost);
    return cost > 0 ? concat(isBound ? "at most " : "", moneyText(cost, pricing.currency)) : "0";
}

/// Drops the column of right rates from a table of a comparison that has no expected answers.
Table withRightRates(Table table, const Comparison& comparison)
{
    const auto column = std::ranges::find(table[0], rightTitle) - table[0].begin();
    for (std::vector<std::string>& row : std::span(table).first(comparison.hasAnswers() ? 0 : table.size()))
        row.erase(row.begin() + column);
    return table;
}

std::string rightRateOf(const Figures& figures)
{
    const bool isPartial = figures.expected < figures.runs - figures.errors;
    return figures.expected == 0
               ? "–"
               : shown(figures, figures.rightRate) + (isPartial ? " of " + to_string(figures.expected) : "");
}

} // namespace

Table summaryTable(const Comparison& comparison, int ceiling)
{
    const std::string_view measure = measureOf(comparison);
    Table table{{"Variant", rightTitle, "Usable (95%)", "Faithful (95%)", "Errors", "Calls", "Tokens",
                 concat("Calls / ", measure), concat("Tokens / ", measure), concat("Cost / ", measure),
                 "Median / 95% wait"}};
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Figures figures = figuresOf(comparison, variant, ceiling);
        const std::string cached =
            figures.cachedCalls > 0 ? concat(" (", to_string(figures.cachedCalls), " cached)") : "";
        table.push_back({comparison.plan().variants[variant].name, rightRateOf(figures),
                         shown(figures, figures.usableRate), shown(figures, figures.faithfulRate),
                         to_string(figures.errors), to_string(figures.calls) + cached, shown(figures.tokens(), 0),
                         perGood(figures, figures.scored.calls, 2), perGood(figures, figures.scored.tokens, 0),
                         costPerGood(figures, comparison.plan().variants[variant].pricing),
                         figures.calls > 0
                             ? concat(shown(figures.medianSeconds, 1), " / ", shown(figures.slowSeconds, 1), " s")
                             : "–"});
    }
    return withRightRates(std::move(table), comparison);
}

Table layerTable(const Comparison& comparison, int ceiling)
{
    Table table{{"Original fails at", "Variant", "Runs", rightTitle, "Usable (95%)", "Faithful (95%)", "Errors",
                 "Calls", "Tokens"}};
    for (const Verdict layer : layers) {
        for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
            if (const Figures figures = figuresOf(comparison, variant, ceiling, layer); figures.runs > 0) {
                table.push_back({std::string(verdictName(layer)), comparison.plan().variants[variant].name,
                                 to_string(figures.runs), rightRateOf(figures), shown(figures, figures.usableRate),
                                 shown(figures, figures.faithfulRate), to_string(figures.errors),
                                 to_string(figures.calls), shown(figures.tokens(), 0)});
            }
        }
    }
    return withRightRates(std::move(table), comparison);
}

Table ceilingTable(const Comparison& comparison)
{
    Table table{{"Variant", "Ceiling", rightTitle, "Usable (95%)", "Faithful (95%)", "Tokens", "The next call buys"}};
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Variant& settings = comparison.plan().variants[variant];
        for (int ceiling = 0; ceiling <= (settings.isBaseline() ? 0 : comparison.plan().ceiling()); ++ceiling) {
            const Figures figures = figuresOf(comparison, variant, ceiling);
            table.push_back({settings.name, to_string(ceiling), rightRateOf(figures),
                             shown(figures, figures.usableRate), shown(figures, figures.faithfulRate),
                             shown(figures.tokens(), 0), describeNextCall(comparison, variant, ceiling)});
        }
    }
    return withRightRates(std::move(table), comparison);
}

Table flowTable(const Comparison& comparison, int ceiling)
{
    Table table{{"Variant", "Step", "From", "→ valid", "→ syntax", "→ shape", "→ semantic"}};
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Variant& settings = comparison.plan().variants[variant];
        for (int call = settings.recipe->mendLocally ? 0 : 1; call <= ceiling; ++call) {
            const Flow flow = flowOf(comparison, variant, call);
            for (const Verdict from : layers) {
                const auto& to = flow[static_cast<size_t>(from)];
                if (std::ranges::max(to) > 0) {
                    table.push_back({settings.name, call == 0 ? "local mending" : "call " + to_string(call),
                                     std::string(verdictName(from)), to_string(to[0]), to_string(to[1]),
                                     to_string(to[2]), to_string(to[3])});
                }
            }
        }
    }
    return table;
}

Table groupTable(const Comparison& comparison, int ceiling)
{
    constexpr size_t mostGroups = 100;
    Table table{{"Failure group"}};
    for (const Variant& variant : comparison.plan().variants)
        table[0].push_back(variant.name);
    for (const GroupResult& result : resultsByGroup(comparison, ceiling)) {
        if (table.size() > mostGroups)
            break;
        table.push_back({result.group});
        for (const auto& [mended, runs] : result.mended)
            table.back().push_back(concat(to_string(mended), " of ", to_string(runs)));
    }
    return table;
}

Table caseTable(const Comparison& comparison, int ceiling)
{
    constexpr size_t mostCases = 500;
    const Plan& plan = comparison.plan();
    Table table{{plan.cases.size() > mostCases ? "Case (the first 500)" : "Case"}};
    for (const Variant& variant : plan.variants)
        table[0].push_back(variant.name);
    for (size_t number = 0; number < std::min(plan.cases.size(), mostCases); ++number) {
        table.push_back({plan.cases[number].id});
        for (size_t variant = 0; variant < plan.variants.size(); ++variant) {
            std::vector<std::string> outcomes;
            for (int repeat = 0; repeat < plan.repeats; ++repeat) {
                const Cell* cell = comparison.cell(comparison.cellNumber(number, variant, repeat));
                outcomes.push_back(cell ? endingText(cell->byCeiling[ceiling].outcome, cell->byCeiling[ceiling].right)
                                        : "–");
            }
            table.back().push_back(json::joined(outcomes, ", "));
        }
    }
    return table;
}

} // namespace mendbench::compare
