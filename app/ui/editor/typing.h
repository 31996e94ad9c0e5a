#pragma once

#include "json/edit.h"

#include <optional>

class QKeyEvent;

namespace mendbench::ui {

/// What a character, Enter, Backspace or Delete does to the real text; nothing for any other key. Left to Qt, the last
/// two would be spent on a break or mark that exists only in the display.
std::optional<json::Edit> editForKey(const QKeyEvent& key, std::string_view text, json::Span selection);

} // namespace mendbench::ui
