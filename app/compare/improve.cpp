#include "compare/improve.h"

#include "compare/rewrites.h"

#include <set>

namespace mendbench::compare {
namespace {

using json::concat;
using repair::Case;

constexpr size_t rounds = 3;
constexpr size_t mostExamples = 2;
constexpr size_t casesShown = 3;

/// Of a budget, in thirds. The two shares add up to the whole.
runner::Budget shareOf(runner::Budget budget, bool forHeldOut)
{
    const auto cut = [&](auto& limit) {
        if (limit)
            *limit = forHeldOut ? *limit / 3 : *limit - *limit / 3;
    };
    cut(budget.calls);
    cut(budget.tokens);
    cut(budget.money);
    return budget;
}

/// Half of the rivals go on from each round.
size_t rivalsAfter(size_t rivals)
{
    return (rivals + 1) / 2;
}

std::span<const Case> roundOf(std::span<const Case> tuning, size_t round)
{
    const size_t start = tuning.size() * round / rounds;
    return tuning.subspan(start, tuning.size() * (round + 1) / rounds - start);
}

auto meritOf(const Candidate& candidate)
{
    return std::tuple(candidate.good, candidate.usable, -candidate.tokens);
}

/// No prompt could make it faithful, since the model had to choose or supply a value.
bool needsAnAnswer(const repair::Run& run)
{
    const repair::Result result = run.result();
    return result.outcome == repair::Outcome::Review &&
           std::ranges::count(result.changes, repair::ChangeKind::NotAskedFor, &repair::Change::kind) == 0;
}

/// A few failed calls may be a prompt's own fault, as when it outgrows the context. More leave nothing to go by.
void requireAnswers(const Comparison& comparison)
{
    std::vector<const Cell*> failed;
    for (size_t number = 0; number < comparison.cellCount(); ++number) {
        if (const Cell* cell = comparison.cell(number); cell && !cell->failure.empty())
            failed.push_back(cell);
    }
    if (2 * failed.size() > comparison.doneCount())
        throw std::runtime_error(failed[0]->failure);
}

class Search {
public:
    Search(const Improver& improver, const ImprovePlan& plan, std::stop_token stop)
        : m_improver(improver)
        , m_plan(plan)
        , m_stop(std::move(stop))
        , m_tuningCalls(settingsFor(false))
        , m_tuning(plan.tuning)
    {
        m_found.candidates.push_back({plan.current.recipe->prompt, "current"});
    }

    Improvement run()
    {
        const std::vector<Case> examples = takeExamples();
        if (const std::vector<repair::Run> wrong = findWrong(); !wrong.empty()) {
            if (!m_current->hasAnswers() && std::ranges::all_of(wrong, needsAnAnswer)) {
                m_found.status =
                    "Nothing to go by: these repairs pass, and only an expected answer can say whether the "
                    "model chose well. Decide them in review, or map the log's answers, and start again.";
                return std::move(m_found);
            }
            askForRewrites(wrong);
            if (!examples.empty())
                addCandidate(withExamples(m_plan.current.recipe->prompt.text, examples), "with examples");
            if (std::string informed = withMissingFacts(m_plan.current.recipe->prompt.text); !informed.empty())
                addCandidate(std::move(informed), "with the facts");
        }
        for (size_t round = 0; round < rounds && m_halt == runner::Halt::Finished && !rivals().empty(); ++round)
            playRound(round);
        m_found.status =
            m_stop.stop_requested() ? "Stopped. Starting again pays only for what is missing." : conclude();
        m_found.ranOutOfBudget = m_halt == runner::Halt::BudgetSpent;
        return std::move(m_found);
    }

private:
    runner::Settings settingsFor(bool heldOut) const
    {
        runner::Settings settings = m_improver.settings;
        settings.budget = shareOf(settings.budget, heldOut);
        return settings;
    }

    void report(std::string status)
    {
        m_found.status = std::move(status);
        if (m_improver.progressed)
            m_improver.progressed(m_found);
    }

    /// A case that a prompt holds cannot also score it.
    std::vector<Case> takeExamples()
    {
        std::vector<Case> examples;
        std::erase_if(m_tuning, [&](const Case& subject) {
            const bool wanted = m_plan.withExamples && makesGoodExample(subject) &&
                                examples.size() < std::min(mostExamples, m_plan.tuning.size() - rounds);
            if (wanted)
                examples.push_back(subject);
            return wanted;
        });
        return examples;
    }

    std::vector<size_t> rivals() const
    {
        std::vector<size_t> numbers;
        for (size_t number = 1; number < m_found.candidates.size(); ++number) {
            if (m_found.candidates[number].fate.empty())
                numbers.push_back(number);
        }
        std::ranges::stable_sort(numbers, std::greater(), [&](size_t one) { return meritOf(m_found.candidates[one]); });
        return numbers;
    }

    Comparison compare(const std::vector<size_t>& numbers, std::span<const Case> cases, runner::Runner& calls,
                       std::string_view part)
    {
        Plan plan{
            concat(m_plan.title, ", ", part), {cases.begin(), cases.end()}, {}, 1, m_improver.settings.cacheLabel};
        for (const size_t number : numbers) {
            repair::Recipe recipe = *m_plan.current.recipe;
            recipe.prompt = m_found.candidates[number].prompt;
            Variant& variant = plan.variants.emplace_back(m_plan.current);
            variant.recipe = variant.recipe.changedTo(std::move(recipe));
            variant.name = number == 0 ? variant.recipe->prompt.name : m_found.candidates[number].origin;
        }
        Comparison comparison(std::move(plan));
        m_halt = runComparison(comparison, {.models = {numbers.size(), m_improver.model}}, calls, m_stop);
        requireAnswers(comparison);
        return comparison;
    }

    /// Runs the current prompt on every round's cases.
    std::vector<repair::Run> findWrong()
    {
        report("Trying the current prompt on the tuning cases…");
        m_current = compare({0}, m_tuning, m_tuningCalls, "tuning");
        std::vector<repair::Run> wrong;
        for (size_t number = 0; number < m_tuning.size(); ++number) {
            const Cell* cell = m_current->cell(number);
            if (cell && isGood(*m_current, cell->byCeiling.back()) == false)
                wrong.push_back(m_current->finishedRun(number));
        }
        m_foundWrong = !wrong.empty();
        return wrong;
    }

    void askForRewrites(std::vector<repair::Run> wrong)
    {
        const size_t shown = std::min(casesShown, wrong.size());
        for (int number = 0; number < m_plan.rewrites && m_halt == runner::Halt::Finished; ++number) {
            report(concat("Asking for rewrite ", std::to_string(number + 1), " of ", std::to_string(m_plan.rewrites),
                          "…"));
            const auto reply = m_tuningCalls.ask(
                *m_improver.writer, m_improver.writerPricing,
                rewriteRequest(m_plan.current.recipe->prompt.text, std::span(wrong).first(shown), number), m_stop);
            if (reply && !reply->isAttempt())
                throw std::runtime_error(reply->error);
            if (reply)
                addCandidate(templateIn(*reply), "rewrite " + std::to_string(number + 1));
            else
                m_halt = runner::Halt::BudgetSpent;
            std::ranges::rotate(wrong, wrong.begin() + shown % wrong.size());
        }
    }

    void addCandidate(std::string text, std::string origin)
    {
        const auto same = std::ranges::find(m_found.candidates, json::trimmed(text),
                                            [](const Candidate& one) { return json::trimmed(one.prompt.text); });
        std::string fate = flawIn(text);
        if (fate.empty() && same != m_found.candidates.end())
            fate = concat("it is the same as ", same->origin);
        m_found.candidates.push_back({{m_plan.current.recipe->prompt.name + " improved", std::move(text)},
                                      std::move(origin),
                                      0,
                                      0,
                                      0,
                                      0,
                                      std::move(fate)});
    }

    static void addScore(Candidate& candidate, const Comparison& comparison, const Cell& cell)
    {
        const CeilingResult& end = cell.byCeiling.back();
        ++candidate.tried;
        candidate.good += isGood(comparison, end) == true ? 1 : 0;
        candidate.usable += end.verdict == schema::Verdict::Valid ? 1 : 0;
        candidate.tokens += repair::add(end.inputTokens, end.outputTokens).value_or(0);
    }

    void playRound(size_t round)
    {
        const std::vector<size_t> playing = rivals();
        const std::span<const Case> cases = roundOf(m_tuning, round);
        report(concat("Round ", std::to_string(round + 1), " of ", std::to_string(rounds), ": trying ",
                      json::counted(playing.size(), "candidate"), " on ", json::counted(cases.size(), "case"), "…"));
        const Comparison results = compare(playing, cases, m_tuningCalls, "tuning");
        for (size_t number = 0; number < cases.size(); ++number) {
            // Where the budget ran out, only the cases that all have run are fair to count.
            const size_t first = results.cellNumber(number, 0, 0);
            const Cell* current = m_current->cell(&cases[number] - m_tuning.data());
            bool isWhole = current != nullptr;
            for (size_t variant = 0; variant < playing.size(); ++variant)
                isWhole = isWhole && results.cell(first + variant);
            for (size_t variant = 0; variant < playing.size() && isWhole; ++variant)
                addScore(m_found.candidates[playing[variant]], results, *results.cell(first + variant));
            if (isWhole)
                addScore(m_found.candidates[0], *m_current, *current);
        }
        const std::vector<size_t> ranked = rivals();
        const bool isLast = round + 1 == rounds || m_halt != runner::Halt::Finished;
        for (const size_t number : std::span(ranked).subspan(isLast ? 1 : rivalsAfter(ranked.size())))
            m_found.candidates[number].fate = concat("dropped after round ", std::to_string(round + 1));
    }

    std::string conclude()
    {
        const std::vector<size_t> left = rivals();
        const bool wasCutShort = m_halt == runner::Halt::BudgetSpent;
        if (left.empty() || m_found.candidates[left[0]].good <= m_found.candidates[0].good) {
            if (!left.empty())
                m_found.candidates[left[0]].fate =
                    wasCutShort ? "the budget ran out" : "no better than the current prompt";
            return wasCutShort ? "The budget ran out before any candidate beat the current prompt. Starting again goes "
                                 "on from there."
                   : !m_foundWrong ? "No better: the current prompt gets no tuning case wrong."
                   : left.empty()  ? "No better: no rewrite was a usable template. A stronger model may write one."
                                   : "No better: no candidate beat the current prompt on the tuning cases.";
        }
        m_found.winner = left[0];
        report(concat("Testing ", m_found.candidates[left[0]].origin, " on ",
                      json::counted(m_plan.heldOut.size(), "held-out case"), "…"));
        runner::Runner calls(settingsFor(true));
        m_found.heldOut = compare({left[0], 0}, m_plan.heldOut, calls, "held out");
        if (m_improver.keepHeldOut)
            calls.useArchive([&] { m_improver.keepHeldOut(*m_found.heldOut); });
        return verdictOn(*m_found.heldOut);
    }

    std::string verdictOn(const Comparison& heldOut)
    {
        const int ceiling = heldOut.plan().ceiling();
        const Pairing pairing = pair(heldOut, 0, 1, ceiling);
        const Figures winner = figuresOf(heldOut, 0, ceiling);
        const Figures current = figuresOf(heldOut, 1, ceiling);
        const auto score = [](const Figures& figures) {
            return concat(std::to_string(figures.good), " of ", std::to_string(figures.runs - figures.errors));
        };
        m_found.isBetter = pairing.wins > pairing.losses && pairing.isReal();
        return concat(m_found.isBetter                ? "Better"
                      : pairing.wins > pairing.losses ? "Not shown to be better"
                                                      : "No better",
                      ": on the held-out cases, ", json::quote(heldOut.plan().variants[0].name), " has ", score(winner),
                      " ", measureOf(heldOut), " and the current prompt ", score(current), ". It wins ",
                      json::counted(pairing.wins, "case"), " and loses ", std::to_string(pairing.losses), " (",
                      pairing.chanceText(), ").", m_halt == runner::Halt::Finished ? "" : " Not every case was run.");
    }

    const Improver& m_improver;
    const ImprovePlan& m_plan;
    std::stop_token m_stop;
    runner::Runner m_tuningCalls;
    std::vector<Case> m_tuning;
    std::optional<Comparison> m_current;
    runner::Halt m_halt = runner::Halt::Finished;
    bool m_foundWrong = false;
    Improvement m_found;
};

} // namespace

void ImprovePlan::split(std::vector<Case> cases, unsigned seed)
{
    if (repair::sendsRequestAgain(current.recipe->prompt.text))
        throw std::invalid_argument("this prompt only sends the original request again, so it has no words to improve");
    // A case that stood in both halves would flatter the winner.
    std::set<std::string> seen;
    std::erase_if(cases, [&](const Case& subject) {
        return !seen.insert(repair::Decisions::keyOf(subject)).second ||
               !repair::Run(subject, current.recipe).needsCall();
    });
    const auto hasNoAnswer = [](const Case& subject) { return json::isBlank(subject.expected); };
    const bool hasAnswers = !std::ranges::all_of(cases, hasNoAnswer);
    if (hasAnswers)
        std::erase_if(cases, hasNoAnswer);
    if (cases.size() < leastImproveCases)
        throw std::invalid_argument(concat(
            "improving takes at least ", std::to_string(leastImproveCases), " distinct cases that need a call",
            hasAnswers ? " and have an expected answer" : "", ", and these have ", std::to_string(cases.size())));
    // std::shuffle differs between libraries, and a seed must give the same halves everywhere.
    std::mt19937_64 random(seed);
    for (size_t left = cases.size(); left > 1; --left)
        std::swap(cases[left - 1], cases[random() % left]);
    const auto middle = cases.begin() + std::ssize(cases) / 2;
    tuning.assign(cases.begin(), middle);
    heldOut.assign(middle, cases.end());
}

std::string ImprovePlan::describe() const
{
    size_t runs = tuning.size() + 2 * heldOut.size();
    const size_t candidates =
        rewrites + (withExamples ? 1 : 0) + (withMissingFacts(current.recipe->prompt.text).empty() ? 0 : 1);
    for (size_t round = 0, rivals = candidates; round < rounds; ++round, rivals = rivalsAfter(rivals))
        runs += rivals * (tuning.size() / rounds + 1);
    return concat(json::counted(tuning.size(), "tuning case"), " and ", std::to_string(heldOut.size()),
                  " held out, scored by ", json::isBlank(tuning[0].expected) ? "faithful repairs" : "right answers",
                  ". At most ", json::counted(runs * current.recipe->ceiling + rewrites, "call"), ".");
}

Table Improvement::table() const
{
    Table rows{{"Candidate", "Tuning score", "Tokens a case", "Result"}};
    for (const Candidate& one : candidates) {
        const bool wasTried = one.tried > 0;
        rows.push_back({one.origin,
                        wasTried ? concat(std::to_string(one.good), " of ", std::to_string(one.tried)) : "–",
                        wasTried ? std::to_string(one.tokens / static_cast<int64_t>(one.tried)) : "–",
                        winner && &one == &candidates[*winner] ? "best in tuning" : one.fate});
    }
    return rows;
}

Improvement Improver::run(const ImprovePlan& plan, const std::stop_token& stop) const
{
    requireEnforceable(settings.budget, plan.current.pricing, model->name());
    requireEnforceable(settings.budget, writerPricing, writer->name());
    requireOneCurrency(settings.budget, plan.current.pricing, writerPricing);
    return Search(*this, plan, stop).run();
}

} // namespace mendbench::compare
