#include "cli/gates.h"

#include "cli/console.h"
#include "compare/figures.h"

namespace mendbench::cli {

bool meetsGate(double rate, double minimum, std::string_view what, std::string_view whose)
{
    const bool met = rate >= minimum - 1e-12;
    if (!met)
        printMessage(json::concat(whose, whose.empty() ? "" : ": ", compare::percent(rate), " ", what,
                                  ", below the minimum of ", compare::percent(minimum)));
    return met;
}

bool meetsRightGate(const repair::RightCounts& counts, double minimum, std::string_view whose)
{
    if (counts.expected == 0)
        throw std::invalid_argument(
            "--min-right needs expected answers, and no case that was judged has one; name their "
            "field with --field expected=PATH");
    return meetsGate(counts.share(), minimum, "right", whose);
}

} // namespace mendbench::cli
