#include "providers/endpoint.h"

#include "providers/secrets.h"

#include <QUrl>
#include <QUrlQuery>

#include <array>

namespace mendbench::providers {
namespace {

using namespace json;
constexpr std::array table = std::to_array<Preset>({
    {"Ollama", Api::OpenAi, "http://localhost:11434/v1", ""},
    {"OpenAI", Api::OpenAi, "https://api.openai.com/v1", "OPENAI_API_KEY"},
    {"Anthropic", Api::Anthropic, "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
    {"Azure OpenAI", Api::OpenAi, "https://RESOURCE.openai.azure.com/openai/v1", ""},
    {"Gemini", Api::OpenAi, "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"},
    {"OpenRouter", Api::OpenAi, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
    {"LM Studio", Api::OpenAi, "http://localhost:1234/v1", ""},
    {"llama.cpp", Api::OpenAi, "http://127.0.0.1:8080/v1", ""},
    {"vLLM", Api::OpenAi, "http://localhost:8000/v1", ""},
});

QUrl urlOf(const std::string& text)
{
    return QUrl(QString::fromStdString(text).trimmed(), QUrl::StrictMode);
}

} // namespace

std::span<const Preset> presets()
{
    return table;
}

std::string checkEndpoint(const Endpoint& endpoint)
{
    const json::Document extra(endpoint.extraFields);
    if (!json::isBlank(endpoint.extraFields) && !(extra.ok() && extra.root().isObject()))
        return R"(the extra request fields must be a JSON object, such as {"top_p": 0.9})";
    if (!endpoint.localModel.empty())
        return {};
    const QUrl url = urlOf(endpoint.baseUrl);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https"))
        return "the address must start with http:// or https://, as in http://127.0.0.1:8080/v1";
    const auto query = QUrlQuery(url).queryItems();
    const auto secret = [](const auto& item) {
        return item.first.endsWith("key", Qt::CaseInsensitive) || item.first.endsWith("token", Qt::CaseInsensitive);
    };
    if (!url.userInfo().isEmpty() || std::ranges::any_of(query, secret))
        return "the address holds a key or password, which would be stored and shown; give it as the key instead";
    if (url.host() == "resource.openai.azure.com")
        return "replace RESOURCE in the address with the name of your Azure resource";
    return {};
}

std::string originOf(const std::string& baseUrl)
{
    const QUrl url = urlOf(baseUrl);
    return QString("%1://%2:%3")
        .arg(url.scheme(), url.host())
        .arg(url.port(url.scheme() == "https" ? 443 : 80))
        .toStdString();
}

std::string keyVariableFor(const Endpoint& endpoint)
{
    if (!endpoint.keyVariable.empty())
        return endpoint.keyVariable;
    const std::string origin = originOf(endpoint.baseUrl);
    // Every Azure customer has an address of their own, so the key goes only to the one that is set beside it.
    if (serverOf(endpoint).isAzure() && origin == originOf(qgetenv("AZURE_OPENAI_ENDPOINT").toStdString()))
        return "AZURE_OPENAI_API_KEY";
    const auto* vendor =
        std::ranges::find(table, origin, [](const Preset& preset) { return originOf(std::string(preset.baseUrl)); });
    return vendor == table.end() ? "" : std::string(vendor->keyVariable);
}

std::string keyFromEnvironment(const Endpoint& endpoint)
{
    const std::string variable = keyVariableFor(endpoint);
    return variable.empty() ? "" : qgetenv(variable.c_str()).trimmed().toStdString();
}

std::string requestSettings(const Endpoint& endpoint, bool withKeys)
{
    const bool anthropic = endpoint.api == Api::Anthropic;
    Json settings{{"model", endpoint.model}};
    if (endpoint.maxTokens || anthropic)
        settings[serverOf(endpoint).tokenCapField()] = endpoint.maxTokens.value_or(protocol::anthropicDefaultCap);
    if (endpoint.temperature)
        settings["temperature"] = *endpoint.temperature;
    if (Json extra = parseJson(endpoint.extraFields); extra.is_object()) {
        replaceKeys(extra, [&](const ExtraKey& key) { return withKeys ? key.value : concat("${", key.variable, "}"); });
        settings.update(extra);
    }
    return dump(settings);
}

std::string describeSettings(const Endpoint& endpoint)
{
    std::vector<std::string> parts{
        endpoint.localModel.empty() ? endpoint.model : endpoint.localModel.substr(endpoint.localModel.rfind('/') + 1)};
    parts.push_back(endpoint.temperature ? "temperature " + QString::number(*endpoint.temperature).toStdString()
                                         : "the server's temperature");
    if (endpoint.maxTokens)
        parts.push_back("token cap " + std::to_string(*endpoint.maxTokens));
    if (const JsonMode mode = endpoint.jsonMode; mode != JsonMode::Auto)
        parts.emplace_back(mode == JsonMode::Json     ? "JSON mode"
                           : mode == JsonMode::Schema ? "schema mode"
                                                      : "no constraint");
    if (!json::isBlank(endpoint.extraFields))
        parts.emplace_back("extra request fields");
    return json::joined(parts, ", ");
}

protocol::Server serverOf(const Endpoint& endpoint)
{
    return {endpoint.api, urlOf(endpoint.baseUrl).host().toStdString()};
}

std::string routeUrl(const Endpoint& endpoint, std::string_view route)
{
    QUrl url = urlOf(endpoint.baseUrl);
    QString path = url.path();
    // People paste the full route as often as the base.
    for (const char* tail : {"/", "/chat/completions", "/messages"})
        path.chop(path.endsWith(tail) ? static_cast<qsizetype>(qstrlen(tail)) : 0);
    const bool anthropic = endpoint.api == Api::Anthropic;
    if (path.isEmpty() || (anthropic && !path.endsWith("/v1")))
        path += "/v1";
    url.setPath(path + (route != "chat" ? "/models" : anthropic ? "/messages" : "/chat/completions"));
    return url.toEncoded().toStdString();
}

} // namespace mendbench::providers
