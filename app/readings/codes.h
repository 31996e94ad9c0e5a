#pragma once

#include <string_view>

namespace mendbench::readings {

/// Whether two spellings of a code, such as a phone or account number, differ only in letter case and grouping.
bool sameCode(std::string_view left, std::string_view right);

/// Whether `code` is the ISO code of the country or language that has this English name, or of the one currency that
/// has this sign or name.
bool namesCode(std::string_view name, std::string_view code);

} // namespace mendbench::readings
