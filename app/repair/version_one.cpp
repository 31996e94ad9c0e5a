#include "repair/version_one.h"

#include "repair/stored_form.h"
#include "schema/wrappers.h"

namespace mendbench::repair {
namespace {

/// Version 1 had a recipe's fields under the same keys, but among everything else.
Json gatherRecipe(const Json& stored)
{
    Json recipe{{"schema", stored.at("schema")}};
    for (const char* key : {"formats", "rules", "prompt", "ceiling", "mend_locally"}) {
        if (stored.contains(key))
            recipe[key] = stored[key];
    }
    // Of several tools, it took the first.
    if (const json::OwnedDocument text(textOf(stored.at("schema")));
        text.ok() && !schema::looksLikeSchema(text.root())) {
        if (const auto found = schema::findWrappedSchemas(text.root()); found.size() > 1 && found[0].isTool)
            recipe["schema_part"] = found[0].pointer;
    }
    return recipe;
}

/// A run did not keep the files that its schema refers to, but its prompt quotes each on a line, as `NAME: {…}`.
Json filesQuotedIn(const std::string& prompt, const std::string& schema)
{
    Json files = Json::object();
    std::vector<std::string> referrers{schema};
    for (size_t start = 0, end = 0; start < prompt.size(); start = end + 1) {
        end = std::min(prompt.find('\n', start), prompt.size());
        const std::string line = prompt.substr(start, end - start);
        const size_t colon = line.find(": {");
        if (colon == std::string::npos || !json::Document(std::string_view(line).substr(colon + 2)).ok())
            continue;
        // The line has only the file's name; a reference to it has the folder too.
        const std::string name = line.substr(0, colon);
        for (const std::string& referrer : std::vector(referrers)) {
            const size_t at = referrer.find(name);
            if (at == std::string::npos || !json::isOneOf(json::byteAt(referrer, at + name.size()), "\"#"))
                continue;
            const size_t address = referrer.rfind('"', at) + 1;
            files[referrer.substr(address, at + name.size() - address)] = line.substr(colon + 2);
            referrers.push_back(line);
            break;
        }
    }
    return files;
}

/// A comparison kept the folders where the files were, so they are read from there one last time.
Json filesOnDisk(const Json& stored, const std::vector<std::string>& schemas)
{
    const schema::Sources sources{stored.value("schema_folder", ""),
                                  stored.value("references", decltype(schema::Sources::references)())};
    schema::Files files;
    for (const std::string& text : schemas) {
        if (text.contains("$ref"))
            files.merge(schema::Schema(text, {true, sources}).referredFiles());
    }
    return files;
}

} // namespace

Json upgradeWorkspace(Json stored)
{
    Json recipe = gatherRecipe(stored);
    const std::string name = stored.value("prompt", "concise");
    const Prompt* builtIn = findBuiltInPrompt(name);
    recipe["prompt"] = builtIn ? Json{{"name", name}, {"text", builtIn->text}} : Json();
    for (const Json& own : stored.value("prompts", Json::array())) {
        if (own.at("name") == name)
            recipe["prompt"] = own;
    }
    if (recipe["prompt"].is_null())
        throw std::invalid_argument(json::concat("it uses the prompt ", json::quote(name), ", which it does not hold"));
    stored["recipe"] = recipe;
    stored["case"] = {{"output", stored.value("output", Json(""))}};
    stored["kept_cases"] = Json::array();
    for (const Json& kept : stored.value("saved_outputs", Json::array()))
        stored["kept_cases"].push_back({{"id", kept.at("name")}, {"output", kept.at("text")}});
    return stored;
}

Json upgradeRun(Json stored)
{
    Json recipe = gatherRecipe(stored);
    const std::string schema = textOf(stored.at("schema"));
    if (const Json& prompt = json::at(stored, {"turns", "0", "prompt"}); prompt.is_string() && schema.contains("$ref"))
        recipe["schema_files"] = filesQuotedIn(prompt, schema);
    Json subject{{"output", stored.at("original")}, {"truncated", stored.value("truncated", false)}};
    stored["recipe"] = std::move(recipe);
    stored["case"] = std::move(subject);
    return stored;
}

Json upgradeComparison(Json stored)
{
    std::vector<std::string> schemas = stored.at("case_schemas");
    schemas.push_back(stored.at("schema"));
    for (const Json& variant : stored.at("variants"))
        schemas.push_back(variant.at("schema"));
    Json shared = gatherRecipe(stored);
    shared["schema_files"] = filesOnDisk(stored, schemas);
    for (Json& variant : stored.at("variants")) {
        Json recipe = shared;
        // A variant's schema outranked a case's own, and that the comparison's.
        recipe["own_schemas"] = textOf(variant.at("schema")).empty();
        if (recipe["own_schemas"] == false)
            recipe["schema"] = variant.at("schema");
        if (!json::textAt(variant, {"model"}).empty())
            recipe["prompt"] = variant.at("prompt");
        recipe["mend_locally"] = variant.at("mend_locally");
        variant["recipe"] = std::move(recipe);
    }
    return stored;
}

} // namespace mendbench::repair
