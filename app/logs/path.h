#pragma once

#include "json/document.h"

#include <deque>

namespace mendbench::logs {

/// A way into a record. Its steps are separated by "/": a key, an index, "*" for every item, or `key=value` and
/// `key!=value`, which keep the matching items of a list, or an object itself. "." alone is the whole record.
class Path {
public:
    explicit Path(std::string_view text);

    /// A cheap test that rules out most absent fields. `keyLengths` is keyLengthsOf() the value that the path starts
    /// at.
    bool mayLeadFrom(uint64_t keyLengths) const { return (keyLengths & m_firstKeyLength) != 0; }
    static uint64_t keyLengthsOf(const json::Value& value);
    /// Whether its first step is this key, in any letter case, or it is the whole record.
    bool startsAt(std::string_view key) const;
    bool spreads() const { return std::ranges::find(m_steps, Step::Every, &Step::kind) != m_steps.end(); }
    size_t steps() const { return m_steps.size(); }

private:
    friend class PathWalker;

    struct Step {
        enum { Key, Every, Equal, Unequal } kind = Key;
        std::string key;
        std::string value;
    };
    uint64_t m_firstKeyLength = UINT64_MAX;
    std::vector<Step> m_steps;
};

/// Alternatives, of which the first that finds anything counts.
using Paths = std::vector<Path>;

/// Follows paths. Keys match in any letter case, and a string that holds JSON is entered as if it were that JSON.
class PathWalker {
public:
    /// Appends what the first fruitful path finds, nulls aside.
    void findAll(const json::Value& from, const Paths& paths, std::vector<const json::Value*>& found);
    /// The first value that is neither null nor an empty string.
    const json::Value* find(const json::Value& from, const Paths& paths);
    /// Whether the path leads anywhere, even to null.
    bool reaches(const json::Value& from, const Path& path);
    const json::Value& entered(const json::Value& value);
    /// Invalidates values that were found inside strings.
    void forget() { m_entered.clear(); }

private:
    void walk(const json::Value& from, const Path& path, size_t step, std::vector<const json::Value*>& found);

    std::deque<std::pair<const json::Value*, json::Document>> m_entered;
    std::vector<const json::Value*> m_scratch;
};

} // namespace mendbench::logs
