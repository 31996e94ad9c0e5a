#include "repair/judge/change_finder.h"

#include "readings/keys.h"
#include "readings/readings.h"
#include "json/diff.h"

namespace mendbench::repair {

using namespace json;
using enum ChangeKind;

namespace {

/// `"a, b"` and `["a", "b"]`.
bool isSplitInto(const Value& text, const Value& list)
{
    if (!text.isString() || !list.isArray())
        return false;
    const auto parts = readings::listedParts(text.text());
    auto part = parts.begin();
    bool same = parts.size() == list.size();
    for (const Value& item : list.items()) {
        // "1,500" is one number, not two.
        same = same && !item.isContainer() && *part++ == item.text() && (item.isString() || text.text().contains(", "));
    }
    return same && !readings::saysNothing(text.text());
}

} // namespace

bool isBlankValue(const Value& value)
{
    return value.isNull() || (value.isString() && isBlank(value.text())) || (value.isContainer() && value.size() == 0);
}

ChangeFinder::ChangeFinder(const Original& original, const Document& final, const schema::Contract& contract)
    : m_original(original)
    , m_final(final)
    , m_contract(contract)
    , m_changes(original, final)
    , m_currencies(original.hasJson() ? original.document().root() : final.root())
{
}

std::vector<Change> ChangeFinder::run()
{
    if (m_original.hasJson())
        compare(m_original.document().root(), m_final.root(), {{}, m_contract.schema->outline()});
    else
        noteInvented(m_final.root(), "the original holds no JSON that can be read");
    return m_changes.finish();
}

void ChangeFinder::compare(const Value& before, const Value& after, const Spot& spot)
{
    if (before.isContainer() && after.isContainer() && before.text() == after.text() && !m_original.holdsFault(before))
        return;
    if (before.isObject() && after.isObject())
        compareObjects(before, after, spot);
    else if (before.isArray() && after.isArray())
        compareArrays(before, after, spot);
    else if (!before.isContainer() && !after.isContainer())
        compareScalars(before, after, spot);
    else if (!compareRepackaged(before, after, spot))
        noteReplaced(before, after, spot);
}

void ChangeFinder::compareScalars(const Value& before, const Value& after, const Spot& spot)
{
    const auto guess = m_original.guessAbout(before);
    const bool same = equal(before, after);
    if (same && (!guess || guess == Fault::AmbiguousQuote || isCutOff(*guess)))
        return; // a cut is listed with the fixes
    const bool bareInObject =
        (guess == Fault::Unreadable || guess == Fault::AmbiguousNumber) && m_original.isMember(before);
    const bool mayBeRead = !same && (!guess || bareInObject);
    if (mayBeRead && readings::confirms(before, after, {spot.key, spot.outline, m_currencies}) &&
        (guess || m_original.isWrong(before) || wouldFail(before, after))) {
        const bool onlyQuotes = before.text() == after.text();
        m_changes.add(onlyQuotes ? Form : AskedFor, &before, &after,
                      onlyQuotes ? "only its quotes changed" : "the same value, spelt as the schema wants");
    } else {
        noteReplaced(before, after, spot);
    }
}

/// One value in a container more or less, or text split into a list.
bool ChangeFinder::compareRepackaged(const Value& before, const Value& after, const Spot& spot)
{
    if (isBlankValue(before) || m_original.guessAbout(before) || !(m_original.isWrong(before) || spot.moved))
        return false;
    if (isSplitInto(before, after)) {
        m_changes.add(Form, &before, &after, "text was made a list");
        return true;
    }
    const std::string_view wrapper = before.isObject() && before.size() == 1 ? keyOf(firstChild(before)).text() : "";
    const bool namesItself = wrapper == "name" && after.isString();
    const bool needless = before.isArray() ? before.size() == 1 && !after.isString()
                                           : !wrapper.empty() && (namesItself || readings::isNeutralKey(wrapper) ||
                                                                  readings::nameSameThing(wrapper, spot.key));
    if (needless) {
        m_changes.add(Form, &before, &after, "a needless container was removed");
        compare(firstChild(before), after, spot.afterMove());
        return true;
    }
    // The key of a new object says what the value is, so the schema must have left no choice of one.
    const bool settled = after.isArray() ? !(before.isString() && readings::saysNothing(before.text()))
                                         : spot.outline.members.size() == 1 && before.isContainer();
    if (after.size() != 1 || !settled)
        return false;
    m_changes.add(Form, &before, &after, "it was put in a container");
    const Value& inner = firstChild(after);
    compare(before, inner, (after.isArray() ? spot.item() : spot.member(keyOf(inner).text())).afterMove());
    return true;
}

void ChangeFinder::noteReplaced(const Value& before, const Value& after, const Spot& spot)
{
    const auto guess = m_original.guessAbout(before);
    if (guess && isCutOff(*guess))
        m_changes.add(Invented, &before, &after, "a cut-off value was finished");
    else if (guess == Fault::MissingValue || guess == Fault::Elision || guess == Fault::Unexpected)
        m_changes.add(Invented, &before, &after, "the original has no readable value here");
    else if (isBlankValue(before))
        m_changes.add(Invented, &before, &after, "a blank value was filled in");
    else if (guess || m_original.isWrong(before) || (spot.moved && wouldFail(before, after)))
        m_changes.addChosen(before, &after);
    else if (Change* change = m_changes.add(NotAskedFor, &before, &after, "it broke nothing, yet was changed"))
        change->restore = Edit{after.span(), std::string(m_original.document().source(before))};
}

void ChangeFinder::compareArrays(const Value& before, const Value& after, const Spot& spot)
{
    std::array<std::vector<const Value*>, 2> items;
    for (const Value& item : before.items()) {
        if (before.size() > after.size() && m_original.isDuplicate(item))
            m_changes.add(AskedFor, &item, nullptr, "a duplicate was removed");
        else
            items[0].push_back(&item);
    }
    for (const Value& item : after.items())
        items[1].push_back(&item);
    const auto& [olds, news] = items;
    std::vector<Hunk> hunks{{{0, olds.size()}, {0, news.size()}}};
    if (olds.size() != news.size()) {
        std::array<std::vector<uint64_t>, 2> hashes;
        for (const int side : {0, 1})
            std::ranges::transform(items[side], std::back_inserter(hashes[side]),
                                   [](const Value* item) { return hash(*item); });
        hunks = diffSequences(hashes[0], hashes[1]);
    }
    for (const Hunk& hunk : hunks) {
        size_t b = hunk.after.start;
        for (size_t a = hunk.before.start; a < hunk.before.end; ++a) {
            // Where items were dropped, the faulty ones are the likeliest to be those.
            const bool faulty = hunk.before.end - a > hunk.after.end - b && m_original.holdsFault(*olds[a]);
            if (b < hunk.after.end && !faulty)
                compare(*olds[a], *news[b++], spot.item());
            else if (faulty || m_original.isWrong(before))
                m_changes.addChosen(*olds[a], nullptr);
            else
                noteDroppedUnasked(*olds[a], after, b < news.size() ? news[b] : nullptr);
        }
        for (; b < hunk.after.end; ++b)
            noteInvented(*news[b], "the original does not hold this");
    }
}

void ChangeFinder::noteInvented(const Value& value, std::string_view reason)
{
    if (!value.isObject() || value.size() == 0)
        m_changes.add(Invented, nullptr, &value, reason);
    for (const auto member : value.members())
        m_changes.add(Invented, nullptr, &member.value, reason);
}

void ChangeFinder::noteDroppedUnasked(const Value& value, const Value& holder, const Value* next)
{
    Change* change = m_changes.add(NotAskedFor, &value, nullptr, "it broke nothing, yet was dropped");
    if (!change)
        return;
    const std::string_view source = m_original.document().source(value);
    change->restore = next ? Edit{{next->span().start, next->span().start}, concat(source, ", ")}
                           : appendChild(m_final, holder, holder.isObject() ? keyOf(value).text() : "", source);
}

/// Judges the old value in the new one's place. Past a bounded amount of work it says no, which leads to a review.
bool ChangeFinder::wouldFail(const Value& before, const Value& after)
{
    constexpr size_t mostBytesJudged = 32 << 20;
    m_bytesJudged += m_final.text().size();
    if (m_bytesJudged > mostBytesJudged)
        return false;
    const std::string trial =
        applyEdits(m_final.text(), {{after.span(), std::string(m_original.document().source(before))}});
    return !schema::judge(trial, m_contract).valid();
}

} // namespace mendbench::repair
