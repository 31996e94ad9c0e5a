#include "json/recover/tokens.h"

namespace mendbench::json::recovery {
namespace {

constexpr size_t longestKey = 256;
constexpr size_t longestGap = 1024;

size_t skipBlanks(std::string_view text, size_t at)
{
    for (const size_t limit = at + longestGap; at < limit;) {
        const size_t next = isSpace(byteAt(text, at)) ? at + 1 : invisibleEnd(text, at);
        if (next == at)
            break;
        at = next;
    }
    return at;
}

bool isQuoteToken(std::string_view text, size_t at)
{
    return byteAt(text, at) == '<' && text.substr(at).starts_with(R"(<|"|>)");
}

/// The end of a run of words such as `first name`, `$ref` or `姓名`.
size_t nameEnd(std::string_view text, size_t at)
{
    size_t end = at;
    for (size_t spaces = 0, limit = at + longestKey; at < limit && spaces < 4;) {
        const Symbol symbol = symbolAt(text, at);
        if (symbol.ascii == ' ' && end == at) {
            ++spaces;
            ++at;
        } else if (isWordByte(symbol.ascii) || isOneOf(symbol.ascii, "$@-.") ||
                   (symbol.ascii == '?' && symbol.size > 1)) {
            at = end = at + symbol.size;
        } else {
            break;
        }
    }
    return end;
}

std::optional<KeyToken> quotedKeyAt(std::string_view text, size_t at)
{
    const Symbol opener = symbolAt(text, at);
    const size_t start = at + opener.size;
    static constexpr ByteSet notable([](char c) { return isOneOf(c, "\\\"'\n") || !isAscii(c); });
    const std::string_view near = text.substr(0, start + longestKey);
    for (at = start; (at = notable.findIn(near, at)) < near.size() && text[at] != '\n';) {
        const Symbol symbol = symbolAt(text, at);
        if (symbol.ascii == opener.ascii) {
            const size_t gapEnd = skipBlanks(text, at + symbol.size);
            if (const size_t valueAt = colonEnd(text, gapEnd); valueAt > gapEnd)
                return KeyToken{{start, at}, at + symbol.size, valueAt, true, true};
            if (text[at] == '"' || !isWordByte(byteAt(text, at + symbol.size))) {
                // A whole string that happens to hold a colon, as in "note: see below",
                const char next = symbolAt(text, gapEnd).ascii;
                if (next == '\0' || isOneOf(next, ",]}\"'") || breaksLine(text, {at, gapEnd}))
                    return std::nullopt;
                break;
            }
        }
        at += symbol.size + (symbol.ascii == '\\' ? 1 : 0);
    }
    const size_t end = nameEnd(text, start);
    if (end > start && byteAt(text, end) == ':' && startsValue(text, skipBlanks(text, end + 1)))
        return KeyToken{{start, end}, end, end + 1, true, false};
    return std::nullopt;
}

} // namespace

Symbol wideSymbolAt(std::string_view text, size_t at)
{
    constexpr std::u32string_view wide = U"，、،：；؛｛｝［］＂“”„‟«»「」‘’＇";
    constexpr std::string_view ascii = R"(,,,:;;{}[]"""""""""''')";
    static_assert(wide.size() == ascii.size());
    const Character character = characterAt(text, at);
    const size_t index = wide.find(character.code);
    return {index == std::u32string_view::npos ? '?' : ascii[index], character.size};
}

size_t invisibleEnd(std::string_view text, size_t at)
{
    const char first = byteAt(text, at);
    // Layout that was escaped as if it lay inside a string.
    if (first == '\\' && isOneOf(byteAt(text, at + 1), "nrt") && !isLetter(byteAt(text, at + 2)))
        return at + 2;
    if (isAscii(first) && first != '\v' && first != '\f')
        return at;
    const Character character = characterAt(text, at);
    return isInvisible(character.code) ? at + character.size : at;
}

size_t commentEnd(std::string_view text, size_t at)
{
    const char first = byteAt(text, at);
    const char second = byteAt(text, at + 1);
    if (first == '/' && second == '*') {
        const size_t close = text.find("*/", at + 2);
        return close == std::string_view::npos ? text.size() : close + 2;
    }
    if (first != '#' && (first != '/' || second != '/'))
        return at;
    while (at < text.size() && text[at] != '\n' && text[at] != '\r')
        ++at;
    return at;
}

size_t tagEnd(std::string_view text, size_t at)
{
    if (byteAt(text, at) != '<' || !(isLetter(byteAt(text, at + 1)) || isOneOf(byteAt(text, at + 1), "/|") ||
                                     text.substr(at + 1).starts_with("｜")))
        return at;
    for (size_t end = at + 2; end < at + longestKey && !isOneOf(byteAt(text, end), {"<{[\n\0", 5}); ++end) {
        if (text[end] == '>')
            return end + 1;
    }
    return at;
}

size_t fenceEnd(std::string_view text, size_t at)
{
    const char mark = byteAt(text, at);
    if ((mark != '`' && mark != '~') || byteAt(text, at + 1) != mark || byteAt(text, at + 2) != mark)
        return at;
    while (byteAt(text, at) == mark)
        ++at;
    if (byteAt(text, at) == ' ' && lowerAscii(text.substr(at + 1, 4)) == "json")
        ++at;
    if (isLetter(byteAt(text, at))) {
        while (isLetter(byteAt(text, at)) || isDigit(byteAt(text, at)))
            ++at;
    }
    return at;
}

size_t ellipsisEnd(std::string_view text, size_t at)
{
    const std::string_view rest = text.substr(std::min(at, text.size()));
    return rest.starts_with("...") || rest.starts_with("…") ? at + 3 : at;
}

size_t colonEnd(std::string_view text, size_t at)
{
    const Symbol symbol = symbolAt(text, at);
    if (symbol.ascii == '=' && byteAt(text, at + 1) != '=')
        return at + (byteAt(text, at + 1) == '>' ? 2 : 1);
    return symbol.ascii == ':' ? at + symbol.size : at;
}

size_t skipGap(std::string_view text, size_t at)
{
    static constexpr ByteSet mayStartGap([](char c) { return c <= ' ' || isOneOf(c, "/#\\") || !isAscii(c); });
    const std::string_view near = text.substr(0, at + longestGap);
    while (mayStartGap.has(byteAt(near, at))) {
        const size_t next = isSpace(byteAt(near, at)) ? at + 1 : commentEnd(near, invisibleEnd(near, at));
        if (next == at)
            break;
        at = next;
    }
    return at;
}

bool isTerminator(std::string_view text, size_t at)
{
    return at >= text.size() || text.substr(at).starts_with("```") ||
           (isOneOf(byteAt(text, at + 1), "/|") && tagEnd(text, at) > at && !isQuoteToken(text, at));
}

bool startsValue(std::string_view text, size_t at)
{
    const Symbol symbol = symbolAt(text, at);
    if (symbol.isQuote() || symbol.isOpener() || isDigit(symbol.ascii) || isQuoteToken(text, at))
        return true;
    if (isOneOf(symbol.ascii, "-+."))
        return isDigit(byteAt(text, at + 1)) || byteAt(text, at + 1) == '.';
    size_t end = at;
    while (end < at + 6 && isLetter(byteAt(text, end)))
        ++end;
    return end > at && isOneOf(lowerAscii(Span{at, end}.in(text)), {"true", "false", "null", "none"});
}

bool breaksLine(std::string_view text, Span span)
{
    return span.in(text).contains('\n');
}

bool startsLine(std::string_view text, size_t at)
{
    while (isOneOf(byteAt(text, at - 1), " \t"))
        --at;
    return at == 0 || text[at - 1] == '\n';
}

bool endsLine(std::string_view text, size_t at)
{
    const size_t next = skipBlanks(text, at);
    return isTerminator(text, next) || breaksLine(text, {at, next});
}

std::optional<KeyToken> keyAt(std::string_view text, size_t at)
{
    if (symbolAt(text, at).isQuote())
        return quotedKeyAt(text, at);
    const size_t end = nameEnd(text, at);
    if (end == at || text[at] == '.')
        return std::nullopt;
    const Symbol next = symbolAt(text, end);
    const size_t keyEnd = end + (next.isQuote() ? next.size : 0);
    const size_t gapEnd = skipBlanks(text, keyEnd);
    const size_t valueAt = colonEnd(text, gapEnd);
    // Neither a time of day nor an address is a key.
    const bool tight = valueAt > gapEnd && isDigit(text[at]) && isDigit(byteAt(text, valueAt));
    if (valueAt == gapEnd || tight || text.substr(valueAt).starts_with("//"))
        return std::nullopt;
    return KeyToken{{at, end}, keyEnd, valueAt, false, next.isQuote()};
}

} // namespace mendbench::json::recovery
