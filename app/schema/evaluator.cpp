#include "schema/evaluator.h"

#include "schema/node.h"

#include <unordered_set>
#include <utility>

namespace mendbench::schema {
namespace {

using namespace json;

constexpr unsigned containerTypes = Outline::bit(Kind::Array) | Outline::bit(Kind::Object);

/// Which children of a value some keyword has judged, for `unevaluated*`.
using Evaluated = std::vector<bool>;

bool matchesTypes(const Value& value, unsigned types)
{
    return (types & Outline::bit(value.kind())) != 0 ||
           (value.isNumber() && (types & integerType) != 0 &&
            (std::ranges::all_of(value.text(), isDigit) || (typesOf(value) & types) != 0));
}

bool isListed(const Node& node, const Value& value)
{
    if (node.enumerationIndex) {
        const auto [first, last] = node.enumerationIndex->equal_range(hash(value));
        return std::any_of(first, last, [&](const auto& entry) { return equal(*entry.second, value); });
    }
    for (const Value& allowed : node.enumeration->items()) {
        if (value.isString() ? allowed.isString() && allowed.text() == value.text() : equal(allowed, value))
            return true;
    }
    return false;
}

/// With Explain, each step records what fails and carries on; without, it returns at the first failure.
class Evaluator {
public:
    Evaluator(const Schema& schema, const Value& root, std::vector<Violation>* violations)
        : m_root(root)
        , m_violations(violations)
        , m_dynamic(schema.hasDynamicReferences())
        , m_budget(std::min<int64_t>(2'000'000 + 4 * (root.after() - &root) * static_cast<int64_t>(schema.nodeCount()),
                                     200'000'000))
    {
    }

    template <bool Explain>
    [[gnu::always_inline]] bool check(const Node& node, const Value& value, Evaluated* evaluated = nullptr)
    {
        --m_budget;
        return node.shortcut.takes(value) ||
               checkFully<Explain>(node.alias && !m_dynamic ? *node.alias : node, value, evaluated);
    }

private:
    template <bool Explain>
    bool checkFully(const Node& node, const Value& value, Evaluated* evaluated)
    {
        if (m_budget < 0)
            throw EvaluationError("the schema's alternatives multiply too far on this output, so checking was stopped");
        if (node.nullable && value.isNull())
            return true;
        if (!matchesTypes(value, node.types))
            return failType<Explain>(node, value);
        return node.intricate || m_dynamic ? checkIntricate<Explain>(node, value, evaluated)
                                           : checkOwn<Explain>(node, value, evaluated);
    }

    Verdict layerOfType(const Value& value, unsigned types) const
    {
        const bool wantsContainer =
            (types & containerTypes) != 0 && (types & ~containerTypes & ~Outline::bit(Kind::Null)) == 0;
        const bool wrongType = !matchesTypes(value, types);
        return wrongType && (wantsContainer || &value == &m_root) ? Verdict::Shape : Verdict::Semantic;
    }

    template <bool Explain>
    bool fail(Violation violation)
    {
        if constexpr (Explain) {
            if (m_violations->size() == maxFaults)
                throw EvaluationError(describe({Fault::TooManyFaults}, {}));
            m_violations->push_back(violation);
        }
        return false;
    }

    template <bool Explain>
    bool failValue(Check check, const Node& node, const Value& value, std::string_view keyword)
    {
        return fail<Explain>({check, Verdict::Semantic, &value, &node, keyword});
    }

    template <bool Explain>
    bool failType(const Node& node, const Value& value)
    {
        return Explain && fail<Explain>({Check::Type, layerOfType(value, node.types), &value, &node, "type"});
    }

    /// Only so many of an output's values may need more than a quick search.
    bool search(const Pattern& pattern, const Value& text)
    {
        for (int effort = 1; effort <= Pattern::fullEffort && m_patternBudget >= 0; effort *= 10) {
            if (const auto found = pattern.search(text.text(), effort))
                return *found;
            m_patternBudget -= effort;
        }
        throw EvaluationError(concat("the pattern ", quote(shortened(pattern.source(), 60)), " takes too long on ",
                                     preview(text, 30), ", so checking was stopped"));
    }

    template <bool Explain>
    bool checkOwn(const Node& node, const Value& value, Evaluated* evaluated)
    {
        if (node.constant && !equal(*node.constant, value))
            return failValue<Explain>(Check::Listed, node, value, "const");
        if (node.enumeration && !isListed(node, value))
            return failValue<Explain>(Check::Listed, node, value, "enum");
        switch (value.kind()) {
        case Kind::Number:
            return checkNumber<Explain>(node, value);
        case Kind::String:
            return checkString<Explain>(node, value);
        case Kind::Array:
            return checkArray<Explain>(node, value, evaluated);
        case Kind::Object:
            return checkObject<Explain>(node, value, evaluated);
        default:
            return true;
        }
    }

    template <bool Explain>
    bool checkNumber(const Node& node, const Value& value)
    {
        if (node.bounds.empty() && !node.multipleOf)
            return true;
        const Decimal number(value.text());
        bool ok = true;
        for (const Bound& bound : node.bounds) {
            const auto order = number <=> bound.limit;
            if (ok && (std::is_eq(order) ? bound.exclusive : std::is_gt(order) == bound.upper))
                ok = failValue<Explain>(Check::Bound, node, value, bound.source[-1].text());
        }
        if (node.multipleOf && !number.isMultipleOf(Decimal(node.multipleOf->text())))
            ok = failValue<Explain>(Check::MultipleOf, node, value, "multipleOf");
        return ok;
    }

    template <bool Explain>
    bool checkString(const Node& node, const Value& value)
    {
        bool ok = true;
        // A character takes one to four bytes, which usually settles it without counting.
        const size_t bytes = value.text().size();
        if (!node.length.holds(bytes) || !node.length.holds((bytes + 3) / 4)) {
            if (const size_t length = countCharacters(value.text()); !node.length.holds(length))
                ok = failValue<Explain>(Check::Length, node, value,
                                        length < node.length.least ? "minLength" : "maxLength");
        }
        if (node.format && !node.format->accepts(value.text()))
            return failValue<Explain>(Check::Format, node, value, "format");
        if (node.pattern && !search(*node.pattern, value))
            ok = failValue<Explain>(Check::Pattern, node, value, "pattern");
        return ok;
    }

    template <bool Explain>
    bool checkArray(const Node& node, const Value& array, Evaluated* evaluated)
    {
        bool ok = true;
        const bool overlong = node.items && node.items->never && array.size() > node.prefixItems.size();
        if (overlong || !node.itemCount.holds(array.size())) {
            const std::string_view keyword = array.size() < node.itemCount.least  ? "minItems"
                                             : array.size() > node.itemCount.most ? "maxItems"
                                                                                  : node.items->source[-1].text();
            const bool tuple = node.isTuple() || overlong;
            ok = fail<Explain>({tuple ? Check::TupleLength : Check::ItemCount,
                                tuple ? Verdict::Shape : Verdict::Semantic, &array, &node, keyword});
        }
        size_t index = 0;
        size_t contained = 0;
        for (const Value& item : array.items()) {
            if (!ok && !Explain)
                return false;
            const Node* schema = index < node.prefixItems.size() ? node.prefixItems[index] : node.items;
            if (schema && !(overlong && schema == node.items))
                ok &= check<Explain>(*schema, item);
            const bool counted = node.contains && check<false>(*node.contains, item);
            contained += counted ? 1 : 0;
            if (evaluated && (schema || (counted && node.resource->dialect.draft >= Draft::Y2020)))
                (*evaluated)[index] = true;
            ++index;
        }
        if (node.contains && !node.containsCount.holds(contained))
            ok = fail<Explain>({.check = Check::Contains,
                                .layer = Verdict::Semantic,
                                .value = &array,
                                .node = &node,
                                .keyword = "contains",
                                .count = contained});
        return (!node.uniqueItems || checkUnique<Explain>(node, array)) && ok;
    }

    template <bool Explain>
    bool checkUnique(const Node& node, const Value& array)
    {
        const auto hasher = [](const Value* value) { return hash(*value); };
        const auto same = [](const Value* left, const Value* right) { return equal(*left, *right); };
        std::unordered_set<const Value*, decltype(hasher), decltype(same)> seen(array.size());
        bool ok = true;
        for (const Value& item : array.items()) {
            if (const auto [twin, added] = seen.insert(&item); !added)
                ok = fail<Explain>({Check::Unique, Verdict::Semantic, &item, &node, "uniqueItems", {}, *twin});
        }
        return ok;
    }

    /// A member whose schema is `false` is an unexpected key, not a wrong value.
    template <bool Explain>
    bool checkMember(const Node& owner, const Node& schema, const Value& key, std::string_view keyword)
    {
        if (schema.never)
            return fail<Explain>({Check::UnexpectedKey, Verdict::Shape, &key, &owner, keyword, key.text()});
        return check<Explain>(schema, (&key)[1]);
    }

    template <bool Explain>
    bool checkObject(const Node& node, const Value& object, Evaluated* evaluated)
    {
        bool ok = true;
        size_t index = 0;
        size_t required = 0;
        size_t expected = 0; // models mostly write keys in the schema's order
        const bool byNameAlone = !evaluated && node.patternProperties.empty() && !node.propertyNames;
        const std::span properties(node.properties);
        for (const auto [key, value] : object.members()) {
            const bool inOrder = expected < properties.size() && properties[expected].isNamed(key.text());
            if (inOrder && byNameAlone && properties[expected].shortcut.takes(value)) {
                --m_budget;
                required += properties[expected++].required && !key.isRepeatedKey() ? 1 : 0;
                continue;
            }
            const Property* property = inOrder ? &node.properties[expected] : node.findProperty(key.text());
            bool judged = property && property->schema;
            if (property) {
                expected = property - node.properties.data() + 1;
                required += property->required && !key.isRepeatedKey() ? 1 : 0;
            }
            if (judged)
                ok &= checkMember<Explain>(node, *property->schema, key, "properties");
            for (const auto& [pattern, schema] : node.patternProperties) {
                if (search(*pattern, key)) {
                    judged = true;
                    ok &= checkMember<Explain>(node, *schema, key, "patternProperties");
                }
            }
            if (!judged && node.additionalProperties)
                ok &= checkMember<Explain>(node, *node.additionalProperties, key, "additionalProperties");
            if (node.propertyNames && !check<false>(*node.propertyNames, key))
                ok = fail<Explain>({Check::KeyName, Verdict::Shape, &key, &node, "propertyNames", key.text()});
            if (evaluated && (judged || node.additionalProperties))
                (*evaluated)[index] = true;
            ++index;
            if (!ok && !Explain)
                return false;
        }
        if (!node.keyCount.holds(object.size()))
            ok = fail<Explain>({Check::KeyCount, Verdict::Shape, &object, &node,
                                object.size() < node.keyCount.least ? "minProperties" : "maxProperties"});
        if (required < node.requiredCount)
            ok = Explain && failMissing(node, object);
        return (node.dependencies.empty() || checkDependentKeys<Explain>(node, object)) && ok;
    }

    bool failMissing(const Node& node, const Value& object)
    {
        std::vector<bool> present(node.properties.size());
        for (const auto member : object.members()) {
            if (const Property* property = node.findProperty(member.key.text()))
                present[property - node.properties.data()] = true;
        }
        for (size_t i = 0; i < present.size(); ++i) {
            if (node.properties[i].required && !present[i])
                fail<true>({Check::MissingKey, Verdict::Shape, &object, &node, "required", node.properties[i].name});
        }
        return false;
    }

    template <bool Explain>
    bool checkDependentKeys(const Node& node, const Value& object)
    {
        bool ok = true;
        for (const Dependency& dependency : node.dependencies) {
            const Value* trigger = dependency.names ? object.find(dependency.key) : nullptr;
            if (!trigger)
                continue;
            const std::string_view keyword =
                node.source->find("dependentRequired") ? "dependentRequired" : "dependencies";
            for (const Value& name : dependency.names->items()) {
                if (!object.find(name.text()))
                    ok = fail<Explain>(
                        {Check::MissingKey, Verdict::Shape, &object, &node, keyword, name.text(), trigger - 1});
            }
        }
        return ok;
    }

    template <bool Explain>
    bool checkIntricate(const Node& node, const Value& value, Evaluated* outer)
    {
        constexpr size_t deepest = 6000;
        if (node.never)
            return failValue<Explain>(Check::Never, node, value, "false");
        if (++m_depth > deepest)
            throw EvaluationError(
                "the schema's references go round in a circle on this output, so checking was stopped");
        const bool entered = m_dynamic && (m_scope.empty() || m_scope.back() != node.resource);
        if (entered)
            m_scope.push_back(node.resource);

        const Node* rest = value.isArray()    ? node.unevaluatedItems
                           : value.isObject() ? node.unevaluatedProperties
                                              : nullptr;
        Evaluated own(rest ? value.size() : 0);
        Evaluated* evaluated = rest ? &own : outer;
        bool ok = checkOwn<Explain>(node, value, evaluated);
        if (node.hasApplicators && (ok || Explain))
            ok &= checkApplicators<Explain>(node, value, evaluated);
        if (rest && (ok || Explain)) {
            ok &= checkUnevaluated<Explain>(node, *rest, value, own);
            if (outer)
                outer->assign(value.size(), true);
        }
        if (node.metaSchema && findMalformation(value, {*node.metaSchema, true}))
            ok = failValue<Explain>(Check::MetaSchema, node, value, "$ref");

        if (entered)
            m_scope.pop_back();
        --m_depth;
        return ok;
    }

    template <bool Explain>
    bool checkUnevaluated(const Node& node, const Node& rest, const Value& value, const Evaluated& evaluated)
    {
        bool ok = true;
        size_t index = 0;
        for (const auto member : value.members())
            ok &= evaluated[index++] || checkMember<Explain>(node, rest, member.key, "unevaluatedProperties");
        for (const Value& item : value.items()) {
            if (evaluated[index++])
                continue;
            ok &= rest.never ? fail<Explain>({Check::Never, Verdict::Shape, &item, &node, "unevaluatedItems"})
                             : check<Explain>(rest, item);
        }
        return ok;
    }

    /// Checks a schema that need not pass; only one that does counts as having judged anything.
    bool attempt(const Node& node, const Value& value, Evaluated* evaluated)
    {
        if (!evaluated)
            return check<false>(node, value);
        Evaluated trial = *evaluated;
        const bool ok = check<false>(node, value, &trial);
        if (ok)
            evaluated->swap(trial);
        return ok;
    }

    const Node& dynamicTarget(const Node& node) const
    {
        for (const Resource* resource : m_scope) {
            if (const auto found = resource->dynamicTargets.find(node.dynamicAnchor);
                found != resource->dynamicTargets.end())
                return *found->second;
        }
        return *node.dynamicFallback;
    }

    template <bool Explain>
    bool checkApplicators(const Node& node, const Value& value, Evaluated* evaluated)
    {
        bool ok = true;
        const auto require = [&](const Node* schema) {
            ok &= !schema || (!ok && !Explain) || check<Explain>(*schema, value, evaluated);
        };
        for (const Node* part : node.allOf)
            require(part);
        if (node.dynamicFallback)
            require(&dynamicTarget(node));
        for (const Dependency& dependency : node.dependencies)
            require(value.find(dependency.key) ? dependency.schema : nullptr);
        if (node.condition)
            require(attempt(*node.condition, value, evaluated) ? node.then : node.otherwise);
        for (const Alternatives& choice : node.alternatives)
            ok &= (!ok && !Explain) || checkAlternatives<Explain>(node, choice, value, evaluated);
        if (node.negated && check<false>(*node.negated, value))
            ok = Explain && failNegation(node, value);
        return ok;
    }

    bool failNegation(const Node& node, const Value& value)
    {
        const Node& negated = *node.negated;
        if (negated.source->size() != 1 || negated.requiredCount != 1 || !value.isObject())
            return failValue<true>(Check::Negation, node, value, "not");
        const Value* key = value.find(negated.properties[0].name) - 1;
        return fail<true>({Check::UnexpectedKey, Verdict::Shape, key, &node, "not", key->text()});
    }

    /// The branches that a value can be aiming at, by its type and its tag.
    bool mayAimAt(const Alternatives& choice, size_t branch, const Value& value, const Value* tag)
    {
        return matchesTypes(value, choice.branches[branch]->possibleTypes) &&
               (!tag || check<false>(*choice.tagSchemas[branch], *tag));
    }

    template <bool Explain>
    bool checkAlternatives(const Node& node, const Alternatives& choice, const Value& value, Evaluated* evaluated)
    {
        const Value* tag = choice.tag ? value.find(*choice.tag) : nullptr;
        const size_t enough = choice.exactlyOne ? (Explain ? SIZE_MAX : 2) : evaluated ? SIZE_MAX : 1;
        size_t matched = 0;
        for (size_t i = 0; i < choice.branches.size() && matched < enough; ++i)
            matched += mayAimAt(choice, i, value, tag) && attempt(*choice.branches[i], value, evaluated) ? 1 : 0;
        if (matched == 1 || (matched > 1 && !choice.exactlyOne))
            return true;
        if constexpr (Explain) {
            Violation violation{.check = Check::SeveralAlternatives,
                                .layer = Verdict::Semantic,
                                .value = &value,
                                .node = &node,
                                .keyword = choice.exactlyOne ? "oneOf" : "anyOf",
                                .choice = &choice,
                                .count = matched};
            if (matched > 1)
                return fail<true>(violation);
            explainAlternatives(violation, tag, evaluated);
        }
        return false;
    }

    void explainAlternatives(Violation violation, const Value* tag, Evaluated* evaluated)
    {
        const Alternatives& choice = *violation.choice;
        const Value& value = *violation.value;
        std::vector<const Node*> aimed;
        unsigned types = 0;
        for (size_t i = 0; i < choice.branches.size(); ++i) {
            types |= choice.branches[i]->possibleTypes;
            if (mayAimAt(choice, i, value, tag))
                aimed.push_back(choice.branches[i]);
        }
        const bool lacksTag = choice.tag && value.isObject() && !tag;
        if (aimed.empty() || lacksTag || (aimed.size() > 1 && !value.isContainer())) {
            violation.check = lacksTag ? Check::MissingKey : Check::NoAlternative;
            violation.layer = lacksTag ? Verdict::Shape : layerOfType(value, types);
            violation.value = tag ? tag : &value;
            violation.key = tag || lacksTag ? *choice.tag : "";
            violation.count = tag ? 1 : 0;
            fail<true>(violation);
            if (evaluated)
                evaluated->assign(value.size(), true);
            return;
        }
        const size_t first = m_violations->size();
        check<true>(aimed.size() == 1 ? *aimed[0] : closestBranch(aimed, value), value, evaluated);
        for (size_t i = first; i < m_violations->size(); ++i)
            (*m_violations)[i].nullAllowed |=
                (*m_violations)[i].value == &value && (types & Outline::bit(Kind::Null)) != 0;
    }

    const Node& closestBranch(const std::vector<const Node*>& branches, const Value& value)
    {
        std::vector<Violation> trial;
        std::vector<Violation>* const kept = std::exchange(m_violations, &trial);
        std::vector<std::pair<ptrdiff_t, size_t>> distances;
        for (const Node* branch : branches) {
            trial.clear();
            check<true>(*branch, value);
            // Declaring a key that the value has counts for a branch as much as a fault in shape counts against it.
            const Node& target = branch->properties.empty() && branch->allOf.size() == 1 ? *branch->allOf[0] : *branch;
            ptrdiff_t distance = std::ranges::count(trial, Verdict::Shape, &Violation::layer);
            for (const auto member : value.members())
                distance -= target.findProperty(member.key.text()) ? 1 : 0;
            distances.emplace_back(distance, trial.size());
        }
        m_violations = kept;
        return *branches[std::ranges::min_element(distances) - distances.begin()];
    }

    const Value& m_root;
    std::vector<Violation>* m_violations;
    std::vector<const Resource*> m_scope;
    bool m_dynamic;
    int64_t m_budget;
    int m_patternBudget = 1000;
    size_t m_depth = 0;
};

} // namespace

bool passes(const Schema& schema, const Value& root)
{
    return passes(schema, schema.root(), root);
}

bool passes(const Schema& schema, const Node& node, const Value& value)
{
    return Evaluator(schema, value, nullptr).check<false>(node, value);
}

void explain(const Schema& schema, const Value& root, std::vector<Violation>& violations)
{
    Evaluator(schema, root, &violations).check<true>(schema.root(), root);
}

} // namespace mendbench::schema
