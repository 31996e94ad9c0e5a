#pragma once

#include "schema/formats.h"
#include "schema/keywords.h"
#include "schema/pattern.h"
#include "schema/shortcut.h"
#include "json/decimal.h"
#include "json/value.h"

#include <cstring>
#include <map>
#include <unordered_map>

namespace mendbench::schema {

struct Node;

/// A schema with its own base address: a document's root, or one with `$id`.
struct Resource {
    std::string uri;
    Dialect dialect;
    const json::Value* root = nullptr;
    size_t file = 0;
    /// `$recursiveAnchor` is kept as the anchor with an empty name.
    std::map<std::string, const json::Value*, std::less<>> dynamicAnchors;
    std::map<std::string, const Node*, std::less<>> dynamicTargets;
};

struct Bound {
    const json::Value* source;
    json::Decimal limit;
    bool upper;
    bool exclusive;
};

struct Property {
    std::string_view name;
    const Node* schema = nullptr; ///< null for a key that only `required` names
    bool required = false;
    /// A copy of its schema's, so that most members pass without a visit to that.
    Shortcut shortcut;

    /// Keys are short, so this is quicker than the call that == makes.
    bool isNamed(std::string_view key) const
    {
        const size_t size = key.size();
        if (size != name.size() || size < 4 || size > 16)
            return key == name;
        const auto sameEnds = [&](size_t count) {
            return std::memcmp(key.data(), name.data(), count) == 0 &&
                   std::memcmp(&key[size - count], &name[size - count], count) == 0;
        };
        return size < 8 ? sameEnds(4) : sameEnds(8);
    }
};

struct Dependency {
    std::string_view key;
    const json::Value* names = nullptr;
    const Node* schema = nullptr;
};

/// `anyOf` or `oneOf`.
struct Alternatives {
    std::vector<const Node*> branches;
    bool exactlyOne = false;
    /// A key for which every object branch lists its own values, and for each branch the schema that lists them.
    std::optional<std::string_view> tag;
    std::vector<const Node*> tagSchemas;
};

/// One compiled schema. It points into documents that its Schema owns.
struct Node {
    /// Most values pass by this, and then the rest of this large struct is not read.
    Shortcut shortcut;
    /// The schema that this one only refers to, if it does nothing else.
    const Node* alias = nullptr;

    const json::Value* source = nullptr;
    const Resource* resource = nullptr;

    unsigned types = anyType;
    /// The types that can pass, once references, alternatives and listed values are counted.
    unsigned possibleTypes = anyType;
    bool never = false;
    bool nullable = false;
    bool hasApplicators = false;
    /// Has applicators, `unevaluated*`, or is `false` or a meta-schema: the evaluator's short path does not do.
    bool intricate = false;
    std::optional<Draft> metaSchema;

    const json::Value* constant = nullptr;
    const json::Value* enumeration = nullptr;
    std::unique_ptr<std::unordered_multimap<uint64_t, const json::Value*>> enumerationIndex; ///< long ones only

    std::vector<Bound> bounds;
    const json::Value* multipleOf = nullptr;

    Range length;
    std::unique_ptr<Pattern> pattern;
    const Format* format = nullptr;

    Range itemCount;
    Range containsCount{1};
    bool uniqueItems = false;
    std::vector<const Node*> prefixItems;
    const Node* items = nullptr;
    const Node* contains = nullptr;
    const Node* unevaluatedItems = nullptr;

    Range keyCount;
    size_t requiredCount = 0;
    std::vector<Property> properties;
    std::unique_ptr<std::unordered_map<std::string_view, size_t>> propertyIndex; ///< long lists only
    std::vector<std::pair<std::unique_ptr<Pattern>, const Node*>> patternProperties;
    std::vector<Dependency> dependencies;
    const Node* additionalProperties = nullptr;
    const Node* propertyNames = nullptr;
    const Node* unevaluatedProperties = nullptr;

    /// Includes the target of `$ref`.
    std::vector<const Node*> allOf;
    std::vector<Alternatives> alternatives;
    const Node* negated = nullptr;
    const Node* condition = nullptr;
    const Node* then = nullptr;
    const Node* otherwise = nullptr;
    const Node* dynamicFallback = nullptr;
    std::string dynamicAnchor;

    const Property* findProperty(std::string_view name) const
    {
        if (!propertyIndex) {
            const auto found = std::ranges::find_if(properties, [&](const Property& one) { return one.isNamed(name); });
            return found == properties.end() ? nullptr : &*found;
        }
        const auto found = propertyIndex->find(name);
        return found == propertyIndex->end() ? nullptr : &properties[found->second];
    }
    bool isTuple() const { return !prefixItems.empty(); }
    /// The values that `const` or `enum` allows, here or through references; empty if neither applies.
    std::vector<const json::Value*> listedValues() const;
    /// The schemas that apply to the same value as this one, whether or not it must pass them.
    std::vector<const Node*> inPlaceSchemas() const;
};

/// The bits of `types` that a value matches.
inline unsigned typesOf(const json::Value& value)
{
    const bool whole = value.isNumber() && json::Decimal(value.text()).isInteger();
    return 1U << static_cast<unsigned>(value.kind()) | (whole ? integerType : 0);
}

} // namespace mendbench::schema
