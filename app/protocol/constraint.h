#pragma once

#include "protocol/server.h"
#include "json/tree.h"

namespace mendbench::protocol {

/// The fields of a request's body that hold its reply to a schema, which is in schema::plainForm(). The schema is
/// reduced to what the server accepts. Null if it could take none of it.
json::Json constraintFields(const Server& server, std::string_view plainSchema);

} // namespace mendbench::protocol
