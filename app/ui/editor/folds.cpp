#include "ui/editor/folds.h"

#include <QTextBlock>
#include <QTextDocument>

namespace mendbench::ui {

using json::Span;

size_t Folds::hiddenAfter(size_t block) const
{
    if (empty() || block + 1 >= m_text.blockCount())
        return 0;
    const size_t start = m_text.block(block + 1).bytes.start;
    const auto found = std::ranges::lower_bound(m_spans, start, {}, &Span::start);
    return found != m_spans.end() && found->start == start ? m_text.blockAt(found->end) - block : 0;
}

std::optional<size_t> Folds::openerEnding(size_t block) const
{
    const Span bytes = m_text.block(block).bytes;
    const std::string_view line = bytes.in(m_text.text());
    const size_t last = line.find_last_not_of(" \t");
    const bool opens = json::isOneOf(json::byteAt(line, last), "{[") && m_text.block(block).packed == 0 &&
                       block + 1 < m_text.blockCount();
    return opens ? std::optional(bytes.start + last) : std::nullopt;
}

void Folds::setVisible(Span span, bool visible)
{
    const size_t first = m_text.blockAt(span.start);
    QTextBlock block = m_display.findBlockByNumber(static_cast<int>(first));
    const int start = block.position();
    int end = start;
    for (size_t count = m_text.blockAt(span.end) - first + 1; count > 0; --count, block = block.next()) {
        block.setVisible(visible);
        end = block.position() + block.length();
    }
    // With the block before, so that Qt never takes this for typing in one block.
    m_display.markContentsDirty(start - 1, end - start + 1);
}

void Folds::hide(size_t firstBlock, size_t lastBlock)
{
    show(firstBlock - 1, lastBlock + 1);
    const Span span{m_text.block(firstBlock).bytes.start, m_text.block(lastBlock).bytes.start};
    m_spans.insert(std::ranges::lower_bound(m_spans, span.start, {}, &Span::start), span);
    setVisible(span, false);
}

bool Folds::hideInside(size_t opener)
{
    const size_t closer = json::closerOf(m_text.text(), opener);
    const size_t first = m_text.blockAt(opener) + 1;
    const size_t end = m_text.blockAt(closer);
    if (first < end)
        hide(first, end - 1);
    return first < end;
}

void Folds::show(size_t firstBlock, size_t lastBlock)
{
    const auto first = std::ranges::lower_bound(m_spans, m_text.block(firstBlock).bytes.start, {}, &Span::end);
    const auto last = std::ranges::upper_bound(
        first, m_spans.end(), m_text.block(std::min(lastBlock, m_text.blockCount() - 1)).bytes.start, {}, &Span::start);
    const std::vector<Span> shown(first, last);
    m_spans.erase(first, last);
    for (const Span span : shown)
        setVisible(span, true);
}

void Folds::prepareFor(const json::Edit& edit)
{
    if (empty())
        return;
    // An edit may split its block's neighbours afresh.
    show(std::max<size_t>(m_text.blockAt(edit.span.start), 1) - 1, m_text.blockAt(edit.span.end) + 1);
    const size_t growth = edit.text.size() - edit.span.size();
    for (Span& span : m_spans)
        span = span.start > edit.span.start ? Span{span.start + growth, span.end + growth} : span;
}

} // namespace mendbench::ui
