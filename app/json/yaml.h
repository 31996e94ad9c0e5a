#pragma once

#include "json/outline.h"

#include <optional>

namespace mendbench::json {

/// The JSON for one YAML document. Nothing if the text is not YAML, or if JSON would lose a comment, tag or alias of
/// it. A scalar without quotes is typed by the outline, so `no` and `01067` stay text.
std::optional<std::string> yamlToJson(std::string_view text, const Outline& outline);

} // namespace mendbench::json
