#include "repair/doubts/doubt.h"

#include "readings/keys.h"
#include "readings/words.h"
#include "json/recover/tokens.h"

#include <utility>

namespace mendbench::repair {
namespace {

using namespace json;
using namespace json::recovery;

bool isNameByte(char c)
{
    return isAscii(c) && (isWordByte(c) || isOneOf(c, ".-"));
}

/// The mark that opens a turn other than the model's first: the model has gone on to write both sides of a chat.
std::optional<Span> otherTurn(std::string_view text, Span lead)
{
    bool saidSomething = false;
    for (size_t at = lead.start; at < lead.end; ++at) {
        const Span tag{at, tagEnd(text, at)};
        const std::string_view rest = text.substr(at, 16);
        if (startsLine(text, at) &&
            (rest.starts_with("User:") || rest.starts_with("Human:") || rest.starts_with("[INST]")))
            return Span{at, at + rest.find_first_of(":]") + 1};
        if (tag.size() == 0) {
            saidSomething |= text[at] == ' ';
            continue;
        }
        const std::string name = joined(readings::wordsOf(tag.in(text)), " ");
        const bool special = !isLetter(text[at + 1]) && text[at + 1] != '/';
        const bool opensTurn = isOneOf(name, {"im start", "start of turn", "start header id", "turn"});
        const bool byModel = text.substr(tag.end).starts_with("assistant") || text.substr(tag.end).starts_with("model");
        if ((opensTurn && (saidSomething || !byModel)) || (special && isOneOf(name, {"user", "system", "endoftext"})) ||
            (name == "start" && special && !byModel))
            return tag;
        at = tag.end - 1;
    }
    return std::nullopt;
}

/// The last name in the text that is written as code: against a bracket or a mark, or with an underscore.
std::optional<Span> calleeIn(std::string_view text, Span lead, const Outline& outline)
{
    std::optional<Span> callee;
    for (size_t at = lead.start; at < lead.end; ++at) {
        const size_t mark = std::max(tagEnd(text, at), fenceEnd(text, at));
        if (mark > at && !Span{at, mark}.in(text).contains('=')) {
            at = mark - 1;
            continue;
        }
        Span name{at, at};
        while (name.end < lead.end && isNameByte(text[name.end]))
            ++name.end;
        name.end -= name.size() > 0 && text[name.end - 1] == '.' ? 1 : 0;
        const std::string_view word = name.in(text);
        const char before = byteAt(text, at - 1);
        const char after = byteAt(text, name.end);
        const bool marked = isOneOf(before, "=]>") || isOneOf(after, "([{") ||
                            (before == '"' && byteAt(text, at - 2) == '=') || text.substr(0, at).ends_with("Action: ");
        const bool isMarkup = before == '[' || before == '<' || (after == '=' && before == ' ') ||
                              word.starts_with("assistant") ||
                              isOneOf(lowerAscii(word), {"json", "final", "commentary", "function", "call", "model"});
        const bool isWholeLead = word == trimmed(lead.in(text)) && isLower(byteAt(word, 0));
        const bool isSentence = after == ' ' && before == '>';
        if (word.size() > 1 && isLetter(word[0]) && !isMarkup && !outline.declares(word) &&
            ((marked && !isSentence) || isWholeLead || word.contains('_')))
            callee = name;
        at = std::max(at, name.end - (name.size() > 0 ? 1 : 0));
    }
    return callee;
}

/// A bracket that opens before the answer on its line, with other arguments or items between the two.
std::optional<Span> enclosingBracket(std::string_view text, Span lead, size_t answerEnd)
{
    const std::string_view before = trimmed(lead.in(text));
    const size_t open = before.find_last_of("()[]");
    if (open == std::string_view::npos || isOneOf(before[open], ")]"))
        return std::nullopt;
    const size_t at = before.data() - text.data() + open;
    const bool afterOthers = isOneOf(before.back(), ",=");
    const bool beforeOthers = open + 1 == before.size() && byteAt(text, skipGap(text, answerEnd)) == ',';
    return afterOthers || beforeOthers ? std::optional(Span{at, lead.end}) : std::nullopt;
}

} // namespace

bool namesTool(std::string_view name, std::string_view tool)
{
    return name == tool || (name.ends_with(tool) && name[name.size() - tool.size() - 1] == '.');
}

std::optional<Finding> findWrongSource(const Recovered& recovered, std::string_view tool)
{
    const std::string_view text = recovered.text;
    const Recovery& recovery = recovered.recovery;
    const Span lead = leadOf(recovered);
    if (const auto turn = otherTurn(text, lead))
        return Finding{Fault::OtherTurn, *turn};
    if (const auto bracket = enclosingBracket(text, lead, recovery.answer.end))
        return Finding{Fault::Fragment, *bracket};
    const auto callee = recovery.tool.size() > 0 ? recovery.tool : calleeIn(text, lead, recovered.outline);
    if (callee && !tool.empty() && !namesTool(callee->in(text), tool))
        return Finding{Fault::OtherTool, *callee};
    // The same arguments again are a repeat only if they are for the same tool.
    size_t previousEnd = recovery.answer.end;
    for (const Finding& repeat : recovery.findings) {
        if (repeat.fault != Fault::RepeatedAnswer || repeat.span.start < previousEnd)
            continue;
        const auto other =
            calleeIn(text, {std::exchange(previousEnd, repeat.span.end), repeat.span.start}, recovered.outline);
        if (callee && other && other->in(text) != callee->in(text))
            return Finding{Fault::TwoAnswers, repeat.span};
    }
    return std::nullopt;
}

} // namespace mendbench::repair
