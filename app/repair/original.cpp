#include "repair/original.h"

#include "schema/node.h"

namespace mendbench::repair {

using namespace json;
using schema::Check;

Original::Original(std::string_view text, const schema::Contract& contract, bool truncated)
    : m_text(text)
    , m_salvaged(salvage(text, *contract.schema, truncated))
    , m_document(m_salvaged.text)
{
    if (!hasJson())
        return;
    m_locator.emplace(m_document.root());
    for (const Fix& fix : m_salvaged.fixes) {
        if (!fix.doubt || fix.after.size() == 0)
            continue;
        // A missing value is marked from its key on; its stand-in comes last.
        const Value& value = valueAt(fix.doubt == Fault::MissingValue ? fix.after.end - 1 : fix.after.start);
        if (!value.isContainer())
            m_doubts.emplace(&value, *fix.doubt);
    }

    std::vector<schema::Violation> violations;
    schema::findViolations(*contract.schema, m_document, violations);
    for (const schema::Violation& violation : violations) {
        const Value* value = violation.value;
        if (value->isKey()) {
            m_misplaced.insert(value + 1);
            if (violation.check == Check::RepeatedKey && m_misplaced.size() < schema::maxListedProblems)
                m_misplaced.insert(m_locator->parent(*value)->find(value->text()));
        } else if (violation.check == Check::MissingKey) {
            // In an open object, the missing value may lie under a key that the schema does not know.
            for (const auto member : value->members()) {
                if (!violation.node->findProperty(member.key.text()))
                    m_strays.insert(&member.value);
            }
        } else {
            m_wrong.insert(value);
            if (violation.other)
                m_misplaced.insert(violation.other);
            if (value->isContainer() && !violation.keyword.starts_with("min") &&
                !(violation.check == Check::Contains && violation.count == 0))
                m_wrongContainers.insert(value);
        }
    }
    if (!contract.rules)
        return;
    try {
        for (const auto& failure : contract.rules->check(m_document))
            noteRuleFailure(failure);
    } catch (const schema::EvaluationError&) {
        return; // rules need the right shape; without it they asked for nothing
    }
}

/// A rule on a container asks for a change only to the values that it names.
void Original::noteRuleFailure(const schema::RuleSet::Failure& failure)
{
    const std::string& expression = failure.expression;
    const auto named = [&](std::string_view key) {
        for (size_t at = expression.find(key); !key.empty() && at != std::string::npos;
             at = expression.find(key, at + 1)) {
            if (!isWordByte(byteAt(expression, at - 1)) && !isWordByte(byteAt(expression, at + key.size())))
                return true;
        }
        return false;
    };
    m_wrong.insert(failure.value);
    for (const Value* node = failure.value; node != failure.value->after(); ++node) {
        if (node->isKey() && !node[1].isContainer() && named(node->text()))
            m_wrong.insert(node + 1);
    }
}

bool Original::isMisplaced(const Value& value) const
{
    for (const Value* node = &value; node; node = m_locator->parent(*node)) {
        if (m_misplaced.contains(node) || (node != &value && m_wrongContainers.contains(node)))
            return true;
    }
    return false;
}

bool Original::isStray(const Value& value) const
{
    const Value* node = &value;
    while (node && !m_strays.contains(node))
        node = m_locator->parent(*node);
    return node != nullptr;
}

std::optional<Fault> Original::doubtAbout(const Value& value) const
{
    const auto found = m_doubts.find(&value);
    return found == m_doubts.end() ? std::nullopt : std::optional(found->second);
}

const Value& Original::valueAt(size_t offset) const
{
    const Value& root = m_document.root();
    const Value* node = std::partition_point(&root + 1, root.after(),
                                             [&](const Value& value) { return value.span().start <= offset; }) -
                        1;
    while (node != &root && node->span().end <= offset)
        node = m_locator->parent(*node);
    return node->isKey() ? node[1] : *node;
}

} // namespace mendbench::repair
