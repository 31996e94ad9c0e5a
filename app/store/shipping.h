#pragma once

#include "compare/comparison.h"
#include "providers/endpoint.h"

#include <QString>

/// What goes from a comparison to production: a recipe's file, and the lines of Python that use it.
namespace mendbench::store {

/// A workspace that holds only a variant's recipe, under a ceiling, with every file that its schema refers to. Throws
/// std::invalid_argument if the cases have different schemas, and none is the variant's own.
std::string recipeToShip(const compare::Comparison& comparison, size_t variant, int ceiling);
/// Where the recipe goes, beside the module.
QString recipePathFor(const QString& modulePath);
/// A module whose `repair()` runs that recipe against the endpoint, if it names a model. It holds no key.
std::string pythonModule(const QString& modulePath, const providers::Endpoint& endpoint);

} // namespace mendbench::store
