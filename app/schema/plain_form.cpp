#include "schema/plain_form.h"

#include "schema/node.h"

#include <array>

namespace mendbench::schema {
namespace {

using namespace json;

/// Adds what another schema for the same value asks.
void combine(Json& into, const Json& other)
{
    for (const auto& [keyword, value] : other.items()) {
        if (keyword == "properties" && into.contains(keyword)) {
            for (const auto& [name, inner] : value.items())
                into[keyword].contains(name) ? combine(into[keyword][name], inner) : void(into[keyword][name] = inner);
        } else if (keyword == "required" && into.contains(keyword)) {
            for (const Json& name : value) {
                if (std::ranges::count(into[keyword], name) == 0)
                    into[keyword].push_back(name);
            }
        } else if (!into.contains(keyword)) {
            into[keyword] = value;
        }
    }
}

class Flattener {
public:
    explicit Flattener(bool notes)
        : m_notes(notes)
    {
    }

    Json flatten(const Node& node)
    {
        constexpr size_t mostNodes = 2000;
        constexpr ptrdiff_t mostRepeats = 2;
        Json plain = Json::object();
        if (++m_nodes > mostNodes || m_open.size() > maxDepth / 8 || std::ranges::count(m_open, &node) >= mostRepeats)
            return plain;
        m_open.push_back(&node);
        addValueRules(plain, node);
        addContainerRules(plain, node);
        for (const Node* part : node.allOf)
            combine(plain, flatten(*part));
        if (!node.alternatives.empty())
            plain = withAlternatives(std::move(plain), node.alternatives[0]);
        if (node.nullable)
            plain = {{"anyOf", {plain, {{"type", "null"}}}}};
        for (const char* note : {"description", "default"}) {
            if (const Value* value = m_notes ? node.source->find(note) : nullptr)
                plain[note] = parseJson(compact(*value));
        }
        m_open.pop_back();
        return plain;
    }

private:
    /// Some servers take no keyword beside `anyOf`, so each branch gets its own copy of them.
    Json withAlternatives(Json shared, const Alternatives& choice)
    {
        shared.erase("description");
        Json branches = Json::array();
        for (const Node* branch : choice.branches) {
            if (branch->never)
                continue;
            branches.push_back(flatten(*branch));
            if (!branches.back().contains("anyOf"))
                combine(branches.back(), shared);
        }
        return branches.size() > 1 ? Json{{"anyOf", branches}} : branches.empty() ? shared : branches[0];
    }

    static void addValueRules(Json& plain, const Node& node)
    {
        Json types = Json::array();
        for (const char* name : {"string", "number", "integer", "boolean", "object", "array", "null"}) {
            const bool implied = name == std::string_view("integer") && (node.types & typeBit("number")) != 0;
            if (node.types != anyType && (node.types & typeBit(name)) != 0 && !implied)
                types.push_back(name);
        }
        if (types.empty() && (!node.properties.empty() || node.items))
            types.push_back(node.items ? "array" : "object");
        if (!types.empty())
            plain["type"] = types.size() == 1 ? types[0] : types;
        for (const Value* value : node.constant || node.enumeration ? node.listedValues() : std::vector<const Value*>())
            plain["enum"].push_back(parseJson(compact(*value)));
        constexpr std::array bounds = {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"};
        for (const Bound& bound : node.bounds)
            plain[bounds[(bound.upper ? 2 : 0) + (bound.exclusive ? 1 : 0)]] = parseJson(bound.source->text());
        if (node.pattern)
            plain["pattern"] = node.pattern->source();
        if (node.format)
            plain["format"] = node.source->find("format")->text();
        addRange(plain, node.length, "Length");
    }

    static void addRange(Json& plain, Range range, std::string_view of)
    {
        if (range.least > 0)
            plain[concat("min", of)] = range.least;
        if (range.most < SIZE_MAX)
            plain[concat("max", of)] = range.most;
    }

    void addContainerRules(Json& plain, const Node& node)
    {
        for (const Property& property : node.properties) {
            if (property.schema && property.schema->never)
                continue;
            plain["properties"][std::string(property.name)] =
                property.schema ? flatten(*property.schema) : Json::object();
            if (property.required)
                plain["required"].push_back(property.name);
        }
        if (const Node* others = node.additionalProperties; others && !others->never && others->source->isObject())
            plain["additionalProperties"] = flatten(*others);
        else if (!node.patternProperties.empty())
            plain["additionalProperties"] = flatten(*node.patternProperties[0].second);
        for (const Node* item : node.prefixItems)
            plain["prefixItems"].push_back(flatten(*item));
        if (node.items && !node.items->never && node.prefixItems.empty())
            plain["items"] = flatten(*node.items);
        addRange(plain, node.itemCount, "Items");
    }

    bool m_notes;
    size_t m_nodes = 0;
    std::vector<const Node*> m_open;
};

std::string commentOn(const Json& plain, bool wordy)
{
    constexpr std::array<std::pair<const char*, const char*>, 11> words{{{"format", ""},
                                                                         {"minimum", ">= "},
                                                                         {"exclusiveMinimum", "> "},
                                                                         {"maximum", "<= "},
                                                                         {"exclusiveMaximum", "< "},
                                                                         {"pattern", "matches "},
                                                                         {"minLength", "length >= "},
                                                                         {"maxLength", "length <= "},
                                                                         {"minItems", "items >= "},
                                                                         {"maxItems", "items <= "},
                                                                         {"description", ""}}};
    std::vector<std::string> parts;
    if (!wordy && at(plain, {"type"}) == "integer")
        parts.emplace_back("integer");
    for (const auto& [keyword, lead] : words) {
        if (const Json& value = at(plain, {keyword}); value == "\\S")
            parts.emplace_back("not blank");
        else if (!value.is_null())
            parts.push_back(concat(lead, value.is_string() ? value.get<std::string>() : dump(value)));
    }
    if (plain.contains("default"))
        parts.push_back("default " + dump(plain["default"]));
    std::string text = joined(parts, ", ");
    for (size_t at = 0; (at = text.find("*/", at)) != std::string::npos;)
        text.insert(at + 1, " ");
    std::ranges::replace_if(text, isControl, ' ');
    return text.empty() ? "" : concat(" /* ", text, " */");
}

std::string objectType(const Json& plain, bool wordy)
{
    std::vector<std::string> members;
    for (const auto& [name, inner] : at(plain, {"properties"}).items()) {
        const bool bare = !name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isWordByte);
        const bool required = std::ranges::count(at(plain, {"required"}), Json(name)) > 0;
        members.push_back(concat(bare ? name : quote(name), required ? ": " : "?: ", typeScriptOf(inner, wordy)));
    }
    if (plain.contains("additionalProperties"))
        members.push_back("[key: string]: " + typeScriptOf(plain["additionalProperties"], wordy));
    return members.empty() ? "object" : concat("{", joined(members, ", "), "}");
}

std::string listType(const Json& plain, bool wordy)
{
    std::vector<std::string> items;
    for (const Json& item : at(plain, {"prefixItems"}))
        items.push_back(typeScriptOf(item, wordy));
    if (!items.empty())
        return concat("[", joined(items, ", "), "]");
    const std::string item = plain.contains("items") ? typeScriptOf(plain["items"], wordy) : "any";
    return item.ends_with('}') || !item.contains(' ') ? item + "[]" : concat("(", item, ")[]");
}

} // namespace

Json plainForm(const Node& node, bool notes)
{
    return Flattener(notes).flatten(node);
}

std::string typeScriptOf(const Json& plain, bool wordy)
{
    std::vector<std::string> options;
    for (const Json& value : at(plain, {"enum"}))
        options.push_back(dump(value));
    for (const Json& branch : options.empty() ? at(plain, {"anyOf"}) : Json())
        options.push_back(typeScriptOf(branch, wordy));
    const Json& types = at(plain, {"type"});
    for (const Json& type : !options.empty() || types.is_null() ? Json()
                            : types.is_array()                  ? types
                                                                : Json::array({types})) {
        options.push_back(type == "object"              ? objectType(plain, wordy)
                          : type == "array"             ? listType(plain, wordy)
                          : type == "integer" && !wordy ? "number"
                                                        : type.get<std::string>());
    }
    return (options.empty() ? "any" : joined(options, " | ")) + commentOn(plain, wordy);
}

} // namespace mendbench::schema
