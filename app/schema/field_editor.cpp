#include "schema/field_editor.h"

#include "json/edit.h"
#include "json/pointer.h"

namespace mendbench::schema {

using namespace json;

std::string withType(const std::string& text, const std::string& schema, std::string_view type)
{
    const std::string pointer = schema + "/type";
    const std::string current = sourceAt(text, pointer);
    return withListed(current.starts_with('"') ? withValue(text, pointer, concat("[", current, "]")) : text, pointer,
                      quote(type), true);
}

FieldEditor::FieldEditor(std::string text, Field field)
    : m_text(isBlank(text) ? "{}" : std::move(text))
    , m_field(std::move(field))
{
}

std::string FieldEditor::rule(std::string_view keyword) const
{
    return childPointer(m_field.rulesPointer, keyword);
}

std::string FieldEditor::owner() const
{
    return std::string(parentPointer(parentPointer(m_field.pointer)));
}

std::string FieldEditor::addChild(std::string& name) const
{
    name = "field";
    for (int number = 2; std::ranges::find(m_field.children, name, &Field::name) != m_field.children.end(); ++number)
        name = "field" + std::to_string(number);
    const std::string text = withValue(m_field.type == "object" ? m_text : setType("object"),
                                       childPointer(rule("properties"), name), R"({"type": "string"})");
    return withListed(text, rule("required"), quote(name), true);
}

std::string FieldEditor::remove() const
{
    return withoutValue(m_field.role == Field::Property ? setRequired(false) : m_text, m_field.pointer);
}

std::string FieldEditor::rename(const std::string& name) const
{
    const Document document(m_text);
    if (name != m_field.name && resolve(document.root(), childPointer(parentPointer(m_field.pointer), name)))
        throw std::invalid_argument(concat("There is already a field called ", quote(name), "."));
    if (name.empty())
        throw std::invalid_argument("A field needs a name.");
    std::vector<Edit> edits{{resolve(document.root(), m_field.pointer)[-1].span(), quote(name)}};
    if (const Value* required = resolve(document.root(), owner() + "/required")) {
        for (const Value& entry : required->items()) {
            if (entry.text() == m_field.name)
                edits.push_back({entry.span(), quote(name)});
        }
    }
    return applyEdits(m_text, edits);
}

std::string FieldEditor::setType(const std::string& type) const
{
    std::string text = m_text;
    const auto drop = [&](std::initializer_list<std::string_view> keywords) {
        for (const std::string_view keyword : keywords)
            text = withoutValue(text, rule(keyword));
    };
    // Listed values of the old type would let nothing pass.
    const bool numeric = isOneOf(type, {"number", "integer"}) && std::ranges::all_of(m_field.allowed, isNumber);
    if (type != m_field.type && type != "any" && !numeric && !(m_field.type == "any" && type == "string"))
        drop({"enum", "const"});
    if (m_field.type == "mixed")
        drop({"anyOf", "oneOf"});
    if (type == "any")
        return withoutValue(text, rule("type"));
    const bool listsNull = m_field.nullable && sourceAt(text, rule("type")).starts_with('[');
    text = withValue(text, rule("type"), listsNull ? concat("[", quote(type), R"(, "null"])") : quote(type));
    return type == "array" && sourceAt(text, rule("items")).empty()
               ? withValue(text, rule("items"), R"({"type": "string"})")
               : text;
}

std::string FieldEditor::setRequired(bool required) const
{
    return withListed(m_text, owner() + "/required", quote(m_field.name), required);
}

std::string FieldEditor::setNullable(bool nullable) const
{
    const std::string any = m_field.pointer + "/anyOf";
    const bool own = m_field.rulesPointer == m_field.pointer;
    if (nullable && !own)
        return withValue(m_text, m_field.pointer,
                         concat(R"({"anyOf": [)", sourceAt(m_text, m_field.pointer), R"(, {"type": "null"}]})"));
    if (!nullable && !sourceAt(m_text, any).empty())
        return withListed(m_text, any, R"({"type": "null"})", false);
    std::string text = withoutValue(m_text, rule("nullable"));
    if (!sourceAt(text, rule("enum")).empty())
        text = withListed(text, rule("enum"), "null", nullable);
    if (sourceAt(text, rule("type")).empty())
        return text;
    if (nullable)
        return withType(text, m_field.rulesPointer, "null");
    return m_field.type == "mixed" ? withListed(text, rule("type"), quote("null"), false)
                                   : withValue(text, rule("type"), quote(m_field.type));
}

std::string FieldEditor::setClosed(bool closed) const
{
    return closed ? withValue(m_text, rule("additionalProperties"), "false")
                  : withoutValue(m_text, rule("additionalProperties"));
}

std::string FieldEditor::setAllowed(const std::vector<std::string>& values) const
{
    const bool numeric = isOneOf(m_field.type, {"number", "integer"});
    std::vector<std::string> items;
    for (const std::string& value : values) {
        const bool literal = isNumber(value) || isOneOf(value, {"true", "false", "null"});
        if (numeric && !literal)
            throw std::invalid_argument(concat(quote(value), " is not a number."));
        items.push_back(literal && (m_field.type != "string" || (value == "null" && m_field.nullable)) ? value
                                                                                                       : quote(value));
    }
    const std::string text = withoutValue(m_text, rule("const"));
    return items.empty() ? withoutValue(text, rule("enum"))
                         : withValue(text, rule("enum"), concat("[", joined(items, ", "), "]"));
}

std::string FieldEditor::setRange(const std::string& least, const std::string& most) const
{
    const auto keywords = rangeKeywords(m_field.type);
    const bool counts = keywords[0] != "minimum";
    std::string text = m_text;
    for (const auto& [keyword, value] : {std::pair(keywords[0], least), std::pair(keywords[1], most)}) {
        if (!value.empty() && (!isNumber(value) || (counts && !std::ranges::all_of(value, isDigit))))
            throw std::invalid_argument(concat(quote(value), counts ? " is not a whole number." : " is not a number."));
        text = value.empty() ? withoutValue(text, rule(keyword)) : withValue(text, rule(keyword), value);
    }
    return text;
}

std::string FieldEditor::setTextKeyword(std::string_view keyword, const std::string& value) const
{
    return value.empty() ? withoutValue(m_text, rule(keyword)) : withValue(m_text, rule(keyword), quote(value));
}

} // namespace mendbench::schema
