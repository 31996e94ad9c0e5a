#include "schema/analysis.h"

#include <set>

namespace mendbench::schema {
namespace {

using namespace json;

const Node* declaredProperty(const Node& node, std::string_view name, int depth = 0)
{
    if (const Property* own = node.findProperty(name); own && own->schema && !own->schema->listedValues().empty())
        return own->schema;
    for (const Node* part : node.allOf) {
        if (const Node* found = depth < 4 ? declaredProperty(*part, name, depth + 1) : nullptr)
            return found;
    }
    return nullptr;
}

void findTag(Alternatives& choice)
{
    const auto takesObjects = [](const Node* branch) { return (branch->possibleTypes & typeBit("object")) != 0; };
    if (std::ranges::count_if(choice.branches, takesObjects) < 2)
        return;
    std::vector<const Node*> sources{*std::ranges::find_if(choice.branches, takesObjects)};
    for (size_t i = 0; i < std::min<size_t>(sources.size(), 8); ++i) {
        const Node& source = *sources[i];
        sources.insert(sources.end(), source.allOf.begin(), source.allOf.end());
        for (const Property& property : source.properties) {
            std::vector<const Node*> schemas;
            std::set<uint64_t> values;
            const bool distinguishes = std::ranges::all_of(choice.branches, [&](const Node* branch) {
                schemas.push_back(takesObjects(branch) ? declaredProperty(*branch, property.name) : nullptr);
                if (!schemas.back())
                    return !takesObjects(branch);
                return std::ranges::all_of(schemas.back()->listedValues(),
                                           [&](const Value* value) { return values.insert(hash(*value)).second; });
            });
            if (distinguishes) {
                choice.tag = property.name;
                choice.tagSchemas = std::move(schemas);
                return;
            }
        }
    }
}

void summarise(Node& node)
{
    unsigned types = node.never ? 0 : node.types;
    if (node.constant || node.enumeration) {
        unsigned listed = 0;
        for (const Value* value : node.listedValues())
            listed |=
                typesOf(*value) & (value->isNumber() && (typesOf(*value) & integerType) != 0 ? integerType : anyType);
        types &= listed;
    }
    for (const Node* part : node.allOf)
        types &= part->possibleTypes;
    for (Alternatives& choice : node.alternatives) {
        unsigned any = 0;
        for (const Node* branch : choice.branches)
            any |= branch->possibleTypes;
        types &= any;
        findTag(choice);
    }
    node.possibleTypes = types | (node.nullable ? typeBit("null") : 0);
    node.shortcut = Shortcut(node);
    if (node.allOf.size() == 1 && node.source->size() == 1 && !node.allOf[0]->intricate)
        node.alias = node.allOf[0];
}

class Analyser {
public:
    Analyser(std::deque<Node>& nodes, std::vector<Malformation>& faults)
        : m_faults(faults)
    {
        for (Node& node : nodes)
            m_visits[&node].node = &node;
    }

    /// The length of the longest chain of schemas that apply to one value, or nothing after a fault.
    std::optional<size_t> visit(const Node* node, size_t depth)
    {
        constexpr size_t longestChain = 600;
        Visit& state = m_visits[node];
        if (state.open)
            return fail(*node,
                        "this schema refers to itself without reaching any key or item, so checking would never end");
        if (state.height == 0 && depth <= longestChain) {
            state.open = true;
            for (const Node* inner : node->inPlaceSchemas()) {
                const auto height = visit(inner, depth + 1);
                if (!height)
                    return std::nullopt;
                state.height = std::max(state.height, *height);
            }
            summarise(*state.node);
            state.open = false;
            ++state.height;
        }
        if (state.height + depth > longestChain)
            return fail(*node, "references and combinations are chained more than 600 deep");
        return state.height;
    }

private:
    struct Visit {
        Node* node = nullptr;
        size_t height = 0;
        bool open = false;
    };

    std::nullopt_t fail(const Node& node, std::string message)
    {
        const Value* reference = node.source->find("$ref");
        m_faults.push_back({reference ? reference : node.source, std::move(message)});
        return std::nullopt;
    }

    std::vector<Malformation>& m_faults;
    std::unordered_map<const Node*, Visit> m_visits;
};

/// One outline serves each set of schemas that can apply at a place.
class OutlineBuilder {
public:
    using Nodes = std::set<const Node*>;

    explicit OutlineBuilder(std::deque<Outline>& storage)
        : m_storage(storage)
    {
    }

    void run(const Node& root)
    {
        outlineOf({&root});
        for (size_t i = 0; i < m_queue.size(); ++i)
            fill(m_storage[i], *m_queue[i]);
    }

private:
    const Outline* outlineOf(const Nodes& nodes)
    {
        constexpr size_t mostOutlines = 20'000;
        if (nodes.empty() || (m_storage.size() >= mostOutlines && !m_known.contains(nodes)))
            return &Outline::anything();
        const auto [entry, added] = m_known.try_emplace(nodes);
        if (added) {
            entry->second = &m_storage.emplace_back();
            m_queue.push_back(&entry->first);
        }
        return entry->second;
    }

    static void addValueFacts(Outline& outline, const Node& node)
    {
        if (node.constant || node.enumeration)
            std::ranges::copy(node.listedValues(), std::back_inserter(outline.listed));
        for (const Bound& bound : node.bounds)
            outline.maximum = bound.upper ? bound.source : outline.maximum;
        outline.hasPattern |= node.pattern != nullptr;
        outline.closed |= node.additionalProperties && node.additionalProperties->never;
        for (auto [keyword, text] : {std::pair("format", &outline.format), std::pair("title", &outline.title),
                                     std::pair("description", &outline.description)}) {
            if (const Value* note = node.source->find(keyword); note && note->isString() && text->empty())
                *text = note->text();
        }
    }

    void fill(Outline& outline, const Nodes& nodes)
    {
        // A schema that only adds a note or a limit says nothing about the type.
        unsigned types = 0;
        for (const Node* node : nodes)
            types |= node->possibleTypes == anyType ? 0 : node->possibleTypes;
        types = types == 0 ? anyType : types;
        outline.wholeNumbers = (types & integerType) != 0 && (types & typeBit("number")) == 0;
        outline.kinds = (types & Outline::anyKind) | (outline.wholeNumbers ? typeBit("number") : 0);

        Nodes seen = nodes;
        Nodes others;
        std::map<std::string_view, Nodes> members;
        for (std::vector<const Node*> pending(nodes.begin(), nodes.end()); !pending.empty();) {
            const Node& node = *pending.back();
            pending.pop_back();
            for (const Node* inner : node.inPlaceSchemas()) {
                if (inner != node.negated && inner != node.condition && seen.insert(inner).second)
                    pending.push_back(inner);
            }
            for (const Property& property : node.properties) {
                members[property.name].insert(property.schema);
                members[property.name].erase(nullptr);
                if (property.required)
                    outline.required.emplace(property.name);
            }
            addValueFacts(outline, node);
            others.insert(node.prefixItems.begin(), node.prefixItems.end());
            others.insert({node.items, node.additionalProperties});
            for (const auto& entry : node.patternProperties)
                others.insert(entry.second);
        }
        std::erase_if(others, [](const Node* node) { return !node || node->never; });
        for (const auto& [name, schemas] : members)
            outline.members.emplace_hint(outline.members.end(), name, outlineOf(schemas));
        outline.others = outlineOf(others);
    }

    std::deque<Outline>& m_storage;
    std::map<Nodes, const Outline*> m_known;
    std::vector<const Nodes*> m_queue;
};

} // namespace

void analyse(std::deque<Node>& nodes, std::vector<Malformation>& faults)
{
    Analyser analyser(nodes, faults);
    for (const Node& node : nodes) {
        if (!analyser.visit(&node, 0))
            return;
    }
    for (Node& node : nodes) {
        for (Property& property : node.properties)
            property.shortcut = property.schema ? property.schema->shortcut : Shortcut();
    }
}

void buildOutline(const Node& root, std::deque<Outline>& storage)
{
    OutlineBuilder(storage).run(root);
}

} // namespace mendbench::schema
