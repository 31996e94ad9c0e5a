#include "logs/breakdown.h"

#include <cmath>
#include <numeric>
#include <set>

namespace mendbench::logs {
namespace {

using json::concat;
using schema::Verdict;

std::string wholePercent(double share)
{
    return std::to_string(std::lround(100 * share)) + '%';
}

bool isJudged(const Row& row)
{
    return row.verdict == Verdict::Valid || row.fails();
}

/// Of `valid` among `all`, at the share that makes it likeliest.
double logLikelihood(double valid, double all)
{
    const auto term = [&](double count) { return count > 0 ? count * std::log(count / all) : 0; };
    return term(valid) + term(all - valid);
}

/// Splits a sequence of verdicts where two valid shares fit far better than one, and then each part again.
class ShiftSearch {
public:
    ShiftSearch(const Index& index, const std::vector<uint32_t>& order)
        : m_validBefore(order.size() + 1)
    {
        for (size_t at = 0; at < order.size(); ++at)
            m_validBefore[at + 1] = m_validBefore[at] + (index.rows[order[at]].verdict == Verdict::Valid ? 1 : 0);
    }

    double share(size_t from, size_t to) const { return valid(from, to) / static_cast<double>(to - from); }

    void split(size_t from, size_t to, int depth, std::set<size_t>& cuts) const
    {
        // Every place is tried, so the bar is far above that of one test: a steady log passes it under once in 500.
        constexpr double leastGain = 10;
        constexpr double leastChange = 0.02;
        constexpr size_t placesTried = 2000;
        const size_t shortest = std::max<size_t>(10, (m_validBefore.size() - 1) / 200);
        if (depth == 0 || to - from < 2 * shortest)
            return;
        const size_t step = (to - from) / placesTried + 1;
        size_t cut = bestCut(from, to, from + shortest, to - shortest, step);
        cut = bestCut(from, to, std::max(from + shortest, cut - std::min(cut, step)),
                      std::min(to - shortest, cut + step), 1);
        if (gain(from, cut, to) < leastGain || std::abs(share(from, cut) - share(cut, to)) < leastChange)
            return;
        cuts.insert(cut);
        split(from, cut, depth - 1, cuts);
        split(cut, to, depth - 1, cuts);
    }

private:
    double valid(size_t from, size_t to) const { return m_validBefore[to] - m_validBefore[from]; }
    double fit(size_t from, size_t to) const { return logLikelihood(valid(from, to), static_cast<double>(to - from)); }
    double gain(size_t from, size_t cut, size_t to) const { return fit(from, cut) + fit(cut, to) - fit(from, to); }

    size_t bestCut(size_t from, size_t to, size_t first, size_t last, size_t step) const
    {
        std::pair<double, size_t> best{-1, first};
        for (size_t cut = first; cut <= last; cut += step)
            best = std::max(best, {gain(from, cut, to), cut});
        return best.second;
    }

    std::vector<uint32_t> m_validBefore;
};

/// The fields whose mix of values differs most between two stretches of rows.
std::vector<std::string> changesBetween(const Survey& survey, std::span<const uint32_t> before,
                                        std::span<const uint32_t> after)
{
    constexpr double leastMoved = 0.3;
    constexpr size_t mostNamed = 3;
    std::vector<std::pair<double, std::string>> found;
    for (const Column& column : survey.columns) {
        std::map<Column::Code, double> growth;
        for (const uint32_t row : before)
            growth[column.codeAt(row)] -= 1.0 / static_cast<double>(before.size());
        for (const uint32_t row : after)
            growth[column.codeAt(row)] += 1.0 / static_cast<double>(after.size());
        const auto [lost, gained] =
            std::ranges::minmax_element(growth, {}, [](const auto& entry) { return entry.second; });
        // Short stretches differ by chance.
        const double chance = 1.5 / std::sqrt(static_cast<double>(std::min(before.size(), after.size())));
        if (const double moved = std::max(gained->second, -lost->second); moved >= std::max(leastMoved, chance))
            found.emplace_back(moved, concat(column.field, ": ", json::shortened(column.label(lost->first), 40), " to ",
                                             json::shortened(column.label(gained->first), 40)));
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& change) { return change.first; });
    std::vector<std::string> changes;
    for (auto& change : std::span(found).first(std::min(found.size(), mostNamed)))
        changes.push_back(std::move(change.second));
    return changes;
}

} // namespace

uint32_t VerdictCounts::total() const
{
    return std::reduce(counts.begin(), counts.end());
}

std::vector<Slice> breakDown(const Index& index, std::span<const uint32_t> rows, std::span<const Column* const> columns)
{
    std::unordered_map<uint32_t, VerdictCounts> byCodes;
    VerdictCounts all;
    for (const uint32_t row : rows) {
        uint32_t codes = 0;
        for (const Column* column : columns)
            codes = codes << 16 | column->codeAt(row);
        byCodes[codes].add(index.rows[row].verdict);
        all.add(index.rows[row].verdict);
    }
    std::vector<Slice> slices;
    for (const auto& [codes, verdicts] : byCodes) {
        Slice& slice = slices.emplace_back(Slice{{}, verdicts});
        for (size_t i = 0; i < columns.size(); ++i)
            slice.labels.push_back(
                columns[i]->label(static_cast<Column::Code>(codes >> (16 * (columns.size() - 1 - i)))));
    }
    const double validShare = all.valid() / std::max<double>(all.judged(), 1);
    std::ranges::sort(slices, {}, [&](const Slice& slice) {
        // In a log of failures alone, only their number tells slices apart.
        const double failures = slice.verdicts.judged() - slice.verdicts.valid();
        return std::tuple(slice.verdicts.valid() - validShare * slice.verdicts.judged(), -failures,
                          std::cref(slice.labels).get());
    });
    return slices;
}

std::vector<RankedField> rankFields(const Index& index, const Survey& survey)
{
    std::vector<std::pair<double, std::string>> scores;
    for (const Column& column : survey.columns) {
        std::vector<std::pair<double, double>> counts(column.values.size() + 1);
        std::pair<double, double> all;
        for (size_t row = 0; row < std::min(index.rows.size(), column.codes.size()); ++row) {
            for (auto* count : {&counts[std::min<size_t>(column.codes[row], column.values.size())], &all}) {
                count->first += index.rows[row].verdict == Verdict::Valid ? 1 : 0;
                count->second += isJudged(index.rows[row]) ? 1 : 0;
            }
        }
        std::erase_if(counts, [](const auto& count) { return count.second == 0; });
        double gain = -logLikelihood(all.first, all.second);
        for (const auto& [valid, judged] : counts)
            gain += logLikelihood(valid, judged);
        // More values always fit better, so each pays a price (the Bayesian information criterion).
        if (counts.size() > 1)
            scores.emplace_back(gain - static_cast<double>(counts.size() - 1) * std::log(all.second) / 2, column.field);
    }
    // The stop reason is a symptom of failing more than a cause of it.
    std::ranges::stable_sort(scores, std::greater(), [](const auto& score) {
        return std::pair(score.second != stopField, std::max(score.first, 1.0));
    });
    std::vector<RankedField> ranked;
    ranked.reserve(scores.size());
    for (auto& [score, field] : scores)
        ranked.push_back({std::move(field), score > 1});
    return ranked;
}

std::string Shift::describe() const
{
    return concat("valid ", after < before ? "fell" : "rose", " from ", wholePercent(before), " to ",
                  wholePercent(after), changes.empty() ? "; no logged field changed with it" : ", with ",
                  json::joined(changes, "; "));
}

std::vector<Shift> findShifts(const Index& index, const Survey& survey)
{
    constexpr int deepest = 3;
    constexpr size_t mostCompared = 2000;
    const bool timed = index.timeSpan().has_value();
    std::vector<uint32_t> order;
    for (uint32_t row = 0; row < index.rows.size(); ++row) {
        if (isJudged(index.rows[row]) && (!timed || index.rows[row].time > 0))
            order.push_back(row);
    }
    const auto timeOf = [&](uint32_t row) { return timed ? index.rows[row].time : 0; };
    if (!std::ranges::is_sorted(order, {}, timeOf))
        std::ranges::stable_sort(order, {}, timeOf);
    const ShiftSearch search(index, order);
    std::set<size_t> found{0, order.size()};
    search.split(0, order.size(), deepest, found);
    const std::vector<size_t> cuts(found.begin(), found.end());
    std::vector<Shift> shifts;
    for (size_t i = 1; i + 1 < cuts.size(); ++i) {
        const std::span<const uint32_t> before(order.data() + cuts[i - 1], order.data() + cuts[i]);
        const std::span<const uint32_t> after(order.data() + cuts[i], order.data() + cuts[i + 1]);
        shifts.push_back({after[0], timeOf(after[0]), search.share(cuts[i - 1], cuts[i]),
                          search.share(cuts[i], cuts[i + 1]),
                          changesBetween(survey, before.last(std::min(before.size(), mostCompared)),
                                         after.first(std::min(after.size(), mostCompared)))});
    }
    return shifts;
}

std::string RetryRates::describe() const
{
    const auto share = [this](size_t count) {
        return wholePercent(static_cast<double>(count) / static_cast<double>(tasks));
    };
    return retried == 0
               ? ""
               : concat(share(validAtFirst), " valid at the first try and ", share(validAtLast), " after retries (",
                        std::to_string(retried), " of ", json::counted(tasks, "task"), " retried)");
}

RetryRates retryRatesOf(const Index& index, const Survey& survey)
{
    std::unordered_map<uint32_t, uint32_t> next;
    std::vector<bool> isRetry(index.rows.size());
    for (const auto& [row, earlier] : survey.follows) {
        if (std::max(row, earlier) < index.rows.size() && (index.rows[row].attempt > 0 || index.rows[earlier].fails()))
            isRetry[row] = next.emplace(earlier, row).second;
    }
    RetryRates rates;
    for (uint32_t row = 0; row < index.rows.size() && !next.empty(); ++row) {
        if (isRetry[row] || !isJudged(index.rows[row]))
            continue;
        uint32_t last = row;
        while (next.contains(last))
            last = next.at(last);
        ++rates.tasks;
        rates.retried += last != row ? 1 : 0;
        rates.validAtFirst += index.rows[row].verdict == Verdict::Valid ? 1 : 0;
        rates.validAtLast += index.rows[last].verdict == Verdict::Valid ? 1 : 0;
    }
    return rates;
}

} // namespace mendbench::logs
