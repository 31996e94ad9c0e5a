#pragma once

#include "schema/evaluator.h"

namespace mendbench::schema {

/// Puts violations into problems in text order, one for each fault: several failed checks on one value become one
/// problem, and so do a missing key and the misspelt key that was meant for it. Unless `worded`, only the fields that
/// grouping needs are filled in. Returns how many problems there are, which may be more than were listed.
size_t listProblems(const Schema& schema, const json::Document& document, std::vector<Violation>& violations,
                    bool worded, std::vector<Problem>& problems);

/// "/customer/name", or "the output" for the root.
std::string placeName(std::string_view pointer);

} // namespace mendbench::schema
