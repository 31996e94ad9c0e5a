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

} // namespace mendbench::repair
