#include "compare/reports.h"

#include "compare/figures.h"
#include "logs/export.h"
#include "providers/endpoint.h"
#include "repair/run_json.h"
#include "system/files.h"
#include "json/pointer.h"

namespace mendbench::compare {
using json::concat;
using logs::cellOf;

std::string csvReport(const Comparison& comparison, int ceiling)
{
    std::string out = logs::csvHeader({"id", "variant", "repeat", "layer", "attempts", "outcome", "calls",
                                       "input_tokens", "output_tokens", "seconds"});
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        const Cell* cell = comparison.cell(number);
        if (!cell)
            continue;
        const Standing& end = cell->standings[ceiling];
        std::vector<std::string> attempts;
        for (int call = 0; call <= end.calls; ++call)
            attempts.emplace_back(verdictName(cell->standings[call].verdict));
        out += logs::csvRow({comparison.plan().cases[comparison.caseOf(number)].id,
                             comparison.plan().variants[comparison.variantOf(number)].name,
                             std::to_string(comparison.repeatOf(number) + 1), std::string(verdictName(cell->layer)),
                             json::joined(attempts, " > "), std::string(outcomeName(end.outcome)),
                             std::to_string(end.calls), cellOf(end.inputTokens), cellOf(end.outputTokens),
                             QString::number(end.seconds, 'f', 3).toStdString()});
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
            if (const json::Document schema(run.setup().contract.schema->text()); schema.ok())
                writer.rawField("schema", compact(schema.root()));
        });
    }
    return out;
}

std::string variantLine(const Comparison& comparison, size_t variant)
{
    const Plan& plan = comparison.plan();
    std::vector<Figures> curve;
    for (int ceiling = 0; ceiling <= plan.ceiling; ++ceiling)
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
            .field("prompt", settings.prompt.name)
            .field("model", settings.model)
            .field("mend_locally", settings.mendLocally);
        writer.field("records", curve.back().runs)
            .field("errors", curve.back().errors)
            .field("usable", list(&Figures::usable))
            .field("faithful", list(&Figures::faithful));
        writer.field("calls", list(&Figures::calls))
            .field("input_tokens", list(&Figures::inputTokens))
            .field("output_tokens", list(&Figures::outputTokens));
        writer.field("cost", list(&Figures::cost)).field("cached_calls", curve.back().cachedCalls);
        writer.field("usable_rate", triple(curve.back().usableRate))
            .field("faithful_rate", triple(curve.back().faithfulRate));
        writer.field("p_against_leader",
                     pair(comparison, variant, leader(comparison, plan.ceiling), plan.ceiling).chance);
    });
    return line;
}

repair::Setup setupToShip(const Comparison& comparison, size_t variant, int ceiling)
{
    const auto& cases = comparison.plan().cases;
    const auto differs = [&](const logs::Record& record) {
        return record.error.empty() && record.schema != cases[0].schema;
    };
    if (comparison.plan().variants[variant].schemaText.empty() && std::ranges::any_of(cases, differs))
        throw std::invalid_argument(
            "the cases have different schemas, and the Python function takes one; compare under a single schema");
    repair::Setup setup = comparison.freshRun(comparison.cellNumber(0, variant, 0)).setup();
    if (!setup.contract.schema->ok())
        throw std::invalid_argument("the schema is broken: " + setup.contract.schema->error());
    setup.ceiling = ceiling;
    return setup;
}

std::string pythonModule(const repair::Setup& setup, const providers::Endpoint& endpoint)
{
    providers::Endpoint served = endpoint;
    if (!served.localModel.empty())
        served.baseUrl = "http://127.0.0.1:8080/v1";
    const bool anthropic = served.api == providers::Api::Anthropic;

    // A JSON string is a Python string too.
    const std::vector<std::pair<std::string, std::string>> constants = {
        {"URL", json::quote(routeUrl(served, "chat"))},
        {"KEY_VARIABLE", json::quote(keyVariableFor(served))},
        {"ANTHROPIC", anthropic ? "True" : "False"},
        {"SETTINGS", json::quote(providers::requestSettings(served))},
        {"CEILING", std::to_string(setup.ceiling)},
        {"SCHEMA", json::quote(setup.contract.schema->ownPromptText())},
        {"DIALECT", json::quote([&] {
             const json::Document source(setup.contract.schema->text());
             const json::Value* name =
                 source.ok() ? json::resolve(source.root(), setup.contract.schema->rootPointer() + "/$schema")
                             : nullptr;
             return std::string(name ? name->text() : "");
         }())},
        {"PROMPT", json::quote(setup.promptTemplate)},
    };
    std::string module = system::readTextFile(":/export/repair.py");
    size_t at = 0;
    for (const auto& [name, value] : constants) {
        at = module.find(concat("\n", name, " = "), at) + name.size() + 4;
        module.replace(at, module.find('\n', at) - at, value);
    }
    return module;
}

} // namespace mendbench::compare
