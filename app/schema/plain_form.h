#pragma once

#include "schema/schema.h"
#include "json/tree.h"

/// A schema in the few keywords that say what a value looks like, for models and their servers. It may allow more
/// than the schema does, so an answer is always validated against the schema itself.
namespace mendbench::schema {

/// References are written out, as far as a bounded size allows. With `notes`, descriptions and defaults stay.
json::Json plainForm(const Node& node, bool notes = false);

/// A plain form as TypeScript on one line, with its limits and notes in comments. With `wordy`, a whole number is
/// `integer`, which is shorter than a comment and no TypeScript.
std::string typeScriptOf(const json::Json& plain, bool wordy = false);

} // namespace mendbench::schema
