#include "compare/reports.h"

#include "compare/figures.h"
#include "logs/export.h"
#include "repair/run_json.h"
#include "json/pointer.h"

namespace mendbench::compare {
using json::concat;
using logs::cellOf;

std::string csvReport(const Comparison& comparison, int ceiling)
{
    std::string out = logs::csvHeader({"id", "variant", "repeat", "layer", "attempts", "outcome", "calls",
                                       "input_tokens", "output_tokens", "seconds", "input", "expected", "right"});
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        const Cell* cell = comparison.cell(number);
        if (!cell)
            continue;
        const CeilingResult& end = cell->byCeiling[ceiling];
        std::vector<std::string> attempts;
        for (int call = 0; call <= end.calls; ++call)
            attempts.emplace_back(verdictName(cell->byCeiling[call].verdict));
        const repair::Case& subject = comparison.plan().cases[comparison.caseOf(number)];
        out += logs::csvRow({subject.id, comparison.plan().variants[comparison.variantOf(number)].name,
                             std::to_string(comparison.repeatOf(number) + 1), std::string(verdictName(cell->layer)),
                             json::joined(attempts, " > "), std::string(outcomeName(end.outcome)),
                             std::to_string(end.calls), cellOf(end.inputTokens), cellOf(end.outputTokens),
                             QString::number(end.seconds, 'f', 3).toStdString(), subject.input, subject.expected,
                             cellOf(end.right)});
    }
    return out;
}

std::string jsonlReport(const Comparison& comparison, int ceiling)
{
    std::string out;
    json::Writer writer(out);
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        if (!comparison.cell(number))
            continue;
        const repair::Run run = comparison.finishedRun(number);
        writer.line([&] {
            writer.field("id", comparison.plan().cases[comparison.caseOf(number)].id)
                .field("variant", comparison.plan().variants[comparison.variantOf(number)].name);
            writer.field("repeat", comparison.repeatOf(number) + 1);
            repair::writeRun(writer, run, run.result(ceiling));
            if (const json::Document schema(run.contract().schema->text()); schema.ok())
                writer.rawField("schema", compact(schema.root()));
            repair::writeContext(writer, run.subject());
        });
    }
    return out;
}

std::string variantLine(const Comparison& comparison, size_t variant)
{
    const Plan& plan = comparison.plan();
    std::vector<Figures> curve;
    for (int ceiling = 0; ceiling <= plan.ceiling(); ++ceiling)
        curve.push_back(figuresOf(comparison, variant, ceiling));
    const auto list = [&](auto member) {
        std::vector<std::remove_cvref_t<decltype(curve[0].*member)>> values(curve.size());
        std::ranges::transform(curve, values.begin(), member);
        return values;
    };
    const auto triple = [](const Rate& rate) { return std::vector{rate.value, rate.low, rate.high}; };
    const Variant& settings = plan.variants[variant];
    std::string line;
    json::Writer writer(line);
    writer.line([&] {
        writer.field("variant", settings.name)
            .field("prompt", settings.recipe->prompt.name)
            .field("model", settings.model)
            .field("mend_locally", settings.recipe->mendLocally);
        writer.field("records", curve.back().runs)
            .field("errors", curve.back().errors)
            .field("usable", list(&Figures::usable))
            .field("faithful", list(&Figures::faithful));
        writer.field("expected", curve.back().expected)
            .field("right", comparison.hasAnswers() ? std::optional(list(&Figures::right)) : std::nullopt)
            .field("right_rate", comparison.hasAnswers() ? std::optional(triple(curve.back().rightRate)) : std::nullopt)
            .field("valid_but_wrong", curve.back().validButWrong);
        writer.field("calls", list(&Figures::calls))
            .field("input_tokens", list(&Figures::inputTokens))
            .field("output_tokens", list(&Figures::outputTokens));
        writer.field("cost", list(&Figures::cost))
            .field("currency", settings.pricing.currency)
            .field("cached_calls", curve.back().cachedCalls);
        writer.field("usable_rate", triple(curve.back().usableRate))
            .field("faithful_rate", triple(curve.back().faithfulRate));
        writer.field("p_against_leader",
                     pair(comparison, variant, leader(comparison, plan.ceiling()), plan.ceiling()).chance);
    });
    return line;
}

} // namespace mendbench::compare
