#include "repair/review.h"

#include "json/pointer.h"

#include <set>

namespace mendbench::repair {
namespace {

using namespace json;

/// With `limit`, values are shortened to that.
std::string titleOf(const Change& change, size_t limit)
{
    const std::string place = placeOf(change.pointer);
    const std::string before = shortened(change.before, limit);
    const std::string after =
        shortened(change.lesson && change.after.empty() ? change.lesson->to : change.after, limit);
    if (change.ofKey)
        return concat("the key ", before, " to ", place);
    const std::string what = !before.empty() && !after.empty() ? concat(before, " to ", after)
                             : !after.empty()                  ? concat(after, " added")
                             : change.noteShowsValues ? concat(before, " dropped")
                                                      : concat(before, before.empty() ? "" : ": ", change.note);
    return concat(place, place.empty() ? "" : " ", what);
}

std::string titleOf(const Proposal& proposal, size_t limit)
{
    std::vector<std::string> titles;
    for (const Change& change : proposal.changes) {
        if (std::string title = titleOf(change, limit); std::ranges::count(titles, title) == 0)
            titles.push_back(std::move(title));
    }
    return joined(titles, "; ");
}

/// What alike proposals share. A change that is shown only in part may differ in the rest.
std::string likenessOf(const Proposal& proposal)
{
    std::string likeness = titleOf(proposal, SIZE_MAX);
    const bool isWhole = !likeness.contains("…");
    return isWhole ? likeness : proposal.key + likeness;
}

template <typename Alter>
Decisions::ByCase altered(std::span<const Proposal> proposals, const Decisions& earlier, Alter alter)
{
    Decisions::ByCase changed;
    for (const Proposal& proposal : proposals) {
        const Decision* known = earlier.find(proposal.key);
        Decision& decision = changed.try_emplace(proposal.key, known ? *known : Decision()).first->second;
        decision.id = proposal.subject.id;
        alter(decision, proposal);
    }
    return changed;
}

void expect(Decision& decision, std::string_view output)
{
    decision.expected = compact(Document(output).root());
    std::erase(decision.rejected, Decisions::digestOfJson(output));
}

bool sameJson(std::string_view left, std::string_view right)
{
    const Document one(left);
    const Document other(right);
    return one.ok() && other.ok() && equal(one.root(), other.root());
}

/// A proposal's output with the values under review taken from a correction of an alike one, change by change.
std::string withValuesOf(const Proposal& proposal, const Proposal& shown, const std::string& correction)
{
    std::string output = proposal.output;
    for (const Change& change : proposal.changes) {
        const auto model = std::ranges::find(shown.changes, titleOf(change, SIZE_MAX),
                                             [](const Change& other) { return titleOf(other, SIZE_MAX); });
        if (model == shown.changes.end() ||
            sourceAt(correction, model->pointer) == sourceAt(shown.output, model->pointer))
            continue;
        const std::string value = sourceAt(correction, model->pointer);
        output = value.empty() ? withoutValue(output, change.pointer) : withValue(output, change.pointer, value);
    }
    return output;
}

/// The proposal's changes or, if it was corrected, the correction's.
std::vector<Change> decidedChanges(const Proposal& proposal, const Decisions& decisions,
                                   std::span<const TaughtFix> known)
{
    if (rulingOn(proposal, decisions) != Ruling::Corrected)
        return proposal.changes;
    return listChanges(proposal.subject.output, decisions.find(proposal.key)->expected, proposal.contract,
                       proposal.subject.truncated, known);
}

void addSupport(std::vector<Support>& found, const std::string& folded, const Value& value, bool ofNewValue)
{
    constexpr size_t mostFound = 50;
    for (const Value* node = &value; node != value.after() && found.size() < mostFound; ++node) {
        if (node->isKey() || !(node->isString() || node->isNumber()) || isBlank(node->text()))
            continue;
        const std::string needle = foldCase(trimmed(node->text()));
        const auto joins = [](char outside, char inside) {
            return isAscii(inside) && (isDigit(inside) ? isDigit(outside) : isLetter(inside) && isLetter(outside));
        };
        for (size_t at = folded.find(needle); at != std::string::npos && found.size() < mostFound;
             at = folded.find(needle, at + 1)) {
            // A number may have a unit after it, as in "6mm", but is not the end of "Q1", nor a part of "1.5".
            const size_t end = at + needle.size();
            const auto goesOn = [&](size_t mark, size_t beyond) {
                return byteAt(folded, mark) == '.' && isDigit(byteAt(folded, beyond));
            };
            const bool isPart =
                (isDigit(needle.front()) && (isLetter(byteAt(folded, at - 1)) || goesOn(at - 1, at - 2))) ||
                (isDigit(needle.back()) && goesOn(end, end + 1));
            if (!isPart && !joins(byteAt(folded, at - 1), needle.front()) && !joins(byteAt(folded, end), needle.back()))
                found.push_back({{at, at + needle.size()}, ofNewValue});
        }
    }
}

} // namespace

std::optional<Proposal> Proposal::of(const Run& run, int ceiling)
{
    Result result = run.result(ceiling);
    if (result.outcome != Outcome::Review)
        return std::nullopt;
    std::erase_if(result.changes, std::mem_fn(&Change::faithful));
    return Proposal{run.subject(), run.contract(), run.steps()[result.step].output, std::move(result.changes),
                    Decisions::keyOf(run.subject())};
}

std::string_view rulingName(Ruling ruling)
{
    constexpr std::array<std::string_view, 4> names = {"open", "accepted", "corrected", "rejected"};
    return names[static_cast<size_t>(ruling)];
}

std::vector<ReviewItem> groupAlike(std::vector<Proposal> proposals)
{
    constexpr size_t shownLength = 40;
    std::vector<ReviewItem> items;
    std::map<std::string, size_t> numbers;
    std::set<std::string> listed;
    for (Proposal& proposal : proposals) {
        if (!listed.insert(concat(proposal.subject.id, proposal.key, Decisions::digestOfJson(proposal.output))).second)
            continue;
        const auto [number, isNew] = numbers.emplace(likenessOf(proposal), items.size());
        if (isNew)
            items.push_back({titleOf(proposal, shownLength)});
        items[number->second].proposals.push_back(std::move(proposal));
    }
    std::ranges::stable_sort(items, std::greater(), [](const ReviewItem& item) { return item.proposals.size(); });
    return items;
}

Ruling rulingOn(const Proposal& proposal, const Decisions& decisions)
{
    const Decision* decision = decisions.find(proposal.key);
    if (!decision)
        return Ruling::Open;
    if (std::ranges::count(decision->rejected, Decisions::digestOfJson(proposal.output)) > 0)
        return Ruling::Rejected;
    return decision->expected.empty()                      ? Ruling::Open
           : sameJson(decision->expected, proposal.output) ? Ruling::Accepted
                                                           : Ruling::Corrected;
}

std::array<size_t, 4> rulingsOn(const ReviewItem& item, const Decisions& decisions)
{
    std::array<size_t, 4> counts{};
    for (const Proposal& proposal : item.proposals)
        ++counts[static_cast<size_t>(rulingOn(proposal, decisions))];
    return counts;
}

Decisions::ByCase accepted(std::span<const Proposal> proposals, const Decisions& earlier)
{
    return altered(proposals, earlier,
                   [](Decision& decision, const Proposal& proposal) { expect(decision, proposal.output); });
}

Decisions::ByCase rejected(std::span<const Proposal> proposals, const Decisions& earlier)
{
    return altered(proposals, earlier, [](Decision& decision, const Proposal& proposal) {
        if (sameJson(decision.expected, proposal.output))
            decision.expected.clear();
        if (std::string digest = Decisions::digestOfJson(proposal.output);
            std::ranges::count(decision.rejected, digest) == 0)
            decision.rejected.push_back(std::move(digest));
    });
}

Decisions::ByCase noted(std::span<const Proposal> proposals, const std::string& note, const Decisions& earlier)
{
    return altered(proposals, earlier, [&](Decision& decision, const Proposal&) { decision.note = note; });
}

bool carriesOver(const Proposal& shown, const std::string& output)
{
    return sameJson(withValuesOf(shown, shown, output), output);
}

Decisions::ByCase corrected(const Proposal& shown, const std::string& output, std::span<const Proposal> alike,
                            const Decisions& earlier)
{
    Decisions::ByCase changed;
    const auto correct = [&](const Proposal& proposal, const std::string& answer) {
        changed.merge(altered({&proposal, 1}, earlier, [&](Decision& decision, const Proposal&) {
            std::erase(decision.rejected, Decisions::digestOfJson(proposal.output));
            expect(decision, answer);
        }));
    };
    correct(shown, output);
    for (const Proposal& proposal : alike.first(carriesOver(shown, output) ? alike.size() : 0)) {
        if (const std::string answer = withValuesOf(proposal, shown, output);
            schema::judge(answer, proposal.contract).valid())
            correct(proposal, answer);
    }
    return changed;
}

std::vector<TaughtFix> lessonsOf(const Proposal& proposal, const Decisions& decisions, std::span<const TaughtFix> known)
{
    std::vector<TaughtFix> lessons;
    for (const Change& change : decidedChanges(proposal, decisions, known)) {
        if (change.faithful())
            continue;
        if (!change.lesson)
            return {};
        // One value that became two different ones teaches nothing.
        if (std::ranges::any_of(lessons, [&](const TaughtFix& other) {
                return other.overlaps(*change.lesson) && other != *change.lesson;
            }))
            return {};
        teach(lessons, *change.lesson);
    }
    return lessons;
}

bool isTaught(std::span<const TaughtFix> lessons, std::span<const TaughtFix> known)
{
    return !lessons.empty() &&
           std::ranges::all_of(lessons, [&](const TaughtFix& lesson) { return std::ranges::count(known, lesson) > 0; });
}

std::string objectionTo(std::span<const TaughtFix> lessons, std::span<const ReviewItem> items,
                        const Decisions& decisions, std::span<const TaughtFix> known)
{
    const auto contradicts = [&](const TaughtFix& other) {
        return std::ranges::any_of(lessons, [&](const TaughtFix& one) { return one.overlaps(other) && one != other; });
    };
    if (const auto fix = std::ranges::find_if(known, contradicts); fix != known.end())
        return concat("another fix is taught already (", fix->describe(), "); remove that first");
    for (const ReviewItem& item : items) {
        for (const Proposal& proposal : item.proposals) {
            const bool isRejected = rulingOn(proposal, decisions) == Ruling::Rejected;
            const std::string name = "the case " + quote(proposal.subject.id);
            for (const Change& change : decidedChanges(proposal, decisions, known)) {
                if (!change.lesson)
                    continue;
                if (!isRejected && contradicts(*change.lesson))
                    return concat(name, " has another value (", change.lesson->describe(),
                                  "); if that is wrong, reject or correct it first");
                // With several changes, the rejection may be for any of them.
                if (isRejected && proposal.changes.size() == 1 && std::ranges::count(lessons, *change.lesson) > 0)
                    return concat("it was rejected for ", name, ", which the fix would change too");
            }
        }
    }
    return {};
}

std::vector<Support> supportIn(std::string_view text, const Change& change, const Value& output)
{
    const std::string folded = foldCase(text);
    std::vector<Support> found;
    if (const Value* value = change.after.empty() ? nullptr : resolve(output, change.pointer))
        addSupport(found, folded, *value, true);
    if (const Document old(change.before); found.empty() && old.ok() && !change.ofKey)
        addSupport(found, folded, old.root(), false);
    return found;
}

} // namespace mendbench::repair
