#pragma once

#include "schema/validator.h"

namespace mendbench::repair {

/// One named change that brings valid JSON nearer its schema.
struct Cure {
    std::string_view name;
    json::Span span;
    std::vector<json::Edit> edits;
    /// The value that it gives another spelling, or removes; null if it changes only form.
    const json::Value* respelt = nullptr;
    /// Why it is only likely; empty if it is certain.
    std::string_view doubt;
};

using Cures = std::vector<Cure>;

/// One round of cures, none of which overlap. Applying them may uncover more.
Cures findCures(const schema::Schema& schema, const json::Document& document);

} // namespace mendbench::repair
