#include "repair/doubts/doubt.h"

#include "readings/keys.h"
#include "readings/words.h"
#include "json/recover/tokens.h"

namespace mendbench::repair {
namespace {

using namespace json;
using namespace json::recovery;

/// Whether a tag only says that an answer or a call is there. Any other may mark a draft, an example or a quotation.
bool isPackagingTag(std::string_view tag, const Outline& outline)
{
    const std::string_view name = tag.substr(0, tag.find_first_of(" ="));
    const auto words = readings::wordsOf(name);
    return (!outline.title.empty() && readings::sameKey(name, outline.title)) ||
           std::ranges::all_of(words, [](const std::string& word) {
               return readings::isNeutralKey(word) ||
                      isOneOf(word, {"action",  "argument", "assistant", "begin",   "box",     "call",     "calls",
                                     "channel", "code",     "constrain", "dsml",    "end",     "eot",      "function",
                                     "header",  "id",       "im",        "invoke",  "message", "minimax",  "of",
                                     "pre",     "python",   "s",         "section", "sep",     "solution", "start",
                                     "tag",     "tool",     "toolcall",  "turn",    "use"});
           });
}

void doubtTags(const Recovered& recovered, Span lead, Doubts& doubts)
{
    const std::string_view text = recovered.text;
    std::vector<Span> open;
    for (size_t at = text.find('<', lead.start); at < lead.end; at = text.find('<', at + 1)) {
        const Span tag{at, tagEnd(text, at)};
        if (tag.size() > 0 && text[at + 1] != '/')
            open.push_back(tag);
        else if (tag.size() > 0 && !open.empty())
            open.pop_back();
    }
    // In prose, `a<b and c>d` is no tag: a real one starts its line or touches the answer, or is closed later.
    const bool closedLater = text.find("</", recovered.recovery.answer.end) != std::string_view::npos;
    for (const Span tag : open) {
        const bool real = closedLater || startsLine(text, tag.start) || isBlank(Span{tag.end, lead.end}.in(text));
        if (real && !isPackagingTag(tag.in(text), recovered.outline))
            return doubts.push_back({tag, "the JSON is inside a tag that may mark a draft or a quotation"});
    }
}

bool endsWithAny(std::string_view text, std::initializer_list<std::string_view> endings)
{
    return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

/// An answer starts its line, follows a colon or stands as a sentence of its own, and no sentence carries on after it.
bool isInsideSentence(const Recovered& recovered, Span lead)
{
    const std::string_view text = recovered.text;
    const std::string_view line = lead.in(text).substr(lead.in(text).rfind('\n') + 1);
    const size_t marks = line.find_last_not_of(" \t`*\"'");
    const std::string_view before = line.substr(0, marks + 1);
    const std::string_view lastWord = before.substr(before.find_last_of(" \t") + 1);
    // A tool's name and a fence's language are markup, not words of a sentence.
    const bool afterMarkup = lastWord.find_first_of("<>[]{}`") != std::string_view::npos || lastWord.ends_with('(') ||
                             line.starts_with("call:") || isOneOf(lowerAscii(before), {"json", "assistantfinal"}) ||
                             before.starts_with("assistant") || before.starts_with("```");
    const bool blockQuote = trimmed(line).starts_with('>');
    if (blockQuote)
        return true;
    if (!isBlank(before) && !afterMarkup &&
        !endsWithAny(before, {":", "：", "=", ".", "!", "?", "。", "！", "？", "؟", "।"}))
        return true;

    const size_t next = text.find_first_not_of(" \t`*\"'", recovered.recovery.answer.end);
    if (next == std::string_view::npos || isBlank(before))
        return next != std::string_view::npos && isLower(text[next]) && isSpace(text[next - 1]);
    const std::string_view letter = text.substr(next, characterAt(text, next).size);
    return symbolAt(text, next).ascii == ',' || (!readings::wordsOf(letter).empty() && !readings::hasCapital(letter) &&
                                                 !readings::hasUncasedLetters(letter));
}

/// A label such as `Draft:` is like a tag. If the text goes on after the JSON, the real answer may be there.
bool isUnderUnknownLabel(const Recovered& recovered, Span lead)
{
    std::string_view before = trimmed(lead.in(recovered.text));
    before = trimmed(before.substr(0, before.rfind("```")));
    const std::string_view label = before.substr(before.rfind('\n') + 1);
    const bool proseFollows = std::ranges::any_of(recovered.recovery.findings, [&](const Finding& finding) {
        return finding.fault == Fault::Prose && finding.span.start > lead.end;
    });
    return proseFollows && label.contains(':') && readings::wordsOf(label).size() == 1 &&
           !readings::hasUncasedLetters(label) && !isPackagingTag(label, recovered.outline);
}

/// As in `{"name": "string"}`.
bool namesOwnType(const Value& answer)
{
    return std::any_of(&answer, answer.after(), [](const Value& node) {
        return node.isString() && !node.isKey() && isOneOf(node.text(), {"string", "...", "…"});
    });
}

} // namespace

Span leadOf(const Recovered& recovered)
{
    Span lead{0, recovered.recovery.answer.start};
    for (const Finding& finding : recovered.recovery.findings) {
        if (finding.fault == Fault::Reasoning && finding.span.end <= lead.end)
            lead.start = finding.span.end;
    }
    return lead;
}

void doubtSetting(const Recovered& recovered, Doubts& doubts)
{
    const Span lead = leadOf(recovered);
    const size_t before = doubts.size();
    doubtTags(recovered, lead, doubts);
    const auto& findings = recovered.recovery.findings;
    const auto prose = std::ranges::find(findings, Fault::Prose, &Finding::fault);
    if (doubts.size() > before || prose == findings.end())
        return;
    if (isInsideSentence(recovered, lead))
        doubts.push_back({prose->span, "the JSON is inside a sentence, so it may be a quotation and not the answer"});
    else if (isUnderUnknownLabel(recovered, lead))
        doubts.push_back({prose->span, "the JSON is under a label that may mark a draft or an example"});
    else if (lead.contains(prose->span) && namesOwnType(recovered.answer))
        doubts.push_back({prose->span, "the JSON holds a placeholder, so it may be a template and not the answer"});
}

} // namespace mendbench::repair
