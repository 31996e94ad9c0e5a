#include "json/layout.h"

#include "json/document.h"
#include "json/pointer.h"

namespace mendbench::json {
namespace {

size_t pastBlanks(std::string_view text, size_t at)
{
    while (isOneOf(byteAt(text, at), " \t"))
        ++at;
    return at;
}

/// A quote ends a string only before punctuation, so that a stray one inside it does not turn the rest inside out.
size_t pastString(std::string_view text, size_t opener)
{
    for (size_t at = opener + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        if (text[at] == text[opener] && isOneOf(byteAt(text, pastBlanks(text, at + 1)), {",:]}\r\n\0", 7}))
            return at + 1;
    }
    return text.size();
}

/// Calls `visit(offset)` for each bracket, comma and colon inside a container, until that returns false.
template <typename Visit>
void forEachMark(std::string_view text, size_t from, Visit visit)
{
    size_t depth = 0;
    bool mayStartString = false;
    for (size_t at = from; at < text.size(); ++at) {
        const char c = text[at];
        if (isOneOf(c, "{[") || (depth > 0 && isOneOf(c, "]},:"))) {
            depth += isOneOf(c, "{[") ? 1 : isOneOf(c, "]}") ? -1 : 0;
            if (!visit(at))
                return;
        } else if (depth > 0 && mayStartString && isOneOf(c, "\"'")) {
            at = pastString(text, at) - 1;
        }
        mayStartString = isOneOf(c, "{[,:\n") || (mayStartString && isSpace(c));
    }
}

std::string keyNamed(std::string_view written)
{
    written = trimmed(written);
    if (const Document key(written); key.ok())
        return std::string(key.root().text());
    const bool quoted = written.size() > 1 && isOneOf(written.front(), "\"'") && written.back() == written.front();
    return shortened(quoted ? written.substr(1, written.size() - 2) : written, 80);
}

/// A container that is open at some offset.
struct Level {
    size_t opener = 0;
    size_t index = 0;
    /// Its end is 0 until the colon is met.
    Span key;
};

std::vector<Level> levelsAt(std::string_view text, size_t offset)
{
    std::vector<Level> levels;
    forEachMark(text, 0, [&](size_t at) {
        const char mark = text[at];
        if (mark == ':' && levels.back().key.end == 0)
            levels.back().key.end = at;
        if (at >= offset)
            return false;
        if (isOneOf(mark, "{["))
            levels.push_back({at, 0, {at + 1, 0}});
        else if (mark == ',')
            levels.back() = {levels.back().opener, levels.back().index + 1, {at + 1, 0}};
        else if (mark != ':')
            levels.pop_back();
        return true;
    });
    return levels;
}

} // namespace

std::vector<Break> breaksToIndent(std::string_view text)
{
    constexpr size_t longestUnbroken = 60;
    constexpr size_t deepest = 40;
    std::vector<Break> breaks;
    size_t depth = 0;
    // The last opener, and the breaks before it, while nothing but commas has followed it.
    std::optional<std::pair<size_t, size_t>> plain;
    const auto add = [&](size_t offset, bool beforeCloser) {
        if (!breaks.empty() && breaks.back().offset == offset)
            breaks.pop_back();
        breaks.push_back({offset, static_cast<uint16_t>(std::min(depth, deepest)), beforeCloser});
    };
    forEachMark(text, 0, [&](size_t at) {
        if (isOneOf(text[at], "]}")) {
            --depth;
            if (plain && at - plain->first <= longestUnbroken)
                breaks.resize(plain->second);
            else if (!isOneOf(text[text.find_last_not_of(" \t", at - 1)], "\r\n"))
                add(at, true);
            plain.reset();
        } else if (text[at] == ':') {
            plain.reset();
        } else {
            if (text[at] != ',') {
                ++depth;
                plain.emplace(at, breaks.size());
            }
            if (const size_t next = pastBlanks(text, at + 1); next < text.size() && !isOneOf(text[next], "\r\n"))
                add(next, false);
        }
        return true;
    });
    return breaks;
}

std::string pointerAt(std::string_view text, size_t offset)
{
    std::string pointer;
    for (const auto& [opener, index, key] : levelsAt(text, offset)) {
        if (text[opener] == '[')
            pointer += concat("/", std::to_string(index));
        else if (key.end > 0)
            pointer += childPointer("", keyNamed(key.in(text)));
    }
    return pointer;
}

size_t closerOf(std::string_view text, size_t opener)
{
    size_t depth = 0;
    size_t closer = text.size();
    forEachMark(text, opener, [&](size_t at) {
        depth += isOneOf(text[at], "{[") ? 1 : isOneOf(text[at], "]}") ? -1 : 0;
        closer = depth == 0 ? at : closer;
        return depth > 0;
    });
    return closer;
}

std::optional<size_t> openerAround(std::string_view text, size_t offset)
{
    const std::vector<Level> levels = levelsAt(text, offset);
    return levels.empty() ? std::nullopt : std::optional(levels.back().opener);
}

} // namespace mendbench::json
