#include "json/recovery.h"

#include <array>

namespace mendbench::json {
namespace {

struct Wording {
    Fault fault;
    std::string_view name;
    std::string_view message;   ///< "%" stands for the marked text
    std::string_view cure = {}; ///< empty if none is certain
};

using enum Fault;
constexpr std::array wordings = std::to_array<Wording>({
    {Fence, "Markdown fence", "a Markdown fence surrounds the JSON; expected the JSON alone",
     "Removed a Markdown fence"},
    {Prose, "prose around the JSON", "there is prose around the JSON; expected the JSON alone", "Removed prose"},
    {Reasoning, "reasoning block", "a reasoning block comes with the JSON; expected the JSON alone",
     "Removed a reasoning block"},
    {Tag, "tag around the JSON", "the tag % surrounds the JSON; expected the JSON alone", "Removed a tag"},
    {ByteOrderMark, "byte order mark", "the output starts with a byte order mark", "Removed a byte order mark"},
    {RepeatedAnswer, "repeated answer", "the same JSON is given again; expected it once",
     "Removed a repeat of the answer"},
    {Escaped, "escaped JSON", "the JSON is escaped as if it were inside a string", "Removed one level of escaping"},
    {JsonLines, "JSON Lines", "the items are given one after another; expected one list that holds them",
     "Joined JSON Lines into a list"},
    {Yaml, "YAML", "the answer is written in YAML; expected JSON", "Rewrote YAML as JSON"},
    {XmlCall, "XML tool call", "the arguments are written as XML tags; expected JSON",
     "Rewrote XML parameters as JSON"},
    {PythonCall, "Python call", "the arguments are written as a Python call; expected JSON",
     "Rewrote a Python call as JSON"},
    {BareAnswer, "text without quotes", "the answer % has no quotes; JSON needs double quotes", "Put text in quotes"},
    {Comment, "comment", "found a comment; JSON has no comments", "Removed a comment"},
    {Invisible, "invisible character", "found the invisible character % outside a string",
     "Removed an invisible character"},
    {WidePunctuation, "non-ASCII punctuation", "found the punctuation %; JSON needs its ASCII form",
     "Replaced non-ASCII punctuation"},
    {WrongSeparator, "wrong separator", "found %; JSON puts a colon after a key and a comma after a value",
     "Replaced a separator"},
    {TrailingComma, "trailing comma", "found a trailing comma; expected none before a closing bracket",
     "Removed a trailing comma"},
    {ExtraComma, "extra comma", "found an extra comma; expected a key", "Removed an extra comma"},
    {MissingComma, "missing comma", "a comma is missing after this value", "Added a comma"},
    {MissingColon, "missing colon", "a colon is missing after the key %", "Added a colon"},
    {MissingOpener, "missing opening brace", "the opening brace is missing before the key %",
     "Added the opening brace"},
    {MissingCloser, "missing closing bracket", "a closing bracket or brace is missing here", "Added a closing bracket"},
    {ExtraCloser, "extra closing bracket", "found %, which closes nothing here", "Removed an extra closing bracket"},
    {WrongCloser, "wrong closing bracket", "found %, which does not match what is open", "Corrected a closing bracket"},
    {DoubledBraces, "doubled braces", "found doubled braces; expected single ones", "Removed a doubled brace"},
    {Tuple, "tuple", "found a round bracket; JSON lists use square brackets", "Made a tuple a list"},
    {WrongBrackets, "wrong kind of brackets", "found %; JSON puts keys in braces, and items in square brackets",
     "Changed the kind of brackets"},
    {MissingListOpener, "missing opening bracket", "the opening bracket of a list is missing here",
     "Added an opening bracket"},
    {SingleQuotes, "single quotes", "% is in single quotes; JSON needs double quotes", "Replaced single quotes"},
    {SmartQuotes, "other quotes", "% is in typographic or triple quotes; JSON needs straight double quotes",
     "Replaced other quotes"},
    {TokenQuotes, "special tokens for quotes", "% is between special tokens; JSON needs double quotes",
     "Replaced special tokens with quotes"},
    {BareKey, "key without quotes", "the key % has no quotes; JSON needs double quotes", "Put a key in quotes"},
    {BareValue, "text without quotes", "the text % has no quotes; JSON needs double quotes", "Put text in quotes"},
    {MissingQuote, "missing quote", "a double quote is missing here", "Added a missing quote"},
    {InnerQuote, "unescaped quote", R"(found an unescaped quote inside a string; expected \")", "Escaped a quote"},
    {RawControl, "raw line break or tab",
     R"(found a raw line break, tab or control character inside a string; expected an escape such as \n)",
     "Escaped a line break or tab"},
    {InvalidEscape, "invalid escape", R"(% is not a JSON escape; write a backslash as \\)",
     "Kept a backslash by escaping it"},
    {NeedlessEscape, "needless escape", "% is not a JSON escape; this character needs no backslash",
     "Removed a needless backslash"},
    {ForeignEscape, "Python escape", R"(% is not a JSON escape; expected \u and four hexadecimal digits)",
     "Rewrote a Python escape"},
    {LostBackslash, "unescaped backslash", R"(% reads as a control character and letters; write a backslash as \\)",
     "Kept a backslash by escaping it"},
    {ForeignLiteral, "Python literal", "found %; expected true, false or null", "Rewrote a Python literal"},
    {NumberSpelling, "number spelling", "% is not how JSON writes a number; expected plain digits, such as 1250 or 0.5",
     "Rewrote a number"},
    {Empty, "empty output", "the output is empty; expected JSON"},
    {NoJson, "no JSON", "the output holds no JSON; it starts with %"},
    {NotUtf8, "not UTF-8", "found a byte that is not UTF-8"},
    {CutOffInString, "cut off", "the output ends inside a string; it looks cut off"},
    {CutOff, "cut off", "the output ends before its brackets close; it looks cut off"},
    {CutOffInReasoning, "cut off", "the output ends inside a reasoning block; it looks cut off"},
    {Elision, "content left out", "% stands for content that was left out; expected all of it"},
    {MissingValue, "missing value", "a value is missing here"},
    {NotFinite, "NaN or Infinity", "found %, which JSON does not have; expected a finite number or null"},
    {Unreadable, "expression or placeholder",
     "% is not a JSON value; expected one number, string, true, false or null"},
    {AmbiguousNumber, "ambiguous number", "% can be read as more than one number"},
    {AmbiguousQuote, "unclear end of string",
     R"(it is unclear where this string ends; write each quote inside it as \")"},
    {AmbiguousCloser, "unbalanced brackets", "the brackets do not balance, and it is unclear which one is at fault"},
    {TwoAnswers, "two different answers", "a second, different answer is given; expected exactly one"},
    {Fragment, "JSON outside the brackets", "% looks like part of the JSON but lies outside its brackets"},
    {OtherTurn, "JSON in another turn", "the JSON comes after %, so it is not part of the model's answer"},
    {OtherTool, "call to another tool", "this is a call to %, which is not the tool that the schema describes"},
    {Unexpected, "unexpected text", "found %, which does not belong here in JSON"},
    {TooDeep, "nesting too deep", "nesting passes the limit of 512 levels"},
    {TooManyFaults, "too many faults", "the output passes the limit of two million faults"},
});

static_assert([] {
    for (size_t i = 0; i < wordings.size(); ++i) {
        if (static_cast<size_t>(wordings[i].fault) != i)
            return false;
    }
    return wordings.back().fault == TooManyFaults;
}());

std::string marked(const Finding& finding, std::string_view text)
{
    const std::string_view source = finding.span.in(text);
    if (finding.fault == Invisible && !source.starts_with('\\')) {
        std::string name = "U+";
        for (int shift = 12; shift >= 0; shift -= 4)
            name += "0123456789ABCDEF"[(characterAt(source, 0).code >> shift) & 15];
        return name;
    }
    const std::string line = shortened(source.substr(0, source.find_first_of("\r\n")), 40);
    return finding.fault == NoJson || finding.fault == Unexpected ? quote(line) : line;
}

} // namespace

bool isMendable(Fault fault)
{
    return !cureName(fault).empty();
}

std::string_view faultName(Fault fault)
{
    return wordings[static_cast<size_t>(fault)].name;
}

std::string_view cureName(Fault fault)
{
    return wordings[static_cast<size_t>(fault)].cure;
}

std::string describe(const Finding& finding, std::string_view text)
{
    std::string message(wordings[static_cast<size_t>(finding.fault)].message);
    if (const size_t slot = message.find('%'); slot != std::string::npos)
        message.replace(slot, 1, marked(finding, text));
    return message;
}

const Finding* Recovery::obstacle() const
{
    const Finding* first = nullptr;
    for (const Finding& finding : findings) {
        if (isCutOff(finding.fault) || isPastLimit(finding.fault))
            return &finding;
        if (!first && !isMendable(finding.fault))
            first = &finding;
    }
    return first;
}

bool holdsJson(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('{') || text.starts_with('[') || text.contains("```json"))
        return true;
    for (size_t at = text.find_first_of("{["); at != std::string_view::npos; at = text.find_first_of("{[", at + 1)) {
        if (isOneOf(byteAt(text, text.find_first_not_of(" \r\n\t", at + 1)), "\"'{"))
            return true;
    }
    return false;
}

} // namespace mendbench::json
