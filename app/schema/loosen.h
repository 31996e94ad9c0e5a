#pragma once

#include "schema/problem.h"
#include "schema/schema.h"

namespace mendbench::schema {

struct Loosening {
    std::string label; ///< such as `Allow "urgent"`
    std::string text;
};

/// The smallest change to the schema that allows what a problem in `output` complains of, if there is a plain one.
std::optional<Loosening> loosen(const Schema& schema, const Problem& problem, std::string_view output);

} // namespace mendbench::schema
