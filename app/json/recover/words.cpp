#include "json/recover/words.h"

#include "json/recover/strings.h"

#include <charconv>

namespace mendbench::json::recovery {
namespace {

/// `0755` may be octal, and `01067` a code. Only a padded digit, as in the month `03`, can mean nothing else.
bool hasUnclearZero(std::string_view word)
{
    const std::string ascii = withAsciiDigits(word.substr(isOneOf(word[0], "+-") ? 1 : 0));
    return byteAt(ascii, 0) == '0' && isDigit(byteAt(ascii, 1)) && isDigit(byteAt(ascii, 2));
}

/// The JSON spelling of a number such as `+.5`, `1_000`, `0x1F` or `۴۲`; empty if it is none.
std::string respell(std::string_view word)
{
    std::string ascii;
    const std::string plain =
        word.starts_with("–") ? concat("-", withAsciiDigits(word.substr(3))) : withAsciiDigits(word);
    for (size_t at = 0; at < plain.size(); ++at) {
        if (!(isOneOf(plain[at], "_'") && isDigit(byteAt(plain, at - 1)) && isDigit(byteAt(plain, at + 1))))
            ascii += plain[at];
    }
    const std::string sign = ascii.starts_with('-') ? "-" : "";
    ascii.erase(0, isOneOf(byteAt(ascii, 0), "+-") ? 1 : 0);
    if (uint64_t value = 0; ascii.size() > 2 && lowerAscii(ascii).starts_with("0x")) {
        const auto [end, error] = std::from_chars(ascii.data() + 2, ascii.data() + ascii.size(), value, 16);
        return error == std::errc() && *end == '\0' ? sign + std::to_string(value) : "";
    }
    if (ascii.starts_with('.') && isDigit(byteAt(ascii, 1)))
        ascii.insert(0, "0");
    size_t zeros = 0;
    while (byteAt(ascii, zeros) == '0' && isDigit(byteAt(ascii, zeros + 1)))
        ++zeros;
    ascii.erase(0, zeros);
    if (const size_t point = ascii.find('.'); point != std::string::npos && !isDigit(byteAt(ascii, point + 1)))
        ascii.insert(point + 1, "0");
    return isDigit(byteAt(ascii, 0)) && isNumber(ascii) ? sign + ascii : "";
}

size_t tokenEnd(std::string_view text, size_t at)
{
    for (;;) {
        const Symbol symbol = symbolAt(text, at);
        if (symbol.size == 0 || isSpace(symbol.ascii) || isOneOf(symbol.ascii, ",;{}[]()\"`<") ||
            invisibleEnd(text, at) > at || commentEnd(text.substr(0, at + 2), at) > at)
            return at;
        at += symbol.size;
    }
}

bool isPlainText(std::string_view word)
{
    const std::string lower = lowerAscii(word);
    const bool placeholder =
        isOneOf(lower, {"undefined", "nil", "string", "str", "text", "etc", "etc.", "tbd", "todo", "n/a"});
    const bool address = word.starts_with("http");
    const bool arithmetic = word.contains(" - ") || word.contains(" / ");
    return isWordByte(word.front()) && !placeholder && !(arithmetic && isDigit(word.front())) &&
           !word.contains("...") && !word.contains("…") && std::ranges::all_of(word, [address](char c) {
               return isWordByte(c) || isOneOf(c, " -./:@'!?&,") || (address && isOneOf(c, "=#%+~"));
           });
}

class WordReader {
public:
    WordReader(Context& context, size_t at, const Outline& expected)
        : m_context(context)
        , m_text(context.text)
        , m_expected(expected)
        , m_span{at, tokenEnd(m_text, at)}
    {
    }

    size_t read()
    {
        if (!readGroupedNumber() && !(m_span.size() > 0 && standsAlone() && readToken()))
            readText();
        return m_span.end;
    }

private:
    bool inObject() const { return !m_context.open.empty() && m_context.open.back().isObject(); }

    /// False for the first part of an expression or phrase, such as the 45 of `45 * 60`.
    bool standsAlone() const
    {
        const size_t next = skipGap(m_text, m_span.end);
        const Symbol symbol = symbolAt(m_text, next);
        if (isTerminator(m_text, next) || isOneOf(symbol.ascii, ",;") || m_context.isCloser(symbol))
            return true;
        if (breaksLine(m_text, {m_span.end, next}))
            return !isOneOf(symbol.ascii, "+*/");
        if (inObject())
            return keyAt(m_text, next) && (symbol.isQuote() || next > m_span.end);
        // `[1 2]` lacks a comma, but `[1 000]` and `[5 -3]` may not.
        const std::string_view following = Span{next, tokenEnd(m_text, next)}.in(m_text);
        const bool digitGroup = isDigit(symbol.ascii) && (following.size() == 3 || following.find('.') == 3);
        return next > m_span.end && startsValue(m_text, next) && !digitGroup && !isOneOf(symbol.ascii, "+-");
    }

    /// In an object no value can follow a comma, so `1,250,000` is one number.
    bool readGroupedNumber()
    {
        const auto commaAndDigit = [&](size_t at) {
            return byteAt(m_text, at) == ',' && isDigit(byteAt(m_text, at + 1));
        };
        const std::string_view head = m_span.in(m_text);
        if (!inObject() || !commaAndDigit(m_span.end) || keyAt(m_text, m_span.end + 1) || respell(head).empty())
            return false;
        std::string digits(head);
        size_t groups = 0;
        size_t lastSize = 0;
        bool regular = head.size() - (head.starts_with('-') ? 1 : 0) <= 3 &&
                       head.find_first_of(".eE") == std::string_view::npos && !head.starts_with('0') &&
                       !head.starts_with("-0");
        for (; commaAndDigit(m_span.end); ++groups) {
            const std::string_view group = Span{m_span.end + 1, tokenEnd(m_text, m_span.end + 1)}.in(m_text);
            lastSize = std::min(group.size(), group.find('.'));
            regular = regular && (lastSize == 3 || lastSize == 2);
            digits += group;
            m_span.end += group.size() + 1;
        }
        // A lone comma is the decimal point in much of the world.
        const bool clear = groups > 1 || digits.contains('.') || m_expected.wholeNumbers;
        if (!standsAlone())
            return false;
        if (m_expected.wants(Kind::String))
            m_context.replace(Fault::BareValue, m_span, quote(m_span.in(m_text)));
        else if (regular && lastSize == 3 && clear && isNumber(digits) && m_expected.allows(Kind::Number))
            m_context.replace(Fault::NumberSpelling, m_span, digits);
        else
            giveUp(Fault::AmbiguousNumber);
        return true;
    }

    bool readToken()
    {
        const std::string_view word = m_span.in(m_text);
        if (isNumber(word) || isOneOf(word, {"true", "false", "null"}))
            return true;
        const std::string lower = lowerAscii(word);
        const std::string_view unsignedWord = std::string_view(lower).substr(isOneOf(word[0], "+-") ? 1 : 0);
        if (isOneOf(lower, {"true", "false", "null"}) || word == "None") {
            m_context.replace(Fault::ForeignLiteral, m_span, word == "None" ? "null" : lower);
        } else if (isOneOf(unsignedWord, {"nan", "inf", "infinity", "∞"})) {
            giveUp(Fault::NotFinite);
        } else if (const std::string number = respell(word); number.empty() || m_expected.wants(Kind::String)) {
            return false;
        } else if (hasUnclearZero(word)) {
            giveUp(Fault::AmbiguousNumber);
        } else {
            m_context.replace(Fault::NumberSpelling, m_span, number);
        }
        return true;
    }

    void readText()
    {
        m_span.end = strayTextEnd(m_context, m_span.start);
        const std::string_view word = m_span.in(m_text);
        const std::string_view unquoted = word.substr(0, word.size() - 1);
        if (word.ends_with('"') && !unquoted.empty() && !unquoted.contains('"') && m_expected.allows(Kind::String) &&
            (m_expected.wants(Kind::String) || !isNumber(unquoted)))
            requote(m_context, m_span, {m_span.start, m_span.end - 1});
        else if (m_expected.wants(Kind::String) && isPlainText(word) && lowerAscii(word) != "none")
            m_context.replace(Fault::BareValue, m_span, quote(word));
        else
            giveUp(ellipsisEnd(word, 0) > 0 ? Fault::Elision : Fault::Unreadable);
    }

    void giveUp(Fault fault) { m_context.replace(fault, m_span, quote(m_span.in(m_text))); }

    Context& m_context;
    std::string_view m_text;
    const Outline& m_expected;
    Span m_span;
};

} // namespace

size_t readWord(Context& context, size_t at, const Outline& expected)
{
    return WordReader(context, at, expected).read();
}

size_t strayTextEnd(const Context& context, size_t at)
{
    const std::string_view text = context.text;
    const bool inObject = !context.open.empty() && context.open.back().isObject();
    const size_t start = at;
    size_t end = at + symbolAt(text, at).size;
    for (size_t depth = 0; at < text.size();) {
        const Symbol symbol = symbolAt(text, at);
        if (at > start) {
            const bool separator = symbol.ascii == ',' && (!inObject || context.fitAfterValue(at) != Fit::None);
            const bool comment = isSpace(text[at - 1]) && commentEnd(text.substr(0, at + 2), at) > at;
            const bool nextKey = inObject && symbol.isQuote() && isSpace(text[at - 1]) && keyAt(text, at);
            if (symbol.ascii == '\n' ||
                (depth == 0 && (separator || comment || nextKey || context.isCloser(symbol) || isTerminator(text, at))))
                break;
        }
        if (isOneOf(symbol.ascii, "([{"))
            ++depth;
        else if (depth > 0 && isOneOf(symbol.ascii, ")]}"))
            --depth;
        at += symbol.size;
        end = isSpace(symbol.ascii) ? end : at;
    }
    return end;
}

} // namespace mendbench::json::recovery
