#pragma once

#include "json/value.h"

#include <map>

namespace mendbench::json {

/// What a schema expects at one place, in just enough detail to guide recovery. Alternatives are merged.
struct Outline {
    static constexpr unsigned anyKind = 0x3F;
    static constexpr unsigned bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }

    unsigned kinds = anyKind;
    bool wholeNumbers = false;
    std::map<std::string, const Outline*, std::less<>> members;
    /// For list items and for keys that `members` lacks; null allows anything.
    const Outline* others = nullptr;

    static const Outline& anything()
    {
        static const Outline outline;
        return outline;
    }

    bool allows(Kind kind) const { return (kinds & bit(kind)) != 0; }
    /// Text, or text and null, and nothing else.
    bool wantsText() const { return (kinds & ~bit(Kind::Null)) == bit(Kind::String); }
    bool declares(std::string_view key) const { return members.contains(key); }
    const Outline& item() const { return others ? *others : anything(); }
    const Outline& member(std::string_view key) const
    {
        const auto found = members.find(key);
        return found != members.end() ? *found->second : item();
    }
};

} // namespace mendbench::json
