#include "store/saved_comparison.h"

#include "compare/reports.h"
#include "repair/version_one.h"
#include "rules/rules.h"
#include "store/shipping.h"
#include "store/stored_json.h"

namespace mendbench::store {
namespace {

using namespace compare;

Json variantToJson(const Variant& variant, const Plan& plan)
{
    return {{"name", variant.name},
            {"recipe", toJson(variant.recipe.portable(plan.cases))},
            {"model", variant.model},
            {"input_price", toJson(variant.pricing.input)},
            {"output_price", toJson(variant.pricing.output)},
            {"cached_input_price", toJson(variant.pricing.cachedInput)},
            {"currency", variant.pricing.currency},
            {"token_cap", toJson(variant.pricing.tokenCap)},
            {"settings", variant.settings}};
}

Plan planFrom(const Json& stored)
{
    Plan plan{.title = stored.at("title"),
              .repeats = numberAt(stored, "repeats", 1, 1, 100),
              .cacheLabel = stored.at("cache_label")};
    for (Json entry : stored.at("cases")) {
        entry["schema"] = stored.at("case_schemas").at(entry.at("schema").get<size_t>());
        plan.cases.push_back(repair::caseFrom(entry));
    }
    for (const Json& entry : stored.at("variants")) {
        repair::Recipe recipe = repair::recipeFrom(entry.at("recipe"));
        if (!plan.variants.empty() && recipe.ceiling != plan.ceiling())
            throw std::invalid_argument("its variants have different ceilings");
        plan.variants.push_back({entry.at("name"),
                                 plan.variants.empty() ? rules::compile(std::move(recipe))
                                                       : plan.variants[0].recipe.changedTo(std::move(recipe)),
                                 entry.at("model"),
                                 {optionalAt<double>(entry, "input_price"), optionalAt<double>(entry, "output_price"),
                                  optionalAt<int>(entry, "token_cap"), optionalAt<double>(entry, "cached_input_price"),
                                  entry.value("currency", runner::Pricing().currency)},
                                 entry.value("settings", "")});
    }
    if (plan.variants.empty())
        throw std::invalid_argument("it has no variants");
    return plan;
}

} // namespace

std::string serialise(const Comparison& comparison)
{
    const Plan& plan = comparison.plan();
    Json stored{{"mendbench_comparison", 2},      {"title", plan.title},       {"repeats", plan.repeats},
                {"cache_label", plan.cacheLabel}, {"variants", Json::array()}, {"case_schemas", Json::array()},
                {"cases", Json::array()},         {"cells", Json::array()}};
    for (const Variant& variant : plan.variants)
        stored["variants"].push_back(variantToJson(variant, plan));
    std::map<std::string_view, size_t> schemas;
    // Cases mostly share a few schemas, so each is stored once and named by its position.
    for (const repair::Case& subject : plan.cases) {
        const auto [schema, added] = schemas.emplace(subject.schema, schemas.size());
        if (added)
            stored["case_schemas"].push_back(subject.schema);
        stored["cases"].emplace_back(toJson(subject))["schema"] = schema->second;
    }
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        const Cell* cell = comparison.cell(number);
        stored["cells"].push_back(cell ? Json{{"turns", toJson(cell->turns)}, {"failure", cell->failure}} : Json());
    }
    return json::dump(stored) + '\n';
}

Comparison parseComparison(std::string_view text, const QString& name)
{
    return readNamed(name, [&] {
        const Json stored = parseStored(text, "mendbench_comparison", 2, repair::upgradeComparison);
        Comparison comparison(planFrom(stored));
        for (size_t number = 0; number < comparison.cellCount(); ++number) {
            if (const Json& cell = stored.at("cells").at(number); !cell.is_null())
                comparison.setCell(number, std::make_shared<const Cell>(comparison.runWith(
                                               number, repair::turnsFrom(cell.at("turns")), cell.at("failure"))));
        }
        return comparison;
    });
}

std::vector<ReportFile> reportFor(const QString& path, const Comparison& comparison, const ReportOptions& options)
{
    const QString suffix = path.section('.', -1).toLower();
    if (suffix == "html")
        return {{path, htmlReport(comparison, options.ceiling, options.charts)}};
    if (suffix == "csv")
        return {{path, csvReport(comparison, options.ceiling)}};
    if (suffix == "jsonl")
        return {{path, jsonlReport(comparison, options.ceiling)}};
    if (suffix == "json")
        return {{path, serialise(comparison)}};
    if (suffix == "py")
        return {{recipePathFor(path), recipeToShip(comparison, options.variant, options.ceiling)},
                {path, pythonModule(path, options.endpoint)}};
    throw std::invalid_argument(path.toStdString() + ": the name must end in .html, .csv, .jsonl, .json or .py");
}

} // namespace mendbench::store
