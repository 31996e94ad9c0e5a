#pragma once

#include "json/recovery.h"

#include <optional>

namespace mendbench::schema {

/// The first layer that an output fails. `Error` means that it could not be judged, and `Text` that it is a plain chat
/// turn, which was never meant to be JSON.
enum class Verdict : uint8_t { Valid, Syntax, Shape, Semantic, Error, Text };
constexpr size_t verdictCount = 6;

constexpr bool isFailure(Verdict verdict)
{
    return verdict == Verdict::Syntax || verdict == Verdict::Shape || verdict == Verdict::Semantic;
}

std::string_view verdictName(Verdict verdict);

/// Which kind of check failed.
enum class Check : uint8_t {
    Syntax,
    RepeatedKey,
    MissingKey,
    UnexpectedKey,
    KeyName,
    KeyCount,
    TupleLength,
    Type,
    Never,
    Listed,
    Bound,
    MultipleOf,
    Length,
    Pattern,
    Format,
    ItemCount,
    Unique,
    Contains,
    NoAlternative,
    SeveralAlternatives,
    Negation,
    MetaSchema,
    Rule,
    UndeclaredTool,
};

constexpr bool isAboutKeys(Check check)
{
    return check >= Check::RepeatedKey && check <= Check::KeyName;
}

/// What a message adds for a value under an optional key.
constexpr std::string_view optionalKeyNote = ", or the key may be left out";

constexpr size_t maxListedProblems = 1000;

struct Problem {
    Verdict layer = Verdict::Syntax;
    Check check = Check::Syntax;
    /// The schema keyword, the syntax fault's name, or a rule's message.
    std::string rule;
    /// `pointer` with "*" for list positions. With `rule` and `key`, it is what alike problems share.
    std::string path;
    /// The key that is missing, unexpected or repeated.
    std::string key;
    /// The value at fault, shortened.
    std::string found;
    json::Span span;
    /// The value at fault is under a key that may be left out.
    bool isOptional = false;

    // The rest is filled in only at Detail::Full.
    std::string pointer;
    std::string message;
    json::Position position;
    std::string schemaLocation;
    /// The keyword in the schema's own text.
    std::optional<json::Span> schemaSpan;
    /// For a missing key, another that was probably meant for it.
    std::optional<json::Span> nearKey;
    /// The edits that cure this one syntax problem, if a cure is certain.
    std::vector<json::Edit> cure;
    json::Fault fault = json::Fault::Unexpected;
};

struct Judgement {
    Verdict verdict = Verdict::Valid;
    bool cutOff = false;
    /// Those of the failing layer, in text order, up to maxListedProblems.
    std::vector<Problem> problems;
    size_t problemCount = 0;
    /// Why the verdict is Error.
    std::string error;
    /// Escapes in valid JSON that were probably meant as a backslash and a letter.
    std::vector<json::Span> hints;
    /// For each rule, how many values it was tried on; empty if no rule ran.
    std::vector<size_t> valuesMet;

    bool valid() const { return verdict == Verdict::Valid; }
    /// "semantic: /category is …", with the count of further problems.
    std::string headline() const;
};

} // namespace mendbench::schema
