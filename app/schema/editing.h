#pragma once

#include "schema/problem.h"
#include "schema/schema.h"

/// Edits a schema as text, so that everything else in it stays byte for byte.
namespace mendbench::schema {

struct Loosening {
    std::string label; ///< such as `Allow "urgent"`
    std::string text;
};

/// The smallest change to the schema that allows what a problem in `output` complains of, if there is a plain one.
std::optional<Loosening> loosen(const Schema& schema, const Problem& problem, std::string_view output);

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

/// Each method returns the new text. Those that take typed input throw std::invalid_argument if it will not do.
class FieldEditor {
public:
    FieldEditor(std::string text, Field field);

    /// Adds a required text field to an object; `name` receives its name.
    std::string addChild(std::string& name) const;
    std::string remove() const;
    std::string rename(const std::string& name) const;
    std::string setType(const std::string& type) const;
    std::string setRequired(bool required) const;
    std::string setNullable(bool nullable) const;
    std::string setClosed(bool closed) const;
    std::string setAllowed(const std::vector<std::string>& values) const;
    std::string setRange(const std::string& least, const std::string& most) const;
    /// For `pattern` and `format`; an empty value removes the keyword.
    std::string setTextKeyword(std::string_view keyword, const std::string& value) const;

private:
    std::string rule(std::string_view keyword) const;
    std::string owner() const;

    std::string m_text;
    Field m_field;
};

} // namespace mendbench::schema
