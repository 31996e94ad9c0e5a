#pragma once

#include "readings/reading.h"

namespace mendbench::readings {

/// Adds the ISO 8601 spellings of a date, a time of day or both, if the text has one meaning. Nothing is added to it or
/// dropped from it: a time with no zone gets none.
void addDates(std::string_view text, Readings& found);

bool isMoment(std::string_view text);
/// Whether both texts have one meaning, and it is the same date, time and zone.
bool sameMoment(std::string_view left, std::string_view right);
/// Whether both are English names of one weekday or month, as "Tue" and "tuesday" are.
bool namesSameDayOrMonth(std::string_view left, std::string_view right);

} // namespace mendbench::readings
