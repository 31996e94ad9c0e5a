#include "schema/loosen.h"

#include "schema/field_editor.h"
#include "json/pointer.h"

namespace mendbench::schema {

namespace {

using namespace json;

std::string_view typeName(const Value& value)
{
    constexpr std::array<std::string_view, 6> names = {"null", "boolean", "number", "string", "array", "object"};
    return names[static_cast<size_t>(value.kind())];
}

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

} // namespace mendbench::schema
