#pragma once

#include "repair/compiled_recipe.h"

namespace mendbench::rules {

using repair::Rule;

/// One in which a recipe's rules run. With `held`, they do not, and each case that they would judge is an error.
repair::Environment environment(schema::Sources sources = {}, bool held = false);
/// Compiles a recipe in that environment.
repair::CompiledRecipe compile(repair::Recipe recipe, schema::Sources sources = {}, bool held = false);

/// Reads a JSON list of {"place", "expression", "message"}. Throws std::runtime_error with the cause.
std::vector<Rule> parseRules(std::string_view text);

/// What is wrong with a rule whatever the output; empty if nothing is. Runs none of it.
std::string faultIn(const Rule& rule, const schema::Schema& schema);

/// The index of the rule that an EvaluationError's message blames, if any.
std::optional<size_t> blamedRule(std::string_view error);

} // namespace mendbench::rules
