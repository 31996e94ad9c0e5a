#include "store/stored_json.h"

namespace mendbench::store {

using json::concat;

int numberAt(const Json& object, const char* key, int fallback, int least, int most)
{
    const auto number = object.value<int64_t>(key, fallback);
    if (number < least || number > most)
        throw std::invalid_argument(
            concat("its \"", key, "\" must be from ", std::to_string(least), " to ", std::to_string(most)));
    return static_cast<int>(number);
}

} // namespace mendbench::store
