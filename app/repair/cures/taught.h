#pragma once

#include "repair/cures/cure.h"
#include "repair/taught_fix.h"

#include <span>

namespace mendbench::repair {

constexpr std::string_view taughtCureName = "Applied a taught fix";

/// The user's fixes, with the rules that may put a value at fault.
struct Teaching {
    std::span<const TaughtFix> fixes;
    const schema::RuleSet* rules = nullptr;
};

/// One round of taught fixes. A fix applies only where its value or key is at fault, so one that the schema has come to
/// allow stays as it is.
Cures findTaughtCures(const Teaching& teaching, const schema::Schema& schema, const json::Document& document);

} // namespace mendbench::repair
