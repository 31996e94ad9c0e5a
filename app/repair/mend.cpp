#include "repair/mend.h"

#include "repair/lossless.h"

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

bool addsEnding(const Finding& finding)
{
    return finding.fault == Fault::MissingCloser || finding.fault == Fault::WrongCloser ||
           finding.fault == Fault::MissingQuote;
}

void applyRecovery(Mending& mending, const Recovery& recovery, bool truncated)
{
    std::vector<Fix> fixes;
    fixes.reserve(recovery.findings.size());
    for (const Finding& finding : recovery.findings) {
        Fix& fix = fixes.emplace_back(Fix{cureName(finding.fault), finding.span});
        if (!isMendable(finding.fault))
            fix.doubt = finding.fault;
        else if (truncated && addsEnding(finding))
            fix.doubt = Fault::CutOff;
    }
    applyRound(mending, recovery.edits, std::move(fixes));
}

/// Returns whether the text is JSON.
bool applyLossless(Mending& mending, const schema::Schema& schema)
{
    constexpr int mostRounds = 8;
    Document document(mending.text);
    bool edited = false;
    for (int round = 0; document.ok() && round < mostRounds; ++round) {
        mending.passesSchema = !document.hasRepeatedKeys() && schema::passes(schema, document.root());
        if (mending.passesSchema)
            break;
        std::vector<Edit> edits;
        std::vector<Fix> fixes;
        for (auto& [name, edit] : findLosslessEdits(schema, document)) {
            if (!name.empty())
                fixes.push_back({name, edit.span});
            edits.push_back(std::move(edit));
        }
        if (edits.empty())
            break;
        applyRound(mending, edits, std::move(fixes));
        document.parse(mending.text);
        edited = true;
    }
    // Whatever is mended must keep its backslashes, even if they were no syntax error.
    std::vector<Edit> edits;
    std::vector<Fix> fixes;
    for (const Span span : edited&& document.ok() ? suspectEscapes(document) : std::vector<Span>()) {
        edits.push_back({{span.start, span.start}, mending.text[span.start + 1] == '\\' ? R"(\\)" : R"(\)"});
        fixes.push_back({cureName(Fault::LostBackslash), span});
    }
    if (!edits.empty())
        applyRound(mending, edits, std::move(fixes));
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

Mending mend(const schema::Validator& validator, const schema::Schema& schema, bool truncated)
{
    const std::string_view text = validator.document().text();
    const Recovery& recovery = validator.recovery();
    const bool parsed = validator.document().ok();
    if (const Finding* obstacle = parsed ? nullptr : recovery.obstacle())
        return {.declined = describe(*obstacle, text)};
    if (!parsed && truncated && std::ranges::any_of(recovery.findings, addsEnding))
        return {.declined = "the server says that the output hit its token cap, so its end is missing"};
    Mending mending{std::string(text)};
    if (!parsed)
        applyRecovery(mending, recovery, truncated);
    try {
        if (!applyLossless(mending, schema))
            return {.declined = "its faults overlap, so no one reading of it is certain"};
    } catch (const schema::EvaluationError&) {
        return mending; // judging the result will report it
    }
    return mending;
}

Mending mend(std::string_view text, const schema::Contract& contract, bool truncated)
{
    schema::Validator validator;
    const schema::Verdict verdict = validator.judge(text, contract, schema::Detail::Groups).verdict;
    return verdict == schema::Verdict::Valid || verdict == schema::Verdict::Error
               ? Mending()
               : mend(validator, *contract.schema, truncated);
}

Mending salvage(std::string_view text, const schema::Schema& schema, bool truncated)
{
    Mending mending{std::string(text)};
    if (Document(text).status() == ParseStatus::Invalid)
        applyRecovery(mending, recover(text, schema::guideFor(schema)), truncated);
    applyLossless(mending, schema);
    return mending;
}

} // namespace mendbench::repair
