#include "readings/codes.h"

#include "readings/currencies.h"
#include "readings/icu.h"
#include "readings/words.h"

#include <utility>

namespace mendbench::readings {
namespace {

using namespace json;

struct Code {
    std::string characters;
    /// Where a separator stood between two digits.
    std::vector<size_t> breaks;
};

Code readCode(std::string_view text)
{
    const std::string plain = caseless(withAsciiDigits(trimmed(text)));
    // One point is a decimal point, and a leading hyphen a minus.
    const std::string_view separators = std::ranges::count(plain, '.') > 1 ? " -_()." : " -_()";
    Code code;
    bool separated = false;
    for (const char c : plain) {
        if (isOneOf(c, separators) && !(c == '-' && code.characters.empty())) {
            separated = true;
            continue;
        }
        if (std::exchange(separated, false) && isDigit(c) &&
            isDigit(byteAt(code.characters, code.characters.size() - 1)))
            code.breaks.push_back(code.characters.size());
        code.characters += c;
    }
    return code;
}

} // namespace

bool sameCode(std::string_view left, std::string_view right)
{
    // In fewer digits, a break may part two numbers, as in "250-500".
    constexpr ptrdiff_t fewestGroupedDigits = 9;
    const Code before = readCode(left);
    const Code after = readCode(right);
    const bool signLost = trimmed(left).ends_with('-') != right.ends_with('-');
    return before.characters == after.characters && !signLost &&
           (std::ranges::includes(after.breaks, before.breaks) ||
            std::ranges::count_if(before.characters, isDigit) >= fewestGroupedDigits);
}

bool namesCode(std::string_view name, std::string_view code)
{
    if (code.size() == 3) {
        const auto& currencies = currenciesFor(trimmed(name));
        return currencies.size() == 1 && lowerAscii(*currencies.begin()) == lowerAscii(code);
    }
    if (code.size() != 2 || name.size() <= 2 || !std::ranges::all_of(code, isLetter))
        return false;
    const std::string text(code);
    icu::UnicodeString english;
    if (isUpper(code[0]))
        icu::Locale("", text.c_str()).getDisplayCountry(icu::Locale::getEnglish(), english);
    else
        icu::Locale(text.c_str()).getDisplayLanguage(icu::Locale::getEnglish(), english);
    return squeezed(fromIcu(english)) == squeezed(name);
}

} // namespace mendbench::readings
