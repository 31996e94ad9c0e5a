#pragma once

#include "compare/comparison.h"

namespace mendbench::compare {

/// Keeps replies that were paid for. Called from several threads; it reports a failure by throwing.
class ReplyCache {
public:
    virtual ~ReplyCache() = default;
    virtual std::optional<repair::Reply> findReply(const std::string& key) = 0;
    virtual void saveReply(const std::string& key, const repair::Reply& reply) = 0;
};

/// Limits on what one start may spend. Cached replies are free.
struct Budget {
    std::optional<int64_t> calls;
    std::optional<int64_t> tokens;
    std::optional<double> money;
};

/// The most that the unfinished cells could take, with no help from the cache.
struct Estimate {
    int64_t calls = 0;
    /// Counted roughly, with each reply as long as its token cap or, with no cap, as the output.
    int64_t tokens = 0;
    std::optional<double> money = 0;
    bool capped = true;
};

/// Throws std::invalid_argument if a prompt has a fault.
Estimate estimate(const Comparison& comparison, const std::stop_token& stop = {});
/// "At most 40 calls, …".
std::string describe(const Estimate& estimate);

struct Execution {
    /// One for each variant; null for the baseline.
    std::vector<std::shared_ptr<repair::Model>> models;
    ReplyCache* cache = nullptr;
    Budget budget;
    int parallel = 4;
    /// Called by one worker thread at a time.
    std::function<void(size_t number, const std::shared_ptr<const Cell>&)> cellDone;
    std::function<void(const std::string&)> notice;
};

enum class Halt { Finished, Stopped, BudgetSpent };

/// A budget of tokens or money needs a token cap and prices. Throws std::invalid_argument without them.
void requireEnforceable(const Plan& plan, const Budget& budget);
/// Runs the cells that are unfinished or whose server failed. A call starts only if its worst case fits the budget.
Halt runComparison(Comparison& comparison, const Execution& execution, const std::stop_token& stop);

} // namespace mendbench::compare
