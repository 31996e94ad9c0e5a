#include "repair/judge/change_list.h"

namespace mendbench::repair {
namespace {

using namespace json;

constexpr size_t shownLength = 200;

struct Ruling {
    ChangeKind kind;
    std::string_view note;
};

/// What it means that the original could be read only by guessing. Nothing where the guess is a value's, since that
/// value is compared like any other.
std::optional<Ruling> rulingOnGuess(const Fix& fix, bool marksValue)
{
    using enum ChangeKind;
    if (isCutOff(*fix.guess))
        return Ruling{Invented, "the original is cut off here, so any ending is a guess"};
    switch (*fix.guess) {
    case Fault::Elision:
        return Ruling{Invented, "the original left content out here"};
    case Fault::TwoAnswers:
        return Ruling{Chosen, "the original gives two answers, and one was picked"};
    case Fault::OtherTurn:
        return Ruling{Chosen, "the JSON was taken from another turn of the conversation"};
    case Fault::OtherTool:
        return Ruling{Chosen, "the original calls another tool"};
    case Fault::Fragment:
    case Fault::Unexpected:
        return Ruling{NotAskedFor, "text that could not be placed was dropped"};
    case Fault::AmbiguousQuote:
        return Ruling{Form, "Settled where a string ends"};
    case Fault::NotFinite:
    case Fault::AmbiguousNumber:
    case Fault::Unreadable:
    case Fault::MissingValue:
        if (marksValue)
            return std::nullopt;
        [[fallthrough]];
    default:
        return Ruling{Chosen, "the original can be read in more than one way here"};
    }
}

} // namespace

ChangeList::ChangeList(const Original& original, const Document& final)
    : m_original(original)
    , m_final(final)
    , m_locator(final.root())
{
}

bool ChangeList::hasRoomFor(ChangeKind kind)
{
    return ++m_counts[kind] <= schema::maxListedProblems;
}

Change* ChangeList::add(ChangeKind kind, const Value* before, const Value* after, std::string_view note)
{
    if (!hasRoomFor(kind))
        return nullptr;
    Change& change =
        m_changes.emplace_back(Change{kind, after ? m_locator.pointer(*after) : m_original.locator().pointer(*before)});
    change.note = note;
    change.ofKey = after && after->isKey();
    if (before) {
        const auto guess = m_original.guessAbout(*before);
        m_listsCut |= guess && isCutOff(*guess) && kind == ChangeKind::Invented;
        change.beforeSpan = m_original.salvaged().origin(before->span());
        change.before =
            guess ? shortened(change.beforeSpan->in(m_original.text()), shownLength) : preview(*before, shownLength);
    }
    if (after) {
        change.afterSpan = after->span();
        change.after = preview(*after, shownLength);
    }
    if (before && after && before->isString() && after->isString() && countCharacters(before->text()) > shownLength) {
        const auto [old, fresh] =
            fromDifference(m_original.document().source(*before), m_final.source(*after), shownLength / 4);
        change.before = shortened(old, shownLength);
        change.after = shortened(fresh, shownLength);
    }
    if (before && after && (kind == ChangeKind::Chosen || kind == ChangeKind::Invented))
        change.lesson = lessonOf(*before, *after);
    return &change;
}

/// Only a short value, or a key that stays in its object, is likely to come again just so.
std::optional<TaughtFix> ChangeList::lessonOf(const Value& before, const Value& after) const
{
    if (before.span().size() > shownLength || after.span().size() > shownLength || m_original.guessAbout(before))
        return std::nullopt;
    const std::string oldPlace = m_original.locator().pointer(before, true);
    const std::string place = m_locator.pointer(after, true);
    if (before.isKey())
        return parentPointer(oldPlace) == parentPointer(place)
                   ? std::optional(TaughtFix{std::string(parentPointer(place)), compact(before), compact(after), true})
                   : std::nullopt;
    const bool applies = m_original.holdsFault(before) && !equal(before, after);
    return applies ? std::optional(TaughtFix{place, compact(before), compact(after)}) : std::nullopt;
}

void ChangeList::addChosen(const Value& before, const Value* after, std::string_view note)
{
    constexpr size_t quotedLength = 48;
    if (Change* change = add(ChangeKind::Chosen, &before, after, note)) {
        const std::string old = shortened(change->before, quotedLength);
        if (note.empty())
            change->note = after ? concat("the repair chose ", shortened(change->after, quotedLength), " for ", old)
                                 : concat("the repair dropped ", old);
        change->noteShowsValues = true;
    }
}

void ChangeList::addFix(const Fix& fix)
{
    const Mending& salvaged = m_original.salvaged();
    const auto ruling =
        fix.guess ? rulingOnGuess(fix, m_original.valueGuessedBy(fix) != nullptr) : Ruling{ChangeKind::Form, fix.name};
    if (fix.respells || !ruling || (fix.guess && isCutOff(*fix.guess) && m_listsCut) || !hasRoomFor(ruling->kind))
        return;
    m_changes.push_back({ruling->kind, m_original.locator().pointer(m_original.valueAt(fix.after.start)),
                         shortened(fix.before.in(m_original.text()), shownLength),
                         fix.guess ? "" : shortened(fix.after.in(salvaged.text), shownLength),
                         std::string(ruling->note), fix.before});
    if (salvaged.text == m_final.text())
        m_changes.back().afterSpan = fix.after;
}

void ChangeList::addRespelling(const Respelling& respelling)
{
    // If the model then changed the value, that change is listed instead.
    const Value* now = resolve(m_final.root(), respelling.pointer);
    const bool superseded = now && std::ranges::any_of(m_changes, [&](const Change& change) {
                                return !change.faithful() && change.afterSpan == now->span();
                            });
    const bool taught = respelling.name == taughtCureName;
    const ChangeKind kind = taught ? ChangeKind::Taught : ChangeKind::AskedFor;
    if ((superseded && !respelling.ofKey) || !hasRoomFor(kind))
        return;
    if (respelling.ofKey) {
        const std::string pointer = m_original.pointerFor(respelling.span);
        m_changes.push_back({kind, pointer, respelling.before, quote(lastToken(pointer)), std::string(respelling.name),
                             respelling.span});
        return;
    }
    m_changes.push_back({kind, respelling.pointer, respelling.before, now ? preview(*now, shownLength) : "",
                         std::string(respelling.name), respelling.span,
                         now ? std::optional(now->span()) : std::nullopt});
}

void ChangeList::addDoubt(const Doubt& doubt)
{
    if (!hasRoomFor(ChangeKind::Chosen))
        return;
    Change& change = m_changes.emplace_back(Change{ChangeKind::Chosen,
                                                   m_original.pointerFor(doubt.span),
                                                   shortened(trimmed(doubt.span.in(m_original.text())), shownLength),
                                                   {},
                                                   std::string(doubt.reason),
                                                   doubt.span});
    // A doubtful reading of one value can be settled for good.
    const auto& respellings = m_original.salvaged().respellings;
    const auto read = std::ranges::find(respellings, doubt.span, &Respelling::span);
    if (const Value* now = read != respellings.end() ? resolve(m_final.root(), read->pointer) : nullptr) {
        TaughtFix lesson{m_locator.pointer(*now, true), read->before, compact(*now)};
        change.lesson = lesson.fault().empty() ? std::optional(std::move(lesson)) : std::nullopt;
    }
}

std::vector<Change> ChangeList::finish()
{
    const Mending& salvaged = m_original.salvaged();
    if (m_original.hasJson()) {
        for (const Respelling& respelling : salvaged.respellings)
            addRespelling(respelling);
        for (const Fix& fix : salvaged.fixes)
            addFix(fix);
        for (const Doubt& doubt : salvaged.doubts)
            addDoubt(doubt);
    }
    using enum ChangeKind;
    constexpr std::array order{Invented, NotAskedFor, Chosen, Taught, AskedFor, Form};
    std::ranges::stable_sort(m_changes, {},
                             [&](const Change& change) { return std::ranges::find(order, change.kind); });
    return std::move(m_changes);
}

} // namespace mendbench::repair
