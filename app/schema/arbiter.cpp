#include "schema/arbiter.h"

#include <set>

namespace mendbench::schema {

using namespace json;

std::vector<RuleSet::Failure> arbitrate(const RuleSet& arbiter, const Document& document,
                                        std::vector<Violation>& violations)
{
    std::vector<RuleSet::Failure> failures;
    try {
        failures = arbiter.check(document).failures;
    } catch (const EvaluationError&) {
        // It may fairly trip over a value that the schema refuses.
        if (violations.empty())
            throw;
        return {};
    }
    std::set<const Value*> refused;
    for (const RuleSet::Failure& failure : failures)
        refused.insert(failure.value);
    std::set<const Value*> explained;
    std::erase_if(violations, [&](const Violation& violation) {
        const Value& value = violation.value->isKey() ? valueOf(*violation.value) : *violation.value;
        // Of a value that fits no alternative, the arbiter may name a part.
        const bool whole = violation.check == Check::NoAlternative || violation.value->isKey();
        const auto first = refused.lower_bound(&value);
        const auto last = refused.lower_bound(whole ? value.after() : &value + 1);
        explained.insert(first, last);
        return first == last && violation.check != Check::RepeatedKey;
    });
    std::erase_if(failures, [&](const RuleSet::Failure& failure) { return explained.contains(failure.value); });
    return failures;
}

} // namespace mendbench::schema
