#include "store/model_settings.h"

#include "store/stored_json.h"
#include "system/files.h"

#include <QFile>

#include <array>

namespace mendbench::store {
namespace {

using namespace providers;

/// Any other name reads as the first. So does "off", which was the default before any prompt relied on a constraint.
constexpr std::array<std::string_view, 4> jsonModes = {"auto", "json", "schema", "never"};

Endpoint endpointFrom(const Json& entry)
{
    const auto mode = std::ranges::find(jsonModes, entry.value("json_mode", "auto")) - jsonModes.begin();
    return {entry.at("label"),
            entry.value("api", "") == "anthropic" ? Api::Anthropic : Api::OpenAi,
            entry.value("base_url", ""),
            entry.value("model", ""),
            entry.value("local_model", ""),
            entry.value("key_variable", ""),
            optionalAt<double>(entry, "temperature"),
            optionalAt<int>(entry, "token_cap"),
            numberAt(entry, "timeout", Endpoint().timeoutSeconds, 1, 86400),
            static_cast<JsonMode>(mode % std::ssize(jsonModes)),
            entry.value("extra_fields", ""),
            optionalAt<double>(entry, "input_price"),
            optionalAt<double>(entry, "output_price"),
            optionalAt<double>(entry, "cached_input_price"),
            optionalAt<int>(entry, "context"),
            entry.value("currency", Endpoint().currency)};
}

} // namespace

std::vector<Endpoint> loadEndpoints(const QString& path)
{
    if (!QFile::exists(path))
        return {};
    return readNamed(path, [&] {
        const Json stored = parseStored(system::readTextFile(path), "mendbench_models", 1);
        std::vector<Endpoint> endpoints;
        std::ranges::transform(stored.at("models"), std::back_inserter(endpoints), endpointFrom);
        return endpoints;
    });
}

void saveEndpoints(const QString& path, const std::vector<Endpoint>& endpoints)
{
    loadEndpoints(path);
    Json list = Json::array();
    for (const Endpoint& endpoint : endpoints) {
        list.push_back({{"label", endpoint.label},
                        {"currency", endpoint.currency},
                        {"api", endpoint.api == Api::Anthropic ? "anthropic" : "openai"},
                        {"base_url", endpoint.baseUrl},
                        {"model", endpoint.model},
                        {"local_model", endpoint.localModel},
                        {"key_variable", endpoint.keyVariable},
                        {"temperature", toJson(endpoint.temperature)},
                        {"token_cap", toJson(endpoint.maxTokens)},
                        {"timeout", endpoint.timeoutSeconds},
                        {"json_mode", jsonModes[static_cast<size_t>(endpoint.jsonMode)]},
                        {"extra_fields", endpoint.extraFields},
                        {"input_price", toJson(endpoint.inputPrice)},
                        {"output_price", toJson(endpoint.outputPrice)},
                        {"cached_input_price", toJson(endpoint.cachedInputPrice)},
                        {"context", toJson(endpoint.context)}});
    }
    system::writeFile(path, json::dumpIndented({{"mendbench_models", 1}, {"models", list}}), true);
}

} // namespace mendbench::store
