#include "schema/infer.h"

#include "schema/node.h"
#include "json/document.h"

#include <set>

namespace mendbench::schema {
namespace {

using namespace json;
using Samples = std::vector<const Value*>;

std::string infer(const Samples& samples);

void describeObjects(const Samples& samples, std::vector<std::string>& keywords)
{
    std::vector<std::string_view> order;
    std::unordered_map<std::string_view, Samples> members;
    for (const Value* sample : samples) {
        for (const auto [key, value] : sample->members()) {
            if (!members.contains(key.text()))
                order.push_back(key.text());
            if (!key.isRepeatedKey())
                members[key.text()].push_back(&value);
        }
    }
    const size_t objects = std::ranges::count_if(samples, &Value::isObject);
    std::vector<std::string> properties;
    std::vector<std::string> required;
    for (const std::string_view key : order) {
        properties.push_back(concat(quote(key), ":", infer(members[key])));
        if (members[key].size() == objects)
            required.push_back(quote(key));
    }
    if (!order.empty())
        keywords.push_back(concat(R"("properties":{)", joined(properties, ","), R"(},"required":[)",
                                  joined(required, ","), R"(],"additionalProperties":false)"));
}

void describeTexts(const Samples& samples, std::vector<std::string>& keywords)
{
    const auto allTexts = [&](auto test) {
        return std::ranges::all_of(samples,
                                   [&](const Value* value) { return !value->isString() || test(value->text()); });
    };
    for (const std::string_view name : {"date-time", "date", "time", "uuid", "email", "ipv4", "uri"}) {
        const Format& format = *findFormat(name);
        if (allTexts([&](std::string_view text) {
                return format.accepts(text) && (name != "uri" || text.starts_with("http"));
            }))
            return keywords.push_back(concat(R"("format":)", quote(name)));
    }
    constexpr size_t mostChoices = 8;
    std::set<std::string> choices;
    for (const Value* sample : samples)
        choices.insert(choices.size() <= mostChoices ? compact(*sample) : "null");
    const bool repetitive = choices.size() > 1 && choices.size() <= mostChoices && samples.size() >= 3 * choices.size();
    if (repetitive && allTexts([](std::string_view text) { return text.size() <= 24; }))
        keywords.push_back(concat(R"("enum":[)", joined({choices.begin(), choices.end()}, ","), "]"));
}

std::string infer(const Samples& samples)
{
    unsigned types = 0;
    Samples items;
    for (const Value* sample : samples) {
        const bool whole = sample->isNumber() && sample->text().find_first_of(".eE") == std::string_view::npos;
        types |= whole ? integerType : 1U << static_cast<unsigned>(sample->kind());
        for (const Value& item : sample->items())
            items.push_back(&item);
    }
    types &= (types & typeBit("number")) != 0 ? ~integerType : anyType;
    if (types == 0 || types == typeBit("null"))
        return "{}";
    std::vector<std::string> names;
    for (const std::string_view name : {"object", "array", "string", "number", "integer", "boolean", "null"}) {
        if ((types & typeBit(name)) != 0)
            names.push_back(quote(name));
    }
    std::vector<std::string> keywords{
        concat(R"("type":)", names.size() == 1 ? names[0] : concat("[", joined(names, ","), "]"))};
    describeObjects(samples, keywords);
    if (!items.empty())
        keywords.push_back(concat(R"("items":)", infer(items)));
    if ((types & ~typeBit("null")) == typeBit("string"))
        describeTexts(samples, keywords);
    return concat("{", joined(keywords, ","), "}");
}

} // namespace

std::string inferSchema(const Samples& samples)
{
    const OwnedDocument schema(infer(samples));
    return concat(schema.ok() ? pretty(schema.root()) : schema.text(), "\n");
}

} // namespace mendbench::schema
