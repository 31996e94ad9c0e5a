#pragma once

#include "readings/reading.h"

namespace mendbench::readings {

/// Whether the place is counted in this unit, under any of its English names: by the end of its key, as `weight_kg` is,
/// or else by its description, as "The mass in grams" is.
bool isCountedIn(const Place& place, std::string_view unit);
/// Whether the key ends in the name of any unit.
bool namesUnit(std::string_view key);

} // namespace mendbench::readings
