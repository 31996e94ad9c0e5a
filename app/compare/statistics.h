#pragma once

#include <cstddef>
#include <vector>

namespace mendbench::compare {

/// A share with its 95% interval.
struct Rate {
    double value = 0;
    double low = 0;
    double high = 1;
};

/// Wilson's score interval. `successes` may be fractional, where each case is the mean of its repeats.
Rate wilson(double successes, double cases);

/// The two-sided exact sign test over the cases on which two variants differ. With one repeat it is McNemar's exact
/// test.
double signTest(size_t wins, size_t losses);

/// The value that a share of `values` does not exceed, by nearest rank; 0 if there are none.
double percentile(std::vector<double> values, double share);

} // namespace mendbench::compare
