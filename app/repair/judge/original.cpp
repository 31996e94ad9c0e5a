#include "repair/judge/original.h"

namespace mendbench::repair {

using namespace json;
using schema::Check;

Original::Original(std::string_view text, const schema::Contract& contract, bool truncated,
                   std::span<const TaughtFix> taught)
    : m_text(text)
    , m_salvaged(salvage(text, *contract.schema, truncated, {taught, contract.rules.get()}))
    , m_document(m_salvaged.text)
{
    if (!hasJson())
        return;
    m_locator.emplace(m_document.root());
    for (const Fix& fix : m_salvaged.fixes) {
        if (const Value* value = valueGuessedBy(fix)) {
            // An unclear quote is the mildest guess, so any other about the same value outranks it.
            if (const auto known = m_guesses.emplace(value, *fix.guess).first; known->second == Fault::AmbiguousQuote)
                known->second = *fix.guess;
            m_faults.insert(value);
        }
    }

    std::vector<schema::Violation> violations;
    if (!m_salvaged.passesSchema)
        schema::findViolations(*contract.schema, m_document, violations);
    for (const schema::Violation& violation : violations) {
        const Value& value = *violation.value;
        m_faults.insert(&value);
        if (violation.check == Check::UnexpectedKey)
            m_unexpected.insert(&valueOf(value));
        else if (violation.check == Check::Unique)
            m_duplicates.insert(&value);
        if (!value.isKey() && violation.check != Check::MissingKey)
            m_wrong.insert(&value);
    }
    try {
        for (const auto& rules : {contract.arbiter, contract.rules}) {
            for (const auto& failure :
                 rules ? rules->check(m_document).failures : std::vector<schema::RuleSet::Failure>())
                noteRuleFailure(failure);
        }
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
        if (node->isKey() && !valueOf(*node).isContainer() && named(node->text()))
            m_wrong.insert(&valueOf(*node));
    }
}

bool Original::holdsFault(const Value& value) const
{
    const auto first = m_faults.lower_bound(&value);
    return isWrong(value) || (first != m_faults.end() && value.holds(**first));
}

bool Original::isRefused(const Value& value) const
{
    return m_faults.contains(&keyOf(value)) || isWrong(*m_locator->parent(value));
}

std::optional<Fault> Original::guessAbout(const Value& value) const
{
    const auto found = m_guesses.find(&value);
    return found == m_guesses.end() ? std::nullopt : std::optional(found->second);
}

const Value* Original::valueGuessedBy(const Fix& fix) const
{
    if (!fix.guess || fix.after.size() == 0)
        return nullptr;
    // A missing value is marked from its key on; its stand-in comes last.
    const Value* value = &valueAt(fix.guess == Fault::MissingValue ? fix.after.end - 1 : fix.after.start);
    // A bare word may have been put in a list since.
    if (value->isArray() && value->size() == 1 && value->span() == fix.after && !fix.before.in(m_text).starts_with('['))
        value = &firstChild(*value);
    return value->isContainer() ? nullptr : value;
}

std::string Original::pointerFor(Span span) const
{
    for (const Shift& shift : m_salvaged.shifts)
        span = shift.forward(span);
    return m_locator->pointer(valueAt(span.start));
}

const Value& Original::valueAt(size_t offset) const
{
    const Value& root = m_document.root();
    const Value* node = std::partition_point(&root + 1, root.after(),
                                             [&](const Value& value) { return value.span().start <= offset; }) -
                        1;
    while (node != &root && node->span().end <= offset)
        node = m_locator->parent(*node);
    return node->isKey() ? valueOf(*node) : *node;
}

} // namespace mendbench::repair
