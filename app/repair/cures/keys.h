#pragma once

#include "repair/cures/site.h"

/// Cures for the members of an object. Those that return a bool say whether they added one.
namespace mendbench::repair {

/// Renames each key that is one declared key in another style, unless another key could be that one too.
bool restyleKeys(const Site& site, Cures& cures);
/// Moves members into the required object that declares them, or out of the object that closed too late.
bool moveMembers(const Site& site, Cures& cures);
/// `nulls` are values of `object`, in order.
void dropNulls(const json::Value& object, const std::vector<const json::Value*>& nulls, Cures& cures);
void dropEqualRepeats(const json::Value& root, Cures& cures);

} // namespace mendbench::repair
