#include "repair/cures/cure.h"

#include "repair/cures/containers.h"
#include "repair/cures/keys.h"
#include "repair/cures/values.h"

namespace mendbench::repair {
namespace {

using namespace json;

/// Walks an output and the outline of its schema together.
class CureFinder {
public:
    CureFinder(const schema::Schema& schema, const Document& document)
        : m_schema(schema)
        , m_document(document)
        , m_currencies(document.root())
    {
        schema::findViolations(schema, document, m_violations);
        for (const schema::Violation& violation : m_violations)
            m_faulty.emplace(violation.value, &violation);
    }

    Cures run()
    {
        if (m_document.hasRepeatedKeys())
            dropEqualRepeats(m_document.root(), m_cures);
        if (m_cures.empty())
            visit(m_document.root(), m_schema.toolName(), m_schema.outline());
        return std::move(m_cures);
    }

private:
    void visit(const Value& value, std::string_view key, const Outline& outline)
    {
        const auto fault = m_faulty.find(&value);
        const Site site{m_schema,
                        m_document,
                        value,
                        {key, outline, m_currencies},
                        fault == m_faulty.end() ? nullptr : fault->second};
        // What lies inside a value that has just been cured waits for the next round.
        if (value.isObject() && restyleKeys(site, m_cures))
            return;
        const bool misshapen =
            site.violation || (value.isObject() && value.size() > 0 && m_faulty.contains(&keyOf(firstChild(value))));
        if (misshapen && (cureValue(site, m_cures) || cureContainer(site, m_cures) || moveMembers(site, m_cures)))
            return;
        std::vector<const Value*> needlessNulls;
        for (const auto [name, member] : value.members()) {
            const bool refused = m_faulty.contains(&member) || (m_faulty.contains(&name) && !name.isRepeatedKey());
            if (member.isNull() && refused && !outline.required.contains(name.text()) && !m_document.hasRepeatedKeys())
                needlessNulls.push_back(&member);
            else
                visit(member, name.text(), outline.member(name.text()));
        }
        dropNulls(value, needlessNulls, m_cures);
        for (const Value& item : value.items())
            visit(item, key, outline.item());
    }

    const schema::Schema& m_schema;
    const Document& m_document;
    readings::Currencies m_currencies;
    std::vector<schema::Violation> m_violations;
    std::unordered_map<const Value*, const schema::Violation*> m_faulty;
    Cures m_cures;
};

} // namespace

Cures findCures(const schema::Schema& schema, const Document& document)
{
    return CureFinder(schema, document).run();
}

} // namespace mendbench::repair
