#pragma once

#include "repair/run.h"

namespace mendbench::repair {

/// The strategy: from a run so far, the next request. It follows the run's plan for the last step that failed,
/// which must exist. Throws std::invalid_argument if the template has a fault.
Request nextRequest(const Run& run);

/// The case's own messages. If they do not name the schema's keys, one with its types is added, since not every server
/// shows a model its constraint.
std::vector<Message> originalRequest(const Case& subject, const schema::Schema& schema);

} // namespace mendbench::repair
