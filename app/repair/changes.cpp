#include "repair/changes.h"

#include "repair/original.h"
#include "schema/keywords.h"
#include "json/decimal.h"
#include "json/diff.h"

#include <array>

namespace mendbench::repair {
namespace {

using namespace json;
using enum ChangeKind;

constexpr size_t shownLength = 200;
constexpr std::string_view cutOffNote = "the original is cut off here, so any ending is a guess";

/// The same content, whichever of the two is in quotes.
bool sameContent(const Value& left, const Value& right)
{
    if (left.isString() == right.isString())
        return equal(left, right);
    const Document unquoted(trimmed((left.isString() ? left : right).text()));
    return unquoted.ok() && equal(unquoted.root(), left.isString() ? right : left);
}

uint64_t contentHash(const Value& value, uint64_t ownHash)
{
    return value.isString() && isNumber(value.text()) ? hash(Document(value.text()).root()) : ownHash;
}

/// What is left of a text without its quotes, escapes, brackets and layout.
std::string substance(std::string_view text)
{
    std::string out;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\' && isOneOf(byteAt(text, at + 1), "nrt"))
            ++at;
        else if (!isSpace(text[at]) && !isOneOf(text[at], "\"'\\,{}[]"))
            out += text[at];
    }
    return out;
}

class Comparison {
public:
    Comparison(const Original& original, const Document& final, const schema::Contract& contract)
        : m_original(original)
        , m_final(final)
        , m_contract(contract)
        , m_locator(final.root())
        , m_finalHashes(hashAll(final.root()))
    {
    }

    std::vector<Change> run()
    {
        if (!m_original.hasJson()) {
            noteInvented(m_final.root(), "the original holds no JSON that can be read");
        } else if (onlyQuotesWereSettled()) {
            m_changes.push_back({Form, {}, {}, {}, "Settled where strings end; the text is the same"});
        } else {
            const Value& root = m_original.document().root();
            m_originalHashes = hashAll(root);
            noteSalvage();
            if (root.kind() == m_final.root().kind() || !(root.isContainer() || m_final.root().isContainer()))
                compare(root, m_final.root());
            else
                replaceWhole(root, m_final.root());
            settleLeftovers();
        }
        std::ranges::stable_sort(m_changes, std::greater(), &Change::kind);
        return std::move(m_changes);
    }

private:
    /// A value with no counterpart in place. `holder` is the final container that it would be restored to.
    struct Removed {
        const Value* value;
        const Value* holder = nullptr;
        const Value* next = nullptr;
    };

    uint64_t oldHash(const Value& value) const { return m_originalHashes[&value - &m_original.document().root()]; }
    uint64_t newHash(const Value& value) const { return m_finalHashes[&value - &m_final.root()]; }

    bool onlyQuotesWereSettled() const
    {
        const auto& fixes = m_original.salvaged().fixes;
        const auto unclear = [](const Fix& fix) { return fix.doubt == Fault::AmbiguousQuote; };
        const auto otherDoubt = [&](const Fix& fix) {
            return fix.doubt && !unclear(fix) && fix.doubt != Fault::Unexpected;
        };
        if (std::ranges::none_of(fixes, unclear) || std::ranges::any_of(fixes, otherDoubt))
            return false;
        const Span answer = m_original.salvaged().origin(m_original.document().root().span());
        return substance(answer.in(m_original.text())) == substance(m_final.text());
    }

    bool hasRoomFor(ChangeKind kind) { return ++m_counts[static_cast<size_t>(kind)] <= schema::maxListedProblems; }

    Change* note(ChangeKind kind, const Value* before, const Value* after, std::string_view text)
    {
        if (!hasRoomFor(kind))
            return nullptr;
        Change& change = m_changes.emplace_back(
            Change{kind, after ? m_locator.pointer(*after) : m_original.locator().pointer(*before)});
        change.note = text;
        std::string_view beforeSource;
        if (before) {
            change.beforeSpan = m_original.salvaged().origin(before->span());
            beforeSource = change.beforeSpan->in(m_original.text());
            change.before =
                m_original.doubtAbout(*before) ? shortened(beforeSource, shownLength) : preview(*before, shownLength);
        }
        if (after) {
            change.afterSpan = after->span();
            change.after = preview(*after, shownLength);
        }
        if (before && after && before->isString() && after->isString() &&
            countCharacters(before->text()) > shownLength) {
            const auto [old, fresh] = fromDifference(beforeSource, m_final.source(*after), shownLength / 4);
            change.before = shortened(old, shownLength);
            change.after = shortened(fresh, shownLength);
        }
        return &change;
    }

    void noteInvented(const Value& value, std::string_view reason)
    {
        if (!value.isObject() || value.size() == 0)
            note(Invented, nullptr, &value, reason);
        for (const auto member : value.members())
            note(Invented, nullptr, &member.value, reason);
    }

    /// Lists what was done to read the original at all.
    void noteSalvage()
    {
        const Mending& salvaged = m_original.salvaged();
        const bool isFinal = salvaged.text == m_final.text();
        for (const Fix& fix : salvaged.fixes) {
            ChangeKind kind = Form;
            std::string_view text = fix.name;
            if (fix.doubt && (isCutOff(*fix.doubt) || fix.doubt == Fault::Elision)) {
                kind = Invented;
                text = fix.doubt == Fault::Elision ? "the original left content out here" : cutOffNote;
            } else if (fix.doubt == Fault::TwoAnswers || fix.doubt == Fault::Fragment ||
                       fix.doubt == Fault::Unexpected) {
                kind = NotAskedFor;
                text = fix.doubt == Fault::TwoAnswers ? "the original gives two answers, and one was dropped"
                                                      : "text that could not be placed was dropped";
            } else if (fix.doubt == Fault::AmbiguousQuote || fix.doubt == Fault::AmbiguousNumber ||
                       (fix.doubt == Fault::MissingValue && fix.after.size() == 0)) {
                kind = Invented;
                text = "the original can be read in more than one way here";
            } else if (fix.doubt) {
                continue;
            }
            if (!hasRoomFor(kind))
                continue;
            m_changes.push_back({kind, m_original.locator().pointer(m_original.valueAt(fix.after.start)),
                                 shortened(fix.before.in(m_original.text()), shownLength),
                                 kind == Form ? shortened(fix.after.in(salvaged.text), shownLength) : "",
                                 std::string(text), fix.before});
            if (isFinal)
                m_changes.back().afterSpan = fix.after;
        }
    }

    void replaceWhole(const Value& before, const Value& after)
    {
        m_removed.push_back({&before});
        m_added.push_back(&after);
    }

    void compare(const Value& before, const Value& after, bool renamed = false)
    {
        if (before.isObject() && after.isObject())
            return compareObjects(before, after);
        if (before.isArray() && after.isArray())
            return compareArrays(before, after);
        const auto doubt = m_original.doubtAbout(before);
        if (doubt == Fault::NotFinite && after.isNull())
            note(AskedFor, &before, &after, "JSON has no such number");
        else if (doubt && isCutOff(*doubt) && !equal(before, after))
            noteFinished(before, after);
        else if (doubt == Fault::MissingValue || (doubt && !equal(before, after)))
            note(Invented, &before, &after, "the original has no readable value here");
        else if (equal(before, after))
            return;
        else if (sameContent(before, after) && m_original.isWrong(before))
            note(Form, &before, &after, "only its quotes changed");
        else if (before.isNull() || (before.isString() && isBlank(before.text())) ||
                 (before.isContainer() && before.size() == 0))
            note(Invented, &before, &after, "a blank value was filled in");
        else if ((before.isContainer() || after.isContainer()) && m_original.isWrong(before))
            replaceWhole(before, after);
        else if (m_original.isWrong(before) || (renamed && wouldFail(before, after)))
            note(AskedFor, &before, &after, "it broke the schema or a rule");
        else if (Change* change = note(NotAskedFor, &before, &after, "it broke nothing, yet was changed"))
            change->restore = Edit{after.span(), std::string(m_original.document().source(before))};
    }

    /// This says all that the cut itself did, so the two are listed as one.
    void noteFinished(const Value& before, const Value& after)
    {
        if (note(Invented, &before, &after, "a cut-off value was finished"))
            std::erase_if(m_changes, [](const Change& change) { return change.note == cutOffNote; });
    }

    /// A value under a misspelt key was never judged; this judges it in its new place.
    bool wouldFail(const Value& before, const Value& after)
    {
        constexpr size_t mostBytesJudged = 32 << 20;
        m_bytesJudged += m_final.text().size();
        if (m_bytesJudged > mostBytesJudged)
            return false;
        const std::string trial =
            applyEdits(m_final.text(), {{after.span(), std::string(m_original.document().source(before))}});
        const auto problems = schema::judge(trial, m_contract).problems;
        return std::ranges::any_of(
            problems, [&](const schema::Problem& problem) { return problem.span.start == after.span().start; });
    }

    void compareObjects(const Value& before, const Value& after)
    {
        std::unordered_map<std::string_view, std::pair<const Value*, const Value*>> pairs;
        for (const auto [key, value] : after.members())
            pairs[key.text()].second = &value;
        // Of a repeated key's values, the one that was kept is the counterpart.
        for (const auto [key, value] : before.members()) {
            const auto pair = pairs.find(key.text());
            if (pair != pairs.end() && (!pair->second.first || oldHash(value) == newHash(*pair->second.second)))
                pair->second.first = &value;
        }
        std::vector<std::string_view> newKeys;
        for (const auto member : after.members()) {
            if (!pairs[member.key.text()].first)
                newKeys.push_back(member.key.text());
        }
        for (const auto [key, value] : before.members()) {
            const auto pair = pairs.find(key.text());
            if (pair != pairs.end() && pair->second.first == &value) {
                compare(value, *pair->second.second);
                continue;
            }
            const bool movable = newKeys.size() < 100 && pair == pairs.end() &&
                                 (m_original.isMisplaced(value) || m_original.isStray(value));
            if (const auto meant = movable ? schema::nearMiss(key.text(), newKeys) : std::nullopt) {
                const Value& renamed = *pairs[*meant].second;
                std::erase(newKeys, *meant);
                note(Form, &key, &renamed - 1, "a key was renamed");
                compare(value, renamed, true);
            } else {
                m_removed.push_back({&value, &after});
            }
        }
        for (const std::string_view key : newKeys)
            m_added.push_back(pairs[key].second);
    }

    void compareArrays(const Value& before, const Value& after)
    {
        std::array<std::vector<const Value*>, 2> items;
        std::array<std::vector<uint64_t>, 2> hashes;
        for (const int side : {0, 1}) {
            for (const Value& item : (side == 0 ? before : after).items()) {
                items[side].push_back(&item);
                hashes[side].push_back(side == 0 ? oldHash(item) : newHash(item));
            }
        }
        std::vector<Hunk> hunks{{{0, before.size()}, {0, after.size()}}};
        if (before.size() != after.size())
            hunks = diffSequences(hashes[0], hashes[1]);
        for (const Hunk& hunk : hunks) {
            size_t b = hunk.after.start;
            for (size_t a = hunk.before.start; a < hunk.before.end; ++a) {
                // Where items were dropped, the faulty ones are the likeliest to be those.
                const bool spare = hunk.before.end - a > hunk.after.end - b;
                if (b < hunk.after.end && !(spare && isFaulty(*items[0][a])))
                    compare(*items[0][a], *items[1][b++]);
                else
                    m_removed.push_back({items[0][a], &after, b < after.size() ? items[1][b] : nullptr});
            }
            m_added.insert(m_added.end(), items[1].begin() + b, items[1].begin() + hunk.after.end);
        }
    }

    bool isFaulty(const Value& value) const { return m_original.isWrong(value) || m_original.doubtAbout(value); }

    /// Pairs what was added with what had to leave its place; the rest was invented or dropped.
    void settleLeftovers()
    {
        for (const Removed& removed : m_removed) {
            const Value& top = *removed.value;
            if (!m_original.isMisplaced(top) && !m_original.isStray(top) && !m_original.isWrong(top))
                continue;
            for (const Value* node = top.after(); node-- != &top;) {
                if (!node->isKey() && !m_original.doubtAbout(*node))
                    m_movable[contentHash(*node, oldHash(*node))].push_back(node);
            }
        }
        for (const Value* added : m_added)
            placeAdded(*added);
        for (const Removed& removed : m_removed)
            noteDropped(removed, *removed.value);
    }

    void placeAdded(const Value& value)
    {
        auto& sources = m_movable[contentHash(value, newHash(value))];
        const auto touched = [&](const Value* source) {
            return m_moved.contains(source) || m_emptied.contains(source);
        };
        while (!sources.empty() && touched(sources.back()))
            sources.pop_back();
        if (!sources.empty() && sameContent(*sources.back(), value)) {
            const Value& source = *sources.back();
            for (const Value* node = &source; node != source.after(); ++node)
                m_moved.insert(node);
            for (const Value* node = m_original.locator().parent(source); node && m_emptied.insert(node).second;)
                node = m_original.locator().parent(*node);
            note(Form, &source, &value,
                 concat("moved from ",
                        &source == &m_original.document().root() ? "the top" : m_original.locator().pointer(source)));
            return;
        }
        if (value.size() == 0)
            note(Invented, nullptr, &value, "the original does not hold this");
        for (const Value* child = &value + 1; child != value.after(); child = child->after()) {
            if (!child->isKey())
                placeAdded(*child);
        }
    }

    void noteDropped(const Removed& removed, const Value& value)
    {
        if (m_moved.contains(&value))
            return;
        if (m_emptied.contains(&value)) {
            for (const Value* child = &value + 1; child != value.after(); child = child->after()) {
                if (!child->isKey())
                    noteDropped({child}, *child);
            }
        } else if (m_original.isMisplaced(value) || isFaulty(value)) {
            note(AskedFor, &value, nullptr, "it broke the schema or a rule, and was removed");
        } else if (Change* change = note(NotAskedFor, &value, nullptr, "it broke nothing, yet was dropped");
                   change && removed.holder) {
            const std::string_view source = m_original.document().source(value);
            const size_t at = removed.next ? removed.next->span().start : 0;
            change->restore = removed.next ? Edit{{at, at}, concat(source, ", ")}
                                           : appendChild(m_final, *removed.holder,
                                                         removed.holder->isObject() ? (&value)[-1].text() : "", source);
        }
    }

    const Original& m_original;
    const Document& m_final;
    const schema::Contract& m_contract;
    Locator m_locator;
    std::vector<uint64_t> m_finalHashes;
    std::vector<uint64_t> m_originalHashes;
    std::vector<Removed> m_removed;
    std::vector<const Value*> m_added;
    std::unordered_map<uint64_t, std::vector<const Value*>> m_movable;
    std::unordered_set<const Value*> m_moved;
    std::unordered_set<const Value*> m_emptied; ///< containers that something has moved out of
    std::vector<Change> m_changes;
    std::array<size_t, 4> m_counts{};
    size_t m_bytesJudged = 0;
};

} // namespace

std::string_view changeKindName(ChangeKind kind)
{
    constexpr std::array<std::string_view, 4> names = {"form", "asked_for", "not_asked_for", "invented"};
    return names[static_cast<size_t>(kind)];
}

std::vector<Change> listChanges(std::string_view original, std::string_view final, const schema::Contract& contract,
                                bool truncated)
{
    const Document document(final);
    if (!document.ok() || original == final)
        return {};
    try {
        return Comparison(Original(original, contract, truncated), document, contract).run();
    } catch (const schema::EvaluationError& error) {
        return {{NotAskedFor, {}, {}, {}, concat("the original could not be compared: ", error.what())}};
    }
}

} // namespace mendbench::repair
