#pragma once

#include "schema/problem.h"
#include "schema/schema.h"

#include <stdexcept>

namespace mendbench::schema {

struct Alternatives;

/// A failed check, as cheap as it can be; messages.h puts it into words.
struct Violation {
    Check check;
    Verdict layer;
    /// The value at fault, the key if that is, or the object that lacks one.
    const json::Value* value;
    const Node* node = nullptr;
    std::string_view keyword = {};
    std::string_view key = {};
    /// The earlier twin of a repeated item, or the key that makes a missing one necessary.
    const json::Value* other = nullptr;
    const Alternatives* choice = nullptr;
    /// How many items or alternatives matched.
    size_t count = 0;
    bool nullAllowed = false;
};

/// Thrown when a check runs out of its bounded work; such an output is neither valid nor invalid.
struct EvaluationError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Stops at the first failed check. Repeated keys are not its concern.
bool passes(const Schema& schema, const json::Value& root);
/// The same for one of the schemas inside it.
bool passes(const Schema& schema, const Node& node, const json::Value& value);
/// Finds every failed check, of both layers. It runs the same keyword code as passes().
void explain(const Schema& schema, const json::Value& root, std::vector<Violation>& violations);

} // namespace mendbench::schema
