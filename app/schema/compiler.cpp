#include "schema/compiler.h"

#include "schema/analysis.h"

namespace mendbench::schema {
namespace {

using namespace json;

/// Fills in nodes from a queue, so that a long chain of references costs no stack.
class Compiler {
public:
    explicit Compiler(Library& library)
        : m_library(library)
    {
    }

    const Node& run(const Value& root)
    {
        const Node* first = nodeAt(m_library.openRoot(root));
        size_t filled = 0;
        // NOLINTNEXTLINE(modernize-loop-convert): following a reference can add resources
        for (size_t resource = 0; resource < m_library.resources().size(); ++resource) {
            Resource& owner = m_library.resources()[resource];
            for (const auto& [name, value] : owner.dynamicAnchors)
                owner.dynamicTargets.emplace(name, nodeAt({value, &owner}));
            for (; filled < m_queue.size(); ++filled)
                fill(*m_queue[filled].first, m_queue[filled].second);
        }
        analyse(m_library.nodes, m_library.faults);
        return *first;
    }

private:
    const Node* nodeAt(Library::Place place)
    {
        auto [entry, added] = m_compiled.try_emplace(place.value);
        if (added) {
            entry->second = &m_library.nodes.emplace_back();
            m_queue.emplace_back(entry->second, place);
        }
        return entry->second;
    }

    /// Most keywords are absent, which a bit for each key of the schema tells quickly.
    static uint64_t bitOf(std::string_view key)
    {
        return uint64_t{1} << ((key.size() * 5 + byteAt(key, 1) + byteAt(key, 2)) % 64);
    }
    const Value* get(std::string_view name) const
    {
        return (m_keyBits & bitOf(name)) == 0 ? nullptr : keyword(*m_place.value, name, m_place.resource->dialect);
    }

    const Node* child(const Value* value)
    {
        return value ? nodeAt(m_library.placeOf(*value, *m_place.resource)) : nullptr;
    }

    std::vector<const Node*> children(const Value* list)
    {
        std::vector<const Node*> nodes;
        if (list) {
            for (const Value& item : list->items())
                nodes.push_back(child(&item));
        }
        return nodes;
    }

    template <typename Visit>
    void forEachMember(std::string_view name, Visit visit) const
    {
        if (const Value* object = get(name)) {
            for (const auto [key, value] : object->members())
                visit(key, value);
        }
    }

    void readRange(Range& range, std::string_view least, std::string_view most) const
    {
        if (const Value* value = get(least))
            range.least = Decimal(value->text()).toCount();
        if (const Value* value = get(most))
            range.most = Decimal(value->text()).toCount();
    }

    std::unique_ptr<Pattern> pattern(const Value& source)
    {
        auto compiled = std::make_unique<Pattern>(source.text());
        if (!compiled->error().empty())
            m_library.faults.push_back({&source, concat("the pattern ", preview(source),
                                                        " is not a regular expression: ", compiled->error())});
        return compiled;
    }

    void fill(Node& node, Library::Place place)
    {
        m_place = place;
        m_keyBits = 0;
        for (const auto member : place.value->members())
            m_keyBits |= bitOf(member.key.text());
        node.source = place.value;
        node.resource = place.resource;
        node.never = place.value->isBoolean() && !place.value->isTrue();
        node.nullable = get("nullable") && get("nullable")->isTrue();
        fillReferences(node);
        if (!get("$ref") || !place.resource->dialect.referenceStandsAlone()) {
            fillValueRules(node);
            fillArrayRules(node);
            fillObjectRules(node);
            fillApplicators(node);
        }
        node.hasApplicators = node.dynamicFallback || !node.inPlaceSchemas().empty();
        node.intricate =
            node.hasApplicators || node.never || node.metaSchema || node.unevaluatedItems || node.unevaluatedProperties;
    }

    void fillReferences(Node& node)
    {
        for (const std::string_view name : {"$ref", "$dynamicRef", "$recursiveRef"}) {
            const Value* reference = get(name);
            if (!reference)
                continue;
            if (const auto draft = draftOf(reference->text()); draft && draftOf(m_place.resource->uri) != draft) {
                node.metaSchema = draft;
                continue;
            }
            const Library::Place target = m_library.resolve(*reference, *m_place.resource);
            if (!target.value)
                continue;
            const size_t hash = reference->text().find('#');
            const std::string_view anchor =
                name == "$dynamicRef" && hash != std::string_view::npos ? reference->text().substr(hash + 1) : "";
            if (name != "$ref" && (name == "$recursiveRef" || !anchor.empty()) &&
                target.resource->dynamicAnchors.contains(anchor)) {
                node.dynamicFallback = nodeAt(target);
                node.dynamicAnchor = anchor;
                m_library.hasDynamicReferences = true;
            } else {
                node.allOf.push_back(nodeAt(target));
            }
        }
    }

    void fillValueRules(Node& node)
    {
        if (const Value* type = get("type")) {
            node.types = type->isString() ? typeBit(lowerAscii(type->text())) : 0;
            for (const Value& name : type->items())
                node.types |= typeBit(lowerAscii(name.text()));
            node.types |= (node.types & typeBit("number")) != 0 ? integerType : 0;
        }
        node.constant = get("const");
        node.enumeration = get("enum");
        constexpr size_t longestSearched = 16;
        if (node.enumeration && node.enumeration->size() > longestSearched) {
            node.enumerationIndex = std::make_unique<std::unordered_multimap<uint64_t, const Value*>>();
            for (const Value& value : node.enumeration->items())
                node.enumerationIndex->emplace(hash(value), &value);
        }
        for (const bool upper : {false, true}) {
            const Value* exclusive = get(upper ? "exclusiveMaximum" : "exclusiveMinimum");
            if (const Value* limit = get(upper ? "maximum" : "minimum"))
                node.bounds.push_back({limit, Decimal(limit->text()), upper, exclusive && exclusive->isTrue()});
            if (exclusive && exclusive->isNumber())
                node.bounds.push_back({exclusive, Decimal(exclusive->text()), upper, true});
        }
        node.multipleOf = get("multipleOf");
        readRange(node.length, "minLength", "maxLength");
        if (const Value* source = get("pattern"))
            node.pattern = pattern(*source);
        if (const Value* format = get("format"); format && m_library.options().formats) {
            node.format = findFormat(format->text());
            // OpenAPI's names for how a value is stored ask nothing of it.
            if (!node.format && !isOneOf(format->text(), {"int32", "int64", "float", "double", "binary", "password"}))
                m_library.faults.push_back(
                    {format,
                     concat("the format ", preview(*format), " is unknown, so it checks nothing; use a pattern"),
                     true});
        }
    }

    void fillArrayRules(Node& node)
    {
        readRange(node.itemCount, "minItems", "maxItems");
        readRange(node.containsCount, "minContains", "maxContains");
        node.uniqueItems = get("uniqueItems") && get("uniqueItems")->isTrue();
        const Value* items = get("items");
        const bool oldTuple = items && items->isArray();
        node.prefixItems = children(oldTuple ? items : get("prefixItems"));
        node.items = child(oldTuple ? get("additionalItems") : items);
        node.contains = child(get("contains"));
        node.unevaluatedItems = child(get("unevaluatedItems"));
    }

    void fillObjectRules(Node& node)
    {
        constexpr size_t longestSearched = 16;
        const auto property = [&](std::string_view name) -> Property& {
            if (const Property* known = node.findProperty(name))
                return node.properties[known - node.properties.data()];
            node.properties.push_back({name});
            if (node.properties.size() == longestSearched + 1)
                node.propertyIndex = std::make_unique<std::unordered_map<std::string_view, size_t>>();
            for (auto& index = node.propertyIndex; index && index->size() < node.properties.size();)
                index->emplace(node.properties[index->size()].name, index->size());
            return node.properties.back();
        };
        if (const Value* properties = get("properties"))
            node.properties.reserve(properties->size());
        readRange(node.keyCount, "minProperties", "maxProperties");
        forEachMember("properties",
                      [&](const Value& key, const Value& value) { property(key.text()).schema = child(&value); });
        if (const Value* required = get("required")) {
            for (const Value& name : required->items())
                property(name.text()).required = true;
        }
        node.requiredCount = std::ranges::count_if(node.properties, &Property::required);
        forEachMember("patternProperties", [&](const Value& key, const Value& value) {
            node.patternProperties.emplace_back(pattern(key), child(&value));
        });
        for (const std::string_view name : {"dependencies", "dependentRequired", "dependentSchemas"}) {
            forEachMember(name, [&](const Value& key, const Value& value) {
                node.dependencies.push_back(value.isArray() ? Dependency{key.text(), &value}
                                                            : Dependency{key.text(), nullptr, child(&value)});
            });
        }
        node.additionalProperties = child(get("additionalProperties"));
        node.propertyNames = child(get("propertyNames"));
        node.unevaluatedProperties = child(get("unevaluatedProperties"));
    }

    void fillApplicators(Node& node)
    {
        std::ranges::copy(children(get("allOf")), std::back_inserter(node.allOf));
        for (const std::string_view name : {"anyOf", "oneOf"}) {
            if (const Value* list = get(name))
                node.alternatives.push_back({children(list), name == "oneOf"});
        }
        node.negated = child(get("not"));
        node.condition = child(get("if"));
        if (node.condition) {
            node.then = child(get("then"));
            node.otherwise = child(get("else"));
        }
    }

    Library& m_library;
    Library::Place m_place;
    uint64_t m_keyBits = 0;
    std::unordered_map<const Value*, Node*> m_compiled;
    std::vector<std::pair<Node*, Library::Place>> m_queue;
};

} // namespace

const Node& compileInto(Library& library, const Value& root)
{
    return Compiler(library).run(root);
}

} // namespace mendbench::schema
