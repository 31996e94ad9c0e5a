#include "rules/mistakes.h"

#include "schema/node.h"
#include "json/pointer.h"

#include <set>

namespace mendbench::rules {
namespace {

using namespace json;
using schema::Node;
using Nodes = std::set<const Node*>;

bool canBeIndex(const std::string& step)
{
    return step == "*" || (!step.empty() && std::ranges::all_of(step, isDigit));
}

/// With the schemas that apply to the same value.
Nodes withInPlace(Nodes nodes)
{
    for (std::vector<const Node*> unseen(nodes.begin(), nodes.end()); !unseen.empty();) {
        const Node* node = unseen.back();
        unseen.pop_back();
        for (const Node* inner : node->inPlaceSchemas()) {
            if (nodes.insert(inner).second)
                unseen.push_back(inner);
        }
    }
    return nodes;
}

/// What some schemas say of one step down.
struct Below {
    Nodes nodes;
    std::vector<std::string_view> keys;
    bool named = false;
    bool closed = false;
    bool isList = false;

    void add(const Node& node, const std::string& step)
    {
        const bool any = step == "*";
        for (const schema::Property& property : node.properties) {
            keys.push_back(property.name);
            if (any || property.name == step)
                take(property.schema);
        }
        for (const auto& [pattern, inner] : node.patternProperties) {
            if (any || pattern->search(step).value_or(true))
                take(inner);
        }
        for (const Node* other : {node.additionalProperties, node.unevaluatedProperties}) {
            closed |= other && other->never;
            if (other && !other->never)
                nodes.insert(other);
        }
        isList |= node.items || node.isTuple();
        if (canBeIndex(step)) {
            std::ranges::for_each(node.prefixItems, [&](const Node* item) { take(item); });
            if (node.items)
                take(node.items);
        }
    }

    void take(const Node* inner)
    {
        named = true;
        if (inner)
            nodes.insert(inner);
    }
};

bool canBe(const Nodes& nodes, Kind kind)
{
    return std::ranges::any_of(
        nodes, [&](const Node* node) { return (node->possibleTypes >> static_cast<unsigned>(kind) & 1) != 0; });
}

} // namespace

std::vector<std::string> stepsOf(std::string_view place)
{
    place = trimmed(place);
    return pointerTokens(place == "/" ? "" : place);
}

std::string mistakeInPlace(std::string_view place, const schema::Schema& schema)
{
    const auto mistake = [&](std::string_view cause) {
        return concat("nothing can be at ", quote(trimmed(place)), ": ", cause);
    };
    const bool isPointer = trimmed(place).starts_with('/');
    Nodes nodes = schema.ok() ? Nodes{&schema.root()} : Nodes();
    for (const std::string& step : stepsOf(place)) {
        Below below;
        for (const Node* node : withInPlace(nodes))
            below.add(*node, step);
        const bool otherNotation = step.contains('[') ||
                                   std::ranges::count(below.keys, step.substr(0, step.find('.'))) > 0 ||
                                   (!isPointer && (step.contains('.') || isOneOf(step, {"$", "#"})));
        if (!below.named && (otherNotation || step.empty()))
            return mistake("a place is a JSON Pointer, such as /lines/*/price");
        if (!nodes.empty() && !canBe(nodes, Kind::Object) && !(canBeIndex(step) && canBe(nodes, Kind::Array)))
            return mistake(below.isList ? concat("a list has no ", quote(step), "; write /* for its items")
                                        : concat("the value above ", quote(step), " has no keys"));
        if (!below.named && step != "*") {
            if (const auto meant = schema::nearMiss(step, below.keys); meant && below.nodes.empty())
                return mistake(concat("the schema has no ", quote(step), "; did you mean ", quote(*meant), "?"));
            if (below.closed && below.nodes.empty())
                return mistake(concat("the schema allows no key ", quote(step), " there"));
        }
        nodes = std::move(below.nodes);
    }
    return {};
}

std::string mistakeInExpression(const std::string& expression)
{
    // Comments, text, a regular expression where a value may start, names, numbers and operators, in that order.
    static const schema::Pattern token(
        R"re(//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|)re"
        R"re((?:^|(?<=[(,=:\[!&|?;{>])|(?<=return))\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+/|)re"
        R"re([\p{L}_$][\p{L}\d_$]*|\.?\d[\w.]*|[=!]==?|[<>]=|=>|[-+*/%&|^]?=|\S)re");
    int braces = 0;
    // Inside a function's braces, only what it returns or tests can be a mistaken assignment.
    bool inCondition = false;
    for (size_t at = 0;;) {
        const auto groups = token.find(expression, at);
        if (!groups || groups->empty())
            return {};
        const Span span = *groups->front().span;
        const std::string_view text = span.in(expression);
        at = span.end;
        braces += text == "{" ? 1 : text == "}" ? -1 : 0;
        inCondition = isOneOf(text, {"return", "if"}) || (inCondition && !isOneOf(text, {";", "{", "}", ")"}));
        if ((braces == 0 || inCondition) && text.ends_with('=') && (text.size() == 1 || isOneOf(text[0], "-+*/%&|^")))
            return concat(text, " assigns a value; to compare, write ===");
        if (isLongInteger(text))
            return concat(text, " has more digits than JavaScript keeps; write String(value) === ", quote(text));
    }
}

bool isLongInteger(std::string_view number)
{
    constexpr std::string_view largestSafe = "9007199254740991";
    number.remove_prefix(number.starts_with('-') ? 1 : 0);
    return std::pair(number.size(), number) > std::pair(largestSafe.size(), largestSafe) &&
           std::ranges::all_of(number, isDigit);
}

} // namespace mendbench::rules
