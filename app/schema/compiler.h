#pragma once

#include "schema/library.h"

namespace mendbench::schema {

/// Compiles `root` and all that it refers to into the library's nodes. The result is usable only if the library
/// then holds no fault but warnings.
const Node& compileInto(Library& library, const json::Value& root);

} // namespace mendbench::schema
