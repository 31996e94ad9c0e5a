#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace mendbench::readings {

/// The whole number that a text such as "forty two" spells in English.
std::optional<int64_t> englishNumber(std::string_view text);

/// Whether the text spells this JSON number in any language that ICU has. The same letters can be another number in
/// another language, so this only confirms an answer.
bool spellsNumber(std::string_view text, std::string_view number);

} // namespace mendbench::readings
