#pragma once

#include "json/text.h"

#include <optional>

/// Follows the brackets of a text for a reader, however broken the text is. Nothing here decides a verdict.
namespace mendbench::json {

/// Where indenting would start a new line.
struct Break {
    size_t offset = 0;
    uint16_t depth = 0;
    bool beforeCloser = false;
};

/// In rising order. There is none where the text has a line break of its own, or inside a short list of plain values.
std::vector<Break> breaksToIndent(std::string_view text);
/// The JSON Pointer of the value or key at an offset.
std::string pointerAt(std::string_view text, size_t offset);
/// Where the container that opens at an offset closes; the end of the text if it never does.
size_t closerOf(std::string_view text, size_t opener);
/// Where the innermost container round an offset opens.
std::optional<size_t> openerAround(std::string_view text, size_t offset);

} // namespace mendbench::json
