#pragma once

#include "json/value.h"

#include <flat_map>
#include <map>
#include <set>

namespace mendbench::json {

/// The usual order of texts. Keys mostly differ in their first byte, which needs no call to compare.
struct KeyOrder {
    using is_transparent = void;

    bool operator()(std::string_view left, std::string_view right) const
    {
        const auto first = [](std::string_view key) { return static_cast<unsigned char>(byteAt(key, 0)); };
        return first(left) != first(right) ? first(left) < first(right) : left < right;
    }
};

/// What a schema expects at one place, in just enough detail to guide mending. Alternatives are merged.
struct Outline {
    static constexpr unsigned anyKind = 0x3F;
    static constexpr unsigned bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }

    unsigned kinds = anyKind;
    bool wholeNumbers = false;
    std::flat_map<std::string, const Outline*, KeyOrder> members;
    /// For list items and for keys that `members` lacks; null allows anything.
    const Outline* others = nullptr;
    /// The keys that any alternative requires.
    std::set<std::string, KeyOrder> required;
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
