#include "schema/problem.h"

#include <array>

namespace mendbench::schema {

std::string_view verdictName(Verdict verdict)
{
    constexpr std::array<std::string_view, verdictCount> names = {"valid",    "syntax", "shape",
                                                                  "semantic", "error",  "text"};
    return names[static_cast<size_t>(verdict)];
}

std::string Judgement::headline() const
{
    if (problems.empty())
        return verdict == Verdict::Error ? error : std::string(verdictName(verdict));
    const std::string more =
        problemCount > 1 ? json::concat(" (and ", json::counted(problemCount - 1, "more problem"), ")") : "";
    return json::concat(verdictName(verdict), ": ", problems[0].message, more);
}

} // namespace mendbench::schema
