#pragma once

#include "schema/validator.h"

namespace mendbench::repair {

enum class ChangeKind : uint8_t { Form, AskedFor, NotAskedFor, Invented };

/// "form", "asked_for", "not_asked_for" or "invented".
std::string_view changeKindName(ChangeKind kind);

struct Change {
    ChangeKind kind = ChangeKind::Form;
    /// In the final output, or for something dropped, in the original.
    std::string pointer;
    /// Shortened; empty where there was or is nothing.
    std::string before;
    std::string after;
    std::string note;
    std::optional<json::Span> beforeSpan;
    std::optional<json::Span> afterSpan;
    /// For a change that nobody asked for, the edit to the final output that undoes it.
    std::optional<json::Edit> restore;

    bool faithful() const { return kind <= ChangeKind::AskedFor; }
};

/// Compares a final output, which must be JSON, with the original, which need not be, value by value. Unfaithful
/// changes come first; of each kind at most schema::maxListedProblems are listed.
std::vector<Change> listChanges(std::string_view original, std::string_view final, const schema::Contract& contract,
                                bool truncated = false);

} // namespace mendbench::repair
