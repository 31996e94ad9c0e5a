#pragma once

#include "repair/asking/inquiry.h"

namespace mendbench::repair {

/// A short input whole, and of a long one the passages that share most rare words with the questions, in their order.
std::string passagesFor(std::string_view input, const std::vector<Question>& questions);

} // namespace mendbench::repair
