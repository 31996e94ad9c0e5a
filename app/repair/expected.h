#pragma once

#include "json/document.h"

#include <optional>
#include <span>

/// Compares an output with its expected answer.
///
/// Numbers are compared by value, text exactly, and objects in any key order; null and an absent key are alike. In the
/// answer, `{"$any": [a, b]}` lists acceptable values, and `{"$ignore": true}` accepts anything.
namespace mendbench::repair {

struct Difference {
    std::string pointer;
    /// JSON, shortened; empty where there is no such value.
    std::string expected;
    std::string found;

    /// `/category: expected "bug", found "feature"`.
    std::string describe() const;
};

/// At most schema::maxListedProblems. `ignored` holds the places to leave out, in which "*" stands for every item or
/// member.
std::vector<Difference> differencesFrom(std::string_view expected, const json::Value& output,
                                        std::span<const std::string> ignored);
/// Nothing if there is no expected answer. `output` is null if the output is not usable.
std::optional<bool> isRight(std::string_view expected, const json::Value* output, std::span<const std::string> ignored);

} // namespace mendbench::repair
