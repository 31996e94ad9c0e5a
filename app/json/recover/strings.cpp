#include "json/recover/strings.h"

#include "json/recover/backslashes.h"
#include "json/string_scan.h"

#include <ranges>

namespace mendbench::json::recovery {
namespace {

class StringEndFinder {
public:
    StringEndFinder(Context& context, size_t at)
        : m_context(context)
        , m_text(context.text)
        , m_opener(symbolAt(m_text, at))
        , m_start(at)
        , m_content(at + m_opener.size)
    {
    }

    size_t read()
    {
        static constexpr ByteSet notable([](char c) { return isOneOf(c, "\\\"'{}") || !isAscii(c); });
        static constexpr ByteSet special([](char c) { return notable.has(c) || isControl(c); });
        m_plainEnd = special.findIn(m_text, m_content);
        for (size_t at = m_plainEnd; (at = notable.findIn(m_text, at)) < m_text.size();) {
            const char c = m_text[at];
            if (c == '\\' && !endsFolder(at)) {
                m_escapedOpen ^= byteAt(m_text, at + 1) == '"';
                at += 2;
                continue;
            }
            if (c != '"' && c != '\'' && !mayBeWideQuote(c)) {
                m_braces += c == '{' ? 1 : c == '}' && m_braces > 0 ? -1 : 0;
                ++at;
                continue;
            }
            const Symbol symbol = symbolAt(m_text, at);
            if (symbol.isQuote()) {
                if (const auto end = endAtQuote({at, at + symbol.size}, symbol))
                    return *end;
            }
            at += symbol.size;
        }
        return endAtEndOfText();
    }

private:
    static bool mayBeWideQuote(char lead)
    {
        return lead == '\xE2' || lead == '\xE3' || lead == '\xC2' || lead == '\xEF';
    }

    /// The last backslash of "C:\Docs\" escapes nothing.
    bool endsFolder(size_t at) const
    {
        return byteAt(m_text, at + 1) == m_opener.ascii && !m_escapedOpen &&
               startsWithDrive(m_text.substr(m_content)) && m_context.fitAfterValue(at + 2) != Fit::None;
    }

    size_t finish(size_t contentEnd, size_t end)
    {
        if (m_unclear || m_innerOpen)
            m_context.note(Fault::AmbiguousQuote, {m_start, end});
        const bool needsNothing =
            m_plainEnd == contentEnd && m_text[m_start] == '"' && end == contentEnd + 1 && m_text[contentEnd] == '"';
        if (!needsNothing)
            requote(m_context, {m_start, end}, {m_content, contentEnd});
        return end;
    }

    std::optional<size_t> endAtQuote(Span quote, Symbol symbol)
    {
        if (symbol.ascii != m_opener.ascii)
            return std::nullopt;
        if (symbol.size > 1 && m_opener.size == 1)
            return endAtWideQuote(quote);
        const Fit fit = m_context.fitAfterValue(quote.end);
        // In `"He said "hi", "to": ...` the quote after hi could close either the word or the string.
        if (fit == Fit::Convincing || (fit == Fit::Plausible && !m_innerOpen)) {
            if (fit == Fit::Plausible || !startsNextKey(quote))
                return finish(quote.start, quote.end);
        }
        if (startsNextKey(quote) || startsNextItem(quote))
            return endBefore(quote.start);
        m_innerQuotes = true;
        if (symbol.size > 1 && symbol.ascii == '"') {
            const char32_t code = characterAt(m_text, quote.start).code;
            m_innerOpen = !m_innerOpen && (code == U'“' || code == U'«' || code == U'「');
            return std::nullopt;
        }
        return pairUp(quote) ? std::nullopt : std::optional(finish(quote.start, quote.end));
    }

    /// A typographic quote ends a straight-quoted string only where nothing else can.
    std::optional<size_t> endAtWideQuote(Span quote)
    {
        const char32_t code = characterAt(m_text, quote.start).code;
        if (code != U'”' || m_wideOpen) {
            m_wideOpen = !m_wideOpen && (code == U'„' || code == U'“');
            return std::nullopt;
        }
        if (m_context.fitAfterValue(quote.end) != Fit::Convincing)
            return std::nullopt;
        const size_t next = m_text.substr(0, quote.end + 256).find('"', quote.end);
        if (next != std::string_view::npos ? !keyAt(m_text, next) || m_context.fitAfterValue(next + 1) != Fit::None
                                           : quote.end + 256 < m_text.size())
            return std::nullopt;
        return finish(quote.start, quote.end);
    }

    /// Whether the quote opens the object's next key, so that this string has lost its closing quote.
    bool startsNextKey(Span quote)
    {
        if (m_context.open.empty() || !isOneOf(m_text[quote.start - 1], " \t\n,{"))
            return false;
        const auto key = keyAt(m_text, quote.start);
        if (!key || !key->quoted() || m_text[key->valueAt - 1] != ':' ||
            !startsValue(m_text, skipGap(m_text, key->valueAt)))
            return false;
        const std::string_view name = key->name.in(m_text);
        if (!isWordByte(byteAt(name, 0)))
            return false;
        const Frame& frame = m_context.open.back();
        const bool ownKey = frame.isObject() && frame.outline->declares(name);
        const bool afterComma = trimmed(Span{m_content, quote.start}.in(m_text)).ends_with(',');
        const bool laidOutAsKey = m_braces == 0 && (afterComma || startsLine(m_text, quote.start));
        if (ownKey ? frame.awaits(name) && !m_unclear : frame.isObject() && laidOutAsKey && !m_innerQuotes)
            return true;
        m_unclear |= ownKey || laidOutAsKey || std::ranges::any_of(m_context.open, [&](const Frame& outer) {
                         return outer.outline->declares(name);
                     });
        return false;
    }

    /// In a list with an item on each line, whether the quote opens the next, so that this one has lost its own.
    bool startsNextItem(Span quote) const
    {
        if (m_context.open.empty() || m_context.open.back().isObject() || m_innerQuotes ||
            !startsLine(m_text, m_start) || !startsLine(m_text, quote.start))
            return false;
        const std::string_view line = trimmed(Span{m_content, quote.start}.in(m_text));
        const size_t close = m_text.substr(0, quote.end + 1024).find_first_of("\"\n", quote.end);
        return line.ends_with(',') && !line.contains('\n') && byteAt(m_text, close) == '"' &&
               m_context.fitAfterValue(close + 1) == Fit::Convincing;
    }

    /// Closes the string before the white space and comma that lead up to `at`.
    size_t endBefore(size_t at)
    {
        const auto trim = [&] {
            while (at > m_content && isSpace(m_text[at - 1]))
                --at;
        };
        trim();
        if (at > m_content && m_text[at - 1] == ',')
            --at;
        trim();
        // Another kind of quote here may be the closing one, or part of the text.
        const std::string_view content = Span{m_content, at}.in(m_text);
        const bool otherQuote = isOneOf(m_text[at - 1], "'\"") && std::ranges::count(content, m_text[at - 1]) % 2 == 1;
        m_unclear |= content.empty() || otherQuote || isOneOf(m_text[at - 1], "{\\");
        return finish(at, at);
    }

    /// Accounts for a quote inside the string. False if it can only be the string's end, with stray text after it.
    bool pairUp(Span quote)
    {
        const char before = m_text[quote.start - 1];
        const char after = byteAt(m_text, quote.end);
        const bool apostrophe = m_opener.ascii == '\'';
        if (apostrophe && isWordByte(before) && isWordByte(after))
            return true;
        const bool quotedItself = before == after && isOneOf(before, "'`");
        if (m_innerOpen || quotedItself) {
            m_innerOpen = m_innerOpen && quotedItself;
            return true;
        }
        const size_t next = skipGap(m_text, quote.end);
        if (isOneOf(byteAt(m_text, next), "+|") && (next > quote.end || isOneOf(byteAt(m_text, next + 1), " \"'")))
            return false;
        const bool afterWord = quote.start > m_content && (isWordByte(before) || isOneOf(before, ".!?)]}%"));
        if (!afterWord) {
            m_innerOpen = true;
            return true;
        }
        // An inch mark, a possessive, scripts that use no spaces, or the partner of another kind of quote.
        const bool inchMark = isDigit(before) && !(after == ' ' && byteAt(m_text, next) == '(');
        const bool withinWords = !isAscii(before) && isWordByte(after);
        const bool excused = inchMark || withinWords || m_wideOpen || m_escapedOpen ||
                             (apostrophe && isLetter(before)) || (!isAscii(before) && m_withinWords);
        m_withinWords = withinWords && !m_withinWords;
        m_wideOpen = m_escapedOpen = false;
        m_innerOpen = !excused && isWordByte(after);
        return excused || m_innerOpen;
    }

    size_t endAtEndOfText()
    {
        // A last line that lost its quote: the closing brackets follow on lines of their own.
        const size_t lineEnd = m_text.find('\n', m_content);
        if (lineEnd != std::string_view::npos && !m_innerQuotes && !m_context.open.empty() &&
            Span{m_content, lineEnd}.in(m_text).find_first_of("{[") == std::string_view::npos) {
            size_t at = lineEnd;
            const bool closed = std::ranges::all_of(std::views::reverse(m_context.open), [&](const Frame& frame) {
                at = skipGap(m_text, at);
                return byteAt(m_text, at++) == frame.closer;
            });
            if (closed && isTerminator(m_text, skipGap(m_text, at)))
                return endBefore(lineEnd);
        }
        const size_t end = m_text.size();
        m_context.note(Fault::CutOffInString, {m_start, end});
        const size_t cutAt = m_context.found.findings.size();
        requote(m_context, {m_start, end}, {m_content, end});
        // A lost closing quote or half an escape is part of the cut, not a fault of its own.
        auto& findings = m_context.found.findings;
        findings.erase(std::remove_if(findings.begin() + cutAt, findings.end(),
                                      [&](const Finding& finding) {
                                          return finding.span.end == end && (finding.fault == Fault::MissingQuote ||
                                                                             finding.fault == Fault::InvalidEscape);
                                      }),
                       findings.end());
        return end;
    }

    Context& m_context;
    std::string_view m_text;
    Symbol m_opener;
    size_t m_start;
    size_t m_content;
    /// Up to here the content is plain ASCII.
    size_t m_plainEnd = 0;
    int m_braces = 0;
    bool m_innerQuotes = false;
    bool m_innerOpen = false;
    bool m_escapedOpen = false;
    bool m_wideOpen = false;
    bool m_withinWords = false;
    bool m_unclear = false;
};

void fixQuotes(Context& context, Span whole, Span content)
{
    const Span opener{whole.start, content.start};
    const Span closer{content.end, whole.end};
    const std::string_view open = opener.in(context.text);
    const std::string_view close = closer.in(context.text);
    if (open == "\"" && close == "\"")
        return;
    if (open == "'" || close == "'") {
        context.sawSingleQuotes = true;
        context.note(Fault::SingleQuotes, whole);
    } else if (open.size() > 1 || close.size() > 1) {
        context.note(Fault::SmartQuotes, whole);
    } else if (open.empty() && close.empty()) {
        context.note(Fault::BareKey, whole);
    } else {
        context.note(Fault::MissingQuote, open.empty() ? whole : context.characterBefore(whole.end));
    }
    if (open != "\"")
        context.edit(opener, "\"");
    if (close != "\"")
        context.edit(closer, "\"");
}

} // namespace

size_t readString(Context& context, size_t at)
{
    const std::string_view triple = context.text.substr(at, 3);
    if (triple == R"(""")" || triple == "'''") {
        const size_t close = context.text.find(triple, at + 3);
        if (close != std::string_view::npos && context.fitAfterValue(close + 3) != Fit::None) {
            requote(context, {at, close + 3}, {at + 3, close});
            return close + 3;
        }
    }
    return StringEndFinder(context, at).read();
}

size_t readTokenQuoted(Context& context, size_t at)
{
    constexpr std::string_view token = R"(<|"|>)";
    const std::string_view text = context.text;
    // A server that half converts the call adds quotes of its own, and may turn the token's last character into one.
    const size_t quoted = byteAt(text, at) == '"' ? 1 : 0;
    if (!text.substr(at + quoted).starts_with(token.substr(0, 4)) || !isOneOf(byteAt(text, at + quoted + 4), ">\""))
        return at;
    const size_t content = at + quoted + token.size();
    const size_t close = text.find(token, content);
    if (close == std::string_view::npos) {
        context.replace(Fault::CutOffInString, {at, text.size()}, quote(text.substr(content)));
        return text.size();
    }
    const size_t end = close + token.size() + (byteAt(text, close + token.size()) == '"' ? quoted : 0);
    context.replace(Fault::TokenQuotes, {at, end}, quote(Span{content, close}.in(text)));
    return end;
}

void requote(Context& context, Span whole, Span content)
{
    const std::string_view text = context.text;
    fixQuotes(context, whole, content);
    // Inside other quotes, a double quote was no fault: escaping it is part of changing them.
    const bool otherQuotes = text[whole.start] != '"' && whole.start < content.start;
    bool backslashes = false;
    bool controls = false;
    const auto nextNotable = [&](size_t at) -> size_t {
        return at < content.end ? runEnd(&text[at], text.data() + content.end) - text.data() : at;
    };
    for (size_t at = content.start; (at = nextNotable(at)) < content.end; ++at) {
        const char c = text[at];
        controls |= isControl(c);
        if (c == '\\') {
            backslashes = true;
            at += isControl(byteAt(text, at + 1)) ? 0 : 1;
        } else if (c == '"') {
            if (!otherQuotes)
                context.note(Fault::InnerQuote, {at, at + 1});
            context.edit({at, at + 1}, R"(\")");
        }
    }
    if (backslashes) {
        for (const BackslashFault& found : readBackslashes(text, content, context.sawSingleQuotes)) {
            context.note(found.fault, found.span);
            context.edit(found.edit.span, found.edit.text);
        }
    }
    for (size_t at = content.start; controls && (at = nextNotable(at)) < content.end; ++at) {
        const size_t start = at;
        while (at < content.end && isControl(text[at]))
            ++at;
        if (at > start) {
            const std::string escaped = quote(Span{start, at}.in(text));
            context.replace(Fault::RawControl, {start, at}, std::string_view(escaped).substr(1, escaped.size() - 2));
        }
    }
}

} // namespace mendbench::json::recovery
