#pragma once

#include "readings/reading.h"

/// One set of readings serves the mender, which applies the certain ones, and the judge, which confirms a model's.
namespace mendbench::readings {

/// The spellings of a scalar that may suit its place. All say the same thing; a value that is ambiguous has none.
Readings readingsOf(const json::Value& value, const Place& place);

/// Whether the scalar `after` can be read out of the scalar `before`.
bool confirms(const json::Value& before, const json::Value& after, const Place& place);

/// The parts of a text between commas, semicolons and line breaks, in any script.
std::vector<std::string_view> listedParts(std::string_view text);
/// Whether a text says "nothing" or "no", so that it cannot be taken for an item of a list.
bool saysNothing(std::string_view text);

} // namespace mendbench::readings
