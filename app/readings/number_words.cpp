#include "readings/number_words.h"

#include "readings/icu.h"
#include "readings/words.h"
#include "json/text.h"

#include <unicode/rbnf.h>
#include <unicode/ures.h>

#include <charconv>
#include <mutex>
#include <utility>

namespace mendbench::readings {
namespace {

using namespace json;

/// Spells whole numbers in one language. Safe to share between threads.
class Speller {
public:
    explicit Speller(const icu::Locale& locale)
        : m_rules(icu::URBNF_SPELLOUT, locale, m_status)
    {
    }

    std::string spell(int64_t number) const
    {
        const std::scoped_lock lock(m_mutex);
        icu::UnicodeString text;
        return U_SUCCESS(m_status) ? fromIcu(m_rules.format(number, text)) : "";
    }

private:
    UErrorCode m_status = U_ZERO_ERROR;
    icu::RuleBasedNumberFormat m_rules;
    mutable std::mutex m_mutex;
};

const Speller& english()
{
    static const Speller speller(icu::Locale::getEnglish());
    return speller;
}

std::map<std::string, int64_t> loadEnglishWords()
{
    std::map<std::string, int64_t> words;
    for (int64_t number = 0; number < 100; number += number < 20 ? 1 : 10)
        words[english().spell(number)] = number;
    for (const int64_t number : {100, 1'000, 1'000'000, 1'000'000'000})
        words[wordsOf(english().spell(number)).back()] = number;
    return words;
}

std::vector<std::unique_ptr<const Speller>> loadSpellers()
{
    std::vector<std::unique_ptr<const Speller>> spellers;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer locales(ures_openAvailableLocales(U_ICUDATA_NAME "-rbnf", &status));
    while (const char* name = uenum_next(locales.getAlias(), nullptr, &status)) {
        if (const icu::Locale locale(name); *locale.getCountry() == '\0')
            spellers.push_back(std::make_unique<const Speller>(locale));
    }
    return spellers;
}

} // namespace

std::optional<int64_t> englishNumber(std::string_view text)
{
    constexpr size_t mostWords = 20;
    constexpr int64_t largestGroup = 1000;
    static const auto values = loadEnglishWords();
    std::vector<std::string> words = wordsOf(text);
    std::erase(words, "and");
    if (words.empty() || words.size() > mostWords || !isLetter(trimmed(text)[0]) ||
        !std::ranges::all_of(trimmed(text), [](char c) { return isLetter(c) || isOneOf(c, " -"); }))
        return std::nullopt;
    int64_t total = 0;
    int64_t group = 0;
    for (const std::string& word : words) {
        const auto found = values.find(word);
        if (found == values.end() || group >= largestGroup)
            return std::nullopt;
        const int64_t value = found->second;
        group = value >= 100 ? group * value : group + value;
        total += value >= largestGroup ? std::exchange(group, 0) : 0;
    }
    // Spelling the sum again refuses "one two" and "two thirty".
    return wordsOf(english().spell(total + group)) == words ? std::optional(total + group) : std::nullopt;
}

bool spellsNumber(std::string_view text, std::string_view number)
{
    int64_t value = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    const std::string word = squeezed(text);
    // Some languages' numbers, such as "null", "nil" or "to", are far more often English words.
    const bool mayBeEnglish = word == "null" || (word.size() < 4 && std::ranges::all_of(word, isAscii));
    if (error != std::errc() || end != number.data() + number.size() || mayBeEnglish ||
        std::ranges::any_of(word, isDigit))
        return false;
    static const auto spellers = loadSpellers();
    return std::ranges::any_of(spellers, [&](const auto& speller) { return squeezed(speller->spell(value)) == word; });
}

} // namespace mendbench::readings
