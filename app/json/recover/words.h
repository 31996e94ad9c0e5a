#pragma once

#include "json/recover/context.h"

namespace mendbench::json::recovery {

/// Reads a value without quotes or brackets (a number, a literal, bare text or an expression) and returns its end.
size_t readWord(Context& context, size_t at, const Outline& expected);

/// Where stray text that starts at `at` gives way to the JSON again. Always after `at`.
size_t strayTextEnd(const Context& context, size_t at);

} // namespace mendbench::json::recovery
