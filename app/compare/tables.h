#pragma once

#include "compare/figures.h"

namespace mendbench::compare {

/// Rows of text under a header, as the page and the reports show them.
using Table = std::vector<std::vector<std::string>>;
Table summaryTable(const Comparison& comparison, int ceiling);
Table layerTable(const Comparison& comparison, int ceiling);
Table ceilingTable(const Comparison& comparison);
Table flowTable(const Comparison& comparison, int ceiling);
Table groupTable(const Comparison& comparison, int ceiling);
/// The outcomes of the first 500 cases.
Table caseTable(const Comparison& comparison, int ceiling);

} // namespace mendbench::compare
