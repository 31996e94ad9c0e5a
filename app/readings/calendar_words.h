#pragma once

#include <optional>
#include <string>
#include <vector>

/// The words of Gregorian dates, from ICU. All arguments are caseless.
namespace mendbench::readings {

/// The month, from 1, that the words between a date's numbers name: {"march"}, {"de", "marzo", "de"}. It is 0 if they
/// only mark the numbers, as {"年", "月", "日"} do, and nothing if they are unknown or name two months in two
/// languages.
std::optional<unsigned> monthOf(const std::vector<std::string>& words);

/// For an English name or its abbreviation; Sunday is 0.
std::optional<unsigned> weekdayOf(std::string_view word);
std::optional<unsigned> englishMonthOf(std::string_view word);

} // namespace mendbench::readings
