#pragma once

#include <string_view>

/// When two keys name the same thing.
namespace mendbench::readings {

/// The same words in another style, such as `filePath` and `file_path`. This is certain.
bool sameKey(std::string_view left, std::string_view right);

/// Whether the key only packages a value, as `result` and `items` do, and says nothing about it.
bool isNeutralKey(std::string_view key);

/// Whether two keys, or two paths of keys, have the same words that say something, each perhaps as a plural, a slip or
/// an abbreviation without vowels. So `line_items` is `lines`, but `inactive` is not `active`, nor `subtotal` `total`.
/// With `shortened`, a word may also be cut short, as `meds` is.
bool nameSameThing(std::string_view left, std::string_view right, bool shortened = false);

} // namespace mendbench::readings
