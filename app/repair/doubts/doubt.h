#pragma once

#include "json/recovery.h"

#include <optional>

/// Text round an answer, or in a comment, is dropped when the answer is mended. These find, by position and never by
/// the words of one language, where that text may change what the answer says.
namespace mendbench::repair {

/// Something that local mending did, and that is likely but not certain to be right.
struct Doubt {
    json::Span span;
    std::string_view reason;
};

using Doubts = std::vector<Doubt>;

/// A text whose syntax has just been mended.
struct Recovered {
    std::string_view text;
    const json::Recovery& recovery;
    /// The mended answer.
    const json::Value& answer;
    const json::Outline& outline;
    /// Where a span of `text` lies in the mended answer's text.
    std::function<json::Span(json::Span)> forward;
};

/// A comment or bare phrase where more of a list or object belongs.
void doubtGaps(const Recovered& recovered, Doubts& doubts);
/// An answer inside a sentence or an unknown tag.
void doubtSetting(const Recovered& recovered, Doubts& doubts);
/// Prose after the answer that brings a new value for it.
void doubtLaterValues(const Recovered& recovered, Doubts& doubts);

/// Why the JSON is not the model's answer at all: it is in another turn, a call to another tool than `tool` (which may
/// be empty), or one argument of a call.
std::optional<json::Finding> findWrongSource(const Recovered& recovered, std::string_view tool);
/// Whether `name` is the tool's, perhaps after a prefix such as `functions.`.
bool namesTool(std::string_view name, std::string_view tool);

/// The text before the answer, back to the last block of reasoning.
json::Span leadOf(const Recovered& recovered);

} // namespace mendbench::repair
