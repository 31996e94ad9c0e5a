#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <utility>

namespace mendbench::json {

/// The exact value of a JSON number. It views the text, which must be well formed and outlive it.
class Decimal {
public:
    explicit Decimal(std::string_view text);

    bool isZero() const { return digitCount() == 0; }
    bool isNegative() const { return m_negative; }
    bool isInteger() const { return std::cmp_greater_equal(m_magnitude, digitCount()); }
    /// `divisor` must not be zero.
    bool isMultipleOf(const Decimal& divisor) const;
    /// The whole part of a value that is not negative, or SIZE_MAX if that is smaller.
    size_t toCount() const;
    uint64_t hash() const;

    std::strong_ordering operator<=>(const Decimal& other) const;
    bool operator==(const Decimal& other) const { return std::is_eq(*this <=> other); }

private:
    size_t digitCount() const { return m_whole.size() + m_fraction.size(); }
    char digit(size_t index) const;

    // The value is 0.DIGITS × 10^magnitude, where DIGITS is both views together, with no zero at either end.
    std::string_view m_whole;
    std::string_view m_fraction;
    int64_t m_magnitude = 0;
    bool m_negative = false;
};

} // namespace mendbench::json
