#include "repair/doubts/doubt.h"

#include "json/recover/tokens.h"

namespace mendbench::repair {
namespace {

using namespace json;
using recovery::startsLine;

/// Follows rising offsets through a document, keeping the containers that are open there.
class ContainerCursor {
public:
    struct Open {
        const Value* container;
        const Outline* outline;
        /// The first child, or key, that starts at or after the offset; the container's end if there is none.
        const Value* next;
    };

    ContainerCursor(const Value& root, const Outline& outline)
        : m_open{{&root, &outline, &root + 1}}
    {
    }

    Open& moveTo(size_t offset)
    {
        for (;;) {
            Open& open = m_open.back();
            if (open.container->span().end <= offset && m_open.size() > 1) {
                m_open.pop_back();
                continue;
            }
            if (open.next == open.container->after() || open.next->span().start >= offset)
                return open;
            const Value& child = *open.next;
            open.next = child.after();
            if (child.isContainer())
                m_open.push_back(
                    {&child,
                     open.container->isObject() ? &open.outline->member(keyOf(child).text()) : &open.outline->item(),
                     &child + 1});
        }
    }

private:
    std::vector<Open> m_open;
};

char significantBefore(std::string_view text, size_t at)
{
    while (isSpace(byteAt(text, at - 1)))
        --at;
    return byteAt(text, at - 1);
}

/// A comment that shares a line with a value is about that value. One that stands where a value should is in doubt.
bool standsForContent(std::string_view text, Span comment, const ContainerCursor::Open& open)
{
    const Value& container = *open.container;
    const bool last = open.next == container.after();
    const bool ownLine = startsLine(text, comment.start);
    const char before = significantBefore(text, comment.start);
    const bool trailsOff = comment.in(text).contains("...") || comment.in(text).contains("…");
    if (container.isArray()) {
        const bool counts = std::ranges::any_of(withAsciiDigits(comment.in(text)), isDigit);
        const bool withinLine = (before == ',' || last) && !recovery::endsLine(text, comment.end);
        return ownLine || withinLine || trailsOff || (last && (before == ',' || before == '[' || counts));
    }
    const bool complete = !open.outline->members.empty() && container.size() >= open.outline->members.size();
    return !complete && ((last && (ownLine || before == ',' || before == '{')) || (ownLine && trailsOff));
}

} // namespace

void doubtGaps(const Recovered& recovered, Doubts& doubts)
{
    if (!recovered.answer.isContainer())
        return;
    ContainerCursor cursor(recovered.answer, recovered.outline);
    for (const Finding& finding : recovered.recovery.findings) {
        if ((finding.fault != Fault::Comment && finding.fault != Fault::BareValue) ||
            !recovered.recovery.answer.contains(finding.span))
            continue;
        const ContainerCursor::Open& open = cursor.moveTo(recovered.forward(finding.span).start);
        if (finding.fault == Fault::Comment) {
            if (standsForContent(recovered.text, finding.span, open))
                doubts.push_back(
                    {finding.span, "a comment stands where more content belongs, so some may have been left out"});
        } else if (open.container->isArray() && open.outline->item().listed.empty() && open.container->size() > 1 &&
                   open.next != open.container->after() && open.next->after() == open.container->after()) {
            // As in `["a", and 37 more]`.
            const std::string_view before = trimmed(recovered.text.substr(0, finding.span.start));
            const bool othersQuoted = isOneOf(significantBefore(before, before.size() - 1), "\"'");
            if (othersQuoted || finding.span.in(recovered.text).contains(' '))
                doubts.push_back(
                    {finding.span, "words without quotes end a list, and may stand for items that were left out"});
        }
    }
}

} // namespace mendbench::repair
