#pragma once

#include <functional>
#include <string>

/// For property tests. The generators may be called only inside holdsForAll().
namespace mendbench::testing {

/// Runs a property on 300 seeded cases, and prints the smallest one that breaks it. The property returns whether it
/// holds, and may describe its case in `shown`.
bool holdsForAll(const std::function<bool(std::string& shown)>& property);

/// From 0 to `count` - 1.
size_t pick(size_t count);
/// Awkward words joined together: other scripts, quotes, brackets, backslashes and line breaks.
std::string randomText();
/// Valid JSON on one line: an object or list that is not empty, with no repeated key.
std::string randomDocument();

} // namespace mendbench::testing
