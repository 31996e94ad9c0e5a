#pragma once

#include "repair/stored_form.h"

#include <QString>

/// What the stored formats share. Readers throw on a damaged value; readNamed() turns that into a message.
namespace mendbench::store {

using json::Json;
using repair::parseStored;

template <typename T>
Json toJson(const std::optional<T>& value)
{
    return value ? Json(*value) : Json();
}

template <typename T>
std::optional<T> optionalAt(const Json& object, const char* key)
{
    return object.contains(key) && !object[key].is_null() ? std::optional(object[key].get<T>()) : std::nullopt;
}

/// Refuses a number outside a range, naming its key.
int numberAt(const Json& object, const char* key, int fallback, int least, int most);

/// Runs `read`, and names the file in any failure.
template <typename Read>
auto readNamed(const QString& name, Read read)
{
    try {
        return read();
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw std::runtime_error(
            json::concat(name.toStdString(), ": it is damaged: ", what.substr(what.find(']') + 2)));
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error(json::concat(name.toStdString(), ": ", error.what()));
    }
}

} // namespace mendbench::store
