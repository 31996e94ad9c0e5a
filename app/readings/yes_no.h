#pragma once

#include <optional>
#include <string_view>

namespace mendbench::readings {

/// What a caseless word answers, if it is plain "yes" or "no" in one of some forty languages.
std::optional<bool> yesOrNo(std::string_view word);

} // namespace mendbench::readings
