#include "readings/readings.h"

#include "readings/codes.h"
#include "readings/dates.h"
#include "readings/number_words.h"
#include "readings/numbers.h"
#include "readings/words.h"
#include "readings/yes_no.h"
#include "json/document.h"

namespace mendbench::readings {
namespace {

using namespace json;

/// No spelling of a number, date or listed value is longer.
constexpr size_t longestSpelling = 200;

/// The one listed value that passes a test; null if none or several do.
template <typename Test>
const Value* onlyListed(const Outline& outline, Test test)
{
    const Value* found = nullptr;
    for (const Value* allowed : outline.listed) {
        if (allowed->isContainer() || allowed->isNull() || !test(*allowed))
            continue;
        if (found && !equal(*found, *allowed))
            return nullptr;
        found = allowed;
    }
    return found;
}

void addListed(const Value& value, const Outline& outline, Readings& found)
{
    const std::string word = squeezed(value.text());
    const auto add = [&](std::string_view name, bool certain, auto test) {
        const Value* allowed = onlyListed(outline, [&](const Value& other) { return test(squeezed(other.text())); });
        if (allowed)
            found.push_back({compact(*allowed),
                             allowed->kind() == value.kind() ? name : "Matched the type of a listed value", certain});
        return allowed != nullptr;
    };
    if (const Value* allowed = onlyListed(outline, [&](const Value& other) {
            return other.kind() == value.kind() && caseless(other.text()) == caseless(value.text());
        }))
        return found.push_back({compact(*allowed), "Matched the letter case of a listed value"});
    if (add("Matched the spacing of a listed value", true, [&](std::string_view other) { return other == word; }))
        return;
    // If the word is near two listed values, it is neither.
    const auto near = [&](std::string_view other) {
        const bool initial = word.size() == 1 && isLetter(word[0]) && other.starts_with(word) && other.size() > 2;
        return other == word || differByPlural(word, other) || differByTense(word, other) ||
               differBySlip(word, other) || initial;
    };
    if (add("Matched the plural of a listed value", false, near))
        found.back().certain = differByPlural(word, squeezed(Document(found.back().json).root().text()));
}

void addLiterals(const Value& value, const Outline& outline, Readings& found)
{
    const std::string word = caseless(trimmed(value.text()));
    if (outline.allows(Kind::Boolean)) {
        if (const auto yes = yesOrNo(word))
            found.push_back({*yes ? "true" : "false",
                             isOneOf(word, {"true", "false"}) ? "Took a value out of quotes" : "Rewrote yes or no"});
        else if (isOneOf(word, {"1", "0", "y", "n", "on", "off"}))
            found.push_back({isOneOf(word, {"1", "y", "on"}) ? "true" : "false", "Rewrote yes or no", false});
    }
    if (word == "null" && outline.allows(Kind::Null))
        found.push_back({"null", "Took a value out of quotes"});
    if (!value.isString() && outline.allows(Kind::String) && outline.listed.empty())
        found.push_back({quote(value.text()), "Put a value in quotes"});
}

void addBareText(std::string_view text, Readings& found)
{
    std::string_view bare = trimmed(text);
    if (bare.starts_with('<') && bare.ends_with('>') && bare.find_first_of(":@") != std::string_view::npos)
        bare = bare.substr(1, bare.size() - 2);
    if (bare != text && !bare.empty())
        found.push_back({quote(bare), "Removed what surrounds a text"});
}

} // namespace

Readings readingsOf(const Value& value, const Place& place)
{
    Readings found;
    const Outline& outline = place.outline;
    if (value.isNull() || value.isContainer() || (value.isString() && value.text().size() > longestSpelling))
        return found;
    addListed(value, outline, found);
    if (!found.empty())
        return found;
    addLiterals(value, outline, found);
    if (value.isString() && outline.allows(Kind::Number))
        addNumbers(value.text(), place, found);
    if (value.isString() && (outline.hasPattern || !outline.format.empty())) {
        addDates(value.text(), found);
        addBareText(value.text(), found);
    }
    return found;
}

bool confirms(const Value& before, const Value& after, const Place& place)
{
    for (const Reading& reading : readingsOf(before, place)) {
        if (equal(Document(reading.json).root(), after))
            return true;
    }
    // These are quick to check against an answer, but too slow or too many to list.
    if (before.isNull() || before.isContainer() || before.text().size() > longestSpelling)
        return false;
    if (after.isNumber())
        return before.isString() && spellsNumber(before.text(), after.text());
    const Outline& outline = place.outline;
    if (!after.isString() || !before.isString())
        return false;
    if (sameMoment(before.text(), after.text()) && (outline.hasPattern || !outline.format.empty()))
        return true;
    if (outline.hasPattern && !isMoment(after.text()) && sameCode(before.text(), after.text()))
        return true;
    return (outline.hasPattern || !outline.listed.empty()) &&
           (namesCode(before.text(), after.text()) || namesSameDayOrMonth(before.text(), after.text()));
}

std::vector<std::string_view> listedParts(std::string_view text)
{
    constexpr std::u32string_view separators = U",;\n，、；،؛";
    std::vector<std::string_view> parts;
    size_t start = 0;
    for (size_t at = 0; at < text.size(); at += characterAt(text, at).size) {
        if (const Character character = characterAt(text, at); separators.contains(character.code)) {
            parts.push_back(trimmed(Span{start, at}.in(text)));
            start = at + character.size;
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    return parts;
}

bool saysNothing(std::string_view text)
{
    const std::string word = caseless(trimmed(text.substr(0, longestSpelling)));
    return wordsOf(word).empty() || isOneOf(word, {"null", "none", "nil", "n/a", "undefined"}) ||
           yesOrNo(word) == false;
}

} // namespace mendbench::readings
