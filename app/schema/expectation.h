#pragma once

#include "schema/node.h"

/// Phrases that complete "expected …".
namespace mendbench::schema {

/// All that a schema asks of a value, in brief: "a whole number from 1 to 5", "text or null".
std::string expectation(const Node& node);
std::string expectation(const std::vector<const Node*>& alternatives);

std::string listPhrase(const std::vector<const json::Value*>& values);
std::string boundsPhrase(const Node& node);
std::string patternPhrase(const Pattern& pattern);
/// "at least 2 items", "1 to 5 items".
std::string rangePhrase(Range range, std::string_view noun);

} // namespace mendbench::schema
