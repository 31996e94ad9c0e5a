#include "repair/asking/input_words.h"

#include "readings/words.h"

namespace mendbench::repair {
namespace {

/// A word's first letters. Empty for a short word or a number, which has no endings.
std::string_view stemOf(std::string_view word)
{
    constexpr size_t letters = 4;
    if (json::countCharacters(word) < letters || std::ranges::any_of(word, json::isDigit))
        return {};
    size_t end = 0;
    for (size_t count = 0; count < letters; ++count)
        end += json::characterAt(word, end).size;
    return word.substr(0, end);
}

} // namespace

InputWords::InputWords(std::string_view input)
    : m_words(readings::wordsOf(input))
{
}

bool InputWords::has(const json::Value& value) const
{
    if (value.isArray())
        return value.size() > 0 && std::all_of(&value + 1, value.after(), [this](const json::Value& item) {
                   return !item.isContainer() && has(item);
               });
    const std::vector<std::string> words = readings::wordsOf(value.text());
    return (value.isString() || value.isNumber()) && !words.empty() && !std::ranges::search(m_words, words).empty();
}

bool InputWords::mentions(std::string_view text) const
{
    const auto isMentioned = [this](std::string_view word) {
        const std::string_view stem = stemOf(word);
        return std::ranges::any_of(
            m_words, [&](std::string_view own) { return stem.empty() ? own == word : own.starts_with(stem); });
    };
    const std::vector<std::string> words = readings::wordsOf(text);
    return !words.empty() && std::ranges::all_of(words, isMentioned);
}

} // namespace mendbench::repair
