#pragma once

#include "json/value.h"

namespace mendbench::repair {

/// The words of a case's input, in which values are looked up.
class InputWords {
public:
    InputWords() = default;
    explicit InputWords(std::string_view input);

    bool empty() const { return m_words.empty(); }
    /// Whether the input has a text or number, or each item of a list of them, word for word.
    bool has(const json::Value& value) const;
    /// Whether the input has each word of a text somewhere, or one that starts alike, as "carbs" for "Carbohydrates".
    bool mentions(std::string_view text) const;

private:
    std::vector<std::string> m_words;
};

} // namespace mendbench::repair
