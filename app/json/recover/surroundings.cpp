#include "json/recover/surroundings.h"

namespace mendbench::json::recovery {

void removeSurroundings(Context& context, Span stretch)
{
    const std::string_view text = context.text.substr(0, stretch.end);
    auto& found = context.found;
    const size_t first = found.findings.size();
    size_t removedTo = stretch.start;
    for (size_t at = stretch.start, end = 0; at < text.size(); at = end) {
        end = at + 1;
        if (isSpace(text[at]))
            continue;
        Fault fault = Fault::Prose;
        if (fenceEnd(text, at) > at) {
            fault = Fault::Fence;
            end = fenceEnd(text, at);
        } else if (tagEnd(text, at) > at) {
            fault = Fault::Tag;
            end = tagEnd(text, at);
        } else if (invisibleEnd(text, at) > at) {
            fault = at == 0 && text.starts_with("\xEF\xBB\xBF") ? Fault::ByteOrderMark : Fault::Invisible;
            end = invisibleEnd(text, at);
        } else {
            while (end < text.size() && !isOneOf(text[end], "`~<"))
                ++end;
            while (isSpace(text[end - 1]))
                --end;
            fault = text[at] == '/' && commentEnd(text, at) >= end ? Fault::Comment : fault;
        }
        // Prose absorbs the tags and marks inside it.
        const Fault previous = found.findings.size() > first ? found.findings.back().fault : Fault::Empty;
        if (previous == Fault::Prose && fault != Fault::Fence) {
            found.findings.back().span.end = found.edits.back().span.end = end;
        } else {
            context.note(fault, {at, end});
            context.edit({removedTo, end}, "");
        }
        removedTo = end;
    }
    if (found.findings.size() > first)
        found.edits.back().span.end = stretch.end;
}

void noteFragments(Context& context, Span before, Span after, const Outline& outline)
{
    const std::string_view text = context.text;
    const std::string_view lead = trimmed(before.in(text));
    const bool afterKey = lead.ends_with("\":") && !lead.contains('`');
    if (afterKey || lead.ends_with("\",") || lead.ends_with("},") || lead.ends_with("],") || lead.ends_with("...,")) {
        const size_t end = lead.data() + lead.size() - text.data();
        context.note(Fault::Fragment, {end - 2, end});
    }

    const std::string_view rest = text.substr(0, after.end);
    size_t at = skipGap(rest, after.start);
    const bool comma = byteAt(rest, at) == ',';
    at = comma ? skipGap(rest, at + 1) : at;
    if (ellipsisEnd(rest, at) > at)
        return context.note(Fault::Elision, {at, ellipsisEnd(rest, at)});
    if (comma && (isOneOf(byteAt(rest, at), "\"{[") || isDigit(byteAt(rest, at))))
        return context.note(Fault::Fragment, {at, at + 1});
    // A quote that is followed by a closing bracket, or a key of ours, means that a string ended too early.
    const size_t fence = std::min(rest.find("```", at), rest.size());
    for (size_t quote = rest.find('"', at); quote < fence; quote = rest.find('"', quote + 1)) {
        const size_t next = skipGap(rest, quote + 1);
        const auto key = keyAt(rest, quote);
        if (key && key->quoted() && (quote == at || (outline.declares(key->name.in(rest)) && startsLine(rest, quote))))
            return context.note(Fault::Fragment, {quote, key->valueAt});
        if (symbolAt(rest, next).isCloser() && endsLine(rest, next + 1) && !breaksLine(rest, {after.start, at}))
            return context.note(Fault::Fragment, {at, next + symbolAt(rest, next).size});
    }
}

} // namespace mendbench::json::recovery
