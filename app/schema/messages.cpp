#include "schema/messages.h"

#include "schema/expectation.h"
#include "schema/places.h"
#include "json/pointer.h"

namespace mendbench::schema {
namespace {

using namespace json;

/// Looking for a near miss is quadratic, so larger objects and lists go without.
constexpr size_t mostCompared = 300;

std::string quotedKey(std::string_view key)
{
    return quote(shortened(key, 60));
}

/// The key in the object that was probably meant as the missing one.
const Value* nearKey(const Violation& missing)
{
    if (missing.value->size() > mostCompared)
        return nullptr;
    std::vector<std::string_view> strangers;
    for (const auto member : missing.value->members()) {
        if (!missing.node->findProperty(member.key.text()))
            strangers.push_back(member.key.text());
    }
    const auto meant = nearMiss(missing.key, strangers);
    return meant ? missing.value->find(*meant) - 1 : nullptr;
}

std::string didYouMean(const Value& value, const std::vector<const Value*>& allowed)
{
    if (!value.isString() || allowed.size() < 2 || allowed.size() > 10 * mostCompared)
        return {};
    std::vector<std::string_view> choices;
    for (const Value* option : allowed) {
        if (option->isString())
            choices.push_back(option->text());
    }
    const auto meant = nearMiss(value.text(), choices);
    return meant ? concat("; did you mean ", quotedKey(*meant), "?") : "";
}

std::string allowedKeys(const Violation& violation)
{
    const Node& node = *violation.node;
    if (violation.keyword != "additionalProperties" || node.properties.empty() || node.properties.size() > mostCompared)
        return {};
    std::vector<std::string_view> names;
    std::vector<const Value*> keys;
    for (const Property& property : node.properties) {
        if (property.schema && !property.schema->never) {
            names.push_back(property.name);
            keys.push_back(property.schema->source - 1);
        }
    }
    if (const auto meant = nearMiss(violation.key, names))
        return concat("; did you mean ", quotedKey(*meant), "?");
    if (keys.empty() || !node.patternProperties.empty())
        return {};
    return concat("; expected only ",
                  std::string_view(listPhrase(keys)).substr(keys.size() > 1 ? std::string_view("one of ").size() : 0));
}

/// Completes "expected …" for a check on a value.
std::string expected(const Violation& violation)
{
    const Node& node = *violation.node;
    switch (violation.check) {
    case Check::Listed:
        return concat(listPhrase(node.listedValues()), violation.nullAllowed || node.nullable ? " or null" : "");
    case Check::Bound:
        return concat((node.types & typeBit("number")) != 0 ? "a number" : "a whole number", boundsPhrase(node));
    case Check::MultipleOf:
        return concat("a multiple of ", node.multipleOf->text());
    case Check::Length:
        return rangePhrase(node.length, "character");
    case Check::Pattern:
        return patternPhrase(*node.pattern);
    case Check::Format:
        return std::string(node.format->description);
    case Check::KeyCount:
        return rangePhrase(node.keyCount, "key");
    case Check::ItemCount:
    case Check::TupleLength: {
        const size_t room = node.items && node.items->never ? node.prefixItems.size() : SIZE_MAX;
        return rangePhrase({node.itemCount.least, std::min(node.itemCount.most, room)}, "item");
    }
    case Check::Contains:
        return rangePhrase(node.containsCount, "such item");
    case Check::Unique:
        return "no repeats in the list";
    case Check::Never:
        return "no value here";
    case Check::Negation:
        return concat("anything but ", expectation(*node.negated));
    case Check::SeveralAlternatives:
        return "it to match exactly one";
    case Check::NoAlternative:
        return expectation(violation.count > 0 ? violation.choice->tagSchemas : violation.choice->branches);
    case Check::MetaSchema:
        return concat("a well-formed schema, but ",
                      findMalformation(*violation.value, {*node.metaSchema, true})->message);
    default:
        return expectation(node);
    }
}

std::string whatWasFound(const Violation& violation, const Locator& locator)
{
    const Value& value = *violation.value;
    switch (violation.check) {
    case Check::KeyCount:
        return concat("has ", counted(value.size(), "key"));
    case Check::ItemCount:
    case Check::TupleLength:
        return concat("has ", counted(value.size(), "item"));
    case Check::Contains:
        return concat("has ", counted(violation.count, "item that is ", "items that are "),
                      expectation(*violation.node->contains));
    case Check::Length:
        return concat("is ", preview(value),
                      value.text().empty() ? ""
                                           : concat(" (", counted(countCharacters(value.text()), "character"), ")"));
    case Check::Unique:
        return concat("is ", preview(value), ", the same as ", locator.pointer(*violation.other));
    case Check::SeveralAlternatives:
        return concat("is ", preview(value), ", which matches ", std::to_string(violation.count), " alternatives");
    default:
        return concat("is ", preview(value));
    }
}

std::string missingKeyMessage(const Violation& violation, const Value* near)
{
    const std::string lead = concat(" has no ", quotedKey(violation.key));
    if (near)
        return concat(lead, "; it has the unexpected key ", preview(*near));
    if (violation.other)
        return concat(lead, ", which must come with ", preview(*violation.other));
    if (violation.choice)
        return concat(lead, "; expected ", expectation(violation.choice->tagSchemas));
    const Node* schema = violation.node->findProperty(violation.key)->schema;
    return schema && schema->possibleTypes != anyType ? concat(lead, "; expected ", expectation(*schema)) : lead;
}

std::string message(std::span<const Violation> group, const Locator& locator, const Problem& problem, const Value* near)
{
    const std::string& pointer = problem.pointer;
    const Violation& first = group[0];
    const std::string owner = placeName(parentPointer(pointer));
    switch (first.check) {
    case Check::MissingKey:
        return placeName(pointer) + missingKeyMessage(first, near);
    case Check::RepeatedKey:
        return concat(owner, " has the key ", quotedKey(first.key), " more than once; expected it once");
    case Check::UnexpectedKey:
        return concat(owner, " has the unexpected key ", quotedKey(first.key), allowedKeys(first));
    case Check::KeyName:
        return concat(owner, " has the key ", quotedKey(first.key), "; expected each key to be ",
                      expectation(*first.node->propertyNames));
    default:
        break;
    }
    std::vector<std::string> wanted;
    for (const Violation& violation : group.first(first.check == Check::Type ? 1 : std::min<size_t>(group.size(), 4))) {
        if (std::string phrase = expected(violation); std::ranges::find(wanted, phrase) == wanted.end())
            wanted.push_back(std::move(phrase));
    }
    std::vector<const Value*> listed;
    if (first.check == Check::Listed)
        listed = first.node->listedValues();
    if (first.check == Check::NoAlternative) {
        for (const Node* branch : first.count > 0 ? first.choice->tagSchemas : first.choice->branches) {
            if (branch)
                std::ranges::copy(branch->listedValues(), std::back_inserter(listed));
        }
    }
    return concat(placeName(pointer), " ", whatWasFound(first, locator), "; expected ", joined(wanted, " and "),
                  problem.isOptional ? optionalKeyNote : "", didYouMean(*first.value, listed));
}

void addSchemaLocation(Problem& problem, const Schema& schema, const Violation& violation)
{
    if (!violation.node)
        return;
    const Value* own = violation.node->source->find(violation.keyword);
    const Value& rule = own ? *own : *violation.node->source;
    problem.schemaLocation = schema.locate(rule);
    if (schema.isInOwnText(rule))
        problem.schemaSpan = Span{(own ? own[-1] : rule).span().start, rule.span().end};
}

} // namespace

std::string placeName(std::string_view pointer)
{
    return pointer.empty() ? "the output" : shortened(pointer, 200);
}

size_t listProblems(const Schema& schema, const Document& document, std::vector<Violation>& violations, bool worded,
                    std::vector<Problem>& problems)
{
    // A type fault comes first, since it makes the value's other faults moot.
    const auto order = [](const Violation& violation) {
        return std::pair(violation.value, violation.check != Check::Type);
    };
    if (!std::ranges::is_sorted(violations, {}, order))
        std::ranges::stable_sort(violations, {}, order);
    const Locator locator(document.root());
    PositionFinder positions(document.text());
    std::vector<const Value*> explainedKeys;
    size_t count = 0;
    for (size_t at = 0, end = 0; at < violations.size(); at = end) {
        const Violation& first = violations[at];
        const auto sameFault = [&](const Violation& other) {
            return other.value == first.value &&
                   (isAboutKeys(first.check) ? other.check == first.check && other.key == first.key
                                             : !isAboutKeys(other.check));
        };
        end = std::find_if_not(violations.begin() + at + 1, violations.end(), sameFault) - violations.begin();
        if (first.check == Check::UnexpectedKey && std::ranges::find(explainedKeys, first.value) != explainedKeys.end())
            continue;
        if (++count > maxListedProblems)
            continue;

        const Value* near = first.check == Check::MissingKey ? nearKey(first) : nullptr;
        Problem& problem = problems.emplace_back();
        problem.layer = first.layer;
        problem.check = first.check;
        problem.rule = first.keyword;
        problem.path = locator.pointer(first.value->isKey() ? *locator.parent(*first.value) : *first.value, true);
        problem.key = isAboutKeys(first.check) ? first.key : "";
        problem.found = near ? preview(*near) : isAboutKeys(first.check) ? "" : preview(*first.value);
        problem.span = first.value->span();
        problem.isOptional =
            !isAboutKeys(first.check) && (worded || first.value->isNull()) && isOptional(schema, *first.value, locator);
        if (first.check == Check::MissingKey)
            problem.span.end = problem.span.start + 1;
        if (near) {
            explainedKeys.push_back(near);
            problem.nearKey = near->span();
        }
        if (worded) {
            problem.pointer = locator.pointer(*first.value);
            problem.message = message({violations.data() + at, end - at}, locator, problem, near);
            problem.position = positions.at(problem.span.start);
            addSchemaLocation(problem, schema, first);
        }
    }
    return count;
}

} // namespace mendbench::schema
