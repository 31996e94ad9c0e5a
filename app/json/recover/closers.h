#pragma once

#include "json/recover/context.h"

namespace mendbench::json::recovery {

/// What comes after a run of closing brackets. It shows which container the writer thinks is still open.
struct Follower {
    enum Kind {
        Key,
        Item,
        Finish, ///< a fence or closing tag: the writer had finished
        EndOfText,
        Other
    } kind = Other;
    std::string_view key;
};

struct Closer {
    Span span;
    char ascii;
};

/// Closes the containers that a run of closers (which may be empty) was meant to close, noting any that is missing,
/// extra or of the wrong kind. Of the readings that the follower allows it takes the one with the fewest edits; a
/// tie that the schema does not break is a fault with no cure. `valueEnd` is where the last value ended.
void settleClosers(Context& context, const std::vector<Closer>& run, Follower follower, size_t valueEnd);

/// Closes everything that is open, as part of the latest finding.
void closeAll(Context& context, size_t at);

} // namespace mendbench::json::recovery
