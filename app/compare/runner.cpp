#include "compare/runner.h"

#include "system/parallel.h"

#include <QCryptographicHash>

#include <set>

namespace mendbench::compare {
namespace {

using repair::Reply;

struct Spending {
    int64_t calls = 0;
    int64_t tokens = 0;
    double money = 0;

    void add(const Spending& other, int sign)
    {
        calls += sign * other.calls;
        tokens += sign * other.tokens;
        money += sign * other.money;
    }
};

/// Stands between the runs and the models: it answers from the cache, and keeps to the budget.
class Purser {
public:
    explicit Purser(const Execution& execution)
        : m_execution(execution)
    {
    }

    bool exhausted() const { return m_exhausted; }

    Reply complete(repair::Model& model, const Variant& variant, const repair::Request& request, const std::string& key,
                   const std::stop_token& stop)
    {
        // Two cells that ask the very same thing share one reply.
        std::unique_lock lock(m_mutex);
        if (!m_changed.wait(lock, stop, [&] { return !m_asked.contains(key); }))
            return {.ending = repair::Ending::Stopped};
        m_asked.insert(key);
        lock.unlock();
        const std::shared_ptr<void> release(nullptr, [&](void*) {
            const std::lock_guard guard(m_mutex);
            m_asked.erase(key);
            m_changed.notify_all();
        });
        if (auto cached = m_execution.cache ? m_execution.cache->findReply(key) : std::nullopt) {
            cached->cached = true;
            return *cached;
        }

        // No token is shorter than a byte, and chat templates add some dozens.
        constexpr int64_t templateTokens = 100;
        const int64_t mostInput = std::ssize(request.prompt) + std::ssize(request.schema) + templateTokens;
        const Spending worst = spending(variant, mostInput, variant.tokenCap.value_or(0));
        if (!reserve(worst, stop))
            return {.ending = repair::Ending::Stopped};
        Reply reply = model.complete(request, {{}, m_execution.notice}, stop);
        const bool counted = reply.inputTokens && reply.outputTokens;
        settle(worst, counted ? spending(variant, *reply.inputTokens, *reply.outputTokens)
                      : reply.isAttempt() || !reply.text.empty() ? worst
                                                                 : Spending{1});
        if (reply.isAttempt() && m_execution.cache)
            m_execution.cache->saveReply(key, reply);
        return reply;
    }

private:
    static Spending spending(const Variant& variant, int64_t input, int64_t output)
    {
        return {1, input + output, variant.cost(input, output).value_or(0)};
    }

    bool fits(Spending more) const
    {
        more.add(m_spent, 1);
        const auto& [calls, tokens, money] = m_execution.budget;
        return (!calls || more.calls <= *calls) && (!tokens || more.tokens <= *tokens) &&
               (!money || more.money <= *money);
    }

    /// Calls in flight mostly cost less than was held for them, so it waits for those before it gives up.
    bool reserve(const Spending& worst, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        if (!m_changed.wait(lock, stop, [&] { return fits(worst) || m_inFlight == 0; }))
            return false;
        if (!fits(worst)) {
            m_exhausted = true;
            return false;
        }
        m_spent.add(worst, 1);
        ++m_inFlight;
        return true;
    }

    void settle(const Spending& reserved, const Spending& actual)
    {
        const std::lock_guard lock(m_mutex);
        m_spent.add(reserved, -1);
        m_spent.add(actual, 1);
        --m_inFlight;
        m_changed.notify_all();
    }

    const Execution& m_execution;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::set<std::string> m_asked;
    Spending m_spent;
    int m_inFlight = 0;
    std::atomic<bool> m_exhausted = false;
};

bool isPending(const Comparison& comparison, size_t number)
{
    return !comparison.cell(number) || !comparison.cell(number)->failure.empty();
}

} // namespace

Estimate estimate(const Comparison& comparison, const std::stop_token& stop)
{
    Estimate total;
    for (size_t number = 0; number < comparison.cellCount() && !stop.stop_requested(); ++number) {
        const Variant& variant = comparison.plan().variants[comparison.variantOf(number)];
        if (variant.isBaseline() || !isPending(comparison, number))
            continue;
        const repair::Run run = comparison.freshRun(number);
        if (!run.needsCall())
            continue;
        const int64_t calls = comparison.plan().ceiling;
        const int64_t outputSize = repair::estimateTokens(run.steps().back().output);
        const int64_t reply = variant.tokenCap.value_or(outputSize);
        // Later prompts carry a reply in place of the output or, with a history, besides it.
        const bool accumulates = variant.prompt.text.find("#history") != std::string::npos;
        const int64_t growth =
            accumulates ? reply * calls * (calls - 1) / 2 : std::max<int64_t>(reply - outputSize, 0) * (calls - 1);
        const int64_t input = calls * repair::estimateTokens(run.nextRequest().prompt) + growth;
        const auto cost = variant.cost(input, calls * reply);
        total.calls += calls;
        total.tokens += input + calls * reply;
        total.money = total.money && cost ? std::optional(*total.money + *cost) : std::nullopt;
        total.capped = total.capped && variant.tokenCap;
    }
    return total;
}

std::string describe(const Estimate& estimate)
{
    if (estimate.calls == 0)
        return "No calls are needed.";
    const std::string money =
        estimate.money ? ", costing about " + QString::number(*estimate.money, 'g', 3).toStdString() : "";
    return json::concat(
        "At most ", json::counted(estimate.calls, "call"), " and about ", std::to_string(estimate.tokens), " tokens",
        money, estimate.capped ? "." : ", if replies are as long as the outputs; no token cap holds them to that.");
}

void requireEnforceable(const Plan& plan, const Budget& budget)
{
    for (const Variant& variant : plan.variants) {
        if ((budget.tokens || budget.money) && !variant.isBaseline() && !variant.tokenCap)
            throw std::invalid_argument(
                "a budget of tokens or money can be kept only if replies have a limit; set a token cap for " +
                variant.model);
        if (budget.money && !variant.cost(0, 0))
            throw std::invalid_argument("a budget of money needs the prices of " + variant.model);
    }
}

Halt runComparison(Comparison& comparison, const Execution& execution, const std::stop_token& stop)
{
    const Plan& plan = comparison.plan();
    requireEnforceable(plan, execution.budget);
    Purser purser(execution);
    std::mutex delivering;
    const auto runCell = [&](size_t number) {
        if (!isPending(comparison, number))
            return true;
        const size_t variant = comparison.variantOf(number);
        repair::Model* model = execution.models[variant].get();
        repair::Run run = comparison.freshRun(number);
        while (model && run.needsCall() && !run.failedCall()) {
            const repair::Request request = run.nextRequest();
            const std::string identity =
                json::concat(plan.cacheLabel, "\n", std::to_string(request.attempt), "\n",
                             std::to_string(comparison.repeatOf(number)), "\n", model->fingerprint(request));
            const std::string key =
                QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha256)
                    .toHex()
                    .toStdString();
            Reply reply = purser.complete(*model, plan.variants[variant], request, key, stop);
            if (reply.ending == repair::Ending::Stopped)
                return false;
            run.accept(request, std::move(reply));
        }
        const auto cell = std::make_shared<const Cell>(run);
        const std::lock_guard lock(delivering);
        comparison.setCell(number, cell);
        if (execution.cellDone)
            execution.cellDone(number, cell);
        return true;
    };
    system::forEachInOrder(
        execution.parallel, SIZE_MAX, stop, system::countTo(comparison.cellCount()), [&] { return runCell; },
        [](bool) {});
    return purser.exhausted()                                ? Halt::BudgetSpent
           : comparison.doneCount() < comparison.cellCount() ? Halt::Stopped
                                                             : Halt::Finished;
}

} // namespace mendbench::compare
