#pragma once

#include "repair/asking/inquiry.h"
#include "repair/model.h"

namespace mendbench::repair {

class Run;

/// What the next call is to do, and why.
struct Plan {
    /// Nothing if no call could help; `why` then says what is needed.
    std::optional<Approach> approach = Approach::Rewrite;
    std::string why;
    /// For Approach::Ask.
    Inquiry inquiry;
    /// The input or, if there is none, the output; of a long one, the passages that matter.
    std::string passages;
    /// For Approach::Again, where a token cap cut the output off: the cap that it needs.
    std::optional<int> leastTokenCap;
};

/// For a run whose last step fails: the cheapest cure that has not been tried. A template with neither a `questions`
/// section nor `{{request}}` always has the whole output rewritten.
Plan planFor(const Run& run);

} // namespace mendbench::repair
