#pragma once

#include "repair/run.h"

/// Where the candidates for a better prompt come from.
namespace mendbench::compare {

/// Asks for a new template, showing the current one and some runs that went wrong under it. Each `number` stresses
/// another way to improve, so that a model at temperature 0 gives different ones.
repair::Request rewriteRequest(const std::string& templateText, std::span<const repair::Run> wrong, size_t number);
/// The template in a reply; empty if there is none.
std::string templateIn(const repair::Reply& reply);
/// Why a template is not worth a trial; empty if it is.
std::string flawIn(const std::string& templateText);

/// The template with the input, types and error that it lacks; empty if it lacks none, or asks questions.
std::string withMissingFacts(const std::string& templateText);

/// Whether a case is short, and has one plain expected answer.
bool makesGoodExample(const repair::Case& subject);
/// The template, led by some cases with their expected answers.
std::string withExamples(const std::string& templateText, std::span<const repair::Case> examples);

} // namespace mendbench::compare
