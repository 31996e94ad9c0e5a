#pragma once

#include "json/recover/reader.h"

/// Answers that are whole, but written in another notation than one JSON value.
namespace mendbench::json::recovery {

/// A candidate whose one finding replaces `span` with `json`.
Candidate rewritten(Fault fault, Span span, std::string json);
/// The JSON for text that its notation leaves untyped. The schema decides, so `01067` and `no` can stay text.
std::string typedByOutline(std::string_view text, const Outline& outline);

/// Where the schema wants a list, makes one of `first` and the objects that directly follow it, if there are any.
void joinJsonLines(std::string_view text, const Outline& outline, Candidate& first);

/// Whether the line at `at` starts a document in YAML: with a key of the schema's, or an item of its list.
bool startsYaml(std::string_view text, size_t at, const Outline& outline);
/// Reads up to a fence or the end. Nothing if it is not YAML, or has comments, aliases or tags, which JSON would lose.
std::optional<Candidate> readYaml(std::string_view text, size_t at, const Outline& outline);

/// Reads the text from `at` on, if it is nothing but one of the schema's listed values.
std::optional<Candidate> readBareAnswer(std::string_view text, size_t at, const Outline& outline);

} // namespace mendbench::json::recovery
