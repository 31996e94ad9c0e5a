#include "compare/figures.h"

#include <QString>

#include <cmath>
#include <numeric>

namespace mendbench::compare {
namespace {

using json::concat;
using repair::Outcome;

template <typename Visit>
void forEachCell(const Comparison& comparison, size_t variant, Visit visit)
{
    for (size_t number = variant; number < comparison.cellCount(); number += comparison.plan().variants.size()) {
        if (const Cell* cell = comparison.cell(number))
            visit(*cell);
    }
}

/// The share of a case's repeats that are good; nothing if none could be judged.
std::optional<double> goodShare(const Comparison& comparison, size_t caseNumber, size_t variant, int ceiling)
{
    double good = 0;
    double judged = 0;
    for (int repeat = 0; repeat < comparison.plan().repeats; ++repeat) {
        const Cell* cell = comparison.cell(comparison.cellNumber(caseNumber, variant, repeat));
        const auto verdict = cell ? isGood(comparison, cell->byCeiling[ceiling]) : std::nullopt;
        judged += verdict ? 1 : 0;
        good += verdict == true ? 1 : 0;
    }
    return judged > 0 ? std::optional(good / judged) : std::nullopt;
}

/// Best first.
std::vector<size_t> ranking(const Comparison& comparison, int ceiling)
{
    std::vector<std::tuple<double, double, int64_t>> merits;
    for (size_t variant = 0; variant < comparison.plan().variants.size(); ++variant) {
        const Figures figures = figuresOf(comparison, variant, ceiling);
        merits.emplace_back(-figures.goodRate.value, -figures.usableRate.value, figures.tokens().value_or(INT64_MAX));
    }
    std::vector<size_t> order(merits.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](size_t variant) { return merits[variant]; });
    return order;
}

} // namespace

std::optional<bool> isGood(const Comparison& comparison, const CeilingResult& result)
{
    if (comparison.hasAnswers() || result.outcome == Outcome::Error)
        return result.right;
    return result.outcome == Outcome::Valid || result.outcome == Outcome::Repaired;
}

std::string_view measureOf(const Comparison& comparison)
{
    return comparison.hasAnswers() ? "right" : "faithful";
}

std::string Pairing::chanceText() const
{
    return chance < 0.001 ? "p < 0.001" : "p = " + QString::number(chance, 'f', 3).toStdString();
}

std::string describePair(const Comparison& comparison, size_t variant, size_t rival, int ceiling)
{
    const Plan& plan = comparison.plan();
    const std::string first = json::quote(plan.variants[variant].name);
    const std::string second = json::quote(plan.variants[rival].name);
    const Pairing pairing = pair(comparison, variant, rival, ceiling);
    if (pairing.wins + pairing.losses == 0)
        return concat(first, " and ", second, " are ", measureOf(comparison),
                      " on the same cases, so choose by the usable rate and cost.");

    const std::string tally = concat(first, " beats ", second, " on ", json::counted(pairing.wins, "case"),
                                     " and loses on ", std::to_string(pairing.losses));
    if (comparison.laterAnswers() > 0)
        return concat(tally,
                      ". That proves no lead: ", json::counted(comparison.laterAnswers(), "answer was", "answers were"),
                      " given in review since, which favours the variant whose outputs you accepted.");
    const std::string chance = pairing.chanceText();
    if (pairing.isReal())
        return concat(tally, ". The lead is real (", chance, ").");
    std::string enough;
    for (size_t times = 2; times <= 50 && enough.empty() && pairing.wins > pairing.losses; ++times) {
        if (Pairing{.chance = signTest(times * pairing.wins, times * pairing.losses)}.isReal())
            enough = concat("; ", std::to_string(times), " times as many cases with the same split would do");
    }
    return concat(tally, ". That is too few cases to tell (", chance, ")", enough, ".");
}

std::string describe(const repair::RightCounts& counts)
{
    if (counts.expected == 0)
        return {};
    return concat(
        percent(counts.share()), " right (", std::to_string(counts.right), " of ", std::to_string(counts.expected), ")",
        counts.validButWrong > 0 ? concat("; ", std::to_string(counts.validButWrong), " valid but wrong") : "");
}

std::string moneyText(double amount, std::string_view currency)
{
    constexpr int mostDecimals = 8;
    const int decimals =
        amount > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(amount))), 2, mostDecimals) : 0;
    return concat(QString::number(amount, 'f', decimals).toStdString(), " ", currency);
}

std::string percent(double share)
{
    return QString::number(100 * share, 'f', 1).toStdString() + "%";
}

std::string percent(size_t part, size_t whole)
{
    return percent(static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1)));
}

std::optional<double> Figures::perGood(std::optional<double> total) const
{
    return total && good > 0 ? std::optional(*total / static_cast<double>(good)) : std::nullopt;
}

Figures figuresOf(const Comparison& comparison, size_t variant, int ceiling, std::optional<schema::Verdict> layer)
{
    Figures figures;
    repair::OutcomeCounts outcomes;
    std::vector<double> seconds;
    CeilingResult scored{.inputTokens = 0, .outputTokens = 0};
    forEachCell(comparison, variant, [&](const Cell& cell) {
        if (layer && cell.layer != layer)
            return;
        const CeilingResult& result = cell.byCeiling[ceiling];
        outcomes.add(result.outcome, result.right);
        figures.calls += result.calls;
        figures.cachedCalls += std::count_if(cell.turns.begin(), cell.turns.begin() + result.calls,
                                             [](const repair::Turn& turn) { return turn.reply.cached; });
        figures.inputTokens = repair::add(figures.inputTokens, result.inputTokens);
        figures.outputTokens = repair::add(figures.outputTokens, result.outputTokens);
        figures.cachedInputTokens += result.cachedInputTokens;
        if (!comparison.hasAnswers() || result.right) {
            scored.calls += result.calls;
            scored.inputTokens = repair::add(scored.inputTokens, result.inputTokens);
            scored.outputTokens = repair::add(scored.outputTokens, result.outputTokens);
            scored.cachedInputTokens += result.cachedInputTokens;
        }
        if (result.calls > 0)
            seconds.push_back(result.seconds);
    });
    figures.runs = outcomes.runs();
    figures.errors = outcomes.errors();
    figures.usable = outcomes.usable();
    figures.faithful = outcomes.faithful();
    const double repeats = comparison.plan().repeats;
    const auto rate = [&](size_t count) {
        return wilson(static_cast<double>(count) / repeats, static_cast<double>(outcomes.judged()) / repeats);
    };
    figures.usableRate = rate(figures.usable);
    figures.faithfulRate = rate(figures.faithful);
    figures.expected = outcomes.answers().expected;
    figures.right = outcomes.answers().right;
    figures.validButWrong = outcomes.answers().validButWrong;
    figures.rightRate =
        wilson(static_cast<double>(figures.right) / repeats, static_cast<double>(figures.expected) / repeats);
    figures.good = comparison.hasAnswers() ? figures.right : figures.faithful;
    figures.goodRate = comparison.hasAnswers() ? figures.rightRate : figures.faithfulRate;
    const Variant& settings = comparison.plan().variants[variant];
    figures.cost = settings.cost(figures.inputTokens, figures.outputTokens, figures.cachedInputTokens);
    figures.scored = {scored.calls, repair::add(scored.inputTokens, scored.outputTokens),
                      settings.cost(scored.inputTokens, scored.outputTokens, scored.cachedInputTokens)};
    figures.medianSeconds = percentile(seconds, 0.5);
    figures.slowSeconds = percentile(seconds, 0.95);
    return figures;
}

Pairing pair(const Comparison& comparison, size_t variant, size_t rival, int ceiling)
{
    Pairing pairing;
    for (size_t caseNumber = 0; caseNumber < comparison.plan().cases.size(); ++caseNumber) {
        const auto ours = goodShare(comparison, caseNumber, variant, ceiling);
        const auto theirs = goodShare(comparison, caseNumber, rival, ceiling);
        pairing.wins += ours && theirs && ours > theirs ? 1 : 0;
        pairing.losses += ours && theirs && ours < theirs ? 1 : 0;
    }
    pairing.chance = signTest(pairing.wins, pairing.losses);
    return pairing;
}

size_t leader(const Comparison& comparison, int ceiling)
{
    return ranking(comparison, ceiling)[0];
}

size_t bestWithModel(const Comparison& comparison, int ceiling)
{
    const std::vector<size_t> order = ranking(comparison, ceiling);
    return order[order.size() > 1 && comparison.plan().variants[order[0]].isBaseline() ? 1 : 0];
}

std::string describeLead(const Comparison& comparison, int ceiling)
{
    std::vector<size_t> order = ranking(comparison, ceiling);
    if (order.size() < 2 || comparison.doneCount() < order.size())
        return {};
    const bool noneGood = figuresOf(comparison, order[0], ceiling).good == 0;
    // The question is which of the user's variants is better. The baseline is a rival only to a lone one.
    const auto isBaseline = [&](size_t variant) { return comparison.plan().variants[variant].isBaseline(); };
    const char* const aside = order.size() > 2 && isBaseline(order[0]) ? " None beats local mending alone." : "";
    if (order.size() > 2)
        order.erase(std::ranges::find_if(order.begin(), order.end() - 1, isBaseline));
    std::vector<std::string> sentences;
    if (comparison.doneCount() < comparison.cellCount())
        sentences.emplace_back("So far:");
    if (noneGood) {
        sentences.push_back(concat("No variant has ",
                                   comparison.hasAnswers() ? "a right answer" : "made a faithful repair",
                                   ". Read some of the replies to see why."));
        return json::joined(sentences, " ");
    }
    constexpr size_t mostRivals = 3;
    for (const size_t rival : std::span(order).subspan(1, std::min(order.size() - 1, mostRivals)))
        sentences.push_back(describePair(comparison, order[0], rival, ceiling));
    return json::joined(sentences, " ") + aside;
}

std::string describeNextCall(const Comparison& comparison, size_t variant, int ceiling)
{
    constexpr std::array ordinals = {"A first", "A second",  "A third",   "A fourth", "A fifth",
                                     "A sixth", "A seventh", "An eighth", "A ninth",  "A tenth"};
    if (ceiling >= comparison.plan().ceiling() || comparison.plan().variants[variant].isBaseline())
        return {};
    const Figures now = figuresOf(comparison, variant, ceiling);
    const Figures next = figuresOf(comparison, variant, ceiling + 1);
    std::string price = json::counted(next.calls - now.calls, "more call");
    if (now.tokens() && next.tokens()) {
        const int64_t more = *next.tokens() - *now.tokens();
        price = concat(
            "+", *now.tokens() > 0 ? std::to_string((200 * more / *now.tokens() + 1) / 2) + "%" : std::to_string(more),
            " tokens");
    }
    const auto points = [](const Rate& from, const Rate& to) {
        return QString::asprintf("%+.1f points", 100 * (to.value - from.value)).toStdString();
    };
    const std::string usable =
        next.usable - now.usable == next.good - now.good && !comparison.hasAnswers()
            ? ""
            : concat(" ", measureOf(comparison), " and ", points(now.usableRate, next.usableRate), " usable");
    return concat(ordinals[ceiling], " call: ", points(now.goodRate, next.goodRate), usable, " for ", price);
}

Flow flowOf(const Comparison& comparison, size_t variant, int call)
{
    Flow flow{};
    forEachCell(comparison, variant, [&](const Cell& cell) {
        const schema::Verdict from = call == 0 ? cell.layer : cell.byCeiling[call - 1].verdict;
        if (cell.byCeiling[call].calls == call && from != schema::Verdict::Valid && from != schema::Verdict::Error)
            ++flow[static_cast<size_t>(from)][static_cast<size_t>(cell.byCeiling[call].verdict)];
    });
    return flow;
}

std::vector<GroupResult> resultsByGroup(const Comparison& comparison, int ceiling)
{
    const size_t variants = comparison.plan().variants.size();
    std::map<std::string, GroupResult> byName;
    for (size_t variant = 0; variant < variants; ++variant) {
        forEachCell(comparison, variant, [&](const Cell& cell) {
            for (const std::string& group : cell.groups) {
                auto& [mended, runs] =
                    byName.try_emplace(group, GroupResult{group, {variants, {0, 0}}}).first->second.mended[variant];
                const auto verdict = isGood(comparison, cell.byCeiling[ceiling]);
                mended += verdict == true ? 1 : 0;
                runs += verdict ? 1 : 0;
            }
        });
    }
    std::vector<GroupResult> results;
    results.reserve(byName.size());
    for (auto& entry : byName)
        results.push_back(std::move(entry.second));
    std::ranges::stable_sort(results, std::greater(),
                             [](const GroupResult& result) { return result.mended[0].second; });
    return results;
}

bool variantsDisagree(const Comparison& comparison, size_t caseNumber, int ceiling)
{
    const auto& variants = comparison.plan().variants;
    const bool countBaseline = variants.size() <= 2;
    std::optional<std::pair<Outcome, std::optional<bool>>> first;
    for (size_t number = comparison.cellNumber(caseNumber, 0, 0); number < comparison.cellNumber(caseNumber + 1, 0, 0);
         ++number) {
        const Cell* cell = comparison.cell(number);
        if (!cell || (!countBaseline && variants[comparison.variantOf(number)].isBaseline()))
            continue;
        const std::pair end(cell->byCeiling[ceiling].outcome, cell->byCeiling[ceiling].right);
        if (first && first != end)
            return true;
        first = end;
    }
    return false;
}

} // namespace mendbench::compare
