#include "schema/keywords.h"

#include "json/decimal.h"

#include <array>
#include <bit>
#include <unordered_map>
#include <utility>

namespace mendbench::schema {
namespace {

using namespace json;

enum class Form : uint8_t {
    Any,
    Text,
    Boolean,
    Number,
    Positive,
    Count,
    Limit,
    List,
    Object,
    Names,
    NamesByKey,
    Type,
    Anchor,
    Id,
    Schema,
    SchemaList,
    SchemaMap,
    Items,
    Dependencies,
};

struct Keyword {
    std::string_view name;
    Form form;
    Vocabulary vocabulary;
    Draft first = Draft::Four;
    Draft last = Draft::Y2020;
};

using enum Vocabulary;
using enum Draft;
constexpr std::array keywords = std::to_array<Keyword>({
    {"$schema", Form::Text, Core},
    {"id", Form::Text, Core, Four, Four},
    {"$id", Form::Id, Core, Six},
    {"$ref", Form::Text, Core},
    {"$anchor", Form::Anchor, Core, Y2019},
    {"$comment", Form::Text, Core, Seven},
    {"$recursiveRef", Form::Text, Core, Y2019, Y2019},
    {"$recursiveAnchor", Form::Boolean, Core, Y2019, Y2019},
    {"$dynamicRef", Form::Text, Core, Y2020},
    {"$dynamicAnchor", Form::Anchor, Core, Y2020},
    {"$vocabulary", Form::Object, Core, Y2019},
    {"$defs", Form::SchemaMap, Core, Y2019},
    {"definitions", Form::SchemaMap, Core},
    {"allOf", Form::SchemaList, Applicator},
    {"anyOf", Form::SchemaList, Applicator},
    {"oneOf", Form::SchemaList, Applicator},
    {"not", Form::Schema, Applicator},
    {"if", Form::Schema, Applicator, Seven},
    {"then", Form::Schema, Applicator, Seven},
    {"else", Form::Schema, Applicator, Seven},
    {"properties", Form::SchemaMap, Applicator},
    {"patternProperties", Form::SchemaMap, Applicator},
    {"additionalProperties", Form::Schema, Applicator},
    {"propertyNames", Form::Schema, Applicator, Six},
    {"dependencies", Form::Dependencies, Applicator},
    {"dependentSchemas", Form::SchemaMap, Applicator, Y2019},
    {"items", Form::Items, Applicator},
    {"prefixItems", Form::SchemaList, Applicator, Y2020},
    {"additionalItems", Form::Schema, Applicator},
    {"contains", Form::Schema, Applicator, Six},
    {"unevaluatedItems", Form::Schema, Unevaluated, Y2019},
    {"unevaluatedProperties", Form::Schema, Unevaluated, Y2019},
    {"type", Form::Type, Validation},
    {"nullable", Form::Boolean, Validation},
    {"enum", Form::List, Validation},
    {"const", Form::Any, Validation, Six},
    {"multipleOf", Form::Positive, Validation},
    {"minimum", Form::Number, Validation},
    {"maximum", Form::Number, Validation},
    {"exclusiveMinimum", Form::Limit, Validation},
    {"exclusiveMaximum", Form::Limit, Validation},
    {"minLength", Form::Count, Validation},
    {"maxLength", Form::Count, Validation},
    {"pattern", Form::Text, Validation},
    {"minItems", Form::Count, Validation},
    {"maxItems", Form::Count, Validation},
    {"uniqueItems", Form::Boolean, Validation},
    {"minContains", Form::Count, Validation, Y2019},
    {"maxContains", Form::Count, Validation, Y2019},
    {"minProperties", Form::Count, Validation},
    {"maxProperties", Form::Count, Validation},
    {"required", Form::Names, Validation},
    {"dependentRequired", Form::NamesByKey, Validation, Y2019},
    {"format", Form::Text, Format},
    {"title", Form::Text, Notes},
    {"description", Form::Text, Notes},
    {"default", Form::Any, Notes},
    {"examples", Form::Any, Notes},
    {"example", Form::Any, Notes},
    {"deprecated", Form::Any, Notes},
    {"readOnly", Form::Any, Notes},
    {"writeOnly", Form::Any, Notes},
    {"contentEncoding", Form::Text, Notes},
    {"contentMediaType", Form::Text, Notes},
    {"contentSchema", Form::Schema, Notes, Y2019},
});

const Keyword* findKeyword(std::string_view name)
{
    static const auto byName = [] {
        std::unordered_map<std::string_view, const Keyword*> all;
        for (const Keyword& word : keywords)
            all.emplace(word.name, &word);
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

bool applies(const Keyword* word, Dialect dialect)
{
    return word && word->first <= dialect.draft && dialect.draft <= word->last && dialect.has(word->vocabulary);
}

bool isSchema(const Value& value)
{
    return value.isObject() || value.isBoolean();
}

template <typename Test>
bool everyChild(const Value& value, Test test)
{
    for (const Value* child = &value + 1; child != value.after(); child = child->after()) {
        if (!child->isKey() && !test(*child))
            return false;
    }
    return true;
}

bool isNames(const Value& value)
{
    return value.isArray() && everyChild(value, std::mem_fn(&Value::isString));
}

/// Completes "must be …", or is empty if the value has the form.
std::string_view lack(Form form, const Value& value, Dialect dialect)
{
    const auto unless = [](bool good, std::string_view wanted) { return good ? std::string_view() : wanted; };
    const std::optional<Decimal> number = value.isNumber() ? std::optional(Decimal(value.text())) : std::nullopt;
    const auto isType = [&](const Value& name) {
        return name.isString() &&
               (typeBit(name.text()) != 0 || (!dialect.declared && typeBit(lowerAscii(name.text())) != 0));
    };
    const bool schemaList = value.isArray() && value.size() > 0 && everyChild(value, isSchema);
    switch (form) {
    case Form::Any:
        break;
    case Form::Text:
        return unless(value.isString(), "text");
    case Form::Boolean:
        return unless(value.isBoolean(), "true or false");
    case Form::Limit:
        if (value.isBoolean() && (dialect.draft == Four || !dialect.declared))
            break;
        [[fallthrough]];
    case Form::Number:
        return unless(value.isNumber(), "a number");
    case Form::Positive:
        return unless(number && !number->isNegative() && !number->isZero(), "a number above 0");
    case Form::Count:
        return unless(number && number->isInteger() && !number->isNegative(), "a whole number, 0 or more");
    case Form::List:
        return unless(value.isArray(), "a list");
    case Form::Object:
        return unless(value.isObject(), "an object");
    case Form::Names:
        return unless(isNames(value), "a list of key names");
    case Form::NamesByKey:
        return unless(value.isObject() && everyChild(value, isNames), "an object of lists of key names");
    case Form::Type:
        return unless(isType(value) || (value.isArray() && value.size() > 0 && everyChild(value, isType)),
                      R"("string", "number", "integer", "boolean", "object", "array" or "null", or a list of those)");
    case Form::Anchor:
        return unless(value.isString() && !value.text().empty() && !isDigit(value.text()[0]) &&
                          std::ranges::all_of(value.text(), [](char c) { return isWordByte(c) || isOneOf(c, "-.:"); }),
                      "a plain name");
    case Form::Id:
        return unless(value.isString() && (dialect.draft < Y2019 || !dialect.declared ||
                                           value.text().find('#') >= value.text().size() - 1),
                      "a URI with no fragment");
    case Form::Items:
        if (value.isArray() && dialect.draft == Y2020 && dialect.declared)
            return R"(one schema in draft 2020-12; a tuple uses "prefixItems")";
        return unless(isSchema(value) || (value.isArray() && everyChild(value, isSchema)),
                      "a schema or a list of schemas");
    case Form::Schema:
        return unless(isSchema(value), "a schema: an object, true or false");
    case Form::SchemaList:
        return unless(schemaList, "a list of one or more schemas");
    case Form::SchemaMap:
        return unless(value.isObject(), "an object of schemas");
    case Form::Dependencies:
        return unless(value.isObject() &&
                          everyChild(value, [](const Value& need) { return isSchema(need) || isNames(need); }),
                      "an object of schemas or lists of key names");
    }
    return {};
}

/// A bit for each letter in a word; nothing unless it is all ASCII.
std::optional<uint32_t> lettersOf(std::string_view word)
{
    uint32_t letters = 0;
    for (const char c : word) {
        if (!isAscii(c))
            return std::nullopt;
        letters |= isLetter(c) ? 1U << (c & 31) : 0;
    }
    return letters;
}

std::string simplified(std::string_view word)
{
    std::string out = foldCase(trimmed(word));
    std::erase_if(out, [](char c) { return isOneOf(c, "_- "); });
    return out;
}

} // namespace

std::optional<Draft> draftOf(std::string_view uri)
{
    constexpr std::array<std::string_view, 5> names = {"draft-04", "draft-06", "draft-07", "draft/2019-09",
                                                       "draft/2020-12"};
    uri.remove_suffix(uri.ends_with('#') ? 1 : 0);
    for (size_t i = 0; i < names.size(); ++i) {
        for (const std::string_view scheme : {"http", "https"}) {
            if (uri == concat(scheme, "://json-schema.org/", names[i], "/schema"))
                return static_cast<Draft>(i);
        }
    }
    return std::nullopt;
}

unsigned typeBit(std::string_view name)
{
    constexpr std::array<std::string_view, 7> names = {"null",  "boolean", "number", "string",
                                                       "array", "object",  "integer"};
    return (1U << (std::ranges::find(names, name) - names.begin())) & anyType;
}

const Value* keyword(const Value& schema, std::string_view name, Dialect dialect)
{
    const Value* value = schema.find(name);
    const Keyword* word = value ? findKeyword(name) : nullptr;
    return applies(word, dialect) && lack(word->form, *value, dialect).empty() ? value : nullptr;
}

bool isKeyword(std::string_view name)
{
    return findKeyword(name) != nullptr;
}

bool checksValues(std::string_view name)
{
    const Keyword* word = findKeyword(name);
    return word && word->vocabulary != Core && word->vocabulary != Notes;
}

void forEachSubschema(const Value& schema, Dialect dialect, const std::function<void(const Value&)>& visit)
{
    for (const auto [key, value] : schema.members()) {
        const Keyword* word = findKeyword(key.text());
        if (!applies(word, dialect) || word->form < Form::Schema)
            continue;
        if (word->form == Form::SchemaMap || word->form == Form::Dependencies) {
            for (const auto member : value.members()) {
                if (word->form == Form::SchemaMap || isSchema(member.value))
                    visit(member.value);
            }
        } else if (isSchema(value)) {
            visit(value);
        } else if (lack(word->form, value, dialect).empty()) {
            for (const Value& item : value.items())
                visit(item);
        }
    }
}

void checkKeywords(const Value& schema, Dialect dialect, std::vector<Malformation>& found, bool suggests)
{
    if (!isSchema(schema))
        found.push_back({&schema, concat("a schema must be an object, true or false; found ", preview(schema))});
    for (const auto [key, value] : schema.members()) {
        const Keyword* word = findKeyword(key.text());
        if (key.isRepeatedKey()) {
            found.push_back({&key, concat(preview(key), " is given twice")});
        } else if (applies(word, dialect)) {
            if (const std::string_view wanted = lack(word->form, value, dialect); !wanted.empty())
                found.push_back({&value, concat(preview(key), " must be ", wanted, "; found ", preview(value))});
        } else if (word && word->vocabulary != Core && dialect.has(word->vocabulary)) {
            found.push_back({&key, concat(preview(key), " has no effect in the draft that \"$schema\" names"), true});
        } else if (!word && suggests && !key.text().starts_with("x-")) {
            std::vector<std::string_view> names(keywords.size());
            std::ranges::transform(keywords, names.begin(), &Keyword::name);
            if (const auto meant = nearMiss(key.text(), names))
                found.push_back(
                    {&key,
                     concat(preview(key), " is not a keyword and has no effect; did you mean ", quote(*meant), "?"),
                     true});
            else if (!schema.find("properties") &&
                     (value.find("type") || isOneOf(value.text(), {"string", "number", "integer", "boolean"})))
                found.push_back(
                    {&key,
                     concat(preview(key), R"( is not a keyword and has no effect; a field belongs under "properties")"),
                     true});
        }
    }
}

std::optional<Malformation> findMalformation(const Value& schema, Dialect dialect)
{
    std::vector<Malformation> found;
    checkKeywords(schema, dialect, found, false);
    const auto error = std::ranges::find(found, false, &Malformation::warning);
    std::optional<Malformation> first = error == found.end() ? std::nullopt : std::optional(*error);
    forEachSubschema(schema, dialect, [&](const Value& inner) {
        if (!first)
            first = findMalformation(inner, dialect);
    });
    return first;
}

std::optional<std::string_view> nearMiss(std::string_view word, const std::vector<std::string_view>& choices)
{
    constexpr size_t longestWord = 64;
    if (word.size() > longestWord || word.empty())
        return std::nullopt;
    const std::string simple = simplified(word);
    const size_t allowed = simple.size() < 4 ? 0 : simple.size() < 8 ? 1 : 2;
    const std::optional<uint32_t> letters = lettersOf(word);
    std::optional<std::string_view> best;
    size_t lowest = allowed + 1;
    for (const std::string_view choice : choices) {
        // One edit adds at most one letter and removes at most one.
        const auto theirs = choice.size() > 2 * longestWord ? std::nullopt : lettersOf(choice);
        if (choice.size() > 2 * longestWord ||
            (letters && theirs && std::cmp_greater(std::popcount(*letters ^ *theirs), 2 * allowed)))
            continue;
        const std::string other = simplified(choice);
        if (other.size() > simple.size() + allowed || simple.size() > other.size() + allowed)
            continue;
        const size_t distance = allowed == 0 || simple == other ? simple != other : editDistance(simple, other);
        if (distance <= std::min(lowest, allowed))
            best = distance < lowest ? std::optional(choice) : std::nullopt;
        lowest = std::min(lowest, distance);
    }
    return best;
}

} // namespace mendbench::schema
