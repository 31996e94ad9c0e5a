#include "runner/budget.h"

namespace mendbench::runner {
namespace {

BudgetKeeper::Spending oneCall(const Pricing& pricing, int64_t input, int64_t output, int64_t cached = 0)
{
    return {1, input + output, pricing.cost(input, output, cached).value_or(0)};
}

} // namespace

std::optional<double> Pricing::cost(repair::Tokens inputTokens, repair::Tokens outputTokens, int64_t cachedTokens) const
{
    if (!inputTokens || !outputTokens || !input || !output)
        return std::nullopt;
    const double saved =
        static_cast<double>(std::min(cachedTokens, *inputTokens)) * (*input - cachedInput.value_or(*input));
    return (static_cast<double>(*inputTokens) * *input - saved + static_cast<double>(*outputTokens) * *output) / 1e6;
}

void requireEnforceable(const Budget& budget, const Pricing& pricing, const std::string& model)
{
    if ((budget.tokens || budget.money) && !pricing.tokenCap)
        throw std::invalid_argument(
            "a budget of tokens or money can be kept only if replies have a limit; set a token cap for " + model);
    if (budget.money && !pricing.cost(0, 0))
        throw std::invalid_argument("a budget of money needs the prices of " + model);
}

void requireOneCurrency(const Budget& budget, const Pricing& one, const Pricing& other)
{
    if (budget.money && one.currency != other.currency)
        throw std::invalid_argument("a budget of money needs one currency, but the models' prices are in " +
                                    one.currency + " and " + other.currency);
}

std::optional<BudgetKeeper::Spending> BudgetKeeper::reserve(const repair::Request& request, const Pricing& pricing,
                                                            const std::stop_token& stop)
{
    // No token is shorter than a byte, and chat templates add some dozens.
    constexpr int64_t templateTokens = 100;
    const int64_t mostInput = std::ssize(request.transcript()) + std::ssize(request.constraint) +
                              std::ssize(request.statedForm) + templateTokens;
    const Spending worst =
        oneCall(pricing, mostInput, std::max(pricing.tokenCap.value_or(0), request.leastTokenCap.value_or(0)));
    std::unique_lock lock(m_mutex);
    if (!m_settled.wait(lock, stop, [&] { return fits(worst) || m_inFlight == 0; }))
        return std::nullopt;
    if (!fits(worst)) {
        m_refused = true;
        return std::nullopt;
    }
    add(worst, 1);
    ++m_inFlight;
    return worst;
}

void BudgetKeeper::settle(const Spending& reserved, const repair::Reply& reply, const Pricing& pricing)
{
    const std::scoped_lock lock(m_mutex);
    add(reserved, -1);
    if (reply.inputTokens && reply.outputTokens)
        add(oneCall(pricing, *reply.inputTokens, *reply.outputTokens, reply.cachedInputTokens), 1);
    else
        add(reply.isAttempt() || !reply.text.empty() ? reserved : Spending{1}, 1);
    --m_inFlight;
    m_settled.notify_all();
}

bool BudgetKeeper::fits(const Spending& more) const
{
    const auto& [calls, tokens, money] = m_budget;
    return (!calls || m_spent.calls + more.calls <= *calls) && (!tokens || m_spent.tokens + more.tokens <= *tokens) &&
           (!money || m_spent.money + more.money <= *money);
}

void BudgetKeeper::add(const Spending& more, int sign)
{
    m_spent.calls += sign * more.calls;
    m_spent.tokens += sign * more.tokens;
    m_spent.money += sign * more.money;
}

} // namespace mendbench::runner
