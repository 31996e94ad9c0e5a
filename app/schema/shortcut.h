#pragma once

#include "json/value.h"

namespace mendbench::schema {

struct Node;

struct Range {
    size_t least = 0;
    size_t most = SIZE_MAX;

    bool holds(size_t count) const { return least <= count && count <= most; }
};

/// The scalars that surely pass a schema, in a form that takes a few comparisons to test. Any other may pass too.
class Shortcut {
public:
    Shortcut() = default;
    /// The schemas that apply to the same value as `node` must have theirs already.
    explicit Shortcut(const Node& node);

    [[gnu::always_inline]] bool takes(const json::Value& value) const
    {
        if (value.isString())
            return m_textBytes.holds(value.text().size());
        if (value.isNumber())
            return m_anyNumber || takesNumber(value.text());
        return value.isNull() ? m_null : value.isBoolean() && m_booleans;
    }

private:
    static constexpr Range nothing{1, 0};

    bool takesNumber(std::string_view text) const
    {
        constexpr size_t longest = 18;
        size_t whole = 0;
        size_t at = 0;
        for (; at < text.size() && json::isDigit(text[at]); ++at)
            whole = 10 * whole + (text[at] - '0');
        const bool isPlain = at == text.size() || (m_fractions && text[at] == '.' &&
                                                   std::ranges::all_of(text.substr(at + 1), json::isDigit));
        return isPlain && at <= longest && m_wholeParts.holds(whole);
    }

    void narrowTo(const Shortcut& other);
    void widenTo(const Shortcut& other);

    Range m_textBytes = nothing;
    /// Of numbers with no sign and no exponent, and with no fraction either unless `m_fractions`.
    Range m_wholeParts = nothing;
    bool m_fractions = false;
    bool m_anyNumber = false;
    bool m_booleans = false;
    bool m_null = false;
};

} // namespace mendbench::schema
