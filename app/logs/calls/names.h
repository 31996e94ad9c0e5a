#pragma once

#include "json/value.h"

/// Tools spell one name in many ways: finish_reason, finishReason, Finish Reason. A simple name is in lower case and
/// has no separators.
namespace mendbench::logs {

std::string simpleName(std::string_view name);
bool hasSimpleName(std::string_view name, std::string_view simple);

/// The value of the first of these simple names that an object has, nulls aside.
const json::Value* fieldNamed(const json::Value& object, std::initializer_list<std::string_view> names);
/// The same for a string; empty if there is none.
std::string_view textNamed(const json::Value& object, std::initializer_list<std::string_view> names);
/// Drops the quotes of a string that was encoded as JSON once too often.
std::string_view unquoted(std::string_view text);

/// Such as "output", "completion" or "reply".
bool isUsualOutputName(std::string_view name);
/// As "raw_answer" and "finalOutput" do, but not "output_schema" or "expected_answer".
bool endsInOutputWord(std::string_view name);

} // namespace mendbench::logs
