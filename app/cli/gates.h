#pragma once

#include "repair/outcome_counts.h"

namespace mendbench::cli {

/// Whether a rate reaches its minimum; it says so if not. `what` is such as "faithful", and `whose` a variant's name.
bool meetsGate(double rate, double minimum, std::string_view what, std::string_view whose = {});
/// For --min-right. Throws std::invalid_argument if nothing has an expected answer.
bool meetsRightGate(const repair::RightCounts& counts, double minimum, std::string_view whose = {});

} // namespace mendbench::cli
