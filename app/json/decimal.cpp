#include "json/decimal.h"

#include "json/text.h"

namespace mendbench::json {
namespace {

int64_t readExponent(std::string_view text)
{
    constexpr int64_t largest = 100'000'000'000'000'000;
    int64_t exponent = 0;
    for (const char c : text) {
        if (isDigit(c))
            exponent = std::min(largest, exponent * 10 + (c - '0'));
    }
    return text.starts_with('-') ? -exponent : exponent;
}

/// Both are digit strings of one length.
void subtract(std::string& from, const std::string& amount)
{
    int borrow = 0;
    for (size_t i = from.size(); i-- > 0;) {
        const int difference = from[i] - amount[i] - borrow;
        borrow = difference < 0 ? 1 : 0;
        from[i] = static_cast<char>('0' + difference + 10 * borrow);
    }
}

} // namespace

Decimal::Decimal(std::string_view text)
    : m_negative(text.starts_with('-'))
{
    size_t at = m_negative ? 1 : 0;
    const auto digits = [&] {
        const size_t start = at;
        while (isDigit(byteAt(text, at)))
            ++at;
        return std::string_view(text.data() + start, at - start);
    };
    m_whole = digits();
    if (byteAt(text, at) == '.') {
        ++at;
        m_fraction = digits();
    }
    if (m_whole == "0")
        m_whole = {};
    m_magnitude = static_cast<int64_t>(m_whole.size()) + (at < text.size() ? readExponent(text.substr(at + 1)) : 0);
    for (; m_whole.empty() && m_fraction.starts_with('0'); --m_magnitude)
        m_fraction.remove_prefix(1);
    while (m_fraction.ends_with('0'))
        m_fraction.remove_suffix(1);
    while (m_fraction.empty() && m_whole.ends_with('0'))
        m_whole.remove_suffix(1);
    if (isZero()) {
        m_negative = false;
        m_magnitude = 0;
    }
}

char Decimal::digit(size_t index) const
{
    if (index < m_whole.size())
        return m_whole[index];
    return index < digitCount() ? m_fraction[index - m_whole.size()] : '0';
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const
{
    const auto sign = [](const Decimal& number) { return number.isZero() ? 0 : number.m_negative ? -1 : 1; };
    if (sign(*this) != sign(other))
        return sign(*this) <=> sign(other);
    auto order = m_magnitude <=> other.m_magnitude;
    for (size_t i = 0; std::is_eq(order) && i < std::max(digitCount(), other.digitCount()); ++i)
        order = digit(i) <=> other.digit(i);
    if (!m_negative || std::is_eq(order))
        return order;
    return std::is_lt(order) ? std::strong_ordering::greater : std::strong_ordering::less;
}

bool Decimal::isMultipleOf(const Decimal& divisor) const
{
    const auto scale = [](const Decimal& number) {
        return number.m_magnitude - static_cast<int64_t>(number.digitCount());
    };
    const int64_t zeros = scale(*this) - scale(divisor);
    if (isZero() || zeros < 0)
        return isZero();
    // Further zeros only add factors of 2 and 5, and a divisor has fewer than four of those a digit.
    const size_t length = digitCount() + std::min(static_cast<size_t>(zeros), 4 * divisor.digitCount());
    const std::string modulus = concat("0", divisor.m_whole, divisor.m_fraction);
    std::string remainder(modulus.size(), '0');
    for (size_t i = 0; i < length; ++i) {
        remainder.erase(0, 1) += digit(i);
        while (remainder >= modulus)
            subtract(remainder, modulus);
    }
    return remainder.find_first_not_of('0') == std::string::npos;
}

size_t Decimal::toCount() const
{
    if (m_magnitude > 18)
        return SIZE_MAX;
    size_t count = 0;
    for (int64_t i = 0; i < m_magnitude; ++i)
        count = count * 10 + (digit(i) - '0');
    return count;
}

uint64_t Decimal::hash() const
{
    uint64_t result = static_cast<uint64_t>(m_magnitude) * 2 + (m_negative ? 1 : 0);
    for (size_t i = 0; i < digitCount(); ++i)
        result = (result * 0x100000001B3) ^ static_cast<uint64_t>(digit(i));
    return result;
}

} // namespace mendbench::json
