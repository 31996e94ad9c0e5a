#include "schema/editing.h"

#include "schema/node.h"
#include "schema/uri.h"
#include "json/pointer.h"

#include <array>

namespace mendbench::schema {
namespace {

using namespace json;

std::string sourceAt(std::string_view text, std::string_view pointer)
{
    const Document document(text);
    const Value* value = document.ok() ? resolve(document.root(), pointer) : nullptr;
    return value ? std::string(document.source(*value)) : std::string();
}

/// Adds or removes one value in the list at `pointer`, making the list if need be.
std::string withListed(std::string_view text, const std::string& pointer, const std::string& item, bool listed)
{
    const Document document(text);
    const Document wanted(item);
    const Value* list = resolve(document.root(), pointer);
    if (!list || !list->isArray())
        return listed ? withValue(text, pointer, concat("[", item, "]")) : std::string(text);
    for (const Value& entry : list->items()) {
        if (equal(entry, wanted.root()))
            return listed ? std::string(text) : applyEdits(text, {removeChild(*list, entry)});
    }
    return listed ? applyEdits(text, {appendChild(document, *list, {}, item)}) : std::string(text);
}

std::string withType(const std::string& text, const std::string& schema, std::string_view type)
{
    const std::string pointer = schema + "/type";
    const std::string current = sourceAt(text, pointer);
    return withListed(current.starts_with('"') ? withValue(text, pointer, concat("[", current, "]")) : text, pointer,
                      quote(type), true);
}

std::string_view typeName(const Value& value)
{
    constexpr std::array<std::string_view, 6> names = {"null", "boolean", "number", "string", "array", "object"};
    return names[static_cast<size_t>(value.kind())];
}

std::array<std::string_view, 2> rangeKeywords(std::string_view type)
{
    if (type == "string")
        return {"minLength", "maxLength"};
    if (type == "array")
        return {"minItems", "maxItems"};
    return {"minimum", "maximum"};
}

bool isNullSchema(const Value& schema)
{
    return schema.find("type") && schema.find("type")->text() == "null";
}

struct FieldReader {
    const Value& document;
    const std::string& rootPointer;
    std::vector<const Value*> unfolding;
    size_t count = 0;

    /// Follows references and the `anyOf` that only adds null.
    const Value* rulesOf(Field& field) const
    {
        const Value* schema = resolve(document, field.pointer);
        field.rulesPointer = field.pointer;
        for (int hops = 0; hops < 8 && !schema->find("type"); ++hops) {
            const Value* reference = schema->find("$ref");
            const Value* any = schema->find("anyOf");
            const Value* all = schema->find("allOf");
            std::string next;
            if (reference && reference->text().starts_with('#')) {
                next = rootPointer + percentDecoded(reference->text().substr(1));
            } else if (any && any->isArray() && any->size() == 2 &&
                       (isNullSchema(any[1]) || isNullSchema(*any[1].after()))) {
                field.nullable = true;
                next = field.rulesPointer + (isNullSchema(any[1]) ? "/anyOf/1" : "/anyOf/0");
            } else if (all && all->isArray() && all->size() == 1) {
                next = field.rulesPointer + "/allOf/0";
            } else {
                break;
            }
            if (!resolve(document, next))
                break;
            field.rulesPointer = next;
            schema = resolve(document, next);
        }
        return schema;
    }

    static void readType(Field& field, const Value& schema)
    {
        std::vector<std::string_view> types;
        if (const Value* type = schema.find("type")) {
            for (const Value* name = type->isArray() ? type + 1 : type; name != type->after(); name = name->after())
                types.push_back(name->text());
        }
        field.nullable |= (types.size() > 1 && std::erase(types, "null") > 0) ||
                          (schema.find("nullable") && schema.find("nullable")->isTrue());
        const bool combined =
            schema.find("anyOf") || schema.find("oneOf") || schema.find("allOf") || schema.find("$ref");
        field.type = types.size() == 1              ? lowerAscii(types[0])
                     : types.size() > 1 || combined ? "mixed"
                     : schema.find("properties")    ? "object"
                                                    : "any";
    }

    Field read(Field field)
    {
        const Value& schema = *rulesOf(field);
        const auto textOf = [&](std::string_view keyword) {
            return schema.find(keyword) ? std::string(schema.find(keyword)->text()) : "";
        };
        readType(field, schema);
        if (const Value* allowed = schema.find("enum")) {
            for (const Value& value : allowed->items())
                field.allowed.emplace_back(value.text());
        } else if (schema.find("const")) {
            field.allowed.push_back(textOf("const"));
        }
        field.least = textOf(rangeKeywords(field.type)[0]);
        field.most = textOf(rangeKeywords(field.type)[1]);
        field.pattern = textOf("pattern");
        field.format = textOf("format");
        field.closed = textOf("additionalProperties") == "false";

        constexpr size_t mostFields = 3000;
        if (std::ranges::find(unfolding, &schema) != unfolding.end() || ++count > mostFields)
            return field;
        unfolding.push_back(&schema);
        if (const Value* properties = schema.find("properties")) {
            for (const auto member : properties->members()) {
                Field child{Field::Property, std::string(member.key.text()),
                            childPointer(field.rulesPointer + "/properties", member.key.text())};
                if (const Value* required = schema.find("required")) {
                    for (const Value& name : required->items())
                        child.required |= name.text() == child.name;
                }
                if (count <= mostFields)
                    field.children.push_back(read(std::move(child)));
            }
        }
        if (const Value* items = schema.find("items"); items && items->isObject())
            field.children.push_back(read({Field::Items, {}, field.rulesPointer + "/items"}));
        unfolding.pop_back();
        return field;
    }
};

} // namespace

std::optional<Loosening> loosen(const Schema& schema, const Problem& problem, std::string_view output)
{
    const Document document(output);
    const Value* value = document.ok() && problem.schemaSpan ? resolve(document.root(), problem.pointer) : nullptr;
    if (!value)
        return std::nullopt;
    const std::string& text = schema.text();
    const std::string rule = problem.schemaLocation.substr(1);
    const std::string owner(parentPointer(rule));
    const std::string allowValue = concat("Allow ", preview(*value, 24));
    const std::string key = quote(shortened(problem.key, 24));
    if (problem.rule == "required")
        return Loosening{concat("Make ", key, " optional"), withListed(text, rule, quote(problem.key), false)};
    if (problem.rule == "additionalProperties" || problem.rule == "unevaluatedProperties") {
        const std::string added = value->isNull() ? "{}" : concat(R"({"type": )", quote(typeName(*value)), "}");
        return Loosening{concat("Allow the key ", key),
                         withValue(text, childPointer(owner + "/properties", problem.key), added)};
    }
    if (problem.rule == "enum")
        return Loosening{allowValue, withListed(text, rule, compact(*value), true)};
    if (problem.rule == "const")
        return Loosening{
            allowValue,
            withoutValue(
                withValue(text, owner + "/enum", concat("[", sourceAt(text, rule), ", ", compact(*value), "]")), rule)};
    if (problem.rule == "type") {
        const std::string typed = withType(text, owner, typeName(*value));
        const bool listed = !sourceAt(text, owner + "/enum").empty();
        return Loosening{concat("Allow the type ", typeName(*value)),
                         listed ? withListed(typed, owner + "/enum", compact(*value), true) : typed};
    }
    if (isOneOf(problem.rule, {"minimum", "maximum"}))
        return Loosening{allowValue, withValue(text, rule, value->text())};
    if (isOneOf(problem.rule, {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"})) {
        const size_t size = value->isString() ? countCharacters(value->text()) : value->size();
        return Loosening{concat("Set ", problem.rule, " to ", std::to_string(size)),
                         withValue(text, rule, std::to_string(size))};
    }
    if (isOneOf(problem.rule,
                {"pattern", "format", "multipleOf", "uniqueItems", "exclusiveMinimum", "exclusiveMaximum"}))
        return Loosening{concat("Remove ", problem.rule), withoutValue(text, rule)};
    return std::nullopt;
}

std::optional<Field> readFields(std::string_view text, const std::string& rootPointer)
{
    const Document document(isBlank(text) ? "{}" : text);
    if (!document.ok() || !resolve(document.root(), rootPointer))
        return std::nullopt;
    return FieldReader{document.root(), rootPointer}.read({Field::Root, {}, rootPointer});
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
