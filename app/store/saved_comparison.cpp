#include "store/saved_comparison.h"

#include "compare/reports.h"
#include "store/stored_json.h"

namespace mendbench::store {
namespace {

using namespace compare;

Json variantToJson(const Variant& variant)
{
    return {{"name", variant.name},
            {"prompt", {{"name", variant.prompt.name}, {"text", variant.prompt.text}}},
            {"model", variant.model},
            {"mend_locally", variant.mendLocally},
            {"schema", variant.schemaText},
            {"input_price", toJson(variant.inputPrice)},
            {"output_price", toJson(variant.outputPrice)},
            {"token_cap", toJson(variant.tokenCap)},
            {"settings", variant.settings}};
}

Plan planFrom(const Json& stored)
{
    Plan plan{.title = stored.at("title"),
              .schemaText = stored.at("schema"),
              .schemaOptions = {stored.at("formats"), stored.value("schema_folder", ""),
                                stored.value("references", decltype(schema::Options::references)())},
              .rules = rulesFrom(stored.at("rules")),
              .ceiling = numberAt(stored, "ceiling", 0, 0, repair::maxCeiling),
              .repeats = numberAt(stored, "repeats", 1, 1, 100),
              .cacheLabel = stored.at("cache_label")};
    for (const Json& entry : stored.at("cases")) {
        plan.cases.push_back({.id = entry.at("id"),
                              .output = entry.at("output"),
                              .error = entry.value("error", ""),
                              .schema = stored.at("case_schemas").at(entry.at("schema").get<size_t>()),
                              .truncated = entry.value("truncated", false)});
    }
    for (const Json& entry : stored.at("variants")) {
        plan.variants.push_back({entry.at("name"),
                                 {entry.at("prompt").at("name"), entry.at("prompt").at("text")},
                                 entry.at("model"),
                                 entry.at("mend_locally"),
                                 entry.at("schema"),
                                 optionalAt<double>(entry, "input_price"),
                                 optionalAt<double>(entry, "output_price"),
                                 optionalAt<int>(entry, "token_cap"),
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
    Json stored{{"mendbench_comparison", 1},
                {"title", plan.title},
                {"schema", plan.schemaText},
                {"formats", plan.schemaOptions.formats},
                {"schema_folder", plan.schemaOptions.folder},
                {"references", plan.schemaOptions.references},
                {"rules", toJson(plan.rules)},
                {"ceiling", plan.ceiling},
                {"repeats", plan.repeats},
                {"cache_label", plan.cacheLabel},
                {"variants", Json::array()},
                {"case_schemas", Json::array()},
                {"cases", Json::array()},
                {"cells", Json::array()}};
    for (const Variant& variant : plan.variants)
        stored["variants"].push_back(variantToJson(variant));
    std::map<std::string_view, size_t> schemas;
    for (const logs::Record& record : plan.cases) {
        const auto [schema, added] = schemas.emplace(record.schema, schemas.size());
        if (added)
            stored["case_schemas"].push_back(record.schema);
        stored["cases"].push_back({{"id", record.id},
                                   {"output", record.output},
                                   {"error", record.error},
                                   {"schema", schema->second},
                                   {"truncated", record.truncated}});
    }
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        const Cell* cell = comparison.cell(number);
        stored["cells"].push_back(cell ? Json{{"turns", toJson(cell->turns)}, {"failure", cell->failure}} : Json());
    }
    return providers::dump(stored) + '\n';
}

Comparison parseComparison(std::string_view text, const QString& name)
{
    return readNamed(name, [&] {
        const Json stored = parseStored(text, "mendbench_comparison", 1);
        Comparison comparison(planFrom(stored));
        for (size_t number = 0; number < comparison.cellCount(); ++number) {
            if (const Json& cell = stored.at("cells").at(number); !cell.is_null())
                comparison.setCell(number, std::make_shared<const Cell>(comparison.runWith(
                                               number, turnsFrom(cell.at("turns")), cell.at("failure"))));
        }
        return comparison;
    });
}

std::string reportFor(const QString& path, const Comparison& comparison, const ReportOptions& options)
{
    const QString suffix = path.section('.', -1).toLower();
    if (suffix == "html")
        return htmlReport(comparison, options.ceiling, options.charts);
    if (suffix == "csv")
        return csvReport(comparison, options.ceiling);
    if (suffix == "jsonl")
        return jsonlReport(comparison, options.ceiling);
    if (suffix == "json")
        return serialise(comparison);
    if (suffix == "py")
        return pythonModule(setupToShip(comparison, options.variant, options.ceiling), options.endpoint);
    throw std::invalid_argument(path.toStdString() + ": the name must end in .html, .csv, .jsonl, .json or .py");
}

} // namespace mendbench::store
