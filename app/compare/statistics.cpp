#include "compare/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mendbench::compare {

Rate wilson(double successes, double cases)
{
    constexpr double z = 1.959963984540054;
    if (cases <= 0)
        return {};
    const double share = successes / cases;
    const double scale = 1 + z * z / cases;
    const double centre = (share + z * z / (2 * cases)) / scale;
    const double reach = z * std::sqrt(share * (1 - share) / cases + z * z / (4 * cases * cases)) / scale;
    return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

double signTest(size_t wins, size_t losses)
{
    const auto trials = static_cast<double>(wins + losses);
    double logChance = -trials * std::numbers::ln2;
    double tail = 0;
    for (size_t k = 0; k <= std::min(wins, losses); ++k) {
        tail += std::exp(logChance);
        logChance += std::log((trials - static_cast<double>(k)) / static_cast<double>(k + 1));
    }
    return std::min(1.0, 2 * tail);
}

double percentile(std::vector<double> values, double share)
{
    if (values.empty())
        return 0;
    const auto rank =
        std::max<ptrdiff_t>(1, static_cast<ptrdiff_t>(std::ceil(share * static_cast<double>(values.size()))));
    std::ranges::nth_element(values, values.begin() + rank - 1);
    return values[rank - 1];
}

} // namespace mendbench::compare
