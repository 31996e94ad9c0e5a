#include "schema/wrappers.h"

#include "schema/keywords.h"
#include "schema/pattern.h"
#include "json/document.h"
#include "json/pointer.h"

#include <array>
#include <map>

namespace mendbench::schema {
namespace {

using namespace json;

struct Holder {
    /// How the schema's pointer ends.
    std::string_view ending;
    std::string_view wrapper;
    bool isTool;
};

constexpr std::array holders = std::to_array<Holder>({
    {"/json_schema/schema", "an OpenAI response_format", false},
    {"/function/parameters", "an OpenAI tool", true},
    {"/input_schema", "an Anthropic tool", true},
    {"/inputSchema", "an MCP tool", true},
    {"/inputSchema/json", "a Bedrock tool", true},
    {"/parameters", "a function", true},
    {"/parametersJsonSchema", "a Gemini function", true},
    {"/parameters_json_schema", "a Gemini function", true},
    {"/responseSchema", "a Gemini request", false},
    {"/responseJsonSchema", "a Gemini request", false},
    {"/response_schema", "a Gemini request", false},
    {"/format", "an Ollama request", false},
    {"/schema", "a named JSON schema format", false},
});

bool hasDecisiveKeyword(const Value& value)
{
    const auto has = [&](std::string_view name) { return keyword(value, name, {}) != nullptr; };
    return std::ranges::any_of(
        std::array{"$schema", "$ref", "type", "properties", "required", "enum", "const", "allOf", "anyOf", "oneOf"},
        has);
}

void collectSchemas(const Value& value, const std::string& pointer, std::vector<WrappedSchema>& found,
                    const Value* outerName = nullptr)
{
    size_t index = 0;
    for (const Value& item : value.items())
        collectSchemas(item, childPointer(pointer, std::to_string(index++)), found);
    for (const auto [key, member] : value.members()) {
        if (!member.isContainer() || (pointer.empty() && key.text() == "paths" && value.find("components")))
            continue;
        const std::string inner = childPointer(pointer, key.text());
        const auto* holder =
            std::ranges::find_if(holders, [&](const Holder& known) { return inner.ends_with(known.ending); });
        const Value* name = value.find("name") ? value.find("name") : outerName;
        if (pointer == "/components/schemas" || pointer == "/definitions" || pointer == "/$defs")
            found.push_back({inner, "a set of definitions", key.text()});
        else if (holder != holders.end() && member.isObject() && (member.size() == 0 || hasDecisiveKeyword(member)))
            found.push_back({inner, holder->wrapper, name ? name->text() : "", holder->isTool});
        else
            collectSchemas(member, inner, found, key.text() == "inputSchema" ? name : nullptr);
    }
}

} // namespace

std::string adviceOnSource(std::string_view text)
{
    static const Pattern python(R"((?:^|\n)[ \t]*class[ \t]+(\w+)[ \t]*(?:\([^\n]*\))?[ \t]*:)");
    static const Pattern zod(R"((?:(\w+)\s*=\s*)?\bz\s*\.\s*\w+\s*\()");
    if (isOneOf(byteAt(trimmed(text), 0), "{[") || Document(text).status() == ParseStatus::NotUtf8)
        return {};
    // Types are defined before they are used, so the last is most likely the one that is meant.
    const auto lastName = [&](const Pattern& pattern) {
        std::optional<std::string_view> name;
        for (size_t at = 0;;) {
            const auto groups = pattern.find(text, at);
            if (!groups || groups->empty())
                return name;
            name = groups->size() > 1 && (*groups)[1].span ? (*groups)[1].span->in(text) : name.value_or("schema");
            at = groups->front().span->end;
        }
    };
    if (const auto name = lastName(python))
        return concat("this is Python source; open its file as the schema, as in models.py:", *name,
                      ", or paste what json.dumps(", *name, ".model_json_schema()) prints");
    if (const auto name = lastName(zod))
        return concat("this is Zod source; paste what JSON.stringify(z.toJSONSchema(", *name, ")) prints");
    return {};
}

bool checksAnything(const Value& schema)
{
    for (const auto [key, member] : schema.members()) {
        if (checksValues(key.text()) || isOneOf(key.text(), {"$ref", "$dynamicRef", "$recursiveRef", "format"}))
            return true;
    }
    return false;
}

bool looksLikeSchema(const Value& value)
{
    // Notes or definitions alone check nothing, and {"title": …, "description": …} is as likely an output.
    const bool hasDefinitions = value.find("$defs") || value.find("definitions");
    if (value.isObject() && value.size() > 0 && !checksAnything(value) && (hasDefinitions || !value.find("$schema")))
        return false;
    if (!value.isObject() || hasDecisiveKeyword(value))
        return !value.isArray();
    size_t checking = 0;
    size_t unknown = 0;
    for (const auto [key, member] : value.members()) {
        if (key.text() == "items" && member.isArray() && member.size() > 0 && !looksLikeSchema((&member)[1]))
            return false;
        checking += checksValues(key.text()) && keyword(value, key.text(), {}) ? 1 : 0;
        const bool wrapsSchema = key.text() == "format" && member.isObject();
        unknown += wrapsSchema || (!isKeyword(key.text()) && !key.text().starts_with("x-")) ? 1 : 0;
    }
    return unknown == 0 || checking > unknown;
}

std::vector<WrappedSchema> findWrappedSchemas(const Value& root)
{
    std::vector<WrappedSchema> found;
    collectSchemas(root, "", found);
    return found;
}

std::vector<std::string> toolNamesIn(const Value& root, const std::vector<WrappedSchema>& found)
{
    std::vector<std::string> names;
    for (const WrappedSchema& schema : found) {
        if (schema.isTool && !schema.name.empty())
            names.emplace_back(schema.name);
    }
    for (const Value& tool : (root.find("tools") ? *root.find("tools") : root).items()) {
        const Value* name = (tool.find("function") ? *tool.find("function") : tool).find("name");
        if (name && !names.empty() && std::ranges::count(names, name->text()) == 0)
            names.emplace_back(name->text());
    }
    return names;
}

std::vector<std::string> namesOf(const std::vector<WrappedSchema>& schemas)
{
    std::map<std::string_view, int> uses;
    for (const WrappedSchema& schema : schemas)
        ++uses[schema.name];
    std::vector<std::string> names;
    names.reserve(schemas.size());
    for (const WrappedSchema& schema : schemas)
        names.emplace_back(schema.name.empty() || uses[schema.name] > 1 ? schema.pointer : schema.name);
    return names;
}

} // namespace mendbench::schema
