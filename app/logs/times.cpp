#include "logs/times.h"

#include "json/document.h"

#include <QDateTime>

#include <array>
#include <charconv>
#include <chrono>

namespace mendbench::logs {
namespace {

using namespace json;

std::optional<int64_t> fromNumber(std::string_view text)
{
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    constexpr double spreadsheetEpoch = 25569;
    if (value > spreadsheetEpoch && value < 100'000)
        return std::llround((value - spreadsheetEpoch) * 86400);
    while (value > 1e11 && value < 1e20)
        value /= 1000;
    return value > 1e8 && value < 1e11 ? std::optional(static_cast<int64_t>(value)) : std::nullopt;
}

/// A date's numbers in order. Qt's parsers take one spelling a call, and microseconds for each.
struct Parts {
    std::vector<int> numbers;
    int month = 0;
    int zoneMinutes = 0;
    char half = 0; ///< 'a' or 'p'

    explicit Parts(std::string_view text)
    {
        constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec ";
        for (size_t at = 0, end = 0; at < text.size(); at = std::max(end, at + 1)) {
            for (end = at; isDigit(text[at]) ? isDigit(byteAt(text, end)) : isLetter(byteAt(text, end));)
                ++end;
            const char before = byteAt(text, at - 1);
            int number = 0;
            std::from_chars(text.data() + at, text.data() + end, number);
            if (isDigit(text[at]) && isOneOf(before, "+-") && numbers.size() >= 4) {
                std::from_chars(text.data() + std::min(end + 1, text.size()), text.data() + text.size(), zoneMinutes);
                zoneMinutes = (end - at > 2 ? number / 100 * 60 + number % 100 : number * 60 + zoneMinutes % 60) *
                              (before == '-' ? -1 : 1);
                return;
            }
            if (isDigit(text[at])) {
                numbers.push_back(number);
            } else if (const std::string word =
                           end - at > 1 ? lowerAscii(text.substr(at, std::min<size_t>(end - at, 3))) : "";
                       word.size() == 3) {
                month = !months.contains(word + ' ') ? month : static_cast<int>(months.find(word + ' ') / 4 + 1);
            } else if (word == "am" || word == "pm") {
                half = word[0];
            }
        }
    }
};

} // namespace

std::optional<int64_t> parseTime(std::string_view text)
{
    using namespace std::chrono;
    text = trimmed(text.substr(0, 64));
    if (isNumber(text))
        return fromNumber(text);
    auto [n, month, zoneMinutes, half] = Parts(text);
    if (month > 0 && !n.empty())
        n.insert(n.begin() + 1, month);
    if (n.size() < 3)
        return std::nullopt;
    if (n[0] < 1000) {
        const bool dayFirst = month > 0 || n[0] > 12 || n[0] == n[1] || text.find('.') < 4;
        if (!dayFirst && n[1] <= 12)
            return std::nullopt;
        if (!dayFirst)
            std::swap(n[0], n[1]);
        std::swap(n[0], n[2]);
        n[0] += n[0] < 100 ? 2000 : 0;
    }
    n.resize(6);
    if (n[0] < 1971 || n[0] > 2100 || n[1] > 12 || n[2] > 31 || n[3] > 24 || n[4] > 59 || n[5] > 60 ||
        !(year(n[0]) / n[1] / n[2]).ok())
        return std::nullopt;
    const int hour = half == 0 ? n[3] : n[3] % 12 + (half == 'p' ? 12 : 0);
    return (sys_days(year(n[0]) / n[1] / n[2]) + hours(hour) + minutes(n[4] - zoneMinutes) + seconds(n[5]))
        .time_since_epoch()
        .count();
}

} // namespace mendbench::logs
