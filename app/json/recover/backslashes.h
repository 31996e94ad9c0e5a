#pragma once

#include "json/recovery.h"

namespace mendbench::json::recovery {

struct BackslashFault {
    Fault fault;
    Span span;
    Edit edit;
};

/// Decides what each backslash in a string's content means, and returns those that JSON would refuse or misread.
/// A backslash is kept unless it is plainly an escape; the string's own content is the evidence.
std::vector<BackslashFault> readBackslashes(std::string_view text, Span content, bool python);

/// Whether the content starts like `C:\`, with a backslash that was not doubled.
bool startsWithDrive(std::string_view content);

} // namespace mendbench::json::recovery
