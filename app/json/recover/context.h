#pragma once

#include "json/recover/tokens.h"
#include "json/recovery.h"

namespace mendbench::json::recovery {

/// An object or list that is open.
struct Frame {
    /// As the writer would close it, which for a tuple or a set is not as JSON does.
    char closer = '}';
    bool object = true;
    const Outline* outline = nullptr;
    size_t start = 0;
    size_t count = 0;
    bool doubled = false;
    /// The declared keys met so far.
    std::vector<std::string_view> seen;
    /// Holds a key that the enclosing object may own instead, had a closing brace gone missing before it.
    bool mayHoldOuterKey = false;

    bool isObject() const { return object; }
    bool hasSeen(std::string_view key) const { return std::ranges::find(seen, key) != seen.end(); }
    bool awaits(std::string_view key) const { return outline->declares(key) && !hasSeen(key); }
};

/// How well the text after a possible end of a value continues the JSON.
enum class Fit {
    None,
    Plausible, ///< the grammar allows it
    Convincing ///< and the layout or the schema confirms it
};

struct FaultLimitReached : std::exception {};

/// What the parts of the recovering parser share while they read one value.
struct Context {
    static constexpr size_t usualFaults = 24;

    std::string_view text;
    Recovery found;
    std::vector<Frame> open;
    bool sawSingleQuotes = false;

    void note(Fault fault, Span span)
    {
        if (found.findings.size() == maxFaults)
            throw FaultLimitReached();
        found.findings.reserve(usualFaults);
        found.findings.push_back({fault, span, static_cast<uint32_t>(found.edits.size())});
    }
    /// Adds an edit to the latest finding.
    void edit(Span span, std::string_view replacement)
    {
        if (found.edits.size() == 2 * maxFaults)
            throw FaultLimitReached();
        found.edits.reserve(2 * usualFaults);
        found.edits.emplace_back(span, std::string(replacement));
        ++found.findings.back().editCount;
    }
    void replace(Fault fault, Span span, std::string_view replacement)
    {
        note(fault, span);
        edit(span, replacement);
    }
    /// Marks the character before `at`, since an insertion has no text of its own.
    void insert(Fault fault, size_t at, std::string_view insertion)
    {
        note(fault, characterBefore(at));
        edit({at, at}, insertion);
    }
    Span characterBefore(size_t at) const
    {
        size_t start = at > 0 ? at - 1 : 0;
        while (start > 0 && isContinuationByte(text[start]))
            --start;
        return {start, at};
    }

    bool isCloser(Symbol symbol) const
    {
        return symbol.isCloser() || (symbol.ascii == ')' && !open.empty() && open.back().closer == ')');
    }
    Fit fitAfterValue(size_t at) const;
    /// The same as keyAt(). Each key is looked at several times in a row, so the last one is remembered.
    std::optional<KeyToken> key(size_t at) const
    {
        if (lastKey.first != at)
            lastKey = {at, keyAt(text, at)};
        return lastKey.second;
    }

    mutable std::pair<size_t, std::optional<KeyToken>> lastKey{SIZE_MAX, std::nullopt};
};

} // namespace mendbench::json::recovery
