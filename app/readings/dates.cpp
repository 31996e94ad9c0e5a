#include "readings/dates.h"

#include "readings/calendar_words.h"
#include "readings/words.h"

#include <chrono>
#include <regex>

namespace mendbench::readings {
namespace {

using namespace json;

/// Each part as ISO 8601 writes it; empty if the text does not give it.
struct Moment {
    std::string date;
    std::string hourAndMinute;
    std::string seconds;
    std::string zone;
    /// "3:30" may be in the afternoon.
    bool hourIsClear = true;

    std::string secondsOrZero() const { return seconds.empty() ? ":00" : seconds; }
};

std::string twoDigits(unsigned number)
{
    return concat(number < 10 ? "0" : "", std::to_string(number));
}

/// Takes a time of day off the end of a caseless text. False if it is no real time.
bool takeTime(std::string& text, Moment& moment)
{
    static const std::regex time(R"((?:^|[ ,t]|at )(\d\d?)(?::(\d\d)(:[0-5]\d(?:\.\d+)?)?)? ?(?:([ap])\.?m\.?)? ?)"
                                 R"((z|utc|gmt)?(?:([+-]\d\d):?([0-5]\d))?$)");
    std::smatch match;
    if (text.find_first_of(":m") == std::string::npos || !std::regex_search(text, match, time) ||
        !(match[2].matched || match[4].matched))
        return true;
    unsigned hour = std::stoul(match[1]);
    const unsigned minute = match[2].matched ? std::stoul(match[2]) : 0;
    if (minute > 59 || (match[4].matched ? hour < 1 || hour > 12 : hour > 23))
        return false;
    moment.hourIsClear = match[4].matched || match[1].length() == 2;
    hour = match[4].matched ? hour % 12 + (match[4] == "p" ? 12 : 0) : hour;
    moment.hourAndMinute = concat(twoDigits(hour), ":", twoDigits(minute));
    moment.seconds = match[3];
    const std::string offset = match[6].matched ? concat(match[6].str(), ":", match[7].str()) : "";
    moment.zone = offset == "+00:00" || (offset.empty() && match[5].matched) ? "Z" : offset;
    text.resize(match.position());
    return true;
}

struct DateParts {
    std::vector<std::string> numbers;
    std::vector<std::string> words;
    std::optional<unsigned> weekday;
};

DateParts splitDate(std::string text)
{
    DateParts parts;
    for (size_t at = 0; at < text.size(); ++at) {
        if (!isDigit(text[at]))
            continue;
        size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
        parts.numbers.push_back(text.substr(at, end - at));
        const bool ordinal =
            isOneOf(text.substr(end, 2), {"st", "nd", "rd", "th", "er"}) && !isLetter(byteAt(text, end + 2));
        end += ordinal ? 2 : 0;
        text.replace(at, end - at, end - at, ' ');
    }
    // Any other sign, such as the ones in "~3 March" or "3 March?", says something more.
    if (std::ranges::any_of(text, [](char c) { return !isWordByte(c) && !isOneOf(c, " ,./-"); }))
        return {};
    for (std::string& word : wordsOf(text)) {
        if (const auto weekday = parts.weekday ? std::nullopt : weekdayOf(word))
            parts.weekday = weekday;
        else if (word != "of")
            parts.words.push_back(std::move(word));
    }
    return parts;
}

/// Empty unless exactly one real day fits.
std::string readDate(const std::string& text)
{
    using namespace std::chrono;
    DateParts parts = splitDate(text);
    auto& numbers = parts.numbers;
    if (numbers.size() == 1 && numbers[0].size() == 8 && parts.words.empty())
        numbers = {numbers[0].substr(0, 4), numbers[0].substr(4, 2), numbers[0].substr(6)};
    if (numbers.size() < 2 || numbers.size() > 3)
        return {};
    const bool yearFirst = numbers[0].size() == 4;
    const std::string yearText = yearFirst ? numbers.front() : numbers.back();
    numbers.erase(yearFirst ? numbers.begin() : numbers.end() - 1);
    // A year outside these is more likely one of the Persian, Hijri, Thai or Hebrew calendar.
    if (yearText.size() != 4 || yearText < "1600" || yearText > "2399" || numbers.front().size() > 2 ||
        numbers.back().size() > 2)
        return {};
    const auto named = monthOf(parts.words);
    if (!named || (*named == 0) != (numbers.size() == 2))
        return {};
    const unsigned first = *named > 0 ? *named : std::stoul(numbers.front());
    const unsigned second = std::stoul(numbers.back());
    const year_month_day monthFirst{year(std::stoi(yearText)), month(first), day(second)};
    const year_month_day dayFirst{monthFirst.year(), month(second), day(first)};
    const bool eitherOrder = *named == 0 && !yearFirst;
    if (eitherOrder && monthFirst.ok() && dayFirst.ok() && first != second)
        return {};
    const year_month_day date = eitherOrder && !monthFirst.ok() ? dayFirst : monthFirst;
    if (!date.ok() || (parts.weekday && weekday(sys_days(date)).c_encoding() != *parts.weekday))
        return {};
    return concat(yearText, "-", twoDigits(static_cast<unsigned>(date.month())), "-",
                  twoDigits(static_cast<unsigned>(date.day())));
}

std::optional<Moment> readMoment(std::string_view written)
{
    constexpr size_t longestMoment = 120;
    std::string text = written.size() > longestMoment ? "" : caseless(withAsciiDigits(trimmed(written)));
    Moment moment;
    if (std::ranges::none_of(text, isDigit) || !takeTime(text, moment))
        return std::nullopt;
    moment.date = readDate(text);
    return moment.date.empty() && !text.empty() ? std::nullopt : std::optional(moment);
}

} // namespace

void addDates(std::string_view text, Readings& found)
{
    const auto moment = readMoment(text);
    if (!moment)
        return;
    if (moment->hourAndMinute.empty())
        return found.push_back({quote(moment->date), "Rewrote a date"});
    const std::string start = concat(moment->date, moment->date.empty() ? "" : "T", moment->hourAndMinute);
    found.push_back(
        {quote(concat(start, moment->secondsOrZero(), moment->zone)), "Rewrote a time", moment->hourIsClear});
    if (moment->secondsOrZero() == ":00")
        found.push_back({quote(start + moment->zone), "Rewrote a time", moment->hourIsClear});
}

bool isMoment(std::string_view text)
{
    return readMoment(text).has_value();
}

bool sameMoment(std::string_view left, std::string_view right)
{
    const auto one = readMoment(left);
    const auto other = readMoment(right);
    return one && other && one->date == other->date && one->hourAndMinute == other->hourAndMinute &&
           one->secondsOrZero() == other->secondsOrZero() && one->zone == other->zone;
}

bool namesSameDayOrMonth(std::string_view left, std::string_view right)
{
    const std::string one = squeezed(left);
    const std::string other = squeezed(right);
    return (weekdayOf(one) && weekdayOf(one) == weekdayOf(other)) ||
           (englishMonthOf(one) && englishMonthOf(one) == englishMonthOf(other));
}

} // namespace mendbench::readings
