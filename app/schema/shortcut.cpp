#include "schema/shortcut.h"

#include "schema/node.h"
#include "json/outline.h"

namespace mendbench::schema {
namespace {

using json::Kind;

Range overlapOf(Range one, Range other)
{
    return {std::max(one.least, other.least), std::min(one.most, other.most)};
}

/// The whole numbers w for which all of [w, w + 1) is within a bound.
Range wholePartsWithin(const Bound& bound)
{
    const json::Decimal& limit = bound.limit;
    if (limit.isNegative())
        return bound.upper ? Range{1, 0} : Range{};
    const size_t whole = std::min(limit.toCount(), SIZE_MAX - 1);
    if (bound.upper)
        return whole == 0 ? Range{1, 0} : Range{0, whole - 1};
    return {whole + (bound.exclusive || !limit.isInteger() ? 1 : 0)};
}

} // namespace

Shortcut::Shortcut(const Node& node)
{
    const bool hasOtherTests = node.never || node.constant || node.enumeration || node.metaSchema || node.negated ||
                               node.condition || node.dynamicFallback ||
                               std::ranges::any_of(node.alternatives, &Alternatives::exactlyOne);
    const auto allows = [&](Kind kind) { return !hasOtherTests && (node.types & json::Outline::bit(kind)) != 0; };
    // A character takes one to four bytes.
    if (allows(Kind::String) && !node.pattern && !node.format && node.length.least < SIZE_MAX / 4)
        m_textBytes = {node.length.least == 0 ? 0 : 4 * node.length.least - 3, node.length.most};
    m_fractions = allows(Kind::Number);
    if (!hasOtherTests && !node.multipleOf && (m_fractions || (node.types & integerType) != 0)) {
        m_anyNumber = m_fractions && node.bounds.empty();
        m_wholeParts = {};
        for (const Bound& bound : node.bounds)
            m_wholeParts = overlapOf(m_wholeParts, wholePartsWithin(bound));
    }
    m_booleans = allows(Kind::Boolean);
    m_null = allows(Kind::Null);

    for (const Node* part : node.allOf)
        narrowTo(part->shortcut);
    for (const Alternatives& choice : node.alternatives) {
        Shortcut any;
        for (const Node* branch : choice.branches)
            any.widenTo(branch->shortcut);
        narrowTo(any);
    }
    m_null |= node.nullable;
}

void Shortcut::narrowTo(const Shortcut& other)
{
    m_textBytes = overlapOf(m_textBytes, other.m_textBytes);
    m_wholeParts = overlapOf(m_wholeParts, other.m_wholeParts);
    m_fractions &= other.m_fractions;
    m_anyNumber &= other.m_anyNumber;
    m_booleans &= other.m_booleans;
    m_null &= other.m_null;
}

/// Two ranges need not make one, so the first that holds anything is kept.
void Shortcut::widenTo(const Shortcut& other)
{
    if (m_textBytes.least > m_textBytes.most)
        m_textBytes = other.m_textBytes;
    if (m_wholeParts.least > m_wholeParts.most) {
        m_wholeParts = other.m_wholeParts;
        m_fractions = other.m_fractions;
    }
    m_anyNumber |= other.m_anyNumber;
    m_booleans |= other.m_booleans;
    m_null |= other.m_null;
}

} // namespace mendbench::schema
