#include "json/recover/reader.h"

#include "json/recover/closers.h"
#include "json/recover/strings.h"
#include "json/recover/words.h"

#include <ranges>
#include <utility>

namespace mendbench::json::recovery {
namespace {

/// The end of the object, or list of objects, at `start` if it is sound, and otherwise `start`.
size_t soundEnd(Document& strict, std::string_view text, size_t start)
{
    const size_t object = text[start] == '[' ? skipGap(text, start + 1) : start;
    // An escape may be a lost backslash.
    const bool isSound = byteAt(text, object) == '{' && byteAt(text, skipGap(text, object + 1)) == '"' &&
                         strict.parseStart(text.substr(start)) && suspectEscapes(strict).empty();
    return isSound ? start + strict.root().span().end : start;
}

class Reader {
public:
    Reader(std::string_view text, size_t start, Document& strict)
        : m_strict(strict)
        , m_text(text)
        , m_at(start)
    {
        m_context.text = text;
        m_context.open.reserve(4);
    }

    Candidate read(const Outline& outline, bool tentative)
    {
        const size_t start = m_at;
        if (const auto key = m_context.key(m_at); key && key->quoted()) {
            m_context.note(Fault::MissingOpener, {m_at, key->end});
            m_context.edit({m_at, m_at}, "{");
            m_context.open.push_back({'}', true, &outline, m_at});
            m_end = m_at;
        } else {
            const char first = symbolAt(m_text, m_at).ascii;
            m_candidate.kind = first == '{' ? Kind::Object : first == '[' ? Kind::Array : Kind::String;
            readValue(outline);
            if (!m_context.open.empty())
                m_candidate.kind = m_context.open.front().isObject() ? Kind::Object : Kind::Array;
        }
        size_t checked = 0;
        while (!m_context.open.empty()) {
            if (readJunction())
                readChild();
            const auto& findings = m_context.found.findings;
            for (; tentative && !m_candidate.substantial && checked < findings.size(); ++checked) {
                if (!isMendable(findings[checked].fault)) {
                    m_end = std::max(start + 1, findings[checked].span.start);
                    m_context.open.clear();
                    break;
                }
            }
        }
        forgetTrailingGap();
        m_candidate.found = std::move(m_context.found);
        m_candidate.found.answer = {start, m_end};
        return std::move(m_candidate);
    }

private:
    void passGap()
    {
        for (;;) {
            while (isSpace(byteAt(m_text, m_at)))
                ++m_at;
            const size_t start = m_at;
            for (size_t end = 0; (end = invisibleEnd(m_text, m_at)) > m_at;)
                m_at = end;
            if (m_at > start) {
                m_context.replace(Fault::Invisible, {start, m_at}, "");
                continue;
            }
            m_at = commentEnd(m_text, m_at);
            if (m_at == start)
                return;
            const Span comment{start, m_at};
            const size_t words = std::min(m_text.find_first_not_of("/*# \t", start), m_at);
            m_context.replace(ellipsisEnd(m_text, words) > words ? Fault::Elision : Fault::Comment, comment, "");
        }
    }

    /// Passes punctuation, noting it if it is not the ASCII character `wanted`.
    void passPunctuation(size_t end, std::string_view wanted)
    {
        const Span span{m_at, end};
        if (span.in(m_text) != wanted)
            m_context.replace(isAscii(m_text[m_at]) ? Fault::WrongSeparator : Fault::WidePunctuation, span, wanted);
        m_at = end;
    }

    /// A set such as `{"a", "b"}` where the schema wants a list, or `["key": 1]` where it wants an object.
    bool hasWrongBrackets(Symbol opener, const Outline& outline) const
    {
        if (!outline.wants(opener.ascii == '{' ? Kind::Array : Kind::Object))
            return false;
        const size_t first = skipGap(m_text, m_at + 1);
        const auto key = keyAt(m_text, first);
        if (opener.ascii == '[')
            return key && outline.declares(key->name.in(m_text));
        return !key && startsValue(m_text, first) && !symbolAt(m_text, first).isOpener();
    }

    /// In `[["a", 1], "b", 2], ["c", 3]]`, the second row has lost its opening bracket.
    bool rowLacksOpener() const
    {
        const auto& open = m_context.open;
        if (open.back().count < 2 || m_text[m_end - 1] != ']' || symbolAt(m_text, m_at).isOpener())
            return false;
        const std::string_view ahead = m_text.substr(m_at, 1024);
        const size_t bracket = ahead.find_first_of("[]{}");
        if (byteAt(ahead, bracket) != ']' || !Document(concat("[", ahead.substr(0, bracket + 1))).ok())
            return false;
        size_t next = skipGap(m_text, m_at + bracket + 1);
        const bool comma = byteAt(m_text, next) == ',';
        next = comma ? skipGap(m_text, next + 1) : next;
        // Inside another list, the bracket could as well close this one.
        const bool inList = open.size() > 1 && !open[open.size() - 2].isObject();
        return byteAt(m_text, next) == (comma ? '[' : ']') &&
               (!inList || open.back().outline->item().wants(Kind::Array));
    }

    void openContainer(Symbol symbol, const Outline& outline)
    {
        if (m_context.open.size() == maxDepth) {
            m_context.note(Fault::TooDeep, {m_at, m_at + symbol.size});
            m_context.open.clear();
            m_at = m_text.size();
            return;
        }
        Frame frame{symbol.ascii == '{' ? '}' : symbol.ascii == '[' ? ']' : ')', symbol.ascii == '{', &outline, m_at};
        if (symbol.ascii == '(') {
            m_context.replace(Fault::Tuple, {m_at, m_at + 1}, "[");
        } else if (symbol.size == 1 && hasWrongBrackets(symbol, outline)) {
            frame.object = !frame.object;
            m_context.replace(Fault::WrongBrackets, {m_at, m_at + 1}, frame.object ? "{" : "[");
        }
        passPunctuation(m_at + symbol.size, {&symbol.ascii, 1});
        if (symbol.ascii == '{' && frame.object && byteAt(m_text, m_at) == '{') {
            m_context.replace(Fault::DoubledBraces, {m_at, m_at + 1}, "");
            frame.doubled = true;
            ++m_at;
        }
        m_context.open.push_back(std::move(frame));
    }

    bool startsTuple() const
    {
        const size_t first = skipGap(m_text, m_at + 1);
        const std::string_view near = m_text.substr(first, 200);
        const bool nested = symbolAt(m_text, first).isQuote() || symbolAt(m_text, first).isOpener();
        return near.starts_with(')') ||
               (startsValue(m_text, first) && (nested || near.find(',') < near.find_first_of("()")));
    }

    void readValue(const Outline& outline)
    {
        const Symbol symbol = symbolAt(m_text, m_at);
        if (symbol.isOpener() || (symbol.ascii == '(' && startsTuple()))
            openContainer(symbol, outline);
        else if (const size_t end = readTokenQuoted(m_context, m_at); end > m_at)
            m_at = end;
        else
            m_at = symbol.isQuote() ? readString(m_context, m_at) : readWord(m_context, m_at, outline);
        m_end = m_at;
    }

    /// In a long output that is broken at one place, the strict parser can read most items. The last of a list is left
    /// out, since its closing brace may be meant for something else.
    bool passSoundItem()
    {
        // An item that is not sound is read again for each level inside it.
        constexpr size_t deepest = 4;
        const size_t end =
            m_context.open.size() <= deepest && m_text[m_at] == '{' ? soundEnd(m_strict, m_text, m_at) : m_at;
        if (end == m_at || byteAt(m_text, end) != ',' || byteAt(m_text, skipGap(m_text, end + 1)) != '{')
            return false;
        m_candidate.substantial = true;
        m_end = m_at = end;
        return true;
    }

    void readChild()
    {
        Frame& frame = m_context.open.back();
        ++frame.count;
        m_candidate.items += m_context.open.size() == 1 ? 1 : 0;
        if (frame.isObject())
            return readMember();
        if (m_context.open.size() < maxDepth && rowLacksOpener()) {
            m_context.insert(Fault::MissingListOpener, m_at, "[");
            m_end = m_at;
            return m_context.open.push_back({']', false, &frame.outline->item(), m_at});
        }
        if (passSoundItem())
            return;
        const bool quoted = symbolAt(m_text, m_at).isQuote();
        readValue(frame.outline->item());
        m_candidate.substantial |= quoted && m_context.fitAfterValue(m_at) != Fit::None;
    }

    /// Also finds keys that keyAt() does not: long ones, and those with no colon.
    std::optional<KeyToken> looseKey() const
    {
        const Symbol opener = symbolAt(m_text, m_at);
        if (!opener.isQuote())
            return std::nullopt;
        for (size_t at = m_at + opener.size; at < m_text.size() && m_text[at] != '\n';) {
            const Symbol symbol = symbolAt(m_text, at);
            if (symbol.ascii == opener.ascii)
                return KeyToken{{m_at + opener.size, at}, at + symbol.size, 0, true, true};
            at += symbol.size + (symbol.ascii == '\\' ? 1 : 0);
        }
        return std::nullopt;
    }

    void recordKey(std::string_view name)
    {
        auto& open = m_context.open;
        Frame& frame = open.back();
        if (frame.awaits(name)) {
            frame.seen.reserve(std::min<size_t>(frame.outline->members.size(), 16));
            frame.seen.push_back(name);
        }
        if (open.size() == 1)
            m_candidate.rootKeys.push_back(name);
        else if (const Frame& outer = open[open.size() - 2];
                 outer.isObject() && frame.count > 1 && !frame.outline->declares(name))
            frame.mayHoldOuterKey |= outer.outline->members.empty() || outer.awaits(name);
    }

    void readMember()
    {
        auto key = m_context.key(m_at);
        key = key ? key : looseKey();
        if (!key) {
            const Span stray{m_at, strayTextEnd(m_context, m_at)};
            const bool cut =
                stray.end == m_text.size() && stray.in(m_text).find_first_of("}]") == std::string_view::npos;
            m_context.replace(cut                                ? Fault::CutOff
                              : ellipsisEnd(m_text, m_at) > m_at ? Fault::Elision
                                                                 : Fault::Unexpected,
                              stray, R"("":null)");
            m_end = m_at = stray.end;
            return;
        }
        const Span whole{m_at, key->end};
        requote(m_context, whole, key->name);
        const std::string_view name = key->name.in(m_text);
        recordKey(name);
        m_at = key->end;
        passGap();
        const bool colon = colonEnd(m_text, m_at) > m_at;
        size_t valueSlot = key->end;
        if (colon) {
            passPunctuation(colonEnd(m_text, m_at), ":");
            valueSlot = m_at;
            passGap();
        }
        m_candidate.substantial |= colon && (key->quoted() || startsValue(m_text, m_at));

        const Symbol next = symbolAt(m_text, m_at);
        const auto nextKey = m_context.key(m_at);
        const bool keyFollows =
            nextKey && (nextKey->quoted() ? m_text[nextKey->valueAt - 1] != '='
                                          : !nextKey->opened && breaksLine(m_text, {valueSlot, m_at}));
        if (isTerminator(m_text, m_at) || next.ascii == ',' || m_context.isCloser(next) || keyFollows ||
            (!colon && !startsValue(m_text, m_at))) {
            m_context.note(m_at == m_text.size() ? Fault::CutOff : Fault::MissingValue, {whole.start, valueSlot});
            m_context.edit({valueSlot, valueSlot}, colon ? "null" : ":null");
            m_end = valueSlot;
            return;
        }
        if (!colon) {
            m_context.note(Fault::MissingColon, whole);
            m_context.edit({key->end, key->end}, ":");
        }
        readValue(m_context.open.back().outline->member(name));
    }

    Follower follower(bool separated) const
    {
        if (isTerminator(m_text, m_at))
            return {m_at >= m_text.size() ? Follower::EndOfText : Follower::Finish};
        const auto key = m_context.key(m_at);
        const bool inList = m_run.empty() && !m_context.open.back().isObject();
        if (key && (key->quoted() ? m_text[key->valueAt - 1] != '=' || !inList
                                  : separated && !inList && startsValue(m_text, skipGap(m_text, key->valueAt))))
            return {Follower::Key, key->name.in(m_text)};
        const Symbol next = symbolAt(m_text, m_at);
        return {separated && next.isOpener() ? Follower::Item : Follower::Other};
    }

    /// Whether the run closes all that is open and no comma and key carry on, so that what follows is not ours.
    bool runEndsValue() const
    {
        const size_t needed = m_context.open.size() + std::ranges::count_if(m_context.open, &Frame::doubled);
        const size_t next = skipGap(m_text, m_at);
        const Symbol symbol = symbolAt(m_text, next);
        if (m_run.size() < needed || m_context.isCloser(symbol))
            return false;
        const size_t after = skipGap(m_text, next + symbol.size);
        if (symbol.ascii != ',' || symbolAt(m_text, after).isCloser())
            return symbol.ascii != ',';
        if (!m_context.open.front().isObject())
            return symbolAt(m_text, after).ascii != '{';
        const auto key = keyAt(m_text, after);
        return m_run.back().ascii == '}' && !(key && key->quoted());
    }

    /// Reads the closers and commas up to the next child. False if there is none to read.
    bool readJunction()
    {
        m_run.clear();
        m_commas.clear();
        const size_t valueEnd = m_end;
        for (;;) {
            passGap();
            const Symbol symbol = symbolAt(m_text, m_at);
            const Span span{m_at, m_at + symbol.size};
            if (symbol.ascii == ',' || symbol.ascii == ';') {
                m_commas.push_back(span);
                m_at = span.end;
                continue;
            }
            const bool outerTuple = symbol.ascii == ')' && m_run.size() < m_context.open.size() &&
                                    m_context.open.rbegin()[m_run.size()].closer == ')';
            if (!symbol.isCloser() && !outerTuple)
                break;
            dropCommas(Fault::TrailingComma, 0);
            m_run.push_back({span, symbol.ascii});
            m_end = m_at = span.end;
            if (m_run.size() >= m_context.open.size() && runEndsValue()) {
                settleClosers(m_context, m_run, {Follower::Finish}, valueEnd);
                return false;
            }
        }
        const Follower next = follower(!m_commas.empty() || breaksLine(m_text, {m_end, m_at}));
        if (next.kind == Follower::EndOfText || next.kind == Follower::Finish) {
            finish(next, valueEnd);
            return false;
        }
        const bool suited =
            next.kind == Follower::Other || m_context.open.back().isObject() == (next.kind == Follower::Key);
        if (!m_run.empty() || (!suited && m_context.open.back().count > 0))
            settleClosers(m_context, m_run, next, valueEnd);
        return !m_context.open.empty() && separate(next);
    }

    /// Forgets the comments and invisible characters that turned out to lie after the value.
    void forgetTrailingGap()
    {
        Recovery& found = m_context.found;
        std::erase_if(found.findings, [&](const Finding& finding) {
            const bool outside =
                finding.span.start >= m_end && (finding.fault == Fault::Comment || finding.fault == Fault::Invisible);
            if (outside)
                found.edits[finding.firstEdit].span = {m_end, m_end};
            return outside;
        });
    }

    /// Removes the pending commas after the first `keep`. In a list, a spare one stands for a missing value.
    void dropCommas(Fault fault, size_t keep)
    {
        const size_t depth =
            m_context.open.size() -
            std::min(m_context.open.size() - 1, keep == 0 && fault == Fault::TrailingComma ? m_run.size() : 0);
        const Frame& frame = m_context.open[depth - 1];
        for (size_t i = keep; i < m_commas.size(); ++i) {
            const bool spare = i > 0 || frame.count == 0;
            m_context.replace(!spare             ? fault
                              : frame.isObject() ? Fault::ExtraComma
                                                 : Fault::MissingValue,
                              m_commas[i], "");
        }
        m_commas.resize(std::min(keep, m_commas.size()));
    }

    void finish(Follower next, size_t valueEnd)
    {
        const bool dangling = !m_commas.empty() || (m_run.empty() && m_context.open.back().count == 0);
        const auto& findings = m_context.found.findings;
        const bool cutAlready = std::ranges::any_of(std::views::reverse(findings),
                                                    [](const Finding& finding) { return isCutOff(finding.fault); });
        if (!dangling && !cutAlready) {
            settleClosers(m_context, m_run, next, valueEnd);
        } else {
            const size_t before = findings.size();
            m_context.note(Fault::CutOff, m_commas.empty() ? m_context.characterBefore(m_end) : m_commas.back());
            for (const Closer& closer : m_run)
                m_context.edit(closer.span, "");
            for (const Span comma : m_commas)
                m_context.edit(comma, "");
            m_end = m_commas.empty() ? m_end : m_commas.back().end;
            closeAll(m_context, m_end);
            if (cutAlready)
                m_context.found.findings.resize(before, {});
        }
    }

    /// Leaves exactly one comma before the next child, or none before the first.
    bool separate(Follower next)
    {
        const Frame& frame = m_context.open.back();
        dropCommas(Fault::ExtraComma, frame.count > 0 ? 1 : 0);
        if (frame.count == 0)
            return true;
        if (!m_commas.empty()) {
            const size_t resume = std::exchange(m_at, m_commas[0].start);
            passPunctuation(m_commas[0].end, ",");
            m_at = resume;
            return true;
        }
        if (frame.isObject() ? next.kind == Follower::Key || m_context.key(m_at) : startsValue(m_text, m_at)) {
            m_context.insert(Fault::MissingComma, m_end, ",");
            return true;
        }
        const Span stray{m_at, strayTextEnd(m_context, m_at)};
        m_context.replace(ellipsisEnd(m_text, m_at) > m_at ? Fault::Elision : Fault::Unexpected, stray, "");
        m_end = m_at = stray.end;
        return false;
    }

    Context m_context;
    Candidate m_candidate;
    Document& m_strict;
    std::string_view m_text;
    size_t m_at;
    size_t m_end = 0; ///< after the last token that belongs to the value
    std::vector<Closer> m_run;
    std::vector<Span> m_commas;
};

/// Most broken outputs are a sound object, or list of them, in a fence or in prose, which the strict parser reads far
/// more quickly.
std::optional<Candidate> soundValueAt(Document& strict, std::string_view text, size_t start)
{
    const size_t end = soundEnd(strict, text, start);
    // Punctuation after it may mean that it was closed too early.
    const Symbol next = symbolAt(text, skipGap(text, end));
    if (end == start || next.isCloser() || isOneOf(next.ascii, ",;"))
        return std::nullopt;
    const Value& root = strict.root();
    Candidate candidate{
        .found = {.answer = {start, end}}, .kind = root.kind(), .substantial = true, .items = root.size()};
    candidate.rootKeys.reserve(root.isObject() ? root.size() : 0);
    for (const auto [key, value] : root.members())
        candidate.rootKeys.push_back(text.substr(start + key.span().start + 1, key.span().size() - 2));
    return candidate;
}

} // namespace

std::string mendedText(std::string_view text, const Candidate& candidate)
{
    const Span span = candidate.found.answer;
    std::vector<Edit> edits = candidate.found.edits;
    for (Edit& edit : edits)
        edit.span = {edit.span.start - span.start, edit.span.end - span.start};
    return applyEdits(span.in(text), edits);
}

Candidate readCandidate(std::string_view text, size_t start, const Outline& outline, bool tentative)
{
    Document strict;
    if (auto sound = start < text.size() ? soundValueAt(strict, text, start) : std::nullopt)
        return std::move(*sound);
    return Reader(text, start, strict).read(outline, tentative);
}

} // namespace mendbench::json::recovery
