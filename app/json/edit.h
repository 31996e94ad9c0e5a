#pragma once

#include "json/document.h"

namespace mendbench::json {

/// Replaces a span of a text. An empty span inserts.
struct Edit {
    Span span;
    std::string text;
};

/// Applies edits in order of position; insertions at one place keep the order given. An edit that overlaps an
/// earlier one is skipped. `placed` receives where each edit's text lies in the result, or SIZE_MAX if skipped.
std::string applyEdits(std::string_view text, const std::vector<Edit>& edits, std::vector<Span>* placed = nullptr);
/// The single smallest edit, on character boundaries, that turns one text into another.
Edit editBetween(std::string_view before, std::string_view after);

/// Adds a member or, with no key, an item at the end of a container, laid out like its neighbours.
Edit appendChild(const Document& document, const Value& container, std::string_view key, std::string_view valueText);
/// Removes an item, or a member given by its value, with its comma.
Edit removeChild(const Value& container, const Value& child);

/// Sets the value at `pointer`, making any objects on the way. Text that is not JSON comes back unchanged.
std::string withValue(std::string_view text, std::string_view pointer, std::string_view valueText);
std::string withoutValue(std::string_view text, std::string_view pointer);
/// Adds or removes one value in the list at `pointer`, making the list if need be. Both texts must be JSON.
std::string withListed(std::string_view text, const std::string& pointer, const std::string& item, bool listed);
/// The value at `pointer` as it is written; empty if there is none.
std::string sourceAt(std::string_view text, std::string_view pointer);

} // namespace mendbench::json
