#pragma once

#include "json/document.h"

#include <nlohmann/json.hpp>

/// Reads servers' JSON without trusting its shape.
namespace mendbench::providers {

using Json = nlohmann::ordered_json;

/// Null if the text is not JSON within the nesting limit.
inline Json parseJson(std::string_view text)
{
    Json value = json::Document(text).ok() ? Json::parse(text, nullptr, false) : Json();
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

} // namespace mendbench::providers
