#pragma once

#include "json/outline.h"

#include <optional>

namespace mendbench::json {

/// The JSON for one YAML document. Nothing if the text is not YAML, or if JSON would lose a comment, tag or alias of
/// it. A scalar without quotes is typed by the outline, so `no` and `01067` stay text.
std::optional<std::string> yamlToJson(std::string_view text, const Outline& outline);

/// The indented JSON for a YAML mapping that a person wrote, such as a schema. Any other text is returned as it is.
std::string jsonIfYaml(std::string text);

} // namespace mendbench::json
