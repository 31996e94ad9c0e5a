#include "repair/cures/taught.h"

#include "json/pointer.h"

#include <set>

namespace mendbench::repair {
namespace {

using namespace json;

struct Match {
    const TaughtFix* fix;
    /// For a key's name, the key.
    const Value* value;
    const Value* holder;
};

void addMatches(std::vector<Match>& matches, const TaughtFix& fix, const Value& root)
{
    const Document from(fix.from);
    for (const Value* value : from.ok() ? valuesAt(root, fix.place) : std::vector<const Value*>()) {
        if (!fix.renamesKey) {
            if (equal(*value, from.root()))
                matches.push_back({&fix, value, value});
        } else if (const Value* member = value->find(from.root().text())) {
            if (const Document to(fix.to); to.ok() && !value->find(to.root().text()))
                matches.push_back({&fix, &keyOf(*member), value});
        }
    }
}

/// Where an output breaks its schema or, if it meets that, its rules.
class Faults {
public:
    Faults(const Teaching& teaching, const schema::Schema& schema, const Document& document)
    {
        std::vector<schema::Violation> violations;
        findViolations(schema, document, violations);
        for (const schema::Violation& violation : violations) {
            m_values.insert(violation.value);
            if (violation.check == schema::Check::MissingKey)
                m_missing.emplace(violation.value, quote(violation.key));
        }
        if (violations.empty() && teaching.rules)
            m_broken = teaching.rules->check(document).failures;
    }

    bool lieAt(const Match& match) const
    {
        if (match.fix->renamesKey)
            return m_values.contains(match.value) || m_missing.contains({match.holder, match.fix->to});
        const auto first = m_values.lower_bound(match.value);
        if (first != m_values.end() && match.value->holds(**first))
            return true;
        return std::ranges::any_of(m_broken, [&](const schema::RuleSet::Failure& failure) {
            return failure.value == match.value ||
                   (failure.value->holds(*match.value) && failure.expression.contains(lastToken(match.fix->place)));
        });
    }

private:
    std::set<const Value*> m_values;
    /// Objects, each with a quoted key that it lacks.
    std::set<std::pair<const Value*, std::string>> m_missing;
    std::vector<schema::RuleSet::Failure> m_broken;
};

} // namespace

Cures findTaughtCures(const Teaching& teaching, const schema::Schema& schema, const Document& document)
{
    std::vector<Match> matches;
    for (const TaughtFix& fix : teaching.fixes)
        addMatches(matches, fix, document.root());
    if (matches.empty() || document.hasRepeatedKeys())
        return {};
    const Faults faults(teaching, schema, document);
    std::ranges::stable_sort(matches, {}, &Match::value);
    Cures cures;
    std::set<std::pair<const Value*, std::string_view>> newKeys;
    for (const Match& match : matches) {
        const Span span = match.value->span();
        const bool overlaps = !cures.empty() && span.start < cures.back().span.end;
        if (overlaps || !faults.lieAt(match) ||
            (match.fix->renamesKey && !newKeys.emplace(match.holder, match.fix->to).second))
            continue;
        cures.push_back({taughtCureName, span, {{span, match.fix->to}}, match.value});
    }
    return cures;
}

} // namespace mendbench::repair
