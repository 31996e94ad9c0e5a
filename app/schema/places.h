#pragma once

#include "schema/schema.h"
#include "json/pointer.h"

/// What a schema says about one place in an output, whichever alternative that takes.
namespace mendbench::schema {

/// The schemas that a value's container gives it. With `expanded`, also those that they refer to or combine.
std::vector<const Node*> schemasAt(const Schema& schema, const json::Value& value, const json::Locator& locator,
                                   bool expanded = true);
/// Whether a value is under a key that the schema names and does not require.
bool isOptional(const Schema& schema, const json::Value& value, const json::Locator& locator);

} // namespace mendbench::schema
