#include "repair/cures/containers.h"

#include "readings/keys.h"
#include "readings/readings.h"
#include "schema/keywords.h"

namespace mendbench::repair {
namespace {

using namespace json;

template <typename Test>
bool everyKey(const Value& object, Test test)
{
    bool all = true;
    for (const auto member : object.members())
        all = all && test(member.key.text());
    return all;
}

/// Whether a value has the outline's kind and, for an object, one of its keys in any style.
bool resembles(const Value& value, const Outline& outline)
{
    if (value.isNull() || !outline.allows(value.kind()))
        return false;
    return !value.isObject() || (value.size() > 0 && outline.members.empty()) ||
           !everyKey(value, [&](std::string_view key) {
               return !outline.declares(key) && std::ranges::none_of(outline.required, [&](const std::string& wanted) {
                   return readings::sameKey(key, wanted);
               });
           });
}

/// The value under an echo of its schema: `{"type": "object", "properties": …}`, or `{"type": "string", "value": …}`.
const Value* underEchoedSchema(const Value& value, const Outline& outline)
{
    const Value* inner = value.find(outline.wants(Kind::Object) && value.find("properties") ? "properties" : "value");
    if (!inner || value.size() < 2)
        return nullptr;
    for (const auto [key, member] : value.members()) {
        const std::string_view name = key.text();
        // Anything that the schema does not say itself may be content.
        const bool echoed = name == "type"          ? schema::typeBit(member.text()) != 0
                            : name == "description" ? member.text() == outline.description
                            : name == "title" ? member.text() == outline.title
                                              : name == "$schema" || name == "$defs" || schema::checksValues(name);
        if (&member != inner && !echoed)
            return nullptr;
    }
    for (const auto member : inner->members()) {
        const Value* type = member.value.find("type");
        if (type && schema::typeBit(type->text()) != 0 && !member.value.find("value"))
            return nullptr;
    }
    return outline.declares(keyOf(*inner).text()) ? nullptr : inner;
}

bool removeWrapper(const Site& site, Cures& cures)
{
    const Value& value = site.value;
    const Outline& outline = site.place.outline;
    if (const Value* inner = underEchoedSchema(value, outline)) {
        cures.push_back(unwrapping("Took values out of an echoed schema", value, *inner));
        return true;
    }
    constexpr int deepestWrapper = 3;
    const Value* outer = &value;
    std::string_view doubt;
    for (int depth = 0; depth < deepestWrapper && outer->size() == 1; ++depth, outer = &firstChild(*outer)) {
        const Value& inner = firstChild(*outer);
        if (outer->isArray() && outline.allows(Kind::Array))
            return false;
        if (outer->isObject()) {
            const std::string_view key = keyOf(inner).text();
            if (outline.declares(key) || (outline.allows(Kind::Object) && outline.members.empty()))
                return false;
            const bool harmless = readings::isNeutralKey(key) || readings::sameKey(key, site.place.key) ||
                                  readings::sameKey(key, outline.title);
            if (!harmless && !inner.isContainer())
                return false; // in {"kg": 3}, the key is content
            doubt = harmless ? doubt : "the key of this wrapper was dropped, and it may carry meaning";
        } else if (outline.allows(Kind::String) && outline.listed.empty() && !inner.isContainer()) {
            doubt = "a list of one item was taken for text, though the list itself may be what was meant";
        }
        if (resembles(inner, outline) ||
            (!inner.isContainer() && !inner.isNull() && !readingsOf(inner, site.place).empty())) {
            cures.push_back(unwrapping("Removed a needless wrapper", value, inner, doubt));
            return true;
        }
    }
    return false;
}

Cure wrapping(std::string_view name, const Value& value, std::string opener, std::string closer)
{
    const Span span = value.span();
    return {name, span, {{{span.start, span.start}, std::move(opener)}, {{span.end, span.end}, std::move(closer)}}};
}

bool putInList(const Site& site, Cures& cures)
{
    constexpr ptrdiff_t mostSpacesInItem = 1;
    const Value& value = site.value;
    const Outline& item = site.place.outline.item();
    const std::string_view text = value.isString() ? trimmed(value.text()) : "";
    // Text with a comma may be several items or one, and text with a bracket may be a list that cannot be read.
    if (value.isString() && (readings::listedParts(text).size() > 1 || readings::saysNothing(text) ||
                             isOneOf(text[0], "[{(") || site.isRoot()))
        return false;
    const bool isItem = resembles(value, item) && !value.isBoolean() && (!value.isObject() || !item.members.empty());
    if (!isItem && readings::readingsOf(value, {site.place.key, item, site.place.currencies}).empty())
        return false;
    const bool maySplit =
        item.listed.empty() && (std::ranges::count(text, ' ') > mostSpacesInItem || text.contains('|'));
    cures.push_back(wrapping("Put a lone item in a list", value, "[", "]"));
    cures.back().doubt = maySplit ? "a phrase was taken for one item of a list, though it may name several" : "";
    return true;
}

bool addContainer(const Site& site, Cures& cures)
{
    const Value& value = site.value;
    const Outline& outline = site.place.outline;
    if (outline.wants(Kind::Array))
        return !value.isArray() && putInList(site, cures);
    if (!outline.wants(Kind::Object) || !value.isArray() || outline.members.size() != 1)
        return false;
    const auto& [key, list] = *outline.members.begin();
    if (!list->wants(Kind::Array) || (value.size() > 0 && !resembles(firstChild(value), list->item())))
        return false;
    cures.push_back(wrapping("Added a missing container", value, concat("{", quote(key), ": "), "}"));
    return true;
}

} // namespace

Cure unwrapping(std::string_view name, const Value& outer, const Value& inner, std::string_view doubt)
{
    const Span opening{outer.span().start, inner.span().start};
    return {name,
            doubt.empty() || outer.isObject() ? opening : outer.span(),
            {{opening, {}}, {{inner.span().end, outer.span().end}, {}}},
            nullptr,
            doubt};
}

bool cureContainer(const Site& site, Cures& cures)
{
    const Value& value = site.value;
    // An object that has the keys of a list's item is that item, not a wrapper.
    const bool isItem =
        value.isObject() && site.place.outline.wants(Kind::Array) && resembles(value, site.place.outline.item());
    return (isItem && addContainer(site, cures)) || (value.isContainer() && removeWrapper(site, cures)) ||
           addContainer(site, cures);
}

std::optional<Envelope> envelopeOf(const Value& value, const Outline& outline)
{
    if (value.size() == 1 && value.isArray() && !outline.allows(Kind::Array))
        return envelopeOf(firstChild(value), outline);
    Envelope envelope{};
    for (const auto [key, member] : value.members()) {
        const std::string_view name = key.text();
        if (isOneOf(name, {"function", "function_call", "functionCall", "tool_call", "tool_calls"}) &&
            member.isContainer() && !outline.declares(name)) {
            envelope = envelopeOf(member, outline).value_or(Envelope());
        } else if (isOneOf(name, {"name", "tool", "tool_name", "function"}) && member.isString() && !envelope.name) {
            envelope.name = &member;
        } else if (isOneOf(name, {"arguments", "parameters", "input", "args"}) && !outline.declares(name) &&
                   !envelope.arguments) {
            envelope.arguments = &member;
        } else if (!isOneOf(name, {"type", "id", "call_id", "index"})) {
            return std::nullopt;
        }
    }
    const bool whole = envelope.name && envelope.arguments &&
                       (envelope.arguments->isObject() || envelope.arguments->text().starts_with('{'));
    return whole && outline.allows(Kind::Object) && !outline.members.empty() ? std::optional(envelope) : std::nullopt;
}

} // namespace mendbench::repair
