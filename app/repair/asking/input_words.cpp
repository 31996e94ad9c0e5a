#include "repair/asking/input_words.h"

#include "readings/words.h"

namespace mendbench::repair {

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
    const std::vector<std::string> words = readings::wordsOf(text);
    return !words.empty() && std::ranges::all_of(words, [this](std::string_view word) {
        constexpr size_t stemLetters = 4;
        size_t stemEnd = 0;
        for (size_t letter = 0; letter < stemLetters; ++letter)
            stemEnd += json::characterAt(word, stemEnd).size;
        // A short word or a number has no endings.
        const bool isWhole = json::countCharacters(word) < stemLetters || std::ranges::any_of(word, json::isDigit);
        return std::ranges::any_of(m_words, [&](std::string_view own) {
            return isWhole ? own == word : own.starts_with(word.substr(0, stemEnd));
        });
    });
}

} // namespace mendbench::repair
