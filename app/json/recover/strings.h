#pragma once

#include "json/recover/context.h"

namespace mendbench::json::recovery {

/// Reads the string value that opens at `at` and returns where it ends. A quote ends it only if the JSON continues
/// after that quote, and quotes inside it must pair up.
size_t readString(Context& context, size_t at);

/// Reads a string between the `<|"|>` tokens that some models write for quotes. Returns `at` if there is none.
size_t readTokenQuoted(Context& context, size_t at);

/// Notes what a string or key needs to become a JSON string. `content` lies between its quotes, and `whole`
/// includes those that it has.
void requote(Context& context, Span whole, Span content);

} // namespace mendbench::json::recovery
