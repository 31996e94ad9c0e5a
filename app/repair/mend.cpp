#include "repair/mend.h"

#include "repair/cures/containers.h"
#include "json/pointer.h"

#include <set>

namespace mendbench::repair {
namespace {

using namespace json;

/// Applies one round of edits. The new fixes' `before` spans are given in the current text.
void applyRound(Mending& mending, const std::vector<Edit>& edits, std::vector<Fix> added)
{
    std::vector<Span> placed;
    mending.text = applyEdits(mending.text, edits, &placed);
    Shift shift(edits, placed);
    for (Fix& fix : mending.fixes)
        fix.after = shift.forward(fix.after);
    for (Fix& fix : added) {
        fix.after = shift.forward(fix.before);
        fix.before = mending.origin(fix.before);
        mending.fixes.push_back(fix);
    }
    mending.shifts.push_back(std::move(shift));
}

/// These edits take the end of the text for the end of the answer.
bool trustsEnding(const Finding& finding)
{
    return finding.fault == Fault::MissingCloser || finding.fault == Fault::WrongCloser ||
           finding.fault == Fault::MissingQuote || finding.fault == Fault::Yaml || finding.fault == Fault::JsonLines ||
           finding.fault == Fault::BareAnswer;
}

void applyRecovery(Mending& mending, const Recovery& recovery, bool truncated)
{
    std::vector<Fix> fixes;
    fixes.reserve(recovery.findings.size());
    for (const Finding& finding : recovery.findings) {
        Fix& fix = fixes.emplace_back(Fix{cureName(finding.fault), finding.span});
        if (!isMendable(finding.fault))
            fix.guess = finding.fault;
        else if (truncated && trustsEnding(finding))
            fix.guess = Fault::CutOff;
    }
    applyRound(mending, recovery.edits, std::move(fixes));
}

/// Looks at what the syntax fixes dropped.
void questionRecovery(Mending& mending, const Recovered& recovered, const schema::Schema& schema)
{
    if (const auto wrong = findWrongSource(recovered, schema.toolName()))
        mending.fixes.push_back({{}, wrong->span, {}, wrong->fault});
    doubtSetting(recovered, mending.doubts);
    doubtGaps(recovered, mending.doubts);
    const auto& findings = recovered.recovery.findings;
    if (std::ranges::find(findings, Fault::TwoAnswers, &Finding::fault) == findings.end())
        doubtLaterValues(recovered, mending.doubts);
}

void applyCures(Mending& mending, const Document& document, Cures cures)
{
    constexpr size_t shownLength = 200;
    const Locator locator(document.root());
    std::vector<Edit> edits;
    std::vector<Fix> fixes;
    for (Cure& cure : cures) {
        fixes.push_back({cure.name, cure.span, {}, {}, cure.respelt != nullptr});
        if (cure.respelt && mending.respellings.size() < schema::maxListedProblems)
            mending.respellings.push_back({cure.name, locator.pointer(*cure.respelt),
                                           preview(*cure.respelt, shownLength), mending.origin(cure.span),
                                           cure.respelt->isKey()});
        if (!cure.doubt.empty())
            mending.doubts.push_back({mending.origin(cure.span), cure.doubt});
        std::ranges::move(cure.edits, std::back_inserter(edits));
    }
    applyRound(mending, edits, std::move(fixes));
}

/// A schema whose keys are all optional would pass the envelope itself, so this does not wait for a fault.
Cures openEnvelope(Mending& mending, const Value& root, const schema::Schema& schema)
{
    const auto envelope = envelopeOf(root, schema.outline());
    if (!envelope)
        return {};
    if (!schema.toolName().empty() && !namesTool(envelope->name->text(), schema.toolName()))
        mending.fixes.push_back({{}, mending.origin(envelope->name->span()), {}, Fault::OtherTool});
    return {unwrapping("Took the arguments out of a tool call", root, *envelope->arguments)};
}

/// Whatever is mended must keep its backslashes, even if they were no syntax error.
void keepBackslashes(Mending& mending, const Document& document)
{
    Cures cures;
    for (const Span span : suspectEscapes(document))
        cures.push_back({cureName(Fault::LostBackslash),
                         span,
                         {{{span.start, span.start}, mending.text[span.start + 1] == '\\' ? R"(\\)" : R"(\)"}}});
    if (!cures.empty())
        applyCures(mending, document, std::move(cures));
}

/// `70 kg` without quotes is a guess until a reading replaces it. In a list it stays one: `[$1,200]` may be two items.
void forgetGuessesThatWereRead(Mending& mending, std::string_view text)
{
    std::set<size_t> read;
    for (const Fix& fix : mending.fixes) {
        if (fix.respells && trimmed(text.substr(0, fix.before.start)).ends_with(':'))
            read.insert(fix.before.start);
    }
    std::erase_if(mending.fixes,
                  [&](const Fix& fix) { return fix.guess == Fault::Unreadable && read.contains(fix.before.start); });
}

/// Makes every edit that can be made, guesses included. `recovery` is null for a text that is JSON already. Returns
/// whether the result is JSON.
bool applyEverything(Mending& mending, std::string_view text, const Recovery* recovery, const schema::Schema& schema,
                     bool truncated, const Teaching& teaching)
{
    constexpr int mostRounds = 12;
    if (recovery)
        applyRecovery(mending, *recovery, truncated);
    Document document(mending.text);
    if (!document.ok())
        return false;
    if (recovery)
        questionRecovery(mending,
                         {text, *recovery, document.root(), schema.outline(),
                          [&](Span span) { return mending.shifts[0].forward(span); }},
                         schema);
    int round = 0;
    for (; document.ok() && round < mostRounds; ++round) {
        Cures cures = openEnvelope(mending, document.root(), schema);
        mending.passesSchema = cures.empty() && !document.hasRepeatedKeys() && schema::passes(schema, document.root());
        if (cures.empty() && !teaching.fixes.empty() && (!mending.passesSchema || teaching.rules))
            cures = findTaughtCures(teaching, schema, document);
        if (cures.empty() && !mending.passesSchema)
            cures = findCures(schema, document);
        if (cures.empty())
            break;
        applyCures(mending, document, std::move(cures));
        document.parse(mending.text);
    }
    if (round > 0 && document.ok()) {
        forgetGuessesThatWereRead(mending, text);
        // At the token cap, an object that stands where a list is wanted may be the first line of several.
        if (truncated && schema.outline().wants(Kind::Array))
            mending.doubts.push_back(
                {{}, "the server says that the output hit its token cap, so more items may have followed"});
        keepBackslashes(mending, document);
    }
    return document.ok();
}

} // namespace

Shift::Shift(const std::vector<Edit>& edits, const std::vector<Span>& placed)
{
    m_moves.reserve(edits.size());
    for (size_t i = 0; i < edits.size(); ++i) {
        if (placed[i].start != SIZE_MAX)
            m_moves.push_back({edits[i].span, placed[i]});
    }
    std::ranges::sort(
        m_moves, {}, [](const Move& move) { return std::tuple(move.before.start, move.before.end, move.after.start); });
}

Span Shift::follow(Span span, Span Move::* from, Span Move::* to) const
{
    // An edit that touches either end of the span is taken into it.
    const auto first =
        std::ranges::partition_point(m_moves, [&](const Move& move) { return (move.*from).start < span.start; });
    const auto last = std::ranges::partition_point(
        m_moves, [&](const Move& move) { return (move.*from).start < span.end || (move.*from).end == span.end; });
    const auto past = [&](auto next, size_t offset, bool isStart) {
        if (next == m_moves.begin())
            return offset;
        const Move& move = next[-1];
        return offset >= (move.*from).end ? (move.*to).end + (offset - (move.*from).end)
               : isStart                  ? (move.*to).start
                                          : (move.*to).end;
    };
    const size_t start = past(first, span.start, true);
    return {start, std::max(start, past(last, span.end, false))};
}

Span Mending::origin(Span span) const
{
    for (size_t i = shifts.size(); i-- > 0;)
        span = shifts[i].backward(span);
    return span;
}

Mending mend(const schema::Validator& validator, const schema::Schema& schema, bool truncated, const Teaching& teaching)
{
    const std::string_view text = validator.document().text();
    const Recovery* recovery = validator.document().ok() ? nullptr : &validator.recovery();
    if (recovery) {
        const auto mayBeRead = [](const Finding& finding) {
            return isMendable(finding.fault) || finding.fault == Fault::Unreadable;
        };
        if (!std::ranges::all_of(recovery->findings, mayBeRead))
            return {.declined = json::describe(*recovery->obstacle(), text)};
        if (truncated && std::ranges::any_of(recovery->findings, trustsEnding))
            return {.declined = "the server says that the output hit its token cap, so its end is missing"};
    }
    Mending mending{std::string(text)};
    bool isJson = true;
    try {
        isJson = applyEverything(mending, text, recovery, schema, truncated, teaching);
    } catch (const schema::EvaluationError&) {
        isJson = true; // judging the result will report it
    }
    if (const auto guessed = std::ranges::find_if(mending.fixes, [](const Fix& fix) { return fix.guess.has_value(); });
        guessed != mending.fixes.end())
        return {.declined = json::describe({*guessed->guess, guessed->before}, text)};
    return isJson ? std::move(mending) : Mending{.declined = "its faults overlap, so no one reading of it is certain"};
}

Mending mend(std::string_view text, const schema::Contract& contract, bool truncated)
{
    schema::Validator validator;
    const schema::Verdict verdict = validator.judge(text, contract, schema::Detail::Groups).verdict;
    return verdict == schema::Verdict::Valid || verdict == schema::Verdict::Error
               ? Mending()
               : mend(validator, *contract.schema, truncated);
}

OwnedDocument parseMended(std::string_view text, bool truncated)
{
    Mending mending = mend(text, {}, truncated);
    return OwnedDocument(mending.changed() ? std::move(mending.text) : std::string(text));
}

Mending salvage(std::string_view text, const schema::Schema& schema, bool truncated, const Teaching& teaching)
{
    Mending mending{std::string(text)};
    const bool broken = Document(text).status() == ParseStatus::Invalid;
    const Recovery recovery = broken ? recover(text, schema::guideFor(schema)) : Recovery();
    applyEverything(mending, text, broken ? &recovery : nullptr, schema, truncated, teaching);
    return mending;
}

} // namespace mendbench::repair
