#pragma once

#include "json/value.h"

/// Finds schemas inside what people paste in their place: a request, a tool, a list of tools, an OpenAPI document.
namespace mendbench::schema {

struct WrappedSchema {
    std::string pointer;
    /// Such as "an OpenAI tool".
    std::string_view wrapper;
    /// The name of the tool or schema; empty if it has none.
    std::string_view name;
    bool isTool = false;
};

/// False for a value whose keys check nothing, such as an example of an output. Taken as a schema, it would pass all.
bool looksLikeSchema(const json::Value& value);

/// If a text is Pydantic or Zod source code, how to get a schema from it; otherwise empty.
std::string adviceOnSource(std::string_view text);

/// Whether a schema has any keyword that a value could fail.
bool checksAnything(const json::Value& schema);

/// Every schema in a value that is not one itself, in text order.
std::vector<WrappedSchema> findWrappedSchemas(const json::Value& root);
/// The names of the tools among `found`, and of those listed beside them that have no schema.
std::vector<std::string> toolNamesIn(const json::Value& root, const std::vector<WrappedSchema>& found);
/// The name of each, or its pointer where that does not tell it from the others.
std::vector<std::string> namesOf(const std::vector<WrappedSchema>& schemas);

} // namespace mendbench::schema
