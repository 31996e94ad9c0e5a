#pragma once

#include "json/document.h"

#include <nlohmann/json.hpp>

/// JSON as nlohmann's trees, for servers' bodies and stored files. Reading trusts nothing about its shape.
namespace mendbench::json {

using Json = nlohmann::ordered_json;

/// Null if the text is not JSON within the nesting limit.
inline Json parseJson(std::string_view text)
{
    Json value = Document(text).ok() ? Json::parse(text, nullptr, false) : Json();
    return value.is_discarded() ? Json() : value;
}

/// Follows keys, with "0" for a list's first item. Null if the way ends early.
inline const Json& at(const Json& value, std::initializer_list<std::string_view> path)
{
    static const Json none;
    const Json* node = &value;
    for (const std::string_view key : path) {
        if (node->is_array() && key == "0" && !node->empty())
            node = &node->front();
        else
            node = node->is_object() && node->contains(key) ? &node->at(std::string(key)) : &none;
    }
    return *node;
}

inline std::string textAt(const Json& value, std::initializer_list<std::string_view> path)
{
    const Json& found = at(value, path);
    return found.is_string() ? found.get<std::string>() : std::string();
}

inline std::string dump(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline std::string dumpIndented(const Json& value)
{
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace mendbench::json
