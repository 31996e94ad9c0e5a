#include "json/recover/calls.h"
#include "json/recover/notations.h"
#include "json/recover/reasoning.h"
#include "json/recover/surroundings.h"

#include <unordered_set>
#include <utility>

namespace mendbench::json {
namespace {

using namespace recovery;

/// Finds the answer among the values in a text, and removes what surrounds it.
class AnswerFinder {
public:
    AnswerFinder(std::string_view text, const Guide& guide)
        : m_text(text)
        , m_guide(guide)
    {
        m_context.text = text;
    }

    Recovery run()
    {
        if (isBlank(m_text))
            return only(Fault::Empty, {0, m_text.size()});
        if (const size_t open = collect(); open != std::string_view::npos && m_candidates.empty())
            return only(Fault::CutOffInReasoning, {open, reasoningStart(m_text, open)});
        if (auto bare = m_candidates.empty()
                            ? readBareAnswer(m_text, m_reasoning.empty() ? 0 : m_reasoning.back().end, *m_guide.outline)
                            : std::nullopt)
            m_candidates.push_back(std::move(*bare));
        if (m_candidates.empty()) {
            const std::string_view prose = trimmed(m_text);
            const size_t start = prose.data() - m_text.data();
            return only(Fault::NoJson, {start, start + prose.size()});
        }
        assemble(choose());
        std::ranges::stable_sort(m_context.found.findings, {},
                                 [](const Finding& finding) { return finding.span.start; });
        return std::move(m_context.found);
    }

private:
    static constexpr size_t mostCandidates = 1000;

    Recovery only(Fault fault, Span span)
    {
        m_context.note(fault, span);
        return std::move(m_context.found);
    }

    /// Reads every value outside reasoning blocks. Returns where a block opens that never closes, or npos.
    size_t collect()
    {
        // In the middle of a line of prose, only these can start anything.
        static constexpr ByteSet notable([](char c) { return isOneOf(c, "<>[{`~\\") || isControl(c) || !isAscii(c); });
        bool leading = true; // nothing but fences and tags so far
        for (size_t at = 0; at < m_text.size() && m_candidates.size() < mostCandidates;) {
            const char c = m_text[at];
            size_t next = at + 1;
            if (!leading && !notable.has(c) && !isOneOf(m_text[at - 1], "\n>")) {
                next = notable.findIn(m_text, at);
            } else if (isOneOf(c, "<[a") && reasoningStart(m_text, at) > at &&
                       (leading || startsLine(m_text, at) || byteAt(m_text, at + 1) == '|')) {
                next = reasoningEnd(m_text, at);
                if (next == at)
                    return at;
                m_reasoning.push_back({at, next});
            } else if (isOneOf(c, "<[") && closingReasoningTagEnd(m_text, at) > at &&
                       !isBlank(m_text.substr(closingReasoningTagEnd(m_text, at), 64))) {
                // Chat templates often hold the opening tag themselves.
                next = closingReasoningTagEnd(m_text, at);
                m_reasoning.assign(1, {0, next});
                m_candidates.clear();
                leading = true;
            } else if (auto other = readOtherNotation(at, leading)) {
                next = other->found.answer.end;
                m_candidates.push_back(std::move(*other));
                leading = false;
            } else if (const size_t mark =
                           std::max({fenceEnd(m_text, at), tagEnd(m_text, at), invisibleEnd(m_text, at)});
                       mark > at) {
                next = mark;
            } else if (c == '/' && byteAt(m_text, at + 1) == '*' && leading) {
                next = commentEnd(m_text, at);
            } else if (!isSpace(c)) {
                next = (c == '{' || c == '[' || c == '\xEF' || leading) ? tryCandidate(at, leading) : next;
                leading = false;
            }
            at = next;
        }
        return std::string_view::npos;
    }

    /// A tool call or a YAML document starts a line, or follows a tag.
    std::optional<Candidate> readOtherNotation(size_t at, bool leading)
    {
        constexpr size_t mostCallsTried = 100;
        const char first = m_text[at];
        if (first == '<')
            return startsXmlCall(m_text, at) && ++m_callsTried < mostCallsTried
                       ? readXmlCall(m_text, at, *m_guide.outline)
                       : std::nullopt;
        if (isSpace(first) || !(leading || isOneOf(byteAt(m_text, at - 1), "\n>")))
            return std::nullopt;
        if (startsPythonCall(m_text, at) && ++m_callsTried < mostCallsTried)
            return readPythonCall(m_text, at, *m_guide.outline);
        if (m_candidates.empty() && startsYaml(m_text, at, *m_guide.outline) && !std::exchange(m_triedYaml, true))
            return readYaml(m_text, at, *m_guide.outline);
        return std::nullopt;
    }

    /// Reads `[{\"a\": 1}]`: JSON with the escapes of a string but no quotes around it.
    std::optional<Candidate> readEscaped(size_t at)
    {
        const size_t first = m_text.substr(0, at + 200).find_first_not_of("[{ \t\r\n\\n", at);
        if (m_triedEscaped || byteAt(m_text, first) != '"' || m_text[first - 1] != '\\')
            return std::nullopt;
        m_triedEscaped = true;
        const Span span{at, m_text.find_last_of("]}") + 1};
        if (span.end <= at)
            return std::nullopt;
        std::string quoted = "\"";
        for (const char c : span.in(m_text))
            quoted += c == '\n' ? "\\n" : c == '\r' ? "\\r" : c == '\t' ? "\\t" : std::string_view(&c, 1);
        const OwnedDocument string(quoted + '"');
        if (!string.ok() || !Document(string.root().text()).ok())
            return std::nullopt;
        Recovery found{
            {{Fault::Escaped, {first - 1, first + 1}, 0, 1}}, {{span, std::string(string.root().text())}}, span};
        return Candidate{std::move(found), m_text[at] == '{' ? Kind::Object : Kind::Array, true};
    }

    /// Brackets in prose, as in `see [1]` or `the {topic} slot`, are not an answer.
    bool isIncidental(const Candidate& candidate, bool leading) const
    {
        const Span span = candidate.found.answer;
        const bool alone = (leading || startsLine(m_text, span.start)) && endsLine(m_text, span.end);
        if (candidate.substantial)
            return false;
        if (const Finding* obstacle = candidate.found.obstacle())
            return !(leading && (alone || obstacle->fault == Fault::TooDeep)) &&
                   !(isCutOff(obstacle->fault) && candidate.items > 1);
        const std::string_view lead = trimmed(m_text.substr(0, span.start));
        const bool introduced = lead.ends_with(':') || lead.ends_with('=') || lead.ends_with("：") ||
                                lead.ends_with(" is") || lead.ends_with(" are");
        const bool endsSentence = endsLine(m_text, span.end) || byteAt(m_text, span.end) == '.';
        return !alone && !(introduced && endsSentence && candidate.items != 1);
    }

    size_t tryCandidate(size_t at, bool leading)
    {
        const Symbol symbol = symbolAt(m_text, at);
        if (!symbol.isOpener())
            return leading ? tryUnbracketed(at) : at + symbol.size;
        if (m_text[at] == '{' && byteAt(m_text, at - 1) == '"' && byteAt(m_text, at + 1) == '"' &&
            !keyAt(m_text, at + 1))
            return at + 2;
        // Reading looks ahead without limit, so in a text full of stray brackets each first gets a glance.
        if (constexpr size_t glance = 256; ++m_bracketsTried > 100 && !leading) {
            const Candidate start = readCandidate(m_text.substr(0, at + glance), at, *m_guide.outline, true);
            if (start.found.answer.end < at + glance && isIncidental(start, leading) &&
                (m_reachedEnd || !start.found.cutOff()))
                return std::max(start.found.answer.end, at + symbol.size);
        }
        auto candidate = readEscaped(at);
        if (!candidate)
            candidate = readCandidate(m_text, at, *m_guide.outline, true);
        // The text's own first bracket is read to its end, so that all its faults are marked.
        if (leading && !candidate->substantial && candidate->found.obstacle() && !std::exchange(m_leadingTried, true)) {
            Candidate whole = readCandidate(m_text, at, *m_guide.outline, false);
            if (isTerminator(m_text, skipGap(m_text, whole.found.answer.end)) &&
                (!whole.found.cutOff() || !whole.substantial))
                candidate = std::move(whole);
        }
        joinJsonLines(m_text, *m_guide.outline, *candidate);
        m_reachedEnd = m_reachedEnd || candidate->found.cutOff();
        const size_t end = std::max(candidate->found.answer.end, at + symbol.size);
        if (!isIncidental(*candidate, leading))
            m_candidates.push_back(std::move(*candidate));
        return end;
    }

    /// The whole text may be one scalar, or an object that lacks its opening brace.
    size_t tryUnbracketed(size_t at)
    {
        const auto key = keyAt(m_text, at);
        if (!std::exchange(m_triedUnbracketed, true) && ((key && key->quoted()) || startsValue(m_text, at))) {
            Candidate candidate = readCandidate(m_text, at, *m_guide.outline, false);
            const Span span = candidate.found.answer;
            const bool readable = !candidate.found.obstacle() || candidate.substantial ||
                                  (m_text[at] == '"' && m_text.find_first_of("{[", at) == std::string_view::npos);
            const bool quotedJson = candidate.kind == Kind::String && !candidate.found.findings.empty() &&
                                    symbolAt(m_text, skipGap(m_text, at + 1)).isOpener();
            if (readable && !quotedJson && isTerminator(m_text, skipGap(m_text, span.end))) {
                m_candidates.push_back(std::move(candidate));
                return span.end;
            }
        }
        return at + symbolAt(m_text, at).size;
    }

    OwnedDocument mended(const Candidate& candidate) const
    {
        return OwnedDocument(candidate.found.obstacle() ? "" : mendedText(m_text, candidate));
    }

    /// Whether `later` takes back something that `answer` says.
    static bool revises(const Candidate& later, const Document& laterValue, const Candidate& answer,
                        const Document& answerValue)
    {
        if (later.kind != answer.kind)
            return false;
        if (later.kind == Kind::Array)
            return later.substantial && answer.substantial && !laterValue.ok();
        const std::unordered_set<std::string_view> keys(answer.rootKeys.begin(), answer.rootKeys.end());
        if (!laterValue.ok() || later.rootKeys.size() > mostCandidates)
            return later.rootKeys.empty() ||
                   std::ranges::any_of(later.rootKeys, [&](std::string_view key) { return keys.contains(key); });
        for (const auto [key, value] : laterValue.root().members()) {
            const Value* own = keys.contains(key.text()) ? answerValue.root().find(key.text()) : nullptr;
            if (own && !equal(*own, value))
                return true;
        }
        return false;
    }

    /// Whether `other` has a key of the schema's that `answer` lacks, so that both may be pieces of one value.
    bool addsKeys(const Candidate& other, const Candidate& answer) const
    {
        return !other.found.obstacle() && other.rootKeys.size() < mostCandidates &&
               std::ranges::any_of(
                   other.rootKeys,
                   [&](std::string_view key) {
                       return m_guide.outline->declares(key) &&
                              std::ranges::find(answer.rootKeys, key) == answer.rootKeys.end();
                   });
    }

    /// The answer is the one value that the schema accepts, unless a later one contradicts it. Notes any rival.
    size_t choose()
    {
        const auto dropUnless = [&](auto wanted) {
            if (std::ranges::any_of(m_candidates, wanted))
                std::erase_if(m_candidates, [&](const Candidate& candidate) { return !wanted(candidate); });
        };
        dropUnless([&](const Candidate& candidate) { return m_guide.outline->allows(candidate.kind); });
        dropUnless([&](const Candidate& candidate) {
            return candidate.substantial || candidate.found.cutOff() ||
                   startsLine(m_text, candidate.found.answer.start);
        });
        // A stream of arguments can start with an empty object.
        if (m_candidates.size() > 1 && m_text.substr(m_candidates[0].found.answer.start).starts_with("{}{\""))
            m_candidates.erase(m_candidates.begin());
        if (m_candidates.size() == 1)
            return 0;

        std::vector<OwnedDocument> values;
        std::vector<bool> accepted;
        for (const Candidate& candidate : m_candidates) {
            values.push_back(mended(candidate));
            accepted.push_back(values.back().ok() && (!m_guide.accepts || m_guide.accepts(values.back())));
        }
        size_t chosen = std::ranges::find(accepted, true) - accepted.begin();
        const bool anyAccepted = chosen < accepted.size();
        if (!anyAccepted)
            chosen = std::ranges::max_element(
                         m_candidates, {}, [](const Candidate& candidate) { return candidate.found.answer.size(); }) -
                     m_candidates.begin();
        for (size_t i = 0; i < m_candidates.size(); ++i) {
            const Candidate& other = m_candidates[i];
            if (i == chosen)
                continue;
            const bool unreadable = !values[i].ok() && other.kind == m_candidates[chosen].kind;
            const bool repeatCutShort =
                i > chosen + 1 && other.found.cutOff() &&
                m_candidates[chosen].found.answer.in(m_text).starts_with(trimmed(other.found.answer.in(m_text)));
            const bool sameTool = other.found.tool.in(m_text) == m_candidates[chosen].found.tool.in(m_text);
            if (repeatCutShort ||
                (sameTool && values[i].ok() && values[chosen].ok() && equal(values[i].root(), values[chosen].root()))) {
                m_repeats.push_back(other.found.answer);
            } else if (accepted[i] || !anyAccepted || addsKeys(other, m_candidates[chosen]) ||
                       (unreadable && m_guide.outline->members.empty()) ||
                       (i > chosen && revises(other, values[i], m_candidates[chosen], values[chosen]))) {
                m_context.note(other.found.cutOff() ? Fault::CutOff : Fault::TwoAnswers, other.found.answer);
                break;
            }
        }
        if (m_candidates.size() == mostCandidates)
            m_context.note(Fault::TwoAnswers, m_candidates.back().found.answer);
        return chosen;
    }

    void removeOutside(Span stretch)
    {
        std::vector<Finding> blocks;
        blocks.reserve(m_reasoning.size() + m_repeats.size());
        for (const Span span : m_reasoning)
            blocks.push_back({Fault::Reasoning, span});
        for (const Span span : m_repeats)
            blocks.push_back({Fault::RepeatedAnswer, span});
        std::ranges::sort(blocks, {}, [](const Finding& block) { return block.span.start; });
        for (const Finding& block : blocks) {
            if (!stretch.contains(block.span))
                continue;
            removeSurroundings(m_context, {stretch.start, block.span.start});
            stretch.start = block.span.end;
            while (stretch.size() > 0 && isSpace(m_text[stretch.start]))
                ++stretch.start;
            m_context.note(block.fault, block.span);
            m_context.edit({block.span.start, stretch.start}, "");
        }
        removeSurroundings(m_context, stretch);
    }

    void assemble(size_t chosen)
    {
        const std::vector<Finding> rivals = std::move(m_context.found.findings);
        m_context.found = std::move(m_candidates[chosen].found);
        m_context.found.findings.insert(m_context.found.findings.end(), rivals.begin(), rivals.end());
        const Span answer = m_context.found.answer;
        size_t from = chosen > 0 ? m_candidates[chosen - 1].found.answer.end : 0;
        for (const Span block : m_reasoning)
            from = block.end <= answer.start ? std::max(from, block.end) : from;
        const size_t to =
            chosen + 1 < m_candidates.size() ? m_candidates[chosen + 1].found.answer.start : m_text.size();
        noteFragments(m_context, {from, answer.start}, {answer.end, to}, *m_guide.outline);
        removeOutside({0, answer.start});
        removeOutside({answer.end, m_text.size()});
    }

    std::string_view m_text;
    const Guide& m_guide;
    Context m_context;
    std::vector<Candidate> m_candidates;
    std::vector<Span> m_reasoning;
    std::vector<Span> m_repeats;
    bool m_triedYaml = false;
    size_t m_callsTried = 0;
    bool m_triedEscaped = false;
    bool m_triedUnbracketed = false;
    bool m_leadingTried = false;
    size_t m_bracketsTried = 0;
    bool m_reachedEnd = false;
};

} // namespace

Recovery recover(std::string_view text, const Guide& guide)
{
    try {
        return AnswerFinder(text, guide).run();
    } catch (const FaultLimitReached&) {
        return {{{Fault::TooManyFaults, {}}}};
    }
}

} // namespace mendbench::json
