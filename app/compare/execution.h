#pragma once

#include "compare/comparison.h"
#include "runner/runner.h"

namespace mendbench::compare {

/// The most that the unfinished cells could take, with no help from the cache.
struct Estimate {
    int64_t calls = 0;
    /// Counted roughly, with each reply as long as its token cap or, with no cap, as the output.
    int64_t tokens = 0;
    std::optional<double> money = 0;
    std::string currency;
    bool capped = true;
};

/// Throws std::invalid_argument if a prompt has a fault.
Estimate estimate(const Comparison& comparison, const std::stop_token& stop = {});
/// "At most 40 calls, …".
std::string describe(const Estimate& estimate);

struct Execution {
    /// One for each variant; null for the baseline.
    std::vector<std::shared_ptr<repair::Model>> models;
    /// Its cache label is taken from the plan.
    runner::Settings settings;
    /// Called by one worker thread at a time.
    std::function<void(size_t number, const std::shared_ptr<const Cell>&)> cellDone;
    /// Keeps the comparison in the history: at the start too, so that after a crash it can be resumed.
    std::function<void(const Comparison&)> save;
};

/// Runs the cells that are unfinished or whose server failed. Throws std::invalid_argument, before any call, if the
/// budget cannot be enforced.
runner::Halt runComparison(Comparison& comparison, const Execution& execution, const std::stop_token& stop);
/// The same through a runner that other work shares. The execution's settings are not used.
runner::Halt runComparison(Comparison& comparison, const Execution& execution, runner::Runner& calls,
                           const std::stop_token& stop);

} // namespace mendbench::compare
