#include "schema/fields.h"

#include "schema/uri.h"
#include "json/pointer.h"

namespace mendbench::schema {
namespace {

using namespace json;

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

std::optional<Field> readFields(std::string_view text, const std::string& rootPointer)
{
    const Document document(isBlank(text) ? "{}" : text);
    if (!document.ok() || !resolve(document.root(), rootPointer))
        return std::nullopt;
    return FieldReader{document.root(), rootPointer}.read({Field::Root, {}, rootPointer});
}

std::array<std::string_view, 2> rangeKeywords(std::string_view type)
{
    if (type == "string")
        return {"minLength", "maxLength"};
    if (type == "array")
        return {"minItems", "maxItems"};
    return {"minimum", "maximum"};
}

} // namespace mendbench::schema
