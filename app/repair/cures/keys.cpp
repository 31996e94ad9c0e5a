#include "repair/cures/keys.h"

#include "readings/words.h"

namespace mendbench::repair {
namespace {

using namespace json;

Span memberSpan(const Value& member)
{
    return {keyOf(member).span().start, member.span().end};
}

/// For each of `members`, which are in order, the edit that removes it with one comma.
std::vector<Edit> removals(const Value& object, const std::vector<const Value*>& members)
{
    std::vector<Edit> edits;
    size_t previousEnd = 0;
    bool anyKept = false;
    for (const auto [key, value] : object.members()) {
        if (edits.size() == members.size() || members[edits.size()] != &value)
            anyKept = true;
        else if (anyKept)
            edits.push_back({{previousEnd, value.span().end}, {}});
        else
            edits.push_back(
                {{key.span().start, value.after() == object.after() ? value.span().end : value.after()->span().start},
                 {}});
        previousEnd = value.span().end;
    }
    return edits;
}

std::string sourceOf(const Document& document, const std::vector<const Value*>& members)
{
    std::vector<std::string> parts;
    parts.reserve(members.size());
    for (const Value* member : members)
        parts.emplace_back(memberSpan(*member).in(document.text()));
    return joined(parts, ", ");
}

/// `{"name": "f", "a": 1}` where the schema requires `"arguments": {"a": …}`.
bool nestMembers(const Site& site, std::string_view missing, Cures& cures)
{
    const Outline& outline = site.place.outline;
    const Outline& inner = outline.member(missing);
    std::vector<const Value*> strays;
    for (const auto [key, value] : site.value.members()) {
        if (outline.declares(key.text()))
            continue;
        const auto homes = std::ranges::count_if(
            outline.members, [&key = key](const auto& member) { return member.second->declares(key.text()); });
        if (homes != 1 || !inner.declares(key.text()))
            return false;
        strays.push_back(&value);
    }
    if (strays.empty() || !std::ranges::all_of(inner.required, [&](const std::string& key) {
            return site.value.find(key) && !outline.declares(key);
        }))
        return false;
    std::vector<Edit> edits = removals(site.value, {strays.begin() + 1, strays.end()});
    edits.push_back({memberSpan(*strays[0]), concat(quote(missing), ": {", sourceOf(site.document, strays), "}")});
    cures.push_back({"Added a missing container", memberSpan(*strays[0]), std::move(edits)});
    return true;
}

/// The last members of an inner object, if its schema refuses them and the outer object lacks them.
bool liftMembers(const Site& site, const Value& inner, Cures& cures)
{
    const Outline& outline = site.place.outline;
    const Outline& innerOutline = outline.member(keyOf(inner).text());
    std::vector<const Value*> strays;
    for (const auto [key, value] : inner.members()) {
        if (!innerOutline.declares(key.text()) && outline.declares(key.text()) && !site.value.find(key.text()))
            strays.push_back(&value);
        else if (!strays.empty())
            return false;
    }
    if (strays.empty() || strays.size() == inner.size() || innerOutline.members.empty())
        return false;
    std::vector<Edit> edits = removals(inner, strays);
    edits.push_back({{inner.span().end, inner.span().end}, ", " + sourceOf(site.document, strays)});
    // A lone key such as "id" or "name" could as well describe the inner object.
    const bool specific = strays.size() > 1 || readings::wordsOf(keyOf(*strays[0]).text()).size() > 1;
    const bool certain = specific && innerOutline.closed && inner.after() == site.value.after();
    cures.push_back({"Moved a key out of an object", memberSpan(*strays[0]), std::move(edits), nullptr,
                     certain ? "" : "this key was moved out of the object that held it, which it may have described"});
    return true;
}

} // namespace

bool restyleKeys(const Site& site, Cures& cures)
{
    const Outline& outline = site.place.outline;
    bool anyUnknown = false;
    for (const auto member : site.value.members())
        anyUnknown |= !outline.declares(member.key.text());
    if (!anyUnknown || outline.members.empty())
        return false;

    struct Spellings {
        std::vector<const Value*> written;
        std::vector<std::string_view> declared;
    };
    std::map<std::string, Spellings> byWords;
    for (const auto member : site.value.members())
        byWords[readings::squeezed(member.key.text())].written.push_back(&member.key);
    for (const auto& member : outline.members)
        byWords[readings::squeezed(member.first)].declared.emplace_back(member.first);
    const size_t before = cures.size();
    for (const auto& [words, spellings] : byWords) {
        const auto& [written, declared] = spellings;
        if (written.size() == 1 && declared.size() == 1 && written[0]->text() != declared[0])
            cures.push_back(
                {"Matched the style of a key", written[0]->span(), {{written[0]->span(), quote(declared[0])}}});
    }
    return cures.size() > before;
}

bool moveMembers(const Site& site, Cures& cures)
{
    constexpr size_t mostMembers = 300;
    const Outline& outline = site.place.outline;
    if (!site.value.isObject() || site.value.size() > mostMembers || outline.members.size() > mostMembers)
        return false;
    for (const std::string& key : outline.required) {
        if (!site.value.find(key) && outline.member(key).wants(Kind::Object) && nestMembers(site, key, cures))
            return true;
    }
    for (const auto member : site.value.members()) {
        if (member.value.isObject() && member.value.size() <= mostMembers && liftMembers(site, member.value, cures))
            return true;
    }
    return false;
}

void dropNulls(const Value& object, const std::vector<const Value*>& nulls, Cures& cures)
{
    if (nulls.empty())
        return;
    std::vector<Edit> edits = removals(object, nulls);
    for (size_t i = 0; i < nulls.size(); ++i)
        cures.push_back({"Removed null from an optional key", memberSpan(*nulls[i]), {std::move(edits[i])}, nulls[i]});
}

void dropEqualRepeats(const Value& root, Cures& cures)
{
    for (const Value* object = &root; object != root.after(); ++object) {
        std::unordered_map<std::string_view, const Value*> firsts;
        size_t previousEnd = 0;
        for (const auto [key, value] : object->members()) {
            if (const auto [first, added] = firsts.emplace(key.text(), &value); !added && equal(*first->second, value))
                cures.push_back({"Removed a key repeated with the same value",
                                 memberSpan(value),
                                 {{{previousEnd, value.span().end}, {}}}});
            previousEnd = value.span().end;
        }
    }
}

} // namespace mendbench::repair
