#pragma once

#include "schema/validator.h"

namespace mendbench::schema {

/// Drops the violations that a Contract's arbiter does not share, and returns the failures that only it found.
std::vector<RuleSet::Failure> arbitrate(const RuleSet& arbiter, const json::Document& document,
                                        std::vector<Violation>& violations);

} // namespace mendbench::schema
