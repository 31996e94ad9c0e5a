#include "schema/formats.h"

#include "schema/pattern.h"
#include "schema/uri.h"
#include "json/text.h"

#include <array>
#include <chrono>

namespace mendbench::schema {
namespace {

using namespace json;
constexpr size_t npos = std::string_view::npos;

/// In `shape`, 9 stands for a digit and x for a hexadecimal one.
bool hasShape(std::string_view text, std::string_view shape)
{
    return std::ranges::equal(text, shape, [](char c, char wanted) {
        return wanted == '9' ? isDigit(c) : wanted == 'x' ? isHex(c) : c == wanted;
    });
}

int number(std::string_view digits)
{
    int value = 0;
    for (const char c : digits)
        value = value * 10 + (c - '0');
    return value;
}

template <typename Test>
bool everyPart(std::string_view text, char separator, Test test)
{
    for (size_t end = 0; (end = text.find(separator)) != npos; text.remove_prefix(end + 1)) {
        if (!test(text.substr(0, end)))
            return false;
    }
    return test(text);
}

bool isDate(std::string_view text)
{
    using namespace std::chrono;
    return hasShape(text, "9999-99-99") &&
           (year(number(text.substr(0, 4))) / number(text.substr(5, 2)) / number(text.substr(8))).ok();
}

/// Minutes since midnight in "HH:MM", or -1.
int clockMinutes(std::string_view text)
{
    if (!hasShape(text, "99:99") || number(text.substr(0, 2)) > 23 || number(text.substr(3)) > 59)
        return -1;
    return number(text.substr(0, 2)) * 60 + number(text.substr(3));
}

bool isTime(std::string_view text)
{
    if (!hasShape(text.substr(0, 8), "99:99:99"))
        return false;
    const int minutes = clockMinutes(text.substr(0, 5));
    const int second = number(text.substr(6, 2));
    std::string_view zone = text.substr(8);
    if (zone.starts_with('.') && isDigit(byteAt(zone, 1)))
        zone.remove_prefix(std::min(zone.find_first_not_of("0123456789", 1), zone.size()));
    const int offset = zone == "Z" || zone == "z"       ? 0
                       : isOneOf(byteAt(zone, 0), "+-") ? clockMinutes(zone.substr(1))
                                                        : -1;
    if (minutes < 0 || offset < 0 || second > 60)
        return false;
    // A leap second ends a day in UTC.
    constexpr int day = 24 * 60;
    return second < 60 || (minutes + day + (zone[0] == '-' ? offset : -offset)) % day == day - 1;
}

bool isDateTime(std::string_view text)
{
    return isOneOf(byteAt(text, 10), "Tt") && isDate(text.substr(0, 10)) && isTime(text.substr(11));
}

bool isTimeWithAnyZone(std::string_view text)
{
    return isTime(text) || isTime(concat(text, "Z"));
}

bool isDateTimeWithAnyZone(std::string_view text)
{
    return isDateTime(text) || isDateTime(concat(text, "Z"));
}

bool isDuration(std::string_view text)
{
    // RFC 3339 lets no unit be skipped between two that are given.
    static const Pattern grammar(R"(^P(?:\d+W|(?!$)(?:\d+D|\d+M(?:\d+D)?|\d+Y(?:\d+M(?:\d+D)?)?)?)"
                                 R"((?:T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S))?)$)");
    return grammar.search(text).value_or(false);
}

bool isIpv4(std::string_view text)
{
    return std::ranges::count(text, '.') == 3 && everyPart(text, '.', [](std::string_view part) {
               return !part.empty() && part.size() <= 3 && std::ranges::all_of(part, isDigit) && number(part) < 256 &&
                      (part.size() == 1 || part[0] != '0');
           });
}

bool isIpv6(std::string_view text)
{
    const size_t gap = text.find("::");
    size_t groups = 0;
    const auto side = [&](std::string_view parts) {
        return parts.empty() || everyPart(parts, ':', [&](std::string_view part) {
                   const bool embedded = part.end() == text.end() && isIpv4(part);
                   groups += embedded ? 2 : 1;
                   return embedded || (!part.empty() && part.size() <= 4 && std::ranges::all_of(part, isHex));
               });
    };
    if (gap == npos)
        return side(text) && groups == 8;
    return side(text.substr(0, gap)) && side(text.substr(gap + 2)) && groups < 8;
}

bool isHostname(std::string_view text)
{
    return text.size() <= 253 && everyPart(text, '.', [](std::string_view label) {
               return !label.empty() && label.size() <= 63 && label.front() != '-' && label.back() != '-' &&
                      std::ranges::all_of(label, [](char c) { return isLetter(c) || isDigit(c) || c == '-'; });
           });
}

bool isEmail(std::string_view text)
{
    static const Pattern local(
        R"re(^(?:[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*|"(?:[ !#-\[\]-~]|\\[ -~])*")$)re");
    const size_t at = text.rfind('@');
    if (at == npos || !local.search(text.substr(0, at)).value_or(false))
        return false;
    std::string_view domain = text.substr(at + 1);
    if (!domain.starts_with('[') || !domain.ends_with(']'))
        return isHostname(domain);
    domain = domain.substr(1, domain.size() - 2);
    return lowerAscii(domain).starts_with("ipv6:") ? isIpv6(domain.substr(5)) : isIpv4(domain);
}

bool isUriPart(std::string_view part, std::string_view alsoAllowed)
{
    for (size_t at = 0; at < part.size(); ++at) {
        const char c = part[at];
        if (c == '%' ? !isHex(byteAt(part, at + 1)) || !isHex(byteAt(part, at + 2))
                     : !isLetter(c) && !isDigit(c) && !isOneOf(c, "-._~!$&'()*+,;=") && !isOneOf(c, alsoAllowed))
            return false;
    }
    return true;
}

bool isAuthority(std::string_view text)
{
    if (const size_t at = text.find('@'); at != npos) {
        if (!isUriPart(text.substr(0, at), ":"))
            return false;
        text.remove_prefix(at + 1);
    }
    if (const size_t colon = text.rfind(':'); colon != npos && std::ranges::all_of(text.substr(colon + 1), isDigit))
        text = text.substr(0, colon);
    if (!text.starts_with('[') || !text.ends_with(']'))
        return isUriPart(text, "");
    text = text.substr(1, text.size() - 2);
    return isIpv6(text) || (isOneOf(byteAt(text, 0), "vV") && isHex(byteAt(text, 1)) &&
                            text.find('.') < text.size() - 1 && isUriPart(text, ":"));
}

bool isUriReference(std::string_view text)
{
    if (const size_t hash = text.find('#'); hash != npos) {
        if (!isUriPart(text.substr(hash + 1), ":@/?"))
            return false;
        text = text.substr(0, hash);
    }
    if (schemeLength(text) == 0 && text.find(':') < text.find_first_of("/?"))
        return false;
    text.remove_prefix(schemeLength(text));
    if (text.starts_with("//")) {
        const size_t end = std::min(text.find_first_of("/?", 2), text.size());
        if (!isAuthority(text.substr(2, end - 2)))
            return false;
        text.remove_prefix(end);
    }
    return isUriPart(text, ":@/?");
}

bool isRegex(std::string_view text)
{
    const Pattern pattern(text);
    return pattern.error().empty() && pattern.isPureEcma();
}

constexpr std::array table = std::to_array<Format>({
    {"date", "a date, written YYYY-MM-DD", isDate},
    {"time", "a time with its zone, written HH:MM:SSZ or HH:MM:SS+HH:MM", isTime},
    {"date-time", "a date and time with its zone, written YYYY-MM-DDTHH:MM:SSZ", isDateTime},
    {"iso-time", "a time, written HH:MM:SS with or without a zone", isTimeWithAnyZone},
    {"iso-date-time", "a date and time, written YYYY-MM-DDTHH:MM:SS with or without a zone", isDateTimeWithAnyZone},
    {"duration", "an ISO 8601 duration, such as P3DT4H", isDuration},
    {"email", "an email address", isEmail},
    {"hostname", "a host name", isHostname},
    {"uri", "an absolute URI with its scheme, such as https://…",
     [](std::string_view text) { return schemeLength(text) > 0 && isUriReference(text); }},
    {"uri-reference", "a URI or a relative reference", isUriReference},
    {"uuid", "a UUID of 8-4-4-4-12 hexadecimal digits",
     [](std::string_view text) { return hasShape(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"); }},
    {"ipv4", "an IPv4 address", isIpv4},
    {"ipv6", "an IPv6 address", isIpv6},
    {"regex", "an ECMA-262 regular expression", isRegex},
});

} // namespace

std::span<const Format> formats()
{
    return table;
}

const Format* findFormat(std::string_view name)
{
    const auto* found = std::ranges::find(table, name, &Format::name);
    return found == table.end() ? nullptr : found;
}

} // namespace mendbench::schema
