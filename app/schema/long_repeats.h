#pragma once

#include <string>

namespace mendbench::schema {

/// PCRE2 copies a group for each counted repeat, so `(?:\S+\s+){0,499}` passes its limit on a program's size. This
/// rewrites such groups as calls, which match the same but capture nothing. Empty if there are none, or if the pattern
/// refers back to a group.
std::string foldLongRepeats(std::string_view pattern);

} // namespace mendbench::schema
