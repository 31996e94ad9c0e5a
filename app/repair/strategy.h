#pragma once

#include "repair/run.h"

namespace mendbench::repair {

/// The strategy: from a run so far, the next request. It follows the run's plan for the last step that failed,
/// which must exist. Throws std::invalid_argument if the template has a fault.
Request nextRequest(const Run& run);

} // namespace mendbench::repair
