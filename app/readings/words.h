#pragma once

#include <string>
#include <vector>

/// When two spellings are the same word.
namespace mendbench::readings {

/// Without letter case, in any script, and with equivalent characters made equal.
std::string caseless(std::string_view text);
/// The caseless runs of letters and digits. A capital inside a run starts a new one: `maxLines` is "max", "lines".
std::vector<std::string> wordsOf(std::string_view text);
/// Caseless, and without the spaces, hyphens and underscores between words. Signs, as in `A-` or `1-2`, stay.
std::string squeezed(std::string_view text);
bool hasCapital(std::string_view word);
/// Whether the text has letters of a script with no capitals.
bool hasUncasedLetters(std::string_view text);

// The rest take caseless words, in either order.
/// One is the other's English plural.
bool differByPlural(std::string_view left, std::string_view right);
/// One is the other's English past tense.
bool differByTense(std::string_view left, std::string_view right);
/// A slip that seldom makes another word: a doubled letter or, in a long word, two letters swapped or a vowel left out.
bool differBySlip(std::string_view left, std::string_view right);

} // namespace mendbench::readings
