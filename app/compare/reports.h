#pragma once

#include "compare/comparison.h"

namespace mendbench::compare {

/// One self-contained page. `charts` are SVG documents to show in it.
std::string htmlReport(const Comparison& comparison, int ceiling, const std::vector<std::string>& charts = {});
/// A row for each finished cell.
std::string csvReport(const Comparison& comparison, int ceiling);
/// A run for each finished cell; the file opens as a log.
std::string jsonlReport(const Comparison& comparison, int ceiling);
/// The line of `compare --json`.
std::string variantLine(const Comparison& comparison, size_t variant);

/// One self-contained page of a run's steps, under a note for its reader.
std::string htmlOfRun(const repair::Run& run, const std::string& note = {});

} // namespace mendbench::compare
