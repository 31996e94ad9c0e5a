#pragma once

#include "providers/endpoint.h"
#include "json/tree.h"

namespace mendbench::providers {

/// The fields of a request's body that hold its reply to a schema, which is in schema::plainForm(). The schema is
/// reduced to what the endpoint's server accepts. Null if that server could take none of it.
json::Json constraintFields(const Endpoint& endpoint, std::string_view plainSchema);

} // namespace mendbench::providers
