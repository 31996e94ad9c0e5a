#include "readings/currencies.h"

#include "readings/icu.h"
#include "readings/numbers.h"
#include "readings/words.h"

#include <unicode/ucurr.h>
#include <unicode/uenum.h>

namespace mendbench::readings {
namespace {

using namespace json;

/// Codes and signs keep their letter case, since "all" and "top" are words.
std::map<std::string, std::set<std::string>, std::less<>> loadCurrencies()
{
    std::map<std::string, std::set<std::string>, std::less<>> marks;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer codes(ucurr_openISOCurrencies(UCURR_COMMON | UCURR_NON_DEPRECATED, &status));
    while (const char* code = uenum_next(codes.getAlias(), nullptr, &status)) {
        icu::UnicodeString wide = toIcu(code);
        const std::string home = concat("en_", std::string_view(code, 2));
        int32_t length = 0;
        marks[code].insert(code);
        for (const char* locale : {"en", "en_001", home.c_str()}) {
            for (const UCurrNameStyle style : {UCURR_SYMBOL_NAME, UCURR_NARROW_SYMBOL_NAME}) {
                const UChar* name = ucurr_getName(wide.getTerminatedBuffer(), locale, style, nullptr, &length, &status);
                const std::string sign = fromIcu({name, length});
                if (sign.size() > 1 || !isLetter(sign[0])) // "K" and "L" are more often thousands and litres
                    marks[sign].insert(code);
            }
        }
        for (const char* count : {"one", "other"}) {
            const UChar* name = ucurr_getPluralName(wide.getTerminatedBuffer(), "en", nullptr, count, &length, &status);
            const std::string noun = wordsOf(fromIcu({name, length})).back();
            if (isOneOf(noun.substr(0, 4), {"doll", "euro", "rupe", "shil", "yen", "yuan", "peso", "fran"}))
                marks[noun].insert(code);
        }
    }
    return marks;
}

std::string upperAscii(std::string text)
{
    std::ranges::transform(text, text.begin(),
                           [](char c) { return isLower(c) ? static_cast<char>(c - 'a' + 'A') : c; });
    return text;
}

} // namespace

const std::set<std::string>& currenciesFor(std::string_view mark)
{
    static const auto marks = loadCurrencies();
    static const std::set<std::string> none;
    const auto found = marks.find(mark);
    return found == marks.end() ? none : found->second;
}

bool Currencies::agreeWith(std::string_view mark, std::string_view key)
{
    constexpr size_t longestAmount = 40;
    if (!m_marks) {
        m_marks.emplace();
        for (const Value* node = &m_root; node != m_root.after(); ++node) {
            if (!node->isString() || node->isKey() || node->text().size() > longestAmount)
                continue;
            const Amount amount = splitAmount(node->text());
            for (const std::string& other : {amount.before, amount.after, std::string(node->text())}) {
                if (!currenciesFor(other).empty())
                    m_marks->insert(other);
            }
        }
    }
    std::set<std::string> possible = currenciesFor(mark);
    const auto narrow = [&](const std::set<std::string>& codes) {
        std::erase_if(possible, [&](const std::string& code) { return !codes.empty() && !codes.contains(code); });
    };
    for (const std::string& other : *m_marks)
        narrow(currenciesFor(other));
    // Under `price_cents` or `revenue_millions`, an amount with a sign is not yet the number that is wanted.
    for (const std::string& word : wordsOf(key)) {
        narrow(currenciesFor(word));
        narrow(currenciesFor(upperAscii(word)));
        if (isOneOf(word, {"cents", "pence", "minor", "thousands", "millions", "billions"}))
            return false;
    }
    return !possible.empty();
}

} // namespace mendbench::readings
