#pragma once

#include "json/tree.h"

namespace mendbench::providers {

/// The keys of one model, and how to cut them out of text.
class Secrets {
public:
    static constexpr std::string_view placeholder = "[key hidden]";

    explicit Secrets(std::vector<std::string> keys);

    /// In an answer, a short key stays: local servers take any word as a key, and such a word may well occur there.
    std::string hide(std::string text, bool isAnswer = false) const;
    /// How many bytes at the end of an answer may turn out to be the start of a key.
    size_t unfinishedKeyIn(std::string_view text) const;

private:
    std::vector<std::string> m_keys;
};

/// Extra request fields may hold a key, written out or as "${NAME}" for an environment variable.
struct ExtraKey {
    /// The variable that it comes from or, if it is written out, that would suit it.
    std::string variable;
    std::string value;
    bool writtenOut = false;
};

/// Replaces each key in the fields by what `replacement` gives for it.
void replaceKeys(json::Json& fields, const std::function<std::string(const ExtraKey&)>& replacement);
std::vector<ExtraKey> keysIn(std::string_view extraFields);

} // namespace mendbench::providers
