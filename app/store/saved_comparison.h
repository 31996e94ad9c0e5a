#pragma once

#include "compare/comparison.h"

#include <QString>

namespace mendbench::store {

/// Stores the plan and the replies; every figure is worked out again from those.
std::string serialise(const compare::Comparison& comparison);
/// Throws std::runtime_error, with `name` and the reason.
compare::Comparison parseComparison(std::string_view text, const QString& name);

} // namespace mendbench::store
