#include "providers/constraint.h"

namespace mendbench::providers {
namespace {

using namespace json;

enum class Server : uint8_t { OpenAi, Azure, Anthropic, Other };

Server serverOf(const Endpoint& endpoint)
{
    if (endpoint.api == Api::Anthropic)
        return Server::Anthropic;
    if (isAzureHost(endpoint))
        return Server::Azure;
    const std::string origin = originOf(endpoint.baseUrl);
    return origin == originOf("https://api.openai.com") || origin == originOf("https://openrouter.ai") ? Server::OpenAi
                                                                                                       : Server::Other;
}

/// Servers that turn a schema into a grammar take only a pattern that is anchored and has no classes such as \S.
bool suitsAGrammar(std::string_view pattern)
{
    return pattern.starts_with('^') && pattern.ends_with('$') && pattern.find('\\') == std::string_view::npos &&
           pattern.find("(?") == std::string_view::npos;
}

bool accepts(Server server, const std::string& keyword, const Json& value)
{
    constexpr size_t mostRepeats = 200;
    if (isOneOf(keyword, {"type", "enum", "anyOf", "properties", "required", "additionalProperties", "items"}))
        return true;
    if (server == Server::Azure)
        return false;
    if (keyword == "format")
        return isOneOf(value.get<std::string>(), {"date", "time", "date-time", "uuid"});
    if (keyword == "pattern")
        return suitsAGrammar(value.get<std::string>());
    if (server == Server::Anthropic)
        return keyword == "minItems" && value <= 1;
    if (keyword == "prefixItems" || keyword.ends_with("Length"))
        return server == Server::Other && (!value.is_number() || value <= mostRepeats);
    return !keyword.ends_with("Items") || value <= mostRepeats;
}

class Reducer {
public:
    explicit Reducer(Server server)
        : m_server(server)
    {
    }

    /// Every value has a type, and every object a fixed set of keys, within the limits on size.
    bool isClosed() const
    {
        return m_closed && m_keys <= (m_server == Server::Azure ? 100 : 5000) && m_listed <= 1000 &&
               (m_server != Server::Anthropic || (m_optional <= 24 && m_unions <= 16));
    }
    bool hasOptionalKeys() const { return m_optional > 0; }

    Json reduce(const Json& plain, int depth)
    {
        Json out = Json::object();
        for (const auto& [keyword, value] : plain.items()) {
            if (accepts(m_server, keyword, value) && !(keyword.ends_with("Length") && plain.contains("pattern")))
                out[keyword] = value;
        }
        if (out.contains("enum") && !out.contains("type") && std::ranges::all_of(out["enum"], &Json::is_string))
            out["type"] = "string";
        const auto isOfType = [&](const char* name) { return std::ranges::count(at(out, {"type"}), Json(name)) > 0; };
        m_closed &= (out.contains("type") || out.contains("anyOf") || out.contains("enum")) &&
                    (!isOfType("array") || out.contains("items")) && depth <= (m_server == Server::Azure ? 5 : 10);
        m_listed += at(out, {"enum"}).size();
        m_unions += out.contains("anyOf") || at(out, {"type"}).is_array() ? 1 : 0;
        for (const char* keyword : {"items", "additionalProperties"}) {
            if (out.contains(keyword))
                out[keyword] = reduce(out[keyword], depth + 1);
        }
        for (const char* keyword : {"anyOf", "prefixItems"}) {
            for (size_t i = 0; i < at(out, {keyword}).size(); ++i)
                out[keyword][i] = reduce(out[keyword][i], depth);
        }
        if (isOfType("object"))
            reduceObject(out, depth);
        return out;
    }

private:
    void reduceObject(Json& object, int depth)
    {
        m_closed &= object.contains("properties") && !object.contains("additionalProperties");
        if (!object.contains("properties"))
            return;
        object.emplace("additionalProperties", false);
        object.emplace("required", Json::array());
        for (const auto& member : object["properties"].items()) {
            ++m_keys;
            member.value() = reduce(member.value(), depth + 1);
            if (std::ranges::count(object["required"], Json(member.key())) > 0)
                continue;
            if (m_server != Server::OpenAi && m_server != Server::Azure) {
                ++m_optional;
                continue;
            }
            // Strict mode requires every key, so null stands for one that is left out; local mending then removes it.
            member.value() = {{"anyOf", {member.value(), {{"type", "null"}}}}};
            object["required"].push_back(member.key());
        }
    }

    Server m_server;
    bool m_closed = true;
    size_t m_keys = 0;
    size_t m_optional = 0;
    size_t m_unions = 0;
    size_t m_listed = 0;
};

} // namespace

Json constraintFields(const Endpoint& endpoint, std::string_view plainSchema)
{
    const Json plain = parseJson(plainSchema);
    if (plain.empty())
        return {};
    const Server server = serverOf(endpoint);
    Reducer reducer(server);
    const Json schema = reducer.reduce(plain, 1);
    const bool isObject = at(schema, {"type"}) == "object";
    if (server == Server::Anthropic)
        return reducer.isClosed() ? Json{{"output_config", {{"format", {{"type", "json_schema"}, {"schema", schema}}}}}}
                                  : Json();
    if (server != Server::Other && !isObject)
        return {};
    const bool strict = isObject && reducer.isClosed() && !reducer.hasOptionalKeys();
    Json fields{
        {"response_format",
         {{"type", "json_schema"}, {"json_schema", {{"name", "repair"}, {"strict", strict}, {"schema", schema}}}}}};
    // It may otherwise pick a provider that ignores the field.
    if (originOf(endpoint.baseUrl) == originOf("https://openrouter.ai"))
        fields["provider"] = {{"require_parameters", true}};
    return fields;
}

} // namespace mendbench::providers
