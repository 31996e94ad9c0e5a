#pragma once

#include "readings/reading.h"

namespace mendbench::readings {

/// A text cut round its first number, with every digit in ASCII. All is empty if it has no digit.
struct Amount {
    bool negative = false;
    std::string before;
    /// With their separators.
    std::string digits;
    std::string after;
};
Amount splitAmount(std::string_view text);

/// Reads a number with separators, a currency, a unit that the place names, or in English words.
void addNumbers(std::string_view text, const Place& place, Readings& found);

} // namespace mendbench::readings
