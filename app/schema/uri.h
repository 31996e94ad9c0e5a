#pragma once

#include <string>
#include <string_view>

namespace mendbench::schema {

/// Resolves a reference against a base by RFC 3986. Neither may have a fragment.
std::string resolveUri(std::string_view base, std::string_view reference);
std::string fileUri(const std::string& absolutePath);
std::string percentDecoded(std::string_view text);
/// The length of the scheme that `text` starts with, colon included; 0 if it has none.
size_t schemeLength(std::string_view text);

} // namespace mendbench::schema
