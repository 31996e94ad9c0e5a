#pragma once

#include "repair/model.h"

#include <condition_variable>
#include <mutex>

namespace mendbench::runner {

constexpr std::string_view defaultCurrency = "USD";

/// What a model's calls cost, as far as the user has said.
struct Pricing {
    /// For a million tokens.
    std::optional<double> input;
    std::optional<double> output;
    std::optional<int> tokenCap;
    /// For input that the server had cached. Without it, such input costs the full price at most, and is counted so.
    std::optional<double> cachedInput;
    std::string currency{defaultCurrency};

    /// Nothing if a price or a count is unknown.
    std::optional<double> cost(repair::Tokens inputTokens, repair::Tokens outputTokens, int64_t cachedTokens = 0) const;
};

/// Limits on what one start may spend. Cached replies are free.
struct Budget {
    std::optional<int64_t> calls;
    std::optional<int64_t> tokens;
    std::optional<double> money;

    bool operator==(const Budget&) const = default;
};

/// A budget of tokens or money needs a token cap and prices. Throws std::invalid_argument without them.
void requireEnforceable(const Budget& budget, const Pricing& pricing, const std::string& model);

/// Throws std::invalid_argument if a budget of money would add up two currencies.
void requireOneCurrency(const Budget& budget, const Pricing& one, const Pricing& other);

/// Holds parallel calls to a budget. Each reserves its worst case before it starts, and settles for what it cost.
class BudgetKeeper {
public:
    struct Spending {
        int64_t calls = 0;
        int64_t tokens = 0;
        double money = 0;
    };

    explicit BudgetKeeper(Budget budget)
        : m_budget(budget)
    {
    }

    /// Nothing if the call does not fit, or `stop` is requested. Calls in flight mostly cost less than was held for
    /// them, so it waits for those before it gives up.
    std::optional<Spending> reserve(const repair::Request& request, const Pricing& pricing,
                                    const std::stop_token& stop);
    void settle(const Spending& reserved, const repair::Reply& reply, const Pricing& pricing);
    /// Whether a call has been refused.
    bool isSpent() const { return m_refused; }

private:
    bool fits(const Spending& more) const;
    void add(const Spending& more, int sign);

    Budget m_budget;
    std::mutex m_mutex;
    std::condition_variable_any m_settled;
    Spending m_spent;
    int m_inFlight = 0;
    std::atomic<bool> m_refused = false;
};

} // namespace mendbench::runner
