#include "repair/asking/passages.h"

#include "readings/words.h"

#include <cmath>

namespace mendbench::repair {
namespace {

using namespace json;
using Stems = std::set<std::string>;

Stems stemsIn(std::string_view text)
{
    Stems stems;
    for (const std::string& word : readings::wordsOf(text)) {
        // Scripts with no spaces have no words to cut at, so each pair of characters stands for one.
        const bool unspaced = readings::hasUncasedLetters(word);
        for (size_t at = 0; unspaced && at < word.size(); at += characterAt(word, at).size)
            stems.insert(word.substr(at, 2 * characterAt(word, at).size));
        if (!unspaced)
            stems.insert(word.substr(0, 6));
    }
    return stems;
}

/// Lines, with long ones cut at the ends of sentences.
std::vector<Span> splitIntoPassages(std::string_view text)
{
    constexpr size_t usual = 160;
    constexpr size_t longest = 400;
    std::vector<Span> passages;
    for (size_t start = 0, at = 0; at <= text.size(); ++at) {
        const size_t size = at - start;
        const bool endsSentence = size >= usual && byteAt(text, at) == ' ' && isOneOf(text[at - 1], ".!?;");
        const bool overlong =
            size >= longest && (text[at - 1] == ' ' || size >= 2 * longest) && !isContinuationByte(byteAt(text, at));
        if (at < text.size() && text[at] != '\n' && !endsSentence && !overlong)
            continue;
        if (!isBlank(text.substr(start, size)))
            passages.push_back({start, at});
        start = at + (isSpace(byteAt(text, at)) ? 1 : 0);
    }
    return passages;
}

class PassageChooser {
public:
    explicit PassageChooser(std::string_view input)
        : m_input(input)
        , m_passages(splitIntoPassages(input))
        , m_chosen(m_passages.size())
    {
        for (size_t number = 0; number < m_passages.size(); ++number) {
            for (const std::string& stem : stemsIn(m_passages[number].in(input)))
                m_holders[stem].push_back(number);
        }
    }

    /// Best first; none that shares no word.
    std::vector<size_t> ranked(const Question& question) const
    {
        std::map<size_t, double> scores;
        const std::string own = concat(question.pointer, " ", question.found, " ", question.neighbours);
        for (const auto& [text, weight] : {std::pair(&own, 2.0), std::pair(&question.description, 1.0)}) {
            for (const std::string& stem : stemsIn(*text)) {
                const auto holders = m_holders.find(stem);
                for (const size_t number : holders == m_holders.end() ? std::span<const size_t>() : holders->second)
                    scores[number] += weight * std::log(1.0 + static_cast<double>(m_passages.size()) /
                                                                  static_cast<double>(holders->second.size()));
            }
        }
        std::vector<size_t> order;
        order.reserve(scores.size());
        for (const auto& score : scores)
            order.push_back(score.first);
        std::ranges::stable_sort(order, std::greater(), [&](size_t number) { return scores[number]; });
        return order;
    }

    /// A table's row means little without its heading, nor a heading without what follows it.
    void choose(size_t number)
    {
        constexpr size_t longestHeading = 60;
        const auto isRow = [&](size_t at) {
            return m_passages[at].in(m_input).find_first_of("|\t") != std::string_view::npos;
        };
        size_t heading = number;
        while (heading > 0 && isRow(heading) && isRow(heading - 1))
            --heading;
        const bool leadsOn =
            m_passages[number].size() < longestHeading && !isRow(number) && number + 1 < m_passages.size();
        for (const size_t each : {number, heading, number + (leadsOn ? 1 : 0)}) {
            m_size += m_chosen[each] ? 0 : m_passages[each].size();
            m_chosen[each] = true;
        }
    }

    size_t size() const { return m_size; }
    size_t count() const { return m_passages.size(); }

    std::string text() const
    {
        std::string out;
        for (size_t number = 0; number < m_passages.size(); ++number) {
            if (m_chosen[number])
                out += concat(m_passages[number].in(m_input), "\n");
            else if (number == 0 || m_chosen[number - 1])
                out += "…\n";
        }
        // Tables are padded to line up, which costs tokens and says nothing.
        out.erase(std::ranges::unique(out, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), out.end());
        return std::string(trimmed(out));
    }

private:
    std::string_view m_input;
    std::vector<Span> m_passages;
    std::vector<bool> m_chosen;
    std::map<std::string, std::vector<size_t>> m_holders;
    size_t m_size = 0;
};

} // namespace

std::string passagesFor(std::string_view input, const std::vector<Question>& questions)
{
    constexpr size_t longestWhole = 1500;
    constexpr size_t longestSearched = size_t{1} << 20;
    const size_t room = std::min<size_t>(600 + 300 * questions.size(), 4000);
    if (input.size() <= std::max(longestWhole, room + room / 4) || questions.empty())
        return std::string(input);
    PassageChooser chooser(input.substr(0, longestSearched));
    std::vector<std::vector<size_t>> rankings;
    rankings.reserve(questions.size());
    for (const Question& question : questions)
        rankings.push_back(chooser.ranked(question));
    // Each question gets its best passage before any gets its second.
    for (size_t rank = 0; rank < chooser.count() && chooser.size() < room; ++rank) {
        for (const std::vector<size_t>& ranking : rankings) {
            if (rank < ranking.size() && (rank == 0 || chooser.size() < room))
                chooser.choose(ranking[rank]);
        }
    }
    // What no word leads to, such as a ticket's category, is most often told at the start.
    for (size_t number = 0; number < chooser.count() && chooser.size() < room; ++number)
        chooser.choose(number);
    return chooser.text();
}

} // namespace mendbench::repair
