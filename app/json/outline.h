#pragma once

#include "json/value.h"

#include <map>
#include <set>

namespace mendbench::json {

/// What a schema expects at one place, in just enough detail to guide mending. Alternatives are merged.
struct Outline {
    static constexpr unsigned anyKind = 0x3F;
    static constexpr unsigned bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }

    unsigned kinds = anyKind;
    bool wholeNumbers = false;
    std::map<std::string, const Outline*, std::less<>> members;
    /// For list items and for keys that `members` lacks; null allows anything.
    const Outline* others = nullptr;
    /// The keys that any alternative requires.
    std::set<std::string, std::less<>> required;
    /// No key outside `members` is allowed.
    bool closed = false;
    /// The values of `enum` and `const`.
    std::vector<const Value*> listed;
    const Value* maximum = nullptr;
    bool hasPattern = false;
    std::string_view format;
    std::string_view title;
    std::string_view description;

    static const Outline& anything()
    {
        static const Outline outline;
        return outline;
    }

    bool allows(Kind kind) const { return (kinds & bit(kind)) != 0; }
    /// That kind, or that kind and null, and nothing else.
    bool wants(Kind kind) const { return (kinds & ~bit(Kind::Null)) == bit(kind); }
    bool declares(std::string_view key) const { return members.contains(key); }
    const Outline& item() const { return others ? *others : anything(); }
    const Outline& member(std::string_view key) const
    {
        const auto found = members.find(key);
        return found != members.end() ? *found->second : item();
    }
};

} // namespace mendbench::json
