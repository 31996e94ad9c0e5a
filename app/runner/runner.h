#pragma once

#include "repair/run.h"
#include "runner/budget.h"
#include "runner/parallel.h"

#include <set>

namespace mendbench::runner {

/// Keeps what was paid for. It is called from several threads, and reports a failure by throwing std::runtime_error.
class Archive {
public:
    virtual ~Archive() = default;

    /// `identity` is all that decides the reply, and may be long.
    virtual std::optional<repair::Reply> findReply(const std::string& identity) = 0;
    /// An earlier reply with the same identity stays.
    virtual void saveReply(const std::string& identity, const repair::Reply& reply) = 0;
    /// Saving under the same id again replaces the entry.
    virtual void saveRun(const std::string& id, const repair::Run& run) = 0;
};

struct Settings {
    /// Null keeps nothing.
    Archive* archive = nullptr;
    Budget budget;
    /// Calls at a time.
    int parallel = 4;
    /// If false, every call is made, even one whose reply is cached.
    bool reuseReplies = true;
    /// Replies are reused only among runners with the same label.
    std::string cacheLabel;
    /// Gets each reply as it streams, and news of retries.
    repair::Listener listener;
    /// Is told once if the archive fails. The work goes on without it, since a reply in hand must not be lost.
    std::function<void(const std::string&)> warn;
};

/// One run to take forward.
struct Task {
    repair::Run run;
    /// Null makes no call.
    repair::Model* model = nullptr;
    Pricing pricing;
    /// The run's entry in the archive; empty for none.
    std::string historyId;
    /// Repeats of one case have cached replies of their own.
    size_t repeat = 0;
    int mostCalls = repair::maxCeiling;
    /// Takes the place of the runner's own.
    std::optional<repair::Listener> listener;
};

enum class Halt : uint8_t { Finished, Stopped, BudgetSpent };

/// Makes every call that the product makes: within the budget, through the cache, and into the history. Work that was
/// cut short resumes by being run again, since what was paid for is then cached.
class Runner {
public:
    explicit Runner(Settings settings);

    /// Calls until the run ends, the server fails or the task's calls are made; that is Finished. Safe on several
    /// threads at once. Throws std::invalid_argument if the prompt has a fault or the budget cannot be enforced.
    Halt advance(Task& task, const std::stop_token& stop);

    /// One call that is part of no run. Nothing if the budget or a stop prevents it.
    std::optional<repair::Reply> ask(repair::Model& model, const Pricing& pricing, const repair::Request& request,
                                     const std::stop_token& stop);

    /// Works on items in parallel. `next()` gives an optional item; `work(item)` makes a task of it, advances that and
    /// returns a result; `deliver(result)` gets the results in order.
    template <typename Next, typename Work, typename Deliver>
    Halt runAll(Next next, Work work, Deliver deliver, const std::stop_token& stop)
    {
        constexpr size_t mostWaiting = 10'000;
        forEachInOrder(
            m_settings.parallel, mostWaiting, stop, std::move(next), [&] { return work; }, std::move(deliver));
        return m_keeper.isSpent() ? Halt::BudgetSpent : stop.stop_requested() ? Halt::Stopped : Halt::Finished;
    }

    /// Runs a use of the archive, if there is one, and handles its failure as the runner does its own.
    void useArchive(const std::function<void()>& use);

private:
    /// Nothing if the budget or a stop prevents the call.
    std::optional<repair::Reply> answer(const Task& task, const repair::Request& request, const std::stop_token& stop);

    Settings m_settings;
    BudgetKeeper m_keeper;
    std::once_flag m_warned;
    std::mutex m_mutex;
    std::condition_variable_any m_answered;
    /// The identities of the requests in flight.
    std::set<std::string> m_asking;
};

} // namespace mendbench::runner
