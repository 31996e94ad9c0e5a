#pragma once

#include "schema/problem.h"
#include "schema/schema.h"
#include <array>

namespace mendbench::schema {

/// One row of the Fields view.
struct Field {
    enum Role { Root, Property, Items };

    Role role = Root;
    std::string name;
    /// The field's own schema, and the one that holds its rules once `$ref` and "or null" have been followed.
    std::string pointer;
    std::string rulesPointer;
    /// A JSON Schema type name, "any", or "mixed" for a union that the view cannot edit.
    std::string type;
    bool required = false;
    bool nullable = false;
    bool closed = false; ///< allows no other keys
    std::vector<std::string> allowed;
    /// Of a number, a text's length or a list's size.
    std::string least;
    std::string most;
    std::string pattern;
    std::string format;
    std::vector<Field> children;

    bool hasRange() const { return json::isOneOf(type, {"number", "integer", "string", "array"}); }
};

/// Nothing if the text is not JSON. A recursive schema is unfolded once.
std::optional<Field> readFields(std::string_view text, const std::string& rootPointer);

/// The keywords that hold the least and the most for a type.
std::array<std::string_view, 2> rangeKeywords(std::string_view type);

} // namespace mendbench::schema
