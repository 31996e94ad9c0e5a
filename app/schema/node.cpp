#include "schema/node.h"

namespace mendbench::schema {

std::vector<const json::Value*> Node::listedValues() const
{
    if (constant)
        return {constant};
    std::vector<const json::Value*> values;
    if (enumeration) {
        for (const json::Value& value : enumeration->items())
            values.push_back(&value);
    }
    return !enumeration && allOf.size() == 1 ? allOf[0]->listedValues() : values;
}

std::vector<const Node*> Node::inPlaceSchemas() const
{
    std::vector<const Node*> found = allOf;
    for (const Alternatives& choice : alternatives)
        found.insert(found.end(), choice.branches.begin(), choice.branches.end());
    for (const Dependency& dependency : dependencies)
        found.push_back(dependency.schema);
    for (const Node* single : {negated, condition, then, otherwise}) {
        if (single)
            found.push_back(single);
    }
    std::erase(found, nullptr);
    return found;
}

} // namespace mendbench::schema
