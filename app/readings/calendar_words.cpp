#include "readings/calendar_words.h"

#include "readings/icu.h"
#include "readings/words.h"
#include "json/text.h"

#include <unicode/dtfmtsym.h>
#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>

namespace mendbench::readings {
namespace {

using namespace json;

const icu::DateFormatSymbols& englishSymbols()
{
    static const icu::DateFormatSymbols symbols = [] {
        UErrorCode status = U_ZERO_ERROR;
        return icu::DateFormatSymbols(icu::Locale::getEnglish(), status);
    }();
    return symbols;
}

std::vector<std::string> caselessNames(const icu::UnicodeString* names, int32_t count)
{
    std::vector<std::string> found;
    for (const icu::UnicodeString& name : std::span(names, count)) {
        if (name.length() > 0)
            found.push_back(caseless(fromIcu(name)));
    }
    return found;
}

/// Three letters or more of a name, as "sep" and "sept" are of September.
std::optional<unsigned> indexOfName(const std::vector<std::string>& names, std::string_view word)
{
    const auto found = std::ranges::find_if(names, [&](const std::string& name) { return name.starts_with(word); });
    return word.size() >= 3 && found != names.end() ? std::optional<unsigned>(found - names.begin()) : std::nullopt;
}

std::string lettersOf(const icu::UnicodeString& date)
{
    std::string text = withAsciiDigits(fromIcu(date));
    std::ranges::replace_if(text, isDigit, ' ');
    return joined(wordsOf(text), " ");
}

/// Writes a day of each month in each language, and keeps what is not a number.
std::map<std::string, std::set<unsigned>> loadMonths()
{
    std::map<std::string, std::set<unsigned>> months;
    for (icu::Locale locale : languages()) {
        UErrorCode status = U_ZERO_ERROR;
        locale.setKeywordValue("calendar", "gregorian", status);
        const std::unique_ptr<icu::DateFormat> made(
            icu::DateFormat::createDateInstance(icu::DateFormat::kLong, locale));
        auto* format = dynamic_cast<icu::SimpleDateFormat*>(made.get());
        if (!format)
            continue;
        icu::UnicodeString whole;
        for (const icu::UnicodeString& pattern : {format->toPattern(whole), icu::UnicodeString(u"MMMM"),
                                                  icu::UnicodeString(u"LLLL"), icu::UnicodeString(u"MMM")}) {
            format->applyPattern(pattern);
            for (unsigned month = 1; month <= 12; ++month) {
                constexpr double dayInMilliseconds = 86'400'000;
                icu::UnicodeString date;
                months[lettersOf(format->format((month * 30.4 - 15) * dayInMilliseconds, date))].insert(month);
            }
        }
    }
    return months;
}

} // namespace

std::optional<unsigned> weekdayOf(std::string_view word)
{
    static const auto names = [] {
        int32_t count = 0;
        const icu::UnicodeString* first = englishSymbols().getWeekdays(count);
        return caselessNames(first, count);
    }();
    return indexOfName(names, word);
}

std::optional<unsigned> englishMonthOf(std::string_view word)
{
    static const auto names = [] {
        int32_t count = 0;
        const icu::UnicodeString* first = englishSymbols().getMonths(count);
        return caselessNames(first, count);
    }();
    const auto index = indexOfName(names, word);
    return index ? std::optional(*index + 1) : std::nullopt;
}

std::optional<unsigned> monthOf(const std::vector<std::string>& words)
{
    if (words.empty())
        return 0;
    if (const auto month = words.size() == 1 ? englishMonthOf(words[0]) : std::nullopt)
        return month;
    static const auto months = loadMonths();
    const auto found = months.find(joined(words, " "));
    if (found == months.end() || (found->second.size() > 1 && found->second.size() < 12))
        return std::nullopt;
    return found->second.size() == 1 ? *found->second.begin() : 0;
}

} // namespace mendbench::readings
