#include "schema/places.h"

#include "schema/node.h"

namespace mendbench::schema {

using namespace json;

namespace {

const Node* itemSchema(const Node& node, const Value& list, const Value& item)
{
    size_t index = 0;
    for (const Value* each = &firstChild(list); each != &item && index < node.prefixItems.size(); each = each->after())
        ++index;
    return index < node.prefixItems.size() ? node.prefixItems[index] : node.items;
}

} // namespace

std::vector<const Node*> schemasAt(const Schema& schema, const Value& value, const Locator& locator, bool expanded)
{
    constexpr size_t mostSchemas = 64;
    std::vector<const Node*> nodes;
    const Value* parent = locator.parent(value);
    if (!parent)
        nodes.push_back(&schema.root());
    for (const Node* outer : parent ? schemasAt(schema, *parent, locator) : std::vector<const Node*>()) {
        const Property* property = parent->isObject() ? outer->findProperty(keyOf(value).text()) : nullptr;
        if (const Node* inner = property             ? property->schema
                                : parent->isObject() ? outer->additionalProperties
                                                     : itemSchema(*outer, *parent, value))
            nodes.push_back(inner);
    }
    for (size_t i = 0; expanded && i < nodes.size() && nodes.size() < mostSchemas; ++i) {
        if (nodes[i]->hasApplicators)
            std::ranges::copy(nodes[i]->inPlaceSchemas(), std::back_inserter(nodes));
    }
    return nodes;
}

bool isOptional(const Schema& schema, const Value& value, const Locator& locator)
{
    const Value* parent = locator.parent(value);
    if (!parent || !parent->isObject())
        return false;
    bool declared = false;
    for (const Node* node : schemasAt(schema, *parent, locator)) {
        const Property* property = node->findProperty(keyOf(value).text());
        if (property && property->required)
            return false;
        declared |= property != nullptr;
    }
    return declared;
}

} // namespace mendbench::schema
