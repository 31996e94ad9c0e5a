#include "runner/runner.h"

#include "repair/strategy.h"

namespace mendbench::runner {

using repair::Reply;

Runner::Runner(Settings settings)
    : m_settings(std::move(settings))
    , m_keeper(m_settings.budget)
{
}

Halt Runner::advance(Task& task, const std::stop_token& stop)
{
    repair::Run& run = task.run;
    for (int calls = 0; task.model && calls < task.mostCalls && run.needsCall(); ++calls) {
        requireEnforceable(m_settings.budget, task.pricing, task.model->name());
        if (const std::string& later = run.recipe()->laterModel; m_settings.budget.money && !later.empty())
            throw std::invalid_argument(json::concat("a budget of money cannot be kept with the later model ", later,
                                                     ", whose prices are unknown; give a budget of tokens"));
        const repair::Request request = nextRequest(run);
        std::optional<Reply> reply = stop.stop_requested() ? std::nullopt : answer(task, request, stop);
        if (!reply || reply->ending == repair::Ending::Stopped)
            return stop.stop_requested() ? Halt::Stopped : Halt::BudgetSpent;
        const bool paidFor = !reply->cached;
        run.accept(request, std::move(*reply));
        if (run.failedCall())
            break;
        if (paidFor && !task.historyId.empty())
            useArchive([&] { m_settings.archive->saveRun(task.historyId, run); });
    }
    return Halt::Finished;
}

std::optional<Reply> Runner::ask(repair::Model& model, const Pricing& pricing, const repair::Request& request,
                                 const std::stop_token& stop)
{
    requireEnforceable(m_settings.budget, pricing, model.name());
    std::optional<Reply> reply =
        stop.stop_requested() ? std::nullopt : answer({.model = &model, .pricing = pricing}, request, stop);
    return reply && reply->ending != repair::Ending::Stopped ? reply : std::nullopt;
}

std::optional<Reply> Runner::answer(const Task& task, const repair::Request& request, const std::stop_token& stop)
{
    const std::string identity = json::concat(m_settings.cacheLabel, "\n", std::to_string(request.attempt), "\n",
                                              std::to_string(task.repeat), "\n", task.model->fingerprint(request));
    // Of two tasks that ask the very same thing, the second waits, and then finds the reply in the cache.
    std::shared_ptr<void> asking;
    std::optional<Reply> reply;
    if (m_settings.archive && m_settings.reuseReplies) {
        std::unique_lock lock(m_mutex);
        if (!m_answered.wait(lock, stop, [&] { return !m_asking.contains(identity); }))
            return std::nullopt;
        m_asking.insert(identity);
        lock.unlock();
        asking = std::shared_ptr<void>(nullptr, [&](void*) {
            const std::scoped_lock guard(m_mutex);
            m_asking.erase(identity);
            m_answered.notify_all();
        });
        useArchive([&] { reply = m_settings.archive->findReply(identity); });
    }
    if (reply) {
        reply->cached = true;
        return reply;
    }
    const auto reserved = m_keeper.reserve(request, task.pricing, stop);
    if (!reserved)
        return std::nullopt;
    reply = task.model->complete(request, task.listener.value_or(m_settings.listener), stop);
    m_keeper.settle(*reserved, *reply, task.pricing);
    if (reply->isAttempt())
        useArchive([&] { m_settings.archive->saveReply(identity, *reply); });
    return reply;
}

void Runner::useArchive(const std::function<void()>& use)
{
    try {
        if (m_settings.archive)
            use();
    } catch (const std::runtime_error& error) {
        if (m_settings.warn)
            std::call_once(m_warned, m_settings.warn,
                           json::concat("replies are not being kept in the history: ", error.what()));
    }
}

} // namespace mendbench::runner
