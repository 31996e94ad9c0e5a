#pragma once

#include <span>
#include <string_view>

namespace mendbench::schema {

struct Format {
    std::string_view name;
    std::string_view description; ///< completes "expected …"
    bool (*accepts)(std::string_view);
};

/// The formats that are enforced. Any other is a note.
std::span<const Format> formats();
const Format* findFormat(std::string_view name);

} // namespace mendbench::schema
