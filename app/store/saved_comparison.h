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
    /// The one whose recipe is shipped.
    size_t variant = 0;
    providers::Endpoint endpoint;
    /// SVG documents for the HTML page.
    std::vector<std::string> charts;
};

struct ReportFile {
    QString path;
    std::string content;
};

/// The files of an export, by its suffix: .html, .csv, .jsonl, .json, or .py, which has a recipe beside it. Throws
/// std::invalid_argument on another.
std::vector<ReportFile> reportFor(const QString& path, const compare::Comparison& comparison,
                                  const ReportOptions& options);

} // namespace mendbench::store
