#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace mendbench::json {

/// A range of UTF-8 bytes; `end` is exclusive.
struct Span {
    size_t start = 0;
    size_t end = 0;

    size_t size() const { return end - start; }
    bool contains(Span other) const { return start <= other.start && other.end <= end; }
    std::string_view in(std::string_view text) const { return text.substr(start, size()); }
    bool operator==(const Span&) const = default;
};

struct Character {
    char32_t code = 0;
    size_t size = 0; ///< 0 at the end of the text
    bool valid = true;
};

/// A byte that is not UTF-8 reads as an invalid U+FFFD of size 1.
Character characterAt(std::string_view text, size_t offset);
void appendUtf8(std::string& out, char32_t code);
size_t countCharacters(std::string_view text);

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}
constexpr bool isLower(char c)
{
    return c >= 'a' && c <= 'z';
}
constexpr bool isUpper(char c)
{
    return c >= 'A' && c <= 'Z';
}
constexpr bool isLetter(char c)
{
    return isLower(c) || isUpper(c);
}
constexpr bool isHex(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}
constexpr bool isSpace(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}
constexpr bool isAscii(char c)
{
    return static_cast<unsigned char>(c) < 0x80;
}
constexpr bool isControl(char c)
{
    return static_cast<unsigned char>(c) < 0x20;
}
constexpr bool isContinuationByte(char c)
{
    return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}
/// Counts every byte outside ASCII as part of a word.
constexpr bool isWordByte(char c)
{
    return isLetter(c) || isDigit(c) || c == '_' || !isAscii(c);
}
/// Spaces, direction marks and zero-width characters that JSON does not allow between tokens.
bool isInvisible(char32_t code);
bool isBlank(std::string_view text);

/// The byte at `offset`, or NUL outside the text (which includes "0 minus 1").
constexpr char byteAt(std::string_view text, size_t offset)
{
    return offset < text.size() ? text[offset] : '\0';
}
constexpr bool isOneOf(char c, std::string_view set)
{
    // Unlike find(), which calls memchr, this becomes a few comparisons.
    bool found = false;
#pragma GCC unroll 16
    for (const char member : set)
        found |= member == c;
    return found;
}
inline bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

/// A set of bytes for hot loops, where a lookup is quicker than isOneOf().
class ByteSet {
public:
    template <typename Test>
    constexpr explicit ByteSet(Test holds)
    {
        for (size_t byte = 0; byte < m_holds.size(); ++byte)
            m_holds[byte] = holds(static_cast<char>(byte));
    }

    constexpr bool has(char c) const { return m_holds[static_cast<unsigned char>(c)] != 0; }
    /// The first offset from `at` whose byte is in the set, or the size of the text.
    constexpr size_t findIn(std::string_view text, size_t at) const
    {
        // Eight at a time, since a branch for each byte is guessed wrong at every find.
        for (; at + 8 <= text.size(); at += 8) {
            unsigned found = 0;
#pragma GCC unroll 8
            for (size_t i = 8; i-- > 0;)
                found = 2 * found + m_holds[static_cast<unsigned char>(text[at + i])];
            if (found != 0)
                return at + std::countr_zero(found);
        }
        while (at < text.size() && !has(text[at]))
            ++at;
        return at;
    }

private:
    std::array<uint8_t, 256> m_holds{};
};

std::string_view trimmed(std::string_view text);
std::string lowerAscii(std::string_view text);
/// For searching in any script. Every character keeps its offset, so the few that would change size stay as they are.
std::string foldCase(std::string_view text);
/// Writes any script's digits, signs and decimal point in ASCII. The Arabic thousands mark becomes an apostrophe.
std::string withAsciiDigits(std::string_view text);
/// At most `limit` characters, then an ellipsis.
std::string shortened(std::string_view text, size_t limit);
/// Two texts that share a long start, each from an ellipsis and `context` bytes before they differ.
std::pair<std::string, std::string> fromDifference(std::string_view left, std::string_view right, size_t context);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// What lies between the line feeds, so a text that ends in one has an empty last line.
std::vector<std::string_view> splitLines(std::string_view text);
/// "1 call", "2 calls".
std::string counted(size_t count, std::string_view noun, std::string_view plural = {});
/// Edits, counting a swap of neighbours as one, that turn `from` into `to`.
size_t editDistance(std::string_view from, std::string_view to);

/// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendQuoted(std::string& out, std::string_view text);
std::string quote(std::string_view text);

template <typename... Parts>
std::string concat(const Parts&... parts)
{
    std::string out;
    (out.append(parts), ...);
    return out;
}

/// Both count from 1; a column counts characters.
struct Position {
    size_t line = 1;
    size_t column = 1;
};

/// Turns offsets into positions, in linear time overall when they come in rising order.
class PositionFinder {
public:
    explicit PositionFinder(std::string_view text)
        : m_text(text)
    {
    }
    Position at(size_t offset);

private:
    std::string_view m_text;
    size_t m_offset = 0;
    Position m_position;
};

} // namespace mendbench::json
