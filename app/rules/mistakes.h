#pragma once

#include "schema/schema.h"

/// Finds, without running anything, what would make a rule check nothing.
namespace mendbench::rules {

/// The keys and indexes of a place. "" and "/" are both the whole output.
std::vector<std::string> stepsOf(std::string_view place);

/// Why no output that meets the schema can be expected to have this place; empty if one can.
std::string mistakeInPlace(std::string_view place, const schema::Schema& schema);
/// An assignment where a comparison was meant, or a number that JavaScript would round; empty if there is neither.
std::string mistakeInExpression(const std::string& expression);

/// Whether a JSON number is a whole one that a double may not hold exactly.
bool isLongInteger(std::string_view number);

} // namespace mendbench::rules
