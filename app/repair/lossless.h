#pragma once

#include "schema/validator.h"

namespace mendbench::repair {

struct NamedEdit {
    std::string_view name;
    json::Edit edit;
};

/// Edits that bring valid JSON nearer its schema without changing what it says: `"3"` to `3` and back, the letter case
/// of a key or listed value, JSON inside a string, a needless wrapper, a key repeated with the same value.
std::vector<NamedEdit> findLosslessEdits(const schema::Schema& schema, const json::Document& document);

} // namespace mendbench::repair
