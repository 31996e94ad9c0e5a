#pragma once

#include "readings/reading.h"
#include "repair/cures/cure.h"

namespace mendbench::repair {

/// One value of an output, with what the schema wants there.
struct Site {
    const schema::Schema& schema;
    const json::Document& document;
    const json::Value& value;
    readings::Place place;
    /// The value's first fault; null if it has none of its own.
    const schema::Violation* violation;

    bool isRoot() const { return &value == &document.root(); }
};

} // namespace mendbench::repair
