#pragma once

#include "json/recover/context.h"

namespace mendbench::json::recovery {

/// Names the parts of a stretch outside the answer (fences, tags, prose) and removes it.
void removeSurroundings(Context& context, Span stretch);

/// Notes signs, just outside the answer, that it is only a piece of a larger JSON value.
void noteFragments(Context& context, Span before, Span after, const Outline& outline);

} // namespace mendbench::json::recovery
