#include "readings/units.h"

#include "readings/icu.h"
#include "readings/words.h"

#include <unicode/measunit.h>
#include <unicode/numberformatter.h>

namespace mendbench::readings {
namespace {

using namespace json;

/// The words of a unit with nothing between them, so that "km/h" is "kmh" and "°C" is "c".
std::string unitName(std::string_view unit)
{
    return unit == "%" ? "percent" : joined(wordsOf(unit), "");
}

/// From each name to ICU's identifier, which is empty for a name that two units share.
std::map<std::string, std::string> loadUnits()
{
    std::map<std::string, std::string> names{
        {"pct", "percent"},  {"percentage", "percent"}, {"lbs", "pound"}, {"m", "meter"}, {"c", "celsius"},
        {"f", "fahrenheit"}, {"s", "second"},           {"h", "hour"},    {"g", "gram"}};
    const auto known = names;
    for (const char* type : {"length", "mass", "duration", "volume", "area", "speed", "temperature", "digital",
                             "energy", "power", "pressure", "frequency", "concentr", "angle"}) {
        std::vector<icu::MeasureUnit> units(100);
        UErrorCode status = U_ZERO_ERROR;
        units.resize(icu::MeasureUnit::getAvailable(type, units.data(), static_cast<int32_t>(units.size()), status));
        for (const icu::MeasureUnit& unit : units) {
            const std::string id = unit.getIdentifier();
            std::vector<std::string> spellings{unitName(id)};
            for (const char* locale : {"en", "en_GB"}) {
                for (const UNumberUnitWidth width : {UNUM_UNIT_WIDTH_SHORT, UNUM_UNIT_WIDTH_FULL_NAME}) {
                    const auto formatter = icu::number::NumberFormatter::withLocale(locale).unit(unit).unitWidth(width);
                    for (const int count : {1, 2})
                        spellings.push_back(
                            unitName(fromIcu(formatter.formatInt(count, status).toString(status).tempSubString(1))));
                }
            }
            for (const std::string& name : id.ends_with("-person") ? std::vector<std::string>() : spellings) {
                if (const auto entry = names.emplace(name, id).first; entry->second != id && !known.contains(name))
                    entry->second.clear();
            }
        }
    }
    names.erase("");
    return names;
}

/// Empty if it is no unit.
std::string_view unitOf(const std::string& name)
{
    static const auto names = loadUnits();
    const auto found = names.find(name);
    return found == names.end() ? std::string_view() : found->second;
}

bool sameUnit(const std::string& left, const std::string& right)
{
    return left == right || differByPlural(left, right) || (!unitOf(left).empty() && unitOf(left) == unitOf(right));
}

} // namespace

bool namesUnit(std::string_view key)
{
    const auto words = wordsOf(key);
    return !words.empty() && !unitOf(words.back()).empty();
}

bool isCountedIn(const Place& place, std::string_view unit)
{
    const std::string name = unitName(unit);
    const auto words = wordsOf(place.key);
    if (name.empty() || words.empty())
        return false;
    if (words.back() == "age")
        return sameUnit(name.ends_with("old") ? name.substr(0, name.size() - 3) : name, "years") &&
               !place.outline.description.contains(" in ");
    std::string ending;
    for (size_t i = words.size(); i-- > 0;) {
        // `price_per_kg` is not counted in kilograms, nor `speed_km_h` in hours.
        if (sameUnit(name, ending.insert(0, words[i])))
            return i == 0 ||
                   (words[i - 1] != "per" && (i == 1 || unitOf(words[i - 1]).empty() || words[i - 1] == "in"));
    }
    const std::string_view description = place.outline.description;
    const size_t in = description.rfind(" in ");
    if (in == std::string_view::npos || namesUnit(place.key))
        return false;
    const std::string_view named = description.substr(in + 4);
    return sameUnit(name, unitName(named.substr(0, named.find_first_of(".,;()"))));
}

} // namespace mendbench::readings
