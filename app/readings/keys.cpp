#include "readings/keys.h"

#include "readings/words.h"
#include "json/text.h"

namespace mendbench::readings {
namespace {

using namespace json;

/// A word outside these lists may carry meaning, which only ever leads to a review.
bool isPackaging(std::string_view word)
{
    return isOneOf(word, {"answer",     "args",    "arguments", "array",  "data",    "entries",    "final",  "item",
                          "items",      "json",    "list",      "object", "output",  "parameters", "params", "payload",
                          "properties", "records", "response",  "result", "results", "rows",       "value",  "values"});
}

/// Names for a piece of prose that say nothing of what it is about.
bool namesProse(std::string_view word)
{
    return isOneOf(word, {"body", "content", "description", "headline", "subject", "summary", "text", "title"});
}

/// Packaging is dropped only from the end of a key: in `list_price` and `output_tokens` it tells.
std::vector<std::string> tellingWords(std::string_view path)
{
    std::vector<std::string> telling;
    for (size_t at = 0, end = 0; at <= path.size(); at = end + 1) {
        end = std::min(path.find('/', at), path.size());
        std::vector<std::string> words = wordsOf(path.substr(at, end - at));
        while (!words.empty() && isPackaging(words.back()))
            words.pop_back();
        const bool asks = words.size() > 1 && isOneOf(words[0], {"is", "has"});
        telling.insert(telling.end(), words.begin() + (asks ? 1 : 0), words.end());
    }
    return telling;
}

/// `qty` for "quantity".
bool abbreviates(std::string_view letters, std::string_view word)
{
    if (letters.size() < 3 || word.size() < letters.size() + 3 || letters[0] != word[0] ||
        letters.find_first_of("aeiou", 1) != std::string_view::npos || !std::ranges::all_of(letters, isLetter))
        return false;
    size_t at = 0;
    return std::ranges::all_of(letters, [&](char letter) { return (at = word.find(letter, at) + 1) != 0; });
}

bool sameWord(std::string_view left, std::string_view right, bool shortened)
{
    if (left.size() > right.size())
        std::swap(left, right);
    const std::string_view stem = left.substr(0, left.size() - (left.ends_with('s') ? 1 : 0));
    return left == right || differByPlural(left, right) || differBySlip(left, right) || abbreviates(left, right) ||
           (shortened && stem.size() >= 3 && right.starts_with(stem));
}

} // namespace

bool sameKey(std::string_view left, std::string_view right)
{
    return squeezed(left) == squeezed(right);
}

bool isNeutralKey(std::string_view key)
{
    // A template's slot, such as $PARAMETER_NAME, that the model took for a key.
    const bool slot = key.starts_with('$') && key.size() > 1 &&
                      std::ranges::all_of(key.substr(1), [](char c) { return isUpper(c) || c == '_'; });
    return slot || (!wordsOf(key).empty() && tellingWords(key).empty());
}

bool nameSameThing(std::string_view left, std::string_view right, bool shortened)
{
    // Signs such as the ones in `!active`, `_id` and `rate_%` are no part of any word, but they tell.
    const auto signs = [](std::string_view key) {
        std::string found;
        std::ranges::copy_if(key, std::back_inserter(found),
                             [](char c) { return !isWordByte(c) && !isOneOf(c, " -./"); });
        return key.starts_with('_') ? found + '_' : found;
    };
    if (sameKey(left, right) || differByPlural(squeezed(left), squeezed(right)))
        return true;
    const auto leftWords = tellingWords(left);
    const auto rightWords = tellingWords(right);
    if (signs(left) != signs(right))
        return false;
    if (leftWords.size() == 1 && rightWords.size() == 1 && namesProse(leftWords[0]) && namesProse(rightWords[0]))
        return true;
    return std::ranges::equal(leftWords, rightWords, [&](std::string_view one, std::string_view other) {
        return sameWord(one, other, shortened);
    });
}

} // namespace mendbench::readings
