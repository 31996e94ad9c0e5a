#include "store/shipping.h"

#include "repair/stored_form.h"

#include <QFileInfo>

namespace mendbench::store {
namespace {

using json::concat;
using json::Json;
using json::quote;

/// JSON's strings and numbers are Python's too. A key, written "${NAME}", is read from the environment.
std::string pythonLiteral(const Json& value)
{
    if (value.is_structured()) {
        std::vector<std::string> parts;
        for (const auto& [key, inner] : value.items())
            parts.push_back(concat(value.is_object() ? quote(key) + ": " : "", pythonLiteral(inner)));
        return concat(value.is_object() ? "{" : "[", json::joined(parts, ", "), value.is_object() ? "}" : "]");
    }
    if (const std::string text = json::textAt(value, {}); text.starts_with("${") && text.ends_with('}'))
        return concat("os.environ[", quote(text.substr(2, text.size() - 3)), "]");
    return value.is_null() ? "None" : value.is_boolean() ? (value == true ? "True" : "False") : json::dump(value);
}

std::string clientCall(const providers::Endpoint& endpoint)
{
    const bool anthropic = endpoint.api == providers::Api::Anthropic;
    const std::string url = routeUrl(endpoint, "chat");
    const std::string variable = keyVariableFor(endpoint);
    // With no key given, a client would send its vendor's to whatever server this is.
    return concat(anthropic ? "anthropic.Anthropic" : "openai.OpenAI",
                  "(base_url=", quote(url.substr(0, url.rfind(anthropic ? "/v1/messages" : "/chat/completions"))),
                  ", api_key=", variable.empty() ? R"("none")" : concat("os.environ[", quote(variable), "]"), ")");
}

std::string chatCall(const providers::Endpoint& endpoint)
{
    constexpr std::array modes{"auto", "json", "schema", "off"};
    Json settings = json::parseJson(requestSettings(endpoint));
    std::vector<std::string> arguments{"client", pythonLiteral(settings["model"])};
    settings.erase("model");
    if (endpoint.jsonMode != providers::JsonMode::Auto)
        arguments.push_back("json_mode=" + quote(modes[std::to_underlying(endpoint.jsonMode)]));
    for (const char* name : {"temperature", "max_tokens", "max_completion_tokens"}) {
        if (settings.contains(name))
            arguments.push_back(concat(name, "=", pythonLiteral(settings[name])));
        settings.erase(name);
    }
    if (!settings.empty())
        arguments.push_back("**" + pythonLiteral(settings));
    return concat("mendbench.Chat(", json::joined(arguments, ", "), ")");
}

} // namespace

std::string recipeToShip(const compare::Comparison& comparison, size_t variant, int ceiling)
{
    const auto& cases = comparison.plan().cases;
    const repair::CompiledRecipe& tested = comparison.plan().variants[variant].recipe;
    const auto isByRecipe = [&](const repair::Case& subject) {
        return subject.error.empty() && (!tested.usesOwnSchema(subject) || subject.schema == tested->schema);
    };
    const auto differs = [&](const repair::Case& subject) {
        return subject.error.empty() && subject.schema != cases[0].schema;
    };
    const bool byRecipe = !json::isBlank(tested->schema) && std::ranges::any_of(cases, isByRecipe);
    if (!byRecipe && tested->ownSchemas && std::ranges::any_of(cases, differs))
        throw std::invalid_argument("each case has its own schema, and a recipe holds one; choose the variant's schema "
                                    "under Set up, or pass --schema");
    const schema::SchemaPtr schema = byRecipe ? tested.contract().schema : tested.contractFor(cases.at(0)).schema;
    if (!schema->ok() && !schema->awaitsTool())
        throw std::invalid_argument("the schema is broken: " + schema->error());
    repair::Recipe recipe = tested.portable(std::span(cases).first(1));
    recipe.schema = schema->text();
    recipe.ownSchemas = false;
    recipe.ceiling = std::min(ceiling, recipe.ceiling);
    return json::dumpIndented({{repair::workspaceKey, repair::workspaceVersion}, {"recipe", toJson(recipe)}});
}

QString recipePathFor(const QString& modulePath)
{
    return modulePath.chopped(2) + "recipe.json";
}

std::string pythonModule(const QString& modulePath, const providers::Endpoint& endpoint)
{
    providers::Endpoint served = endpoint;
    if (!served.localModel.empty())
        served.baseUrl = "http://127.0.0.1:8080/v1";
    const bool hasModel = !served.model.empty() || !served.localModel.empty();
    const std::string model =
        hasModel ? concat("client = ", clientCall(served), "\nmodel = ", chatCall(served)) : "model = None";
    return concat(R"("""Repairs a model's output with the recipe beside this file. It needs the mendbench package.""")",
                  "\n\n", model.contains("os.environ") ? "import os\n" : "", "from pathlib import Path\n\n",
                  "import mendbench\n",
                  !hasModel                                 ? ""
                  : served.api == providers::Api::Anthropic ? "import anthropic\n"
                                                            : "import openai\n",
                  "\nrecipe = mendbench.Recipe.load(Path(__file__).with_name(",
                  quote(QFileInfo(recipePathFor(modulePath)).fileName().toStdString()), "))\n", model, R"(


def repair(output, input=None):
    """Returns the value. Raises mendbench.RepairError if the repair failed or needs review."""
    return recipe.repair(output, input=input, model=model).value
)");
}

} // namespace mendbench::store
