#pragma once

#include "compare/comparison.h"

namespace mendbench::providers {
struct Endpoint;
}

namespace mendbench::compare {

/// One self-contained page. `charts` are SVG documents to show in it.
std::string htmlReport(const Comparison& comparison, int ceiling, const std::vector<std::string>& charts = {});
/// A row for each finished cell.
std::string csvReport(const Comparison& comparison, int ceiling);
/// A run for each finished cell; the file opens as a log.
std::string jsonlReport(const Comparison& comparison, int ceiling);
/// The line of `compare --json`.
std::string variantLine(const Comparison& comparison, size_t variant);

/// One self-contained page of a run's steps.
std::string htmlOfRun(const repair::Run& run);

/// A variant's recipe under a ceiling. Throws std::invalid_argument if its cases have different schemas.
repair::Recipe recipeToShip(const Comparison& comparison, size_t variant, int ceiling);
/// A Python module whose `repair()` runs the prompt, schema and ceiling against the endpoint. It holds no key.
std::string pythonModule(const repair::Recipe& recipe, const providers::Endpoint& endpoint);

} // namespace mendbench::compare
