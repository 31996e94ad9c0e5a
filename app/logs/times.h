#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace mendbench::logs {

/// Seconds since 1970 from a Unix time in any unit, a spreadsheet's day number, or a written date. A date with no zone
/// is UTC. One such as 01/02/2026, which has two readings, gives nothing.
std::optional<int64_t> parseTime(std::string_view text);

} // namespace mendbench::logs
