#pragma once

#include <string>
#include <vector>

namespace mendbench::repair {

/// A change that the user has approved for good: a value at a place, or the name of a key in the object there.
struct TaughtFix {
    /// A JSON Pointer in which "*" stands for every item or member.
    std::string place;
    /// Both are JSON; for a key, strings.
    std::string from;
    std::string to;
    bool renamesKey = false;

    /// Why it can never apply; empty if it can.
    std::string fault() const;
    /// `/category: "urgent" to "bug"`.
    std::string describe() const;
    /// Whether both act on the same value or key at the same place.
    bool overlaps(const TaughtFix& other) const
    {
        return place == other.place && from == other.from && renamesKey == other.renamesKey;
    }
    bool operator==(const TaughtFix&) const = default;
};

/// Adds a fix, in place of any for the same value at the same place.
void teach(std::vector<TaughtFix>& fixes, TaughtFix fix);

/// The stored form: a list of `{"place", "from", "to"}`, with `from_key` and `to_key` for a key's name. Reading throws
/// std::invalid_argument.
std::vector<TaughtFix> parseFixes(std::string_view text);
std::string serialise(const std::vector<TaughtFix>& fixes);

} // namespace mendbench::repair
