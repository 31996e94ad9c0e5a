#pragma once

#include "logs/log.h"

namespace mendbench::logs {

/// Throws UnknownFormat if the field that was guessed to be a log's output looks wrong, so that the user is asked
/// rather than shown verdicts on something else. With `schemaFits` false, the recipe's schema is taken as no evidence.
void questionGuesses(const Log& log, const repair::CompiledRecipe& recipe, bool schemaFits = true);

} // namespace mendbench::logs
