#include "compare/tables.h"

#include <QString>

namespace mendbench::compare {
namespace {

using json::concat;
using schema::Verdict;
using std::to_string;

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

std::string perFaithful(const Figures& figures, std::optional<double> total, int decimals)
{
    return figures.faithful == 0 ? "–" : shown(figures.perFaithful(total), decimals);
}

} // namespace

Table summaryTable(const Comparison& comparison, int ceiling)
{
    Table table{{"Variant", "Usable (95%)", "Faithful (95%)", "Errors", "Calls", "Tokens", "Calls / faithful",
                 "Tokens / faithful", "Cost / faithful", "Median / 95% wait"}};
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Figures figures = figuresOf(comparison, variant, ceiling);
        const std::string cached =
            figures.cachedCalls > 0 ? concat(" (", to_string(figures.cachedCalls), " cached)") : "";
        const char* bound =
            figures.cachedInputTokens > 0 && !comparison.plan().variants[variant].pricing.cachedInput ? "at most " : "";
        table.push_back(
            {comparison.plan().variants[variant].name, shown(figures, figures.usableRate),
             shown(figures, figures.faithfulRate), to_string(figures.errors), to_string(figures.calls) + cached,
             shown(figures.tokens(), 0), perFaithful(figures, figures.calls, 2),
             perFaithful(figures, figures.tokens(), 0),
             figures.cost ? bound + perFaithful(figures, figures.cost, *figures.cost > 0 ? 6 : 0) : "no prices",
             figures.calls > 0 ? concat(shown(figures.medianSeconds, 1), " / ", shown(figures.slowSeconds, 1), " s")
                               : "–"});
    }
    return table;
}

Table layerTable(const Comparison& comparison, int ceiling)
{
    Table table{
        {"Original fails at", "Variant", "Runs", "Usable (95%)", "Faithful (95%)", "Errors", "Calls", "Tokens"}};
    for (const Verdict layer : layers) {
        for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
            if (const Figures figures = figuresOf(comparison, variant, ceiling, layer); figures.runs > 0) {
                table.push_back({std::string(verdictName(layer)), comparison.plan().variants[variant].name,
                                 to_string(figures.runs), shown(figures, figures.usableRate),
                                 shown(figures, figures.faithfulRate), to_string(figures.errors),
                                 to_string(figures.calls), shown(figures.tokens(), 0)});
            }
        }
    }
    return table;
}

Table ceilingTable(const Comparison& comparison)
{
    Table table{{"Variant", "Ceiling", "Usable (95%)", "Faithful (95%)", "Tokens", "The next call buys"}};
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Variant& settings = comparison.plan().variants[variant];
        for (int ceiling = 0; ceiling <= (settings.isBaseline() ? 0 : comparison.plan().ceiling()); ++ceiling) {
            const Figures figures = figuresOf(comparison, variant, ceiling);
            table.push_back({settings.name, to_string(ceiling), shown(figures, figures.usableRate),
                             shown(figures, figures.faithfulRate), shown(figures.tokens(), 0),
                             describeNextCall(comparison, variant, ceiling)});
        }
    }
    return table;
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
                outcomes.emplace_back(cell ? outcomeName(cell->byCeiling[ceiling].outcome) : "–");
            }
            table.back().push_back(json::joined(outcomes, ", "));
        }
    }
    return table;
}

} // namespace mendbench::compare
