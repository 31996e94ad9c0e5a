#pragma once

#include "schema/problem.h"

/// Focused repair: the model gives only the values at fault, so the rest cannot drift.
namespace mendbench::repair {

/// The pointers whose values alone would cure every problem; empty if the whole output must be rewritten.
std::vector<std::string> findFocus(const schema::Judgement& judgement);

/// `{"/category": …}`, for the prompt.
std::string replyForm(const std::vector<std::string>& focus);

/// Puts the reply's values for the focus into the output. Values that the reply lacks stay as they were.
/// A reply that is `unfinished` counts only if its object or list is closed.
std::string splice(std::string_view output, const std::vector<std::string>& focus, std::string_view reply,
                   bool unfinished);

} // namespace mendbench::repair
