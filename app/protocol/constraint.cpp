#include "protocol/constraint.h"

namespace mendbench::protocol {
namespace {

using namespace json;

enum class Dialect : uint8_t { OpenAi, Azure, Anthropic, Other };

Dialect dialectOf(const Server& server)
{
    if (server.api == Api::Anthropic)
        return Dialect::Anthropic;
    if (server.isAzure())
        return Dialect::Azure;
    return isOneOf(server.host, {"api.openai.com", "openrouter.ai"}) ? Dialect::OpenAi : Dialect::Other;
}

/// Servers that turn a schema into a grammar take only a pattern that is anchored and has no classes such as \S.
bool suitsAGrammar(std::string_view pattern)
{
    return pattern.starts_with('^') && pattern.ends_with('$') && !pattern.contains('\\') && !pattern.contains("(?");
}

bool accepts(Dialect dialect, const std::string& keyword, const Json& value)
{
    constexpr size_t mostRepeats = 200;
    if (isOneOf(keyword, {"type", "enum", "anyOf", "properties", "required", "additionalProperties", "items"}))
        return true;
    if (dialect == Dialect::Azure)
        return false;
    if (keyword == "format")
        return isOneOf(value.get<std::string>(), {"date", "time", "date-time", "uuid"});
    if (keyword == "pattern")
        return suitsAGrammar(value.get<std::string>());
    if (dialect == Dialect::Anthropic)
        return keyword == "minItems" && value <= 1;
    if (keyword == "prefixItems" || keyword.ends_with("Length"))
        return dialect == Dialect::Other && (!value.is_number() || value <= mostRepeats);
    return !keyword.ends_with("Items") || value <= mostRepeats;
}

class Reducer {
public:
    explicit Reducer(Dialect dialect)
        : m_dialect(dialect)
    {
    }

    /// Every value has a type, and every object a fixed set of keys, within the limits on size.
    bool isClosed() const
    {
        return m_closed && m_keys <= (m_dialect == Dialect::Azure ? 100U : 5000U) && m_listed <= 1000 &&
               (m_dialect != Dialect::Anthropic || (m_optional <= 24 && m_unions <= 16));
    }
    bool hasOptionalKeys() const { return m_optional > 0; }

    Json reduce(const Json& plain, int depth)
    {
        Json out = Json::object();
        for (const auto& [keyword, value] : plain.items()) {
            if (accepts(m_dialect, keyword, value) && !(keyword.ends_with("Length") && plain.contains("pattern")))
                out[keyword] = value;
        }
        if (out.contains("enum") && !out.contains("type") && std::ranges::all_of(out["enum"], &Json::is_string))
            out["type"] = "string";
        const auto isOfType = [&](const char* name) { return std::ranges::count(at(out, {"type"}), Json(name)) > 0; };
        m_closed &= (out.contains("type") || out.contains("anyOf") || out.contains("enum")) &&
                    (!isOfType("array") || out.contains("items")) && depth <= (m_dialect == Dialect::Azure ? 5 : 10);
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
            if (m_dialect != Dialect::OpenAi && m_dialect != Dialect::Azure) {
                ++m_optional;
                continue;
            }
            // Strict mode requires every key, so null stands for one that is left out; local mending then removes it.
            member.value() = {{"anyOf", {member.value(), {{"type", "null"}}}}};
            object["required"].push_back(member.key());
        }
    }

    Dialect m_dialect;
    bool m_closed = true;
    size_t m_keys = 0;
    size_t m_optional = 0;
    size_t m_unions = 0;
    size_t m_listed = 0;
};

} // namespace

Json constraintFields(const Server& server, std::string_view plainSchema)
{
    const Json plain = parseJson(plainSchema);
    if (plain.empty())
        return {};
    const Dialect dialect = dialectOf(server);
    Reducer reducer(dialect);
    const Json schema = reducer.reduce(plain, 1);
    const bool isObject = at(schema, {"type"}) == "object";
    if (dialect == Dialect::Anthropic)
        return reducer.isClosed() ? Json{{"output_config", {{"format", {{"type", "json_schema"}, {"schema", schema}}}}}}
                                  : Json();
    if (dialect != Dialect::Other && !isObject)
        return {};
    const bool strict = isObject && reducer.isClosed() && !reducer.hasOptionalKeys();
    Json fields{
        {"response_format",
         {{"type", "json_schema"}, {"json_schema", {{"name", "repair"}, {"strict", strict}, {"schema", schema}}}}}};
    // It may otherwise pick a provider that ignores the field.
    if (server.host == "openrouter.ai")
        fields["provider"] = {{"require_parameters", true}};
    return fields;
}

} // namespace mendbench::protocol
