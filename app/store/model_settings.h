#pragma once

#include "providers/endpoint.h"

#include <QString>

#include <vector>

namespace mendbench::store {

/// The user's models, without their keys. Both throw std::runtime_error; a file that cannot be read is never
/// overwritten.
std::vector<providers::Endpoint> loadEndpoints(const QString& path);
void saveEndpoints(const QString& path, const std::vector<providers::Endpoint>& endpoints);

} // namespace mendbench::store
