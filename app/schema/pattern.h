#pragma once

#include "json/text.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace mendbench::schema {

/// A regular expression with the meaning that ECMA-262 gives it. Safe to share between threads.
class Pattern {
public:
    /// In units of some ten thousand backtracking steps.
    static constexpr int fullEffort = 100;

    explicit Pattern(std::string_view source);
    ~Pattern();

    const std::string& source() const { return m_source; }
    /// Empty if the pattern compiled.
    const std::string& error() const { return m_error; }
    /// False if it uses another dialect's syntax, such as `(?P<name>…)`. Such a pattern still works.
    bool isPureEcma() const { return m_pureEcma; }
    /// Searches valid UTF-8. Gives nothing if the search takes more than a bounded amount of work.
    std::optional<bool> search(std::string_view text, int effort = fullEffort) const;

    struct Group {
        std::optional<json::Span> span;
        std::string_view name;
    };
    /// The first match from `from` on, and then its groups; empty if there is none. Gives nothing where search() would,
    /// and for a pattern that repeats so much that its groups are not kept.
    std::optional<std::vector<Group>> find(std::string_view text, size_t from) const;

private:
    struct Programs;

    std::string m_source;
    std::string m_error;
    bool m_pureEcma = true;
    std::unique_ptr<Programs> m_programs;
};

} // namespace mendbench::schema
