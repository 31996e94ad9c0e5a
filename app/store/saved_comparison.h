#pragma once

#include "compare/comparison.h"
#include "providers/endpoint.h"

#include <QString>

namespace mendbench::store {

/// Stores the plan and the replies; every figure is worked out again from those.
std::string serialise(const compare::Comparison& comparison);
/// Throws std::runtime_error, with `name` and the reason.
compare::Comparison parseComparison(std::string_view text, const QString& name);

struct ReportOptions {
    int ceiling = 0;
    /// What the Python function runs.
    size_t variant = 0;
    providers::Endpoint endpoint;
    /// SVG documents for the HTML page.
    std::vector<std::string> charts;
};

/// The content of an export, by its suffix: .html, .csv, .jsonl, .json or .py. Throws std::invalid_argument on another.
std::string reportFor(const QString& path, const compare::Comparison& comparison, const ReportOptions& options);

} // namespace mendbench::store
