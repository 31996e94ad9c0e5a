#pragma once

#include "repair/taught_fix.h"
#include "schema/validator.h"

#include <span>

namespace mendbench::repair {

enum class ChangeKind : uint8_t {
    Form,        ///< quotes, a fence, a key's style, a container moved whole
    AskedFor,    ///< the same value respelt, or one removed that no field wants
    Taught,      ///< a fix that the user approved
    Chosen,      ///< the schema forced a change, and the new value cannot be read out of the old
    NotAskedFor, ///< a value that broke nothing was changed or dropped
    Invented,    ///< content that the original does not hold
};

/// Such as "asked_for".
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
    /// The note already quotes `before` and `after`.
    bool noteShowsValues = false;
    /// `before` and `after` are a key's names.
    bool ofKey = false;
    /// The taught fix that would make this change for free, if one could.
    std::optional<TaughtFix> lesson;

    bool faithful() const
    {
        return kind == ChangeKind::Form || kind == ChangeKind::AskedFor || kind == ChangeKind::Taught;
    }
};

/// One sentence for a reviewer, such as `The model chose "bug" for "urgent" at /category`.
std::string describe(const Change& change);

/// Compares a final output, which must be JSON, with the original, which need not be, value by value. Unfaithful
/// changes come first; of each kind at most schema::maxListedProblems are listed.
std::vector<Change> listChanges(std::string_view original, std::string_view final, const schema::Contract& contract,
                                bool truncated = false, std::span<const TaughtFix> taught = {});

} // namespace mendbench::repair
