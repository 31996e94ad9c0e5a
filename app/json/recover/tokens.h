#pragma once

#include "json/text.h"

#include <optional>

/// Looks at a broken text without changing anything. Every look ahead is bounded, which keeps recovery linear.
namespace mendbench::json::recovery {

/// A character with full-width, Arabic and typographic forms folded to ASCII: one of {}[](),:;"' or anything else.
struct Symbol {
    char ascii = '\0'; ///< NUL at the end of the text, '?' for other characters outside ASCII
    size_t size = 0;

    bool isQuote() const { return ascii == '"' || ascii == '\''; }
    bool isOpener() const { return ascii == '{' || ascii == '['; }
    bool isCloser() const { return ascii == '}' || ascii == ']'; }
};

Symbol wideSymbolAt(std::string_view text, size_t at);
inline Symbol symbolAt(std::string_view text, size_t at)
{
    if (at >= text.size())
        return {};
    return isAscii(text[at]) ? Symbol{text[at], 1} : wideSymbolAt(text, at);
}

/// Each returns `at` when there is none there.
size_t invisibleEnd(std::string_view text, size_t at);
size_t commentEnd(std::string_view text, size_t at);
size_t tagEnd(std::string_view text, size_t at);
size_t fenceEnd(std::string_view text, size_t at);
size_t ellipsisEnd(std::string_view text, size_t at);
/// `:`, or the `=` and `=>` of other languages.
size_t colonEnd(std::string_view text, size_t at);

/// Passes white space, invisible characters and short comments.
size_t skipGap(std::string_view text, size_t at);
/// Whether nothing of the JSON is left: the text ends, or a fence or closing tag comes.
bool isTerminator(std::string_view text, size_t at);
bool startsValue(std::string_view text, size_t at);
bool breaksLine(std::string_view text, Span span);
/// Whether only white space lies between the previous line break, or the start, and `at`.
bool startsLine(std::string_view text, size_t at);
bool endsLine(std::string_view text, size_t at);

struct KeyToken {
    Span name;
    size_t end = 0;      ///< after the closing quote, if there is one
    size_t valueAt = 0;  ///< after the colon
    bool opened = false; ///< has its opening quote
    bool closed = false;

    bool quoted() const { return opened && closed; }
};

/// A short key on one line followed by a colon, whichever of its quotes it has.
std::optional<KeyToken> keyAt(std::string_view text, size_t at);

} // namespace mendbench::json::recovery
