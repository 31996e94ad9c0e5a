#pragma once

#include "json/recover/reader.h"

/// Tool calls that leaked into the text. The result is the arguments or, if the schema asks for both, the tool's name
/// and its arguments. A call that cannot be read whole is still a candidate, so that no piece of it passes as the
/// answer.
namespace mendbench::json::recovery {

/// Whether `<function=name>`, `<invoke name="name">` or `<tool_call>name` is followed by a parameter's tag.
bool startsXmlCall(std::string_view text, size_t at);
std::optional<Candidate> readXmlCall(std::string_view text, size_t at, const Outline& outline);

/// Whether `name(key=` follows, perhaps inside `[` or `print(`.
bool startsPythonCall(std::string_view text, size_t at);
/// Nothing if more follows the call on its line, as in prose.
std::optional<Candidate> readPythonCall(std::string_view text, size_t at, const Outline& outline);

} // namespace mendbench::json::recovery
