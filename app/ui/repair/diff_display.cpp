#include "ui/repair/diff_display.h"

#include <QCoreApplication>
#include <QLocale>

namespace mendbench::ui {

using json::Span;

namespace {

/// Of a longer text, only what lies round the changes is shown.
constexpr size_t longestShownWhole = 500'000;

} // namespace

std::vector<Span> DiffDisplay::Pane::unchanged() const
{
    std::vector<Span> kept = changes;
    std::ranges::transform(marks, std::back_inserter(kept), &Mark::span);
    std::ranges::sort(kept, {}, &Span::start);
    std::vector<Span> between;
    size_t from = 0;
    for (const Span span : kept) {
        if (span.start > from)
            between.push_back({from, span.start});
        from = std::max({from, span.end, size_t{1}});
    }
    if (!kept.empty() && from < text.size())
        between.push_back({from, text.size()});
    return between;
}

DiffDisplay::DiffDisplay(std::string_view before, std::string_view after, const std::vector<Mark>& notes,
                         bool sideBySide, bool ignoreLayout)
    : m_sideBySide(sideBySide)
{
    json::Hunk done;
    const auto appendUpTo = [&](size_t beforeEnd, size_t afterEnd) {
        if (sideBySide)
            appendUnchanged(before, {done.before.end, beforeEnd}, false);
        appendUnchanged(after, {done.after.end, afterEnd}, true);
    };
    for (const json::Hunk& hunk : json::diffWords(before, after, ignoreLayout)) {
        appendUpTo(hunk.before.start, hunk.after.start);
        const Span removed{paneFor(false).text.size(), paneFor(false).text.size() + hunk.before.size()};
        append(before, hunk.before, false);
        const Span added{right.text.size(), right.text.size() + hunk.after.size()};
        append(after, hunk.after, true);
        paneFor(false).marks.push_back({removed, Tone::Syntax, Mark::Removed});
        right.marks.push_back({added, Tone::Valid, Mark::Added});
        if (sideBySide)
            left.changes.push_back(removed);
        right.changes.push_back({sideBySide ? added.start : removed.start, added.end});
        done = hunk;
    }
    appendUpTo(before.size(), after.size());
    for (Mark note : notes) {
        note.span = placeOf(note.span, true);
        right.marks.push_back(note);
    }
    // Later marks are drawn over earlier ones, and a note on a value spans what was removed from it.
    std::ranges::stable_partition(right.marks, [](const Mark& mark) { return mark.style != Mark::Removed; });
    addBreaks(before, false);
    addBreaks(after, true);
    std::ranges::stable_sort(right.breaks, {}, &json::Break::offset);
}

void DiffDisplay::append(std::string_view text, Span span, bool inAfter)
{
    m_pieces[inAfter].push_back({span, paneFor(inAfter).text.size()});
    paneFor(inAfter).text += span.in(text);
}

void DiffDisplay::appendUnchanged(std::string_view text, Span span, bool inAfter)
{
    constexpr size_t context = 600;
    if (text.size() <= longestShownWhole || span.size() < 4 * context)
        return append(text, span, inAfter);
    Span skipped{span.start + context, span.end - context};
    for (size_t* edge : {&skipped.start, &skipped.end}) {
        while (json::isContinuationByte(text[*edge]))
            ++*edge;
    }
    append(text, {span.start, skipped.start}, inAfter);
    paneFor(inAfter).text +=
        QCoreApplication::translate("Diff", "\n\n⋯ %1 unchanged ⋯\n\n")
            .arg(QLocale().formattedDataSize(static_cast<qint64>(skipped.size()), 0, QLocale::DataSizeSIFormat))
            .toStdString();
    append(text, {skipped.end, span.end}, inAfter);
}

void DiffDisplay::addBreaks(std::string_view text, bool inAfter)
{
    if (paneFor(inAfter).text.size() > longestShownWhole)
        return;
    auto piece = m_pieces[inAfter].begin();
    const bool onlyRemoved = !inAfter && !m_sideBySide;
    for (json::Break one : json::breaksToIndent(text)) {
        // A break after a comma goes before any removed text that follows, and one before a closer after it.
        const size_t slack = one.beforeCloser || onlyRemoved ? 0 : 1;
        while (piece != m_pieces[inAfter].end() && piece->source.end + slack <= one.offset)
            ++piece;
        if (piece == m_pieces[inAfter].end())
            return;
        if (one.offset >= piece->source.start + (onlyRemoved ? 1 : 0)) {
            one.offset += piece->shown - piece->source.start;
            paneFor(inAfter).breaks.push_back(one);
        }
    }
}

Span DiffDisplay::placeOf(Span span, bool inAfter) const
{
    const std::vector<Piece>& pieces = m_pieces[inAfter];
    const auto shownAt = [&](size_t offset, bool isEnd) {
        const auto piece = std::ranges::partition_point(
            pieces, [&](const Piece& one) { return one.source.end + (isEnd ? 1 : 0) <= offset; });
        if (piece == pieces.end())
            return pieces.empty() ? 0 : pieces.back().shown + pieces.back().source.size();
        return piece->shown + std::max(offset, piece->source.start) - piece->source.start;
    };
    const size_t start = shownAt(span.start, false);
    return {start, std::max(start, shownAt(span.end, true))};
}

} // namespace mendbench::ui
