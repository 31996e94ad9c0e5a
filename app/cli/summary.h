#pragma once

#include "cli/job.h"
#include "logs/advice.h"
#include "logs/tally.h"
#include "repair/outcome_counts.h"

namespace mendbench::cli {

struct CheckTotals {
    const logs::Tally& tally;
    size_t passedOver;
    std::vector<logs::Advice> causes;
    repair::RightCounts answers;
};

/// What `check --summary` prints. With --explain or --by, it reads the job's log again for its fields.
std::string summaryOf(const CheckTotals& totals, const Arguments& arguments, const Job& job);

} // namespace mendbench::cli
