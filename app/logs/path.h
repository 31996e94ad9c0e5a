#pragma once

#include "json/document.h"

#include <deque>

namespace mendbench::logs {

/// A way into a record. Its steps are separated by "/": a key, an index, "*" for every item, or `key=value` and
/// `key!=value`, which keep the matching items of a list, or an object itself. "." alone is the whole record.
class Path {
public:
    explicit Path(std::string text);

    const std::string& text() const { return m_text; }

private:
    friend class PathWalker;

    struct Step {
        enum { Key, Every, Equal, Unequal } kind = Key;
        std::string key;
        std::string value;
    };
    std::string m_text;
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
