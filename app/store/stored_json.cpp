#include "store/stored_json.h"

namespace mendbench::store {

using json::concat;

Json parseStored(std::string_view text, const char* versionKey, int version, Json (*upgrade)(Json))
{
    Json stored = json::parseJson(text);
    if (stored.is_null())
        throw std::invalid_argument("it is damaged: " + schema::judge(text, {}).headline());
    if (!stored.contains(versionKey))
        throw std::invalid_argument(concat("it has no \"", versionKey, "\", so it is not that kind of file"));
    if (stored[versionKey].get<int>() > version)
        throw std::invalid_argument(concat("it is in format version ", stored[versionKey].dump(),
                                           ", from a newer Mendbench; this one reads up to version ",
                                           std::to_string(version)));
    return upgrade && stored[versionKey].get<int>() < version ? upgrade(std::move(stored)) : std::move(stored);
}

int numberAt(const Json& object, const char* key, int fallback, int least, int most)
{
    const auto number = object.value<int64_t>(key, fallback);
    if (number < least || number > most)
        throw std::invalid_argument(
            concat("its \"", key, "\" must be from ", std::to_string(least), " to ", std::to_string(most)));
    return static_cast<int>(number);
}

} // namespace mendbench::store
