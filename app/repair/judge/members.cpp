#include "readings/keys.h"
#include "readings/readings.h"
#include "readings/words.h"
#include "repair/judge/change_finder.h"

namespace mendbench::repair {

using namespace json;
using enum ChangeKind;

namespace {

/// Pairing is quadratic, so beyond this many leftovers none are paired, which leads to a review.
constexpr size_t mostPaired = 100;

/// An object, or a list of them, all of whose keys the outline declares. Such a value shows by itself what it is.
bool isRecordOf(const Value& value, const Outline& outline)
{
    if (value.isArray())
        return value.size() > 0 && isRecordOf(firstChild(value), outline.item());
    bool declared = value.size() > 1;
    for (const auto member : value.members())
        declared = declared && outline.declares(member.key.text());
    return declared;
}

bool isEmptyIn(const Value& object, std::string_view key)
{
    return !object.find(key) || isBlankValue(*object.find(key));
}

void collectWantingWords(const Value& value, const Outline& outline, std::set<std::string>& words)
{
    for (const auto& member : outline.members) {
        if (value.isObject() && isEmptyIn(value, member.first))
            std::ranges::copy(readings::wordsOf(member.first), std::inserter(words, words.end()));
    }
    for (const auto [key, member] : value.members())
        collectWantingWords(member, outline.member(key.text()), words);
    for (const Value& item : value.items())
        collectWantingWords(item, outline.item(), words);
}

} // namespace

void ChangeFinder::compareObjects(const Value& before, const Value& after, const Spot& spot)
{
    std::unordered_map<std::string_view, std::pair<const Value*, const Value*>> pairs;
    for (const auto [key, value] : after.members())
        pairs[key.text()].second = &value;
    // Of a repeated key's values, the one that was kept is the counterpart.
    for (const auto [key, value] : before.members()) {
        const auto pair = pairs.find(key.text());
        if (pair != pairs.end() && (!pair->second.first || equal(value, *pair->second.second)))
            pair->second.first = &value;
    }
    Leftovers olds;
    for (const auto [key, value] : before.members()) {
        const auto pair = pairs.find(key.text());
        if (pair == pairs.end())
            olds.push_back({&value, std::string(key.text())});
        else if (pair->second.first == &value)
            compare(value, *pair->second.second, spot.member(key.text()));
        else
            m_changes.addChosen(
                value, pair->second.second,
                concat("of two values, the repair chose ", preview(*pair->second.second), " over ", preview(value)));
    }
    Leftovers news;
    for (const auto [key, value] : after.members()) {
        if (!pairs[key.text()].first)
            news.push_back({&value, std::string(key.text()), &spot.outline.member(key.text())});
    }
    // A key that the schema declares, and accepted, had no reason to move.
    Leftovers settled;
    std::erase_if(olds, [&](const Leftover& old) {
        const bool stays = spot.outline.declares(old.path) && !m_original.isUnexpected(*old.value);
        if (stays)
            settled.push_back(old);
        return stays;
    });
    pairMoved(olds, news, spot.outline);
    pairUnrelated(olds, news);
    for (const Leftovers* dropped : {&settled, &olds}) {
        for (const Leftover& old : *dropped)
            noteDroppedMember(*old.value, after, spot);
    }
    for (const Leftover& added : news)
        noteInvented(*added.value, "the original does not hold this");
}

/// Pairs the leftovers whose paths name the same thing, opening objects on either side to reach their members.
void ChangeFinder::pairMoved(Leftovers& olds, Leftovers& news, const Outline& outline)
{
    const auto belongs = [&](const Leftover& old, const Leftover& added) {
        // Into the one container that declares it, a key may keep its name: `email` to `customer/email`.
        const bool nested = added.path.contains('/') && old.path == keyOf(*added.value).text() &&
                            std::ranges::count_if(outline.members, [&](const auto& member) {
                                return member.second->declares(old.path);
                            }) == 1;
        const bool isRecord = isRecordOf(*old.value, *added.outline);
        return nested || readings::nameSameThing(old.path, added.path, isRecord) ||
               (isRecord && readings::isNeutralKey(old.path));
    };
    const auto openObjects = [](Leftovers& side) {
        Leftovers opened;
        for (const Leftover& outer : side) {
            if (!outer.value->isObject() || outer.value->size() == 0)
                opened.push_back(outer);
            for (const auto [key, value] : outer.value->members())
                opened.push_back({&value, concat(outer.path, "/", key.text()),
                                  outer.outline ? &outer.outline->member(key.text()) : nullptr});
        }
        return opened;
    };
    // Returns whether it paired any.
    const auto pairUp = [&](Leftovers& from, Leftovers& to) {
        std::vector<std::pair<size_t, size_t>> matches;
        for (size_t a = 0; a < from.size() && from.size() <= mostPaired && to.size() <= mostPaired; ++a) {
            for (size_t b = 0; b < to.size(); ++b) {
                if (belongs(from[a], to[b]))
                    matches.emplace_back(a, b);
            }
        }
        for (const auto& [a, b] : matches) {
            if (std::ranges::count_if(
                    matches, [&a = a, &b = b](const auto& other) { return other.first == a || other.second == b; }) > 1)
                continue;
            noteMoved(Form, from[a], to[b]);
            from[a].value = to[b].value = nullptr;
        }
        const auto paired = [](const Leftover& leftover) { return leftover.value == nullptr; };
        std::erase_if(from, paired);
        return std::erase_if(to, paired) > 0;
    };
    pairUp(olds, news);
    for (const auto& [openOld, openNew] : {std::pair(false, true), std::pair(true, false), std::pair(true, true)}) {
        if (olds.empty() || news.empty())
            return;
        Leftovers from = openOld ? openObjects(olds) : olds;
        Leftovers to = openNew ? openObjects(news) : news;
        if (pairUp(from, to)) {
            olds = std::move(from);
            news = std::move(to);
        }
    }
}

/// What is left is unfaithful whatever it is paired with. Pairing the evident cases only makes them easier to review.
void ChangeFinder::pairUnrelated(Leftovers& olds, Leftovers& news)
{
    if (olds.size() > mostPaired || news.size() > mostPaired)
        return;
    const bool onePair = olds.size() == 1 && news.size() == 1;
    std::erase_if(olds, [&](const Leftover& old) {
        const auto added = std::ranges::find_if(news, [&](const Leftover& other) {
            return equal(*old.value, *other.value) ||
                   (onePair && old.value->isContainer() && old.value->kind() == other.value->kind());
        });
        if (added == news.end())
            return false;
        noteMoved(Chosen, old, *added);
        news.erase(added);
        return true;
    });
}

void ChangeFinder::noteMoved(ChangeKind kind, const Leftover& from, const Leftover& to)
{
    const Value& oldKey = keyOf(*from.value);
    const Value& newKey = keyOf(*to.value);
    if (kind == Chosen)
        m_changes.addChosen(
            oldKey, &newKey,
            concat("the repair took ", quote(shortened(from.path, 60)), " to mean ", quote(shortened(to.path, 60))));
    else
        m_changes.add(kind, &oldKey, &newKey, concat("moved from ", m_original.locator().pointer(oldKey)));
    compare(*from.value, *to.value, {newKey.text(), *to.outline, true});
}

void ChangeFinder::noteDroppedMember(const Value& value, const Value& holder, const Spot& spot)
{
    const Outline& outline = spot.outline;
    const std::string_view key = keyOf(value).text();
    const bool unexpected = m_original.isUnexpected(value) || (spot.moved && outline.closed && !outline.declares(key));
    const bool wrong = m_original.holdsFault(value) || m_original.isRefused(value) ||
                       (spot.moved && value.isNull() && !outline.member(key).allows(Kind::Null));
    if (value.isNull() && !m_original.guessAbout(value) && (unexpected || wrong))
        m_changes.add(AskedFor, &value, nullptr, "null was removed from an optional key");
    else if (unexpected && !isWanted(value, holder, outline))
        m_changes.add(AskedFor, &value, nullptr, "the schema has no place for it, and it was removed");
    else if (unexpected || wrong)
        m_changes.addChosen(value, nullptr);
    else
        noteDroppedUnasked(value, holder);
}

/// Whether the value of an unexpected key may have been meant for a field: one that is left empty, or that holds
/// another value under another spelling of the key.
bool ChangeFinder::isWanted(const Value& value, const Value& holder, const Outline& outline)
{
    const std::string_view key = keyOf(value).text();
    if (outline.others && outline.others != &Outline::anything())
        return true; // an entry of a map
    for (const auto& [name, field] : outline.members) {
        const bool fits = value.isContainer() || field->allows(value.kind()) || field->allows(Kind::Array) ||
                          field->allows(Kind::Object) ||
                          !readings::readingsOf(value, {name, *field, m_currencies}).empty() ||
                          (value.isString() && value.text().size() < 40);
        if (isEmptyIn(holder, name) ? fits : readings::nameSameThing(key, name) && !equal(value, *holder.find(name)))
            return true;
    }
    if (!m_wantingWords)
        collectWantingWords(m_final.root(), m_contract.schema->outline(), m_wantingWords.emplace());
    return std::ranges::any_of(readings::wordsOf(key),
                               [&](const std::string& word) { return m_wantingWords->contains(word); });
}

} // namespace mendbench::repair
