#include "repair/doubts/doubt.h"

#include "readings/number_words.h"
#include "readings/words.h"

#include <set>

namespace mendbench::repair {
namespace {

using namespace json;
using Words = std::vector<std::string>;

/// Every number in a text, in one spelling. Those that number a list's item or cite a source, as `2.` and `[1]` do, are
/// left out.
Words numbersIn(std::string_view written)
{
    const std::string text = withAsciiDigits(written);
    Words numbers;
    for (size_t at = text.find_first_of("0123456789"); at != std::string::npos;
         at = text.find_first_of("0123456789", at)) {
        const size_t start = at;
        std::string number;
        for (; isDigit(byteAt(text, at)) || (isOneOf(byteAt(text, at), ".,'") && isDigit(byteAt(text, at + 1))); ++at) {
            const bool groups = text[at] != '.' && text.find_first_not_of("0123456789", at + 1) - at > 3;
            if (!isDigit(text[at]) && text[at] != '.' && !groups)
                break;
            number += isDigit(text[at]) || text[at] == '.' ? text.substr(at, 1) : "";
        }
        while (number.contains('.') && isOneOf(number.back(), "0."))
            number.pop_back();
        const bool numbersItem = start == 0 && isOneOf(byteAt(text, at), ".)") && at + 1 < text.size();
        if (!numbersItem && !(byteAt(text, start - 1) == '[' && byteAt(text, at) == ']'))
            numbers.push_back(std::move(number));
    }
    return numbers;
}

bool holdsRun(const Words& words, const Words& run)
{
    return !run.empty() && !std::ranges::search(words, run).empty();
}

struct Sentence {
    explicit Sentence(std::string_view written)
        : text(written)
        , words(readings::wordsOf(written))
        , numbers(numbersIn(written))
    {
        for (const std::string& word : words) {
            if (const auto number = readings::englishNumber(word); number > 1) // "one" is mostly a pronoun
                numbers.push_back(std::to_string(*number));
        }
    }

    std::string_view text;
    Words words;
    Words numbers;
};

std::vector<std::string_view> sentencesOf(std::string_view prose)
{
    std::vector<std::string_view> sentences;
    size_t start = 0;
    for (size_t at = 0; at <= prose.size(); ++at) {
        const bool stop = at > start + 3 && isOneOf(prose[at - 1], ".!?") && byteAt(prose, at) == ' ';
        if (at < prose.size() && prose[at] != '\n' && !stop)
            continue;
        if (const std::string_view sentence = trimmed(Span{start, at}.in(prose)); !sentence.empty())
            sentences.push_back(sentence);
        start = at;
    }
    return sentences;
}

/// What an answer says, in the form that prose is compared with.
class Stated {
public:
    Stated(const Value& answer, const Outline& outline)
        : m_isTable(answer.isArray() && answer.size() > 1 && firstChild(answer).isContainer())
    {
        add(answer, "", outline);
    }

    /// `remark` says that the prose is too short to be an explanation, so all of it is about the answer.
    bool isRevisedBy(const Sentence& sentence, bool remark) const
    {
        return std::ranges::any_of(m_fields, [&](const auto& entry) {
            const Field& field = entry.second;
            return revisesNumber(sentence, field, remark) || revisesChoice(sentence, field) ||
                   revisesText(sentence, field, remark);
        });
    }

private:
    /// All the values under one key.
    struct Field {
        Words key;
        const Outline* outline = nullptr;
        std::set<std::string> numbers;
        std::set<Words> texts;
        std::set<std::string_view> literals;
        bool isNumber = false;
    };

    void add(const Value& value, std::string_view key, const Outline& outline)
    {
        constexpr size_t longestShortText = 60;
        constexpr size_t mostKept = 200;
        for (const auto member : value.members())
            add(member.value, member.key.text(), outline.member(member.key.text()));
        for (const Value& item : value.items())
            add(item, key, outline.item());
        if (value.isContainer())
            return;
        const Words numbers = numbersIn(value.text());
        const Words words = readings::wordsOf(value.text());
        m_numbers.insert(numbers.begin(), numbers.end());
        m_words.insert(words.begin(), words.end());
        if (value.text().size() > longestShortText || (m_fields.size() == mostKept && !m_fields.contains(key)))
            return;
        Field& field = m_fields[key];
        field.key = readings::wordsOf(key);
        field.outline = &outline;
        field.isNumber |= value.isNumber();
        field.literals.insert(value.text());
        field.numbers.insert(numbers.begin(), numbers.end());
        if (value.isString() && numbers.empty() && field.texts.size() < mostKept)
            field.texts.insert(words);
    }

    bool revisesNumber(const Sentence& sentence, const Field& field, bool remark) const
    {
        if (field.numbers.empty() || sentence.numbers.empty())
            return false;
        const bool named = holdsRun(sentence.words, field.key);
        const bool repeatsOld = std::ranges::any_of(
            sentence.numbers, [&](const std::string& number) { return field.numbers.contains(number); });
        const bool bringsNew = std::ranges::any_of(
            sentence.numbers, [&](const std::string& number) { return !m_numbers.contains(number); });
        // A number by itself cannot say which row of a table it is for.
        const bool aboutField = !m_isTable && (remark || field.isNumber);
        // "The answer is 27", as against a step of a sum.
        const bool states = remark || field.isNumber || sentence.words.back() == sentence.numbers.back();
        const bool compares = repeatsOld && (field.isNumber || !sentence.text.contains('='));
        return (named && states && !repeatsOld) || (bringsNew && (aboutField || named || compares));
    }

    /// Another of the schema's listed values, or the other of true and false.
    static bool revisesChoice(const Sentence& sentence, const Field& field)
    {
        for (const auto& [one, other] : {std::pair("true", "false"), std::pair("false", "true")}) {
            if (field.literals.contains(one) && !field.literals.contains(other) && holdsRun(sentence.words, {other}))
                return true;
        }
        return std::ranges::any_of(field.outline->listed, [&](const Value* allowed) {
            const Words words = readings::wordsOf(allowed->text());
            const bool unspaced =
                readings::hasUncasedLetters(allowed->text()) && sentence.text.contains(allowed->text());
            return allowed->isString() && !field.texts.contains(words) && !field.literals.contains(allowed->text()) &&
                   (unspaced || holdsRun(sentence.words, words));
        });
    }

    /// Whether the sentence quotes a field's text or ends with it, so that it is not the start of a longer one.
    static bool statesOld(const Sentence& sentence, const Field& field)
    {
        return std::ranges::any_of(field.texts,
                                   [&](const Words& text) {
                                       return !text.empty() && sentence.words.size() >= text.size() &&
                                              std::equal(text.rbegin(), text.rend(), sentence.words.rbegin());
                                   }) ||
               std::ranges::any_of(field.literals,
                                   [&](std::string_view text) { return sentence.text.contains(quote(text)); });
    }

    /// A sentence that points at a text, by its key or by repeating it, and has a name or quotation that the answer
    /// lacks.
    bool revisesText(const Sentence& sentence, const Field& field, bool remark) const
    {
        const bool repeatsOld =
            std::ranges::any_of(field.texts, [&](const Words& text) { return holdsRun(sentence.words, text); }) ||
            std::ranges::any_of(field.literals, [&](std::string_view text) {
                return readings::hasUncasedLetters(text) && sentence.text.contains(text);
            });
        const bool named = holdsRun(sentence.words, field.key);
        if (field.texts.empty() || !remark || !(repeatsOld || named))
            return false;
        // Words after the key may be its new value; and without capitals, nothing marks a name.
        if ((named && !statesOld(sentence, field) && sentence.words.back() != field.key.back()) ||
            readings::hasUncasedLetters(sentence.text))
            return true;
        for (size_t at = sentence.text.find(' '); at != std::string_view::npos; at = sentence.text.find(' ', at + 1)) {
            const std::string_view token = sentence.text.substr(at + 1, sentence.text.find(' ', at + 1) - at - 1);
            const Words words = readings::wordsOf(token);
            const bool marked =
                readings::hasCapital(token) ||
                (!token.empty() && (isOneOf(token[0], "\"'`") || token.starts_with("“") || token.starts_with("«")));
            if (marked && !words.empty() && words[0].size() > 1 && words[0] != "json" && !m_words.contains(words[0]) &&
                !holdsRun(field.key, words))
                return true;
        }
        return false;
    }

    bool m_isTable;
    std::map<std::string_view, Field> m_fields;
    std::set<std::string> m_numbers;
    std::set<std::string> m_words;
};

/// Taking an answer back needs no new value, so only its words show it.
bool retracts(const Sentence& sentence)
{
    static const std::vector<Words> phrases{
        {"ignore"}, {"disregard"}, {"scratch", "that"}, {"never", "mind"}, {"oops"},           {"wait"},
        {"wrong"},  {"incorrect"}, {"mistake"},         {"not", "right"},  {"not", "correct"}, {"not", "use"},
        {"ignora"}, {"ignorez"},   {"ignoriere"},       {"falsch"},        {"faux"},           {"incorrecto"}};
    // After a repair, a model explains what was wrong with the original.
    return !holdsRun(sentence.words, {"original"}) &&
           std::ranges::any_of(phrases, [&](const Words& phrase) { return holdsRun(sentence.words, phrase); });
}

} // namespace

void doubtLaterValues(const Recovered& recovered, Doubts& doubts)
{
    constexpr size_t mostSentencesOfRemark = 3;
    constexpr size_t mostSentences = 1000;
    const std::string_view text = recovered.text;
    std::vector<std::string_view> sentences;
    for (const Finding& finding : recovered.recovery.findings) {
        if ((finding.fault == Fault::Prose || finding.fault == Fault::Comment || finding.fault == Fault::Reasoning) &&
            finding.span.start >= recovered.recovery.answer.end)
            std::ranges::copy(sentencesOf(finding.span.in(text)), std::back_inserter(sentences));
    }
    if (sentences.empty())
        return;
    const Stated stated(recovered.answer, recovered.outline);
    for (size_t i = 0; i < sentences.size(); ++i) {
        const Sentence sentence(sentences[i]);
        const bool isRemark = sentences.size() <= mostSentencesOfRemark;
        const bool takenBack = (isRemark || i == 0) && retracts(sentence);
        if (i == mostSentences || takenBack || stated.isRevisedBy(sentence, isRemark)) {
            const size_t start = sentences[i].data() - text.data();
            return doubts.push_back({{start, start + sentences[i].size()},
                                     takenBack ? "prose after the answer may take it back"
                                               : "prose after the answer brings another value, and may correct it"});
        }
    }
}

} // namespace mendbench::repair
