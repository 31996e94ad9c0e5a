#pragma once

#include "json/text.h"

#include <span>

namespace mendbench::json {

/// One stretch that differs. Either side may be empty.
struct Hunk {
    Span before;
    Span after;
};

/// Compares two sequences; the hunks' spans count elements. The work is bounded: where the sequences have too
/// little in common, a whole stretch is reported as replaced.
std::vector<Hunk> diffSequences(std::span<const uint64_t> before, std::span<const uint64_t> after);

/// Compares two texts word by word. With `ignoreLayout`, white space between JSON tokens does not count.
std::vector<Hunk> diffWords(std::string_view before, std::string_view after, bool ignoreLayout);

} // namespace mendbench::json
