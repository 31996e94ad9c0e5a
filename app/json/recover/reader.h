#pragma once

#include "json/recovery.h"

namespace mendbench::json::recovery {

/// One value found in a text.
struct Candidate {
    Recovery found; ///< `answer` is the value's span
    Kind kind = Kind::Object;
    /// Holds a key with its value, or a quoted item: more than brackets in prose do.
    bool substantial = false;
    size_t items = 0;
    std::vector<std::string_view> rootKeys;
};

/// The candidate's text with its edits applied.
std::string mendedText(std::string_view text, const Candidate& candidate);

/// Reads the value at `start`, whatever is wrong inside it. A `tentative` read stops at the first fault with no cure
/// unless the value has proved substantial by then. At a key, it reads an object that lacks its opening brace.
Candidate readCandidate(std::string_view text, size_t start, const Outline& outline, bool tentative);

} // namespace mendbench::json::recovery
