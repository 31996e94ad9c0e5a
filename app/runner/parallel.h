#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

namespace mendbench::runner {

inline size_t coreCount()
{
    return std::max(1U, std::thread::hardware_concurrency());
}

/// Works on items in parallel and delivers the results in order, holding at most `window` at a time.
/// - `next()` gives an optional item, and is called by one thread at a time.
/// - `makeWorker()` is called once on each thread, and gives the function that turns an item into a result.
/// - `deliver(result)` is called by one thread at a time.
/// The first exception ends the work and is thrown again here.
template <typename Next, typename MakeWorker, typename Deliver>
void forEachInOrder(size_t threads, size_t window, const std::stop_token& stop, Next next, MakeWorker makeWorker,
                    Deliver deliver)
{
    using Result = decltype(makeWorker()(*next()));
    std::mutex taking;
    std::mutex delivering;
    std::condition_variable room;
    std::map<size_t, Result> finished;
    size_t taken = 0;
    size_t delivered = 0;
    std::exception_ptr failure;

    const auto work = [&] {
        try {
            auto worker = makeWorker();
            for (;;) {
                std::unique_lock takeLock(taking);
                {
                    std::unique_lock lock(delivering);
                    room.wait(lock, [&] { return failure || taken - delivered < window; });
                    if (failure || stop.stop_requested())
                        return;
                }
                auto item = next();
                if (!item)
                    return;
                const size_t number = taken++;
                takeLock.unlock();
                Result result = worker(std::move(*item));
                const std::scoped_lock lock(delivering);
                finished.emplace(number, std::move(result));
                for (; !failure && finished.contains(delivered); ++delivered)
                    deliver(std::move(finished.extract(delivered).mapped()));
                room.notify_all();
            }
        } catch (...) {
            const std::scoped_lock lock(delivering);
            failure = failure ? failure : std::current_exception();
            room.notify_all();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (size_t i = 1; i < threads; ++i)
            helpers.emplace_back(work);
        work();
    }
    if (failure)
        std::rethrow_exception(failure);
}

/// A `next` for forEachInOrder() that counts from 0.
inline auto countTo(size_t end)
{
    return [end, at = size_t{0}]() mutable { return at < end ? std::optional(at++) : std::nullopt; };
}

/// Returns false if `stop` cut the wait short.
inline bool sleepUntil(std::chrono::steady_clock::time_point time, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (time > std::chrono::steady_clock::now())
        std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

} // namespace mendbench::runner
