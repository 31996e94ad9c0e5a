#pragma once

#include "repair/cures/site.h"

namespace mendbench::repair {

/// Applies a certain reading to a scalar at fault, or takes JSON out of a string. Returns whether it added a cure.
bool cureValue(const Site& site, Cures& cures);

} // namespace mendbench::repair
