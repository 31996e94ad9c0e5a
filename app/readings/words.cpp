#include "readings/words.h"

#include "readings/icu.h"
#include "json/text.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

namespace mendbench::readings {
namespace {

using namespace json;

bool isWordCharacter(char32_t code)
{
    return (U_GET_GC_MASK(code) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

template <typename Test>
bool anyCharacter(std::string_view text, Test test)
{
    for (size_t at = 0; at < text.size(); at += characterAt(text, at).size) {
        if (test(static_cast<UChar32>(characterAt(text, at).code)))
            return true;
    }
    return false;
}

/// Whether `longer` is `shorter` with the ending. After a consonant, a last "y" becomes "ie", as in "replies".
bool addsEnding(std::string_view shorter, std::string_view longer, std::string_view ending)
{
    constexpr size_t shortestStem = 3;
    if (shorter.size() < shortestStem)
        return false;
    const std::string_view withoutY = shorter.substr(0, shorter.size() - 1);
    return longer == concat(shorter, ending) ||
           (shorter.ends_with('y') && longer == concat(withoutY, "ie", ending.substr(ending.size() - 1)));
}

} // namespace

std::string caseless(std::string_view text)
{
    if (std::ranges::all_of(text, isAscii))
        return lowerAscii(text);
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString folded = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(toIcu(text), status);
    // Turkish pairs its dotted and dotless i differently from every other language.
    return fromIcu(folded.findAndReplace(u"i\u0307", u"i").findAndReplace(u"\u0131", u"i"));
}

std::vector<std::string> wordsOf(std::string_view text)
{
    std::vector<std::string> words;
    size_t start = 0;
    char32_t previous = 0;
    for (size_t at = 0; at <= text.size();) {
        const Character character = characterAt(text, at);
        const bool inWord = isWordCharacter(character.code);
        if (!inWord || (u_isupper(character.code) && u_islower(previous))) {
            if (at > start)
                words.push_back(caseless(Span{start, at}.in(text)));
            start = inWord ? at : at + character.size;
        }
        previous = character.code;
        at += std::max<size_t>(character.size, 1);
    }
    return words;
}

std::string squeezed(std::string_view text)
{
    const std::string whole = caseless(text);
    const std::string_view plain = trimmed(whole);
    std::string out;
    for (size_t at = 0; at < plain.size();) {
        const size_t next = std::min(plain.find_first_not_of(" _-", at), plain.size());
        const char before = byteAt(plain, at - 1);
        const char after = byteAt(plain, next);
        const bool betweenWords = isWordByte(before) && isWordByte(after) && !(isDigit(before) && isDigit(after));
        const bool signsNumber = next > at + 1 && plain[next - 1] == '-' && isDigit(after);
        if (!betweenWords || signsNumber)
            out += Span{at, next}.in(plain);
        out += plain.substr(next, 1);
        at = next + 1;
    }
    return out;
}

bool hasCapital(std::string_view word)
{
    return anyCharacter(word, u_isupper);
}

bool hasUncasedLetters(std::string_view text)
{
    return anyCharacter(text, [](UChar32 code) { return u_charType(code) == U_OTHER_LETTER; });
}

bool differByPlural(std::string_view left, std::string_view right)
{
    if (left.size() > right.size())
        std::swap(left, right);
    const bool hisses = left.ends_with('s') || left.ends_with('x') || left.ends_with("ch") || left.ends_with("sh");
    return addsEnding(left, right, hisses ? "es" : "s");
}

bool differByTense(std::string_view left, std::string_view right)
{
    if (left.size() > right.size())
        std::swap(left, right);
    return addsEnding(left, right, left.ends_with('e') ? "d" : "ed");
}

bool differBySlip(std::string_view left, std::string_view right)
{
    constexpr size_t shortestDoubled = 6;
    constexpr size_t shortestOther = 7;
    if (left.size() > right.size())
        std::swap(left, right);
    const size_t at = std::ranges::mismatch(left, right).in1 - left.begin();
    if (right.size() < shortestDoubled || at == 0 || at == right.size() || !isLetter(right[at]))
        return false;
    if (left.size() == right.size())
        return right.size() >= shortestOther && at + 1 < right.size() && isLetter(left[at]) &&
               left[at] == right[at + 1] && left[at + 1] == right[at] && left.substr(at + 2) == right.substr(at + 2);
    const bool innerVowel = right.size() >= shortestOther && at + 1 < right.size() && isOneOf(right[at], "aeiou");
    return left.substr(at) == right.substr(at + 1) && (right[at] == right[at - 1] || innerVowel);
}

} // namespace mendbench::readings
