#pragma once

#include "readings/currencies.h"
#include "json/outline.h"

namespace mendbench::readings {

/// Where a value stands, which decides what it can mean.
struct Place {
    /// For an item of a list, the list's key.
    std::string_view key;
    const json::Outline& outline;
    Currencies& currencies;
};

/// What a value says, in another spelling.
struct Reading {
    std::string json;
    /// What applying it does, such as "Rewrote a date".
    std::string_view name;
    /// If false, it is only likely: it can confirm a model's answer, but is never applied.
    bool certain = true;
};

using Readings = std::vector<Reading>;

} // namespace mendbench::readings
