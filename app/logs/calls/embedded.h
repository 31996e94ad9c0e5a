#pragma once

#include "json/value.h"

/// Turns the ways in which tools fold data into text and attributes back into plain JSON.
namespace mendbench::logs {

constexpr std::string_view hiddenKey = "[key hidden]";

/// JSON for a text that is Python's spelling of an object or list, or a stream of events or lines. Otherwise empty.
std::string embeddedJson(std::string_view text);

/// An object with the lists that attributes such as "llm.input_messages.0.message.role" spell out. Empty if there are
/// none.
std::string nestedAttributes(const json::Value& attributes);

/// Writes a value on one line without `omitted` and without anything that may be a key. OTLP's
/// `[{"key": "a", "value": {"intValue": "1"}}]` becomes `{"a": 1}`.
std::string plainCopy(const json::Value& value, std::vector<const json::Value*> omitted = {});

} // namespace mendbench::logs
