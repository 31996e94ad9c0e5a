#include "repair/run.h"

#include "repair/splice.h"

#include <array>

namespace mendbench::repair {

using schema::Verdict;

std::string_view sourceName(Source source)
{
    constexpr std::array<std::string_view, 4> names = {"original", "local", "call", "restored"};
    return names[static_cast<size_t>(source)];
}

std::string_view outcomeName(Outcome outcome)
{
    constexpr std::array<std::string_view, outcomeCount> names = {"valid", "repaired", "review", "failed", "error"};
    return names[static_cast<size_t>(outcome)];
}

Run::Run(std::string original, Setup setup, bool truncated, const std::vector<Turn>& turns)
    : m_setup(std::move(setup))
    , m_truncated(truncated)
    , m_steps()
{
    addStep({Source::Original, std::move(original)}, truncated);
    for (const Turn& turn : turns)
        addTurn(turn);
}

Run Run::unreadable(std::string error, Setup setup)
{
    Run run;
    run.m_setup = std::move(setup);
    run.m_steps[0].judgement = {.verdict = Verdict::Error, .error = std::move(error)};
    return run;
}

void Run::addTurn(Turn turn)
{
    m_turns.push_back(std::move(turn));
    const Turn& added = m_turns.back();
    addStep(
        {added.source, added.output, {}, m_steps.back().calls + (added.source == Source::Call ? 1 : 0), m_turns.size()},
        added.reply.ending == Ending::TokenCap);
}

void Run::addStep(Step step, bool truncated)
{
    schema::Validator validator;
    step.judgement = validator.judge(step.output, m_setup.contract);
    const Verdict verdict = step.judgement.verdict;
    step.judgement.cutOff |= truncated && verdict == Verdict::Syntax;
    Mending mending;
    if (m_setup.mendLocally && step.source != Source::Local && verdict != Verdict::Valid && verdict != Verdict::Error)
        mending = mend(validator, *m_setup.contract.schema, truncated);
    step.declined = std::move(mending.declined);
    m_steps.push_back(std::move(step));
    if (mending.changed())
        addStep({Source::Local,
                 std::move(mending.text),
                 {},
                 m_steps.back().calls,
                 m_turns.size(),
                 std::move(mending.fixes)},
                false);
}

size_t Run::lastStep(int ceiling) const
{
    size_t at = 0;
    for (; at + 1 < m_steps.size() && m_steps[at + 1].calls <= ceiling; ++at) {
        const Verdict verdict = m_steps[at].judgement.verdict;
        if (verdict == Verdict::Error || (verdict == Verdict::Valid && m_steps[at + 1].source != Source::Restored))
            break;
    }
    return at;
}

bool Run::needsCall() const
{
    const Step& last = m_steps[lastStep()];
    return !last.judgement.problems.empty() && last.calls < m_setup.ceiling;
}

Request Run::nextRequest() const
{
    std::vector<Failure> failures;
    for (size_t at = 0; at < m_steps.size(); ++at) {
        const bool sent = at + 1 == m_steps.size() || m_steps[at + 1].source == Source::Call;
        if (sent && !m_steps[at].judgement.problems.empty())
            failures.push_back({m_steps[at].output, &m_steps[at].judgement});
    }
    return buildRequest(m_setup.promptTemplate, failures, *m_setup.contract.schema);
}

void Run::accept(const Request& request, Reply reply)
{
    m_failedCall.reset();
    if (reply.ending == Ending::Failed)
        m_failedCall = Turn{Source::Call, request.prompt, reply};
    if (!reply.isAttempt())
        return;
    std::string output = request.focus.empty() ? reply.text : splice(m_steps.back().output, request.focus, reply.text);
    addTurn({Source::Call, request.prompt, std::move(reply), std::move(output)});
}

void Run::restore(const Change& change)
{
    *this = rewoundTo(lastStep());
    addTurn({.source = Source::Restored, .output = json::applyEdits(m_steps.back().output, {*change.restore})});
}

Run Run::rewoundTo(size_t step) const
{
    Run earlier = *this;
    const size_t turns = m_steps[step].turns;
    earlier.m_turns.resize(turns);
    std::erase_if(earlier.m_steps, [&](const Step& later) { return later.turns > turns; });
    earlier.m_failedCall.reset();
    return earlier;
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
        result.seconds += turn.reply.seconds;
    }
    if (last.judgement.valid()) {
        result.changes = listChanges(original(), last.output, m_setup.contract, m_truncated);
        result.outcome = result.step == 0                                         ? Outcome::Valid
                         : std::ranges::all_of(result.changes, &Change::faithful) ? Outcome::Repaired
                                                                                  : Outcome::Review;
    } else if (last.judgement.verdict == Verdict::Error || (m_failedCall && last.calls < ceiling)) {
        result.outcome = Outcome::Error;
        result.error = last.judgement.verdict == Verdict::Error ? last.judgement.error : m_failedCall->reply.error;
    } else {
        result.error =
            json::concat("failed after ", std::to_string(last.calls), " retries: ", last.judgement.headline());
    }
    return result;
}

void runToEnd(Run& run, Model& model, const Listener& listener, const std::stop_token& stop,
              const std::function<void(const Run&)>& afterCall)
{
    for (bool answered = true; answered && run.needsCall() && !stop.stop_requested();) {
        const Request request = run.nextRequest();
        Reply reply = model.complete(request, listener, stop);
        answered = reply.isAttempt();
        run.accept(request, std::move(reply));
        if (afterCall)
            afterCall(run);
    }
}

} // namespace mendbench::repair
