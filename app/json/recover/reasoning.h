#pragma once

#include "json/recover/tokens.h"

/// Blocks of a model's thinking, which may hold drafts and are never the answer.
namespace mendbench::json::recovery {

/// The end of `<think>`, of a channel header such as `<|channel|>analysis`, or of a mark like them; `at` if there is
/// none.
size_t reasoningStart(std::string_view text, size_t at);
/// The end of the block that opens at `open`; `open` if it never closes.
size_t reasoningEnd(std::string_view text, size_t open);
/// The end of `</think>` or a tag like it; `at` if there is none.
size_t closingReasoningTagEnd(std::string_view text, size_t at);

} // namespace mendbench::json::recovery
