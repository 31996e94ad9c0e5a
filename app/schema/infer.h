#pragma once

#include "json/value.h"

namespace mendbench::schema {

/// A schema, as indented text, that accepts all the samples. A key is required if every sample has it; text that
/// keeps repeating a few values becomes an `enum`.
std::string inferSchema(const std::vector<const json::Value*>& samples);

} // namespace mendbench::schema
