#include "readings/numbers.h"

#include "readings/number_words.h"
#include "readings/units.h"
#include "readings/words.h"
#include "json/decimal.h"
#include "json/document.h"

namespace mendbench::readings {
namespace {

using namespace json;

constexpr std::string_view rewroteNumber = "Rewrote a number";

/// Thousands in threes, or in twos before the last three as in India.
bool isGrouped(std::string_view whole, char separator)
{
    std::vector<size_t> sizes{0};
    for (const char c : whole) {
        if (c == separator)
            sizes.push_back(0);
        else if (isDigit(c))
            ++sizes.back();
        else
            return false;
    }
    const auto middleIs = [&](size_t size) {
        return sizes[0] <= size &&
               std::all_of(sizes.begin() + 1, sizes.end() - 1, [&](size_t other) { return other == size; });
    };
    return sizes.size() == 1 ||
           (!whole.starts_with('0') && sizes[0] > 0 && sizes.back() == 3 && (middleIs(3) || middleIs(2)));
}

/// The number if `point` is its decimal point; empty if it cannot be.
std::string readWithPoint(std::string_view digits, char point)
{
    const size_t at = std::min(digits.find(point), digits.size());
    std::string whole(digits.substr(0, at));
    const size_t separator = whole.find_first_of(",.' ");
    if (separator != std::string::npos && !isGrouped(whole, whole[separator]))
        return {};
    std::erase_if(whole, [](char c) { return !isDigit(c); });
    // `0755` may be octal, and `01067` a code. Only a padded digit, as in the month `03`, can mean nothing else.
    if (whole.size() == 2 && whole[0] == '0')
        whole.erase(0, 1);
    const std::string number =
        concat(whole.empty() ? "0" : whole, at < digits.size() ? concat(".", digits.substr(at + 1)) : "");
    return isNumber(number) ? number : "";
}

/// Nothing if the separators can be read in two ways, and nothing shows which is meant.
std::optional<Reading> readDigits(std::string_view digits, bool wholeNumber, bool isMoney, bool alone)
{
    const std::string withPoint = readWithPoint(digits, '.');
    const std::string withComma = readWithPoint(digits, ',');
    if (withPoint.empty() && withComma.empty())
        return std::nullopt;
    if (withPoint.empty()) // a lone comma may as well part two numbers, and spaces may part a phone number's
        return Reading{withComma, rewroteNumber, isMoney || digits.contains('.')};
    if (withComma.empty() || withComma == withPoint)
        return Reading{withPoint, rewroteNumber};
    // What is left has one separator and three digits after it. Neither a count nor a price has three decimals.
    if (digits.contains(','))
        return Reading{withPoint, rewroteNumber, wholeNumber || isMoney};
    return wholeNumber || isMoney ? std::nullopt : std::optional(Reading{withPoint, rewroteNumber, alone});
}

std::string timesPowerOfTen(std::string_view number, int exponent)
{
    return concat(number, "e", std::to_string(exponent));
}

/// The power of ten that a word such as "million" stands for, or 0.
int magnitudeOf(std::string_view word)
{
    return isOneOf(word, {"k", "K", "thousand"}) ? 3
           : isOneOf(word, {"M", "million"})     ? 6
           : isOneOf(word, {"bn", "billion"})    ? 9
                                                 : 0;
}

/// Accounts for the text round the digits. Nothing if that may change what they mean.
std::optional<Reading> readAffixes(Reading number, const Amount& amount, const Place& place)
{
    std::string_view before = amount.before;
    std::string_view after = amount.after;
    for (std::string_view* mark : {&before, &after}) {
        if (!mark->empty() && !currenciesFor(*mark).empty() && !namesUnit(place.key) &&
            place.currencies.agreeWith(*mark, place.key))
            *mark = {};
    }
    // A label, as in "page 3" or "L88" under `line`.
    if (const auto words = wordsOf(place.key);
        !before.empty() && !words.empty() && words[0].starts_with(caseless(before))) {
        before = {};
        number.certain = false;
    }
    if (!before.empty())
        return std::nullopt;
    if (after.empty() || isCountedIn(place, after))
        return number;
    const Value* maximum = place.outline.maximum;
    if (after == "%" && maximum && Decimal(maximum->text()) == Decimal("1"))
        return Reading{timesPowerOfTen(number.json, -2), rewroteNumber, false};
    if (after == "%" && maximum && Decimal(maximum->text()) == Decimal("100"))
        return Reading{number.json, rewroteNumber, false};
    if (magnitudeOf(after) > 0 && !namesUnit(place.key))
        return Reading{timesPowerOfTen(number.json, magnitudeOf(after)), rewroteNumber, false};
    return std::nullopt;
}

} // namespace

Amount splitAmount(std::string_view text)
{
    std::string plain;
    const std::string ascii = withAsciiDigits(text);
    for (size_t at = 0; at < ascii.size(); at += characterAt(ascii, at).size) {
        const Character character = characterAt(ascii, at);
        plain += character.code == U'’'        ? "'"
                 : isInvisible(character.code) ? " "
                                               : std::string_view(ascii).substr(at, character.size);
    }
    size_t start = plain.find_first_of("0123456789");
    if (start == std::string::npos)
        return {};
    size_t end = start;
    while (isDigit(byteAt(plain, end)) || (isOneOf(byteAt(plain, end), ",.' ") && isDigit(byteAt(plain, end + 1))))
        ++end;
    start -= byteAt(plain, start - 1) == '.' && !isLetter(byteAt(plain, start - 2)) ? 1 : 0;
    std::string_view before = trimmed(std::string_view(plain).substr(0, start));
    // The sign may stand on either side of a currency's mark.
    const bool negative =
        before.starts_with('-') || (before.ends_with('-') && !isLetter(byteAt(before, before.size() - 2)));
    if (negative || before.starts_with('+'))
        before = isOneOf(before[0], "+-") ? before.substr(1) : before.substr(0, before.size() - 1);
    return {negative, std::string(trimmed(before)), plain.substr(start, end - start),
            std::string(trimmed(std::string_view(plain).substr(end)))};
}

void addNumbers(std::string_view text, const Place& place, Readings& found)
{
    const Amount amount = splitAmount(text);
    if (amount.digits.empty()) {
        if (const auto number = englishNumber(text))
            found.push_back({std::to_string(*number), "Rewrote a number in words"});
        return;
    }
    const bool alone = amount.before.empty() && amount.after.empty();
    if (isNumber(trimmed(text)) && !alone) // it has an exponent
        return found.push_back({std::string(trimmed(text)), "Took a value out of quotes"});
    const bool isMoney = !alone && (!currenciesFor(amount.before).empty() || !currenciesFor(amount.after).empty());
    auto number = readDigits(amount.digits, place.outline.wholeNumbers, isMoney, alone);
    if (number && !alone)
        number = readAffixes(*number, amount, place);
    if (!number)
        return;
    number->json = concat(amount.negative ? "-" : "", number->json);
    number->name = number->json == trimmed(text) ? "Took a value out of quotes" : number->name;
    found.push_back(std::move(*number));
}

} // namespace mendbench::readings
