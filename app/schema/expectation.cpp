#include "schema/expectation.h"

#include <array>

namespace mendbench::schema {
namespace {

using namespace json;

constexpr size_t mostListed = 12;

std::string either(std::vector<std::string> options)
{
    if (options.size() > mostListed) {
        const size_t rest = options.size() - mostListed;
        options.resize(mostListed);
        options.push_back(counted(rest, "other form"));
    }
    if (options.size() < 2)
        return options.empty() ? "nothing" : options[0];
    const std::string last = std::move(options.back());
    options.pop_back();
    return concat(joined(options, ", "), " or ", last);
}

std::string textPhrase(const Node& node)
{
    if (node.format)
        return std::string(node.format->description);
    if (node.pattern)
        return patternPhrase(*node.pattern);
    return node.length.least > 0 || node.length.most < SIZE_MAX
               ? concat("text of ", rangePhrase(node.length, "character"))
               : "text";
}

std::string objectPhrase(const Node& node)
{
    std::vector<std::string> keys;
    for (const Property& property : node.properties) {
        if (property.required && keys.size() <= mostListed)
            keys.push_back(keys.size() < mostListed ? quote(shortened(property.name, 40)) : "…");
    }
    return keys.empty() ? "an object" : concat("an object with ", joined(keys, ", "));
}

/// The ways to pass a schema, and the values that it lists.
struct AllowedForms {
    std::vector<std::string> forms;
    std::vector<const Value*> values;
    bool null = false;
    size_t visits = 0;

    void addForm(std::string form)
    {
        if (std::ranges::find(forms, form) == forms.end())
            forms.push_back(std::move(form));
    }

    void add(const Node& node)
    {
        if (++visits > 500)
            return;
        null |= node.nullable;
        if (const auto listed = node.listedValues(); !listed.empty()) {
            values.insert(values.end(), listed.begin(), listed.end());
        } else if (node.types == anyType && !node.alternatives.empty()) {
            for (const Node* branch : node.alternatives[0].branches)
                add(*branch);
        } else if (node.types == anyType && !node.allOf.empty()) {
            add(*node.allOf[0]);
        } else if (!node.never) {
            addTypes(node);
        }
    }

    void addTypes(const Node& node)
    {
        unsigned types = node.types;
        if (types == anyType) {
            // With no "type", the other keywords show which one is meant.
            const bool text = node.pattern || node.format || textPhrase(node) != "text";
            types = typeBit(text                                      ? "string"
                            : !node.bounds.empty() || node.multipleOf ? "number"
                            : node.requiredCount > 0                  ? "object"
                                                                      : "");
            if (types == 0)
                addForm(node.source->size() > 0 ? concat("a value that matches ", preview(*node.source, 80))
                                                : "any value");
        }
        const auto has = [&](std::string_view name) { return (types & typeBit(name)) != 0; };
        if (has("string"))
            addForm(textPhrase(node));
        if (has("number") || has("integer")) {
            const std::string step = node.multipleOf ? concat(" that is a multiple of ", node.multipleOf->text()) : "";
            addForm(concat(has("number") ? "a number" : "a whole number", boundsPhrase(node), step));
        }
        if (has("boolean"))
            addForm(types == typeBit("boolean") && forms.empty() ? "true or false" : "a boolean");
        if (has("object"))
            addForm(objectPhrase(node));
        if (has("array"))
            addForm("a list");
        null |= has("null");
    }

    std::string phrase()
    {
        if (!values.empty())
            forms.insert(forms.begin(), listPhrase(values));
        if (null && std::ranges::none_of(values, &Value::isNull))
            forms.emplace_back("null");
        if (forms.size() > 1)
            std::ranges::replace(forms, std::string("true or false"), std::string("a boolean"));
        return either(forms);
    }
};

} // namespace

std::string expectation(const Node& node)
{
    return expectation(std::vector{&node});
}

std::string expectation(const std::vector<const Node*>& alternatives)
{
    AllowedForms options;
    for (const Node* node : alternatives) {
        if (node)
            options.add(*node);
    }
    return options.phrase();
}

std::string listPhrase(const std::vector<const Value*>& values)
{
    std::vector<std::string> shown;
    for (size_t i = 0; i < std::min(values.size(), mostListed); ++i)
        shown.push_back(preview(*values[i], 40));
    if (shown.size() < 2)
        return shown.empty() ? "nothing, since the list of allowed values is empty" : shown[0];
    return concat("one of ", joined(shown, ", "),
                  values.size() > mostListed ? concat(" and ", std::to_string(values.size() - mostListed), " more")
                                             : "");
}

std::string boundsPhrase(const Node& node)
{
    const auto& bounds = node.bounds;
    if (bounds.size() == 2 && bounds[0].upper != bounds[1].upper && !bounds[0].exclusive && !bounds[1].exclusive)
        return concat(" from ", bounds[0].source->text(), " to ", bounds[1].source->text());
    constexpr std::array words = {" of at least ", " above ", " of at most ", " below "};
    std::string phrase;
    for (const Bound& bound : bounds)
        phrase += concat(phrase.empty() ? "" : " and", words[(bound.upper ? 2 : 0) + (bound.exclusive ? 1 : 0)],
                         bound.source->text());
    return phrase;
}

std::string patternPhrase(const Pattern& pattern)
{
    return pattern.source() == "\\S" ? "text that is not blank"
                                     : concat("text that matches /", shortened(pattern.source(), 120), "/");
}

std::string rangePhrase(Range range, std::string_view noun)
{
    if (range.most == SIZE_MAX)
        return concat("at least ", counted(range.least, noun));
    const std::string lead = range.least == range.most ? "exactly "
                             : range.least == 0        ? "at most "
                                                       : concat(std::to_string(range.least), " to ");
    return concat(lead, counted(range.most, noun));
}

} // namespace mendbench::schema
