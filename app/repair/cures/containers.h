#pragma once

#include "repair/cures/site.h"

namespace mendbench::repair {

/// Removes a needless container, or adds a missing one, where the schema settles it. Returns whether it added a cure.
bool cureContainer(const Site& site, Cures& cures);

/// A tool call written as `{"name": …, "arguments": …}`.
struct Envelope {
    const json::Value* name;
    const json::Value* arguments;
};
/// Nothing if the value is no such call, or if the outline asks for one.
std::optional<Envelope> envelopeOf(const json::Value& value, const json::Outline& outline);

/// Replaces `outer` with the value inside it.
Cure unwrapping(std::string_view name, const json::Value& outer, const json::Value& inner, std::string_view doubt = {});

} // namespace mendbench::repair
