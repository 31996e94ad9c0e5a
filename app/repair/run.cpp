#include "repair/run.h"

#include "repair/splice.h"

#include <array>
#include <set>

namespace mendbench::repair {

using schema::Verdict;

namespace {

std::set<std::string_view> wordsIn(std::string_view text)
{
    std::set<std::string_view> words;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        for (end = start; json::isWordByte(json::byteAt(text, end));)
            ++end;
        if (end > start)
            words.insert(text.substr(start, end - start));
    }
    return words;
}

/// Whether a reply is a try at the same data: it has a structure, and at least a third of its words were in the earlier
/// output.
bool carriesData(std::string_view reply, std::string_view earlier)
{
    const std::set<std::string_view> known = wordsIn(earlier);
    const std::set<std::string_view> words = wordsIn(reply);
    const auto kept = std::ranges::count_if(words, [&](std::string_view word) { return known.contains(word); });
    return reply.find_first_of("{[") != std::string_view::npos &&
           (known.empty() || (kept > 0 && 3 * kept >= std::ssize(words)));
}

} // namespace

std::string_view sourceName(Source source)
{
    constexpr std::array<std::string_view, 4> names = {"original", "local", "call", "restored"};
    return names[static_cast<size_t>(source)];
}

std::string_view outcomeName(Outcome outcome)
{
    constexpr std::array<std::string_view, outcomeCount> names = {"valid",  "repaired", "review",
                                                                  "failed", "error",    "text"};
    return names[static_cast<size_t>(outcome)];
}

bool isChatTurn(const Case& subject, const schema::Schema& schema)
{
    return (subject.isChat || (schema.awaitsTool() && subject.tool.empty())) && !json::isBlank(subject.output) &&
           !json::holdsJson(subject.output);
}

Run::Run(Case subject, CompiledRecipe recipe, const std::vector<Turn>& turns)
    : m_subject(std::make_shared<const Case>(std::move(subject)))
    , m_recipe(std::move(recipe))
    , m_contract(m_recipe.contractFor(*m_subject))
    , m_steps()
{
    if (!m_subject->error.empty()) {
        m_steps.push_back({.judgement = {.verdict = Verdict::Error, .error = m_subject->error}});
        return;
    }
    if (isChatTurn(*m_subject, *m_contract.schema)) {
        m_steps.push_back({.output = m_subject->output, .judgement = {.verdict = Verdict::Text}});
        return;
    }
    addStep({Source::Original, m_subject->output}, m_subject->truncated);
    for (const Turn& turn : turns)
        addTurn(turn);
    makePlan();
}

std::shared_ptr<const Plan> Run::noPlan()
{
    static const auto plan = std::make_shared<const Plan>();
    return plan;
}

void Run::makePlan()
{
    m_plan = mayCall() ? std::make_shared<const Plan>(planFor(*this)) : noPlan();
}

/// Where the questions would leave nothing to ask, the call is saved.
void Run::settleStrayKeys()
{
    const Step& last = m_steps.back();
    if (last.judgement.verdict == Verdict::Syntax || last.judgement.problems.empty() || m_recipe->ceiling == 0 ||
        !asksQuestions(m_recipe->prompt.text))
        return;
    const auto inquiry = inquireInto(last.output, last.judgement, m_contract, inputText(m_subject->input));
    if (!inquiry || !inquiry->questions.empty() || (inquiry->dropped.empty() && inquiry->settled.empty()))
        return;
    Step step{Source::Local, applyAnswers(last.output, *inquiry, "{}", false).output, {}, last.calls, last.turns};
    for (const schema::Problem& problem : last.judgement.problems)
        step.fixes.push_back({problem.check == schema::Check::UnexpectedKey
                                  ? "Removed a key that the schema does not have"
                                  : "Took a value that lay nearby and is in the input",
                              problem.nearKey.value_or(problem.span)});
    step.judgement = schema::judge(step.output, m_contract);
    step.savesCall = true;
    m_steps.push_back(std::move(step));
}

void Run::addTurn(Turn turn)
{
    m_turns.push_back(std::move(turn));
    const Turn& added = m_turns.back();
    addStep(
        {added.source, added.output, {}, m_steps.back().calls + (added.source == Source::Call ? 1 : 0), m_turns.size()},
        added.reply.ending != Ending::Complete && added.approach != Approach::Ask);
}

void Run::addStep(Step step, bool truncated)
{
    schema::Validator validator;
    step.judgement = validator.judge(step.output, m_contract);
    const Verdict verdict = step.judgement.verdict;
    step.judgement.cutOff |= truncated && verdict == Verdict::Syntax;
    Mending mending;
    if (m_recipe->mendLocally && step.source != Source::Local && verdict != Verdict::Valid && verdict != Verdict::Error)
        mending = mend(validator, *m_contract.schema, truncated, {taughtFixes(), m_contract.rules.get()});
    step.declined = std::move(mending.declined);
    validator = {}; // its memory is some times the output's size, and the next step needs as much
    m_steps.push_back(std::move(step));
    if (mending.changed())
        addStep({Source::Local,
                 std::move(mending.text),
                 {},
                 m_steps.back().calls,
                 m_turns.size(),
                 std::move(mending.fixes)},
                false);
    else if (m_recipe->mendLocally)
        settleStrayKeys();
}

size_t Run::lastStep(int ceiling) const
{
    size_t at = 0;
    for (; at + 1 < m_steps.size() && m_steps[at + 1].calls <= ceiling; ++at) {
        if (ceiling == 0 && m_steps[at + 1].savesCall)
            break;
        const Verdict verdict = m_steps[at].judgement.verdict;
        if (verdict == Verdict::Error || (verdict == Verdict::Valid && m_steps[at + 1].source != Source::Restored))
            break;
    }
    return at;
}

const Step& Run::stepToRepair() const
{
    const Step* chosen = m_steps.data();
    for (const Step& step : std::span(m_steps).subspan(1)) {
        if (step.judgement.problems.empty())
            continue;
        const auto keepsData = [&](const Turn& turn) {
            // A new answer to the original request owes nothing to the old one.
            return turn.approach == Approach::Ask ||
                   (turn.reply.ending == Ending::Complete &&
                    carriesData(step.output, turn.approach == Approach::Again ? "" : std::string_view(chosen->output)));
        };
        const bool follows = step.source == Source::Local ? chosen + 1 == &step
                                                          : step.source == Source::Restored || keepsData(turnOf(step));
        chosen = follows ? &step : chosen;
    }
    return *chosen;
}

bool Run::needsCall() const
{
    return mayCall() && m_plan->approach;
}

bool Run::mayCall() const
{
    const Step& last = m_steps[lastStep()];
    return !last.judgement.problems.empty() && last.calls < m_recipe->ceiling;
}

std::span<const TaughtFix> Run::taughtFixes() const
{
    return m_recipe->mendLocally ? std::span(m_recipe->fixes) : std::span<const TaughtFix>();
}

void Run::failCall(const std::string& error)
{
    if (!error.empty() && needsCall())
        accept({}, Reply::failure(error));
}

void Run::accept(const Request& request, Reply reply)
{
    m_failedCall.reset();
    const bool unfinished = reply.ending != Ending::Complete;
    Turn turn{.prompt = (reply.constraint.empty() ? request.unconstrained() : request).transcript(),
              .reply = std::move(reply),
              .approach = request.approach,
              .why = request.why};
    if (turn.reply.ending == Ending::Failed)
        m_failedCall = turn;
    if (!turn.reply.isAttempt())
        return;
    if (const auto& inquiry = request.merge.inquiry) {
        Answered answered = applyAnswers(stepToRepair().output, *inquiry, turn.reply.text, unfinished);
        turn.output = std::move(answered.output);
        turn.untold = std::move(answered.untold);
        std::ranges::transform(inquiry->questions, std::back_inserter(turn.asked), &Question::pointer);
    } else if (!request.merge.pointers.empty()) {
        turn.output = splice(stepToRepair().output, request.merge.pointers, turn.reply.text, unfinished);
    } else {
        turn.output = turn.reply.text;
    }
    addTurn(std::move(turn));
    makePlan();
}

void Run::restore(const Change& change)
{
    *this = rewoundTo(lastStep());
    addTurn({.source = Source::Restored, .output = json::applyEdits(m_steps.back().output, {*change.restore})});
    makePlan();
}

Run Run::rewoundTo(size_t step) const
{
    Run earlier = *this;
    const size_t turns = m_steps[step].turns;
    earlier.m_turns.resize(turns);
    std::erase_if(earlier.m_steps, [&](const Step& later) { return later.turns > turns; });
    earlier.m_failedCall.reset();
    earlier.makePlan();
    return earlier;
}

std::string Result::firstConcern() const
{
    if (!differences.empty())
        return differences[0].describe();
    return outcome == Outcome::Review ? describe(changes[0]) : error;
}

Result Run::result(int ceiling) const
{
    Result result{.step = lastStep(ceiling)};
    const Step& last = m_steps[result.step];
    result.calls = last.calls;
    for (const Turn& turn : std::span(m_turns).first(last.turns)) {
        if (turn.source != Source::Call)
            continue;
        result.inputTokens = add(result.inputTokens, turn.reply.inputTokens);
        result.outputTokens = add(result.outputTokens, turn.reply.outputTokens);
        result.cachedInputTokens += turn.reply.cachedInputTokens;
        result.seconds += turn.reply.seconds;
    }
    if (last.judgement.valid()) {
        result.changes = listChanges(original(), last.output, m_contract, m_subject->truncated, taughtFixes());
        if (!json::isBlank(m_subject->expected)) {
            result.differences =
                differencesFrom(m_subject->expected, json::Document(last.output).root(), m_recipe->ignored);
            result.right = result.differences.empty();
        }
        result.outcome = result.step == 0                                         ? Outcome::Valid
                         : std::ranges::all_of(result.changes, &Change::faithful) ? Outcome::Repaired
                                                                                  : Outcome::Review;
    } else if (last.judgement.verdict == Verdict::Text) {
        result.outcome = Outcome::Text;
    } else if (last.judgement.verdict == Verdict::Error || (m_failedCall && last.calls < ceiling)) {
        result.outcome = Outcome::Error;
        result.error = last.judgement.verdict == Verdict::Error ? last.judgement.error : m_failedCall->reply.error;
    } else {
        result.right = isRight(m_subject->expected, nullptr, {});
        result.error =
            json::concat("failed after ", std::to_string(last.calls), " retries: ", last.judgement.headline());
        if (last.calls < ceiling && !m_plan->approach)
            result.error +=
                json::concat("; no ", last.calls > 0 ? "further " : "", "call was made, since ", m_plan->why);
        else if (last.turns > 0 && !m_turns[last.turns - 1].untold.empty())
            result.error += "; the model found no answer for " + json::joined(m_turns[last.turns - 1].untold, ", ");
    }
    return result;
}

} // namespace mendbench::repair
