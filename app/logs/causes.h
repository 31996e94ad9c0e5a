#pragma once

#include "schema/problem.h"
#include "json/document.h"

/// Why records fail, in terms of what a user would change. Each failing record has one cause.
namespace mendbench::logs {

/// Of a record's several faults, the cause is the one that comes last here: the hardest to cure.
enum class Cause : uint8_t {
    Wrapping,
    Punctuation,
    OptionalNull,
    DuplicateKey,
    ExtraKey,
    WrongType,
    WrongForm,
    PastLimit,
    NotAllowed,
    Other,
    BrokenRule,
    RequiredNull,
    MissingKey,
    Unreadable,
    UndeclaredTool,
    EchoedSchema,
    NoJson,
    Empty,
    CutOff,
};
constexpr size_t causeCount = static_cast<size_t>(Cause::CutOff) + 1;

/// Such as "null in optional keys".
std::string_view causeName(Cause cause);
Cause causeOf(const schema::Problem& problem);
/// The judgement must be a failure, and `output` what it parsed.
Cause causeOf(const schema::Judgement& judgement, const json::Document& output);

} // namespace mendbench::logs
