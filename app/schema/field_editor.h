#pragma once

#include "schema/fields.h"

namespace mendbench::schema {

/// Edits a schema as text, so that everything else in it stays byte for byte.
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

/// Lets the schema at a pointer take one more type.
std::string withType(const std::string& text, const std::string& schema, std::string_view type);

} // namespace mendbench::schema
