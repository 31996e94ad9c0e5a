#pragma once

#include "json/recover/context.h"

namespace mendbench::json::recovery {

/// The text after `<think>`, `</think>` or a tag like them at `at`; `at` if there is none.
size_t reasoningTagEnd(std::string_view text, size_t at, bool closing);

/// Names the parts of a stretch outside the answer (fences, tags, prose) and removes it.
void removeSurroundings(Context& context, Span stretch);

/// Notes signs, just outside the answer, that it is only a piece of a larger JSON value.
void noteFragments(Context& context, Span before, Span after, const Outline& outline);

} // namespace mendbench::json::recovery
