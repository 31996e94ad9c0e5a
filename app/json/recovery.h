#pragma once

#include "json/edit.h"
#include "json/outline.h"

#include <functional>

namespace mendbench::json {

enum class Fault : uint8_t {
    // Around the answer.
    Fence,
    Prose,
    Reasoning,
    Tag,
    ByteOrderMark,
    RepeatedAnswer,
    Escaped,
    // The answer in another notation.
    JsonLines,
    Yaml,
    XmlCall,
    PythonCall,
    BareAnswer,
    // Between tokens.
    Comment,
    Invisible,
    WidePunctuation,
    WrongSeparator,
    TrailingComma,
    ExtraComma,
    MissingComma,
    MissingColon,
    MissingOpener,
    MissingCloser,
    ExtraCloser,
    WrongCloser,
    DoubledBraces,
    Tuple,
    WrongBrackets,
    MissingListOpener,
    // In keys and values.
    SingleQuotes,
    SmartQuotes,
    TokenQuotes,
    BareKey,
    BareValue,
    MissingQuote,
    InnerQuote,
    RawControl,
    InvalidEscape,
    NeedlessEscape,
    ForeignEscape,
    LostBackslash,
    ForeignLiteral,
    NumberSpelling,
    // No edit is certain for these.
    Empty,
    NoJson,
    NotUtf8,
    CutOffInString,
    CutOff,
    CutOffInReasoning,
    Elision,
    MissingValue,
    NotFinite,
    Unreadable,
    AmbiguousNumber,
    AmbiguousQuote,
    AmbiguousCloser,
    TwoAnswers,
    Fragment,
    OtherTurn,
    OtherTool,
    Unexpected,
    // Past a limit.
    TooDeep,
    TooManyFaults,
};

/// Each costs memory, so reading or checking a text stops at this many.
constexpr size_t maxFaults = 2'000'000;

/// A fault with one certain cure can be mended; for any other, a cure would be a guess.
bool isMendable(Fault fault);
constexpr bool isCutOff(Fault fault)
{
    return fault == Fault::CutOffInString || fault == Fault::CutOff || fault == Fault::CutOffInReasoning;
}
constexpr bool isPastLimit(Fault fault)
{
    return fault == Fault::TooDeep || fault == Fault::TooManyFaults;
}

/// A short name, such as "trailing comma".
std::string_view faultName(Fault fault);
/// What the edit for a mendable fault does, such as "Removed a trailing comma".
std::string_view cureName(Fault fault);

struct Finding {
    Fault fault;
    Span span;
    /// Its part of Recovery::edits.
    uint32_t firstEdit = 0;
    uint32_t editCount = 0;
};

/// What is wrong and what JSON needs instead, without the position.
std::string describe(const Finding& finding, std::string_view text);

/// Every fault in a text, and the edits that make it JSON. Faults that are not mendable have edits too, where the
/// rest can be salvaged for comparison; such a result must never be offered as a repair.
struct Recovery {
    std::vector<Finding> findings; ///< in text order
    std::vector<Edit> edits;
    Span answer;
    /// The name of the tool, if the answer is the arguments of a call in another notation.
    Span tool;

    /// The finding that rules out mending, or null. A cut-off outranks the others.
    const Finding* obstacle() const;
    bool cutOff() const { return obstacle() && isCutOff(obstacle()->fault); }
    std::vector<Edit> editsOf(const Finding& finding) const
    {
        return {edits.begin() + finding.firstEdit, edits.begin() + finding.firstEdit + finding.editCount};
    }
};

struct Guide {
    const Outline* outline = &Outline::anything();
    /// Whether a JSON value passes the schema. It picks the answer when a text holds several values.
    std::function<bool(const Document&)> accepts;
};

/// Reads a text that is not strict JSON, in linear time.
Recovery recover(std::string_view text, const Guide& guide = {});

/// Whether a text seems to hold, or to start, a JSON object or list, however broken.
bool holdsJson(std::string_view text);

/// In valid JSON, the escapes that were probably meant as a backslash and a letter, as in `\frac`.
std::vector<Span> suspectEscapes(const Document& document);

} // namespace mendbench::json
