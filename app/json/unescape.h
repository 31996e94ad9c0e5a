#pragma once

#include <array>
#include <string_view>

/// Decodes the inside of a JSON string. An output that is logged in one has an escape every few bytes.
namespace mendbench::json {

/// Decoding writes whole blocks, so its buffer needs this much room past the decoded text.
constexpr size_t decodingSlack = 32;

constexpr std::string_view escapeLetters = "\"\\/bfnrt";
constexpr std::string_view escapeMeanings = "\"\\/\b\f\n\r\t";

/// What the letter after a backslash stands for; NUL for `u`, and for a letter that JSON has no escape for.
inline char meaningOfEscape(char letter)
{
    static constexpr auto meanings = [] {
        std::array<char, 256> table{};
        for (size_t i = 0; i < escapeLetters.size(); ++i)
            table[static_cast<unsigned char>(escapeLetters[i])] = escapeMeanings[i];
        return table;
    }();
    return meanings[static_cast<unsigned char>(letter)];
}

struct Decoding {
    const char* at;
    char* out;
};

/// Copies text and decodes two-byte escapes, up to a closing quote, a control character, any other escape, or `end`.
Decoding decodeSimpleText(Decoding from, const char* end);

} // namespace mendbench::json
