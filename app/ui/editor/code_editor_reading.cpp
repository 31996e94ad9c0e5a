// CodeEditor's aids to reading: indenting, folding and the path. None of them changes the text.

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"
#include "ui/editor/gutter.h"

#include <QApplication>
#include <QClipboard>
#include <QScopedValueRollback>
#include <QTextBlock>

namespace mendbench::ui {
namespace {

using json::Span;

/// A huge text is left as it is, since each of its lines would cost Qt some hundred bytes.
bool readsBetterIndented(std::string_view text)
{
    constexpr size_t longLine = 200;
    constexpr size_t largest = 500'000;
    return text.size() <= largest &&
           std::ranges::any_of(json::splitLines(text), [](std::string_view line) { return line.size() > longLine; });
}

} // namespace

std::vector<json::Break> CodeEditor::breaksFor(std::string_view text) const
{
    if (!canIndent() || !(m_choseIndenting ? *m_choseIndenting : readsBetterIndented(text)))
        return {};
    return m_givenBreaks ? *m_givenBreaks : json::breaksToIndent(text);
}

void CodeEditor::setIndented(bool indented)
{
    const Span kept = selection();
    m_choseIndenting = indented;
    applyEdit({}, true);
    reveal(kept);
    emit indentingChanged();
    emit indentingChosen();
}

void CodeEditor::reveal(Span span)
{
    const size_t block = m_text.blockAt(span.start);
    const std::vector<BlockInView> before = blocksInView();
    select(span);
    // The last may be cut by the edge.
    if (before.size() < 2 || !std::ranges::contains(before.begin(), before.end() - 1, block, &BlockInView::number))
        centerCursor();
}

QString CodeEditor::pathAtCursor() const
{
    return toQString(json::pointerAt(text(), selection().start));
}

void CodeEditor::copyPath() const
{
    QApplication::clipboard()->setText(pathAtCursor());
}

void CodeEditor::changeFolds(const std::function<void()>& change)
{
    {
        const QScopedValueRollback guard(m_syncing, true);
        change();
    }
    viewport()->update();
    m_gutter->update();
}

void CodeEditor::foldSpans(const std::vector<Span>& spans, size_t context)
{
    constexpr size_t fewestFolded = 3;
    changeFolds([&] {
        m_folds.show();
        for (const Span span : spans) {
            const size_t first = span.start == 0 ? 1 : m_text.blockAt(span.start - 1) + 1 + context;
            const size_t end = m_text.blockAt(span.end);
            const size_t margin = span.end == text().size() ? 0 : context;
            if (first + fewestFolded + margin <= end)
                m_folds.hide(first, end - margin - 1);
        }
    });
}

void CodeEditor::toggleFold(size_t block)
{
    if (m_folds.hiddenAfter(block) > 0)
        return changeFolds([&] { m_folds.show(block + 1, block + 1); });
    const auto opener = m_folds.openerEnding(block).or_else(
        [&] { return json::openerAround(text(), m_text.block(block).bytes.start); });
    if (!opener || m_language != Language::Json)
        return;
    changeFolds([&] { m_folds.hideInside(*opener); });
    if (!textCursor().block().isVisible())
        select({*opener, *opener});
}

void CodeEditor::toggleFoldAtCursor()
{
    toggleFold(textCursor().blockNumber());
}

void CodeEditor::unfoldAll()
{
    changeFolds([this] { m_folds.show(); });
}

QString CodeEditor::foldLabel(size_t hidden)
{
    return plural(static_cast<qint64>(hidden), tr("⋯ %1 line"), tr("⋯ %1 lines"));
}

QRect CodeEditor::foldLabelRect(const BlockInView& block) const
{
    QTextCursor end(document()->findBlockByNumber(static_cast<int>(block.number)));
    end.movePosition(QTextCursor::EndOfBlock);
    const QRect place = cursorRect(end);
    const int width = fontMetrics().horizontalAdvance(foldLabel(block.hidden)) + gap;
    return {std::min(place.right() + gap, viewport()->width() - width), place.top(), width, place.height()};
}

void CodeEditor::mousePressEvent(QMouseEvent* event)
{
    for (const BlockInView& block : blocksInView()) {
        if (block.hidden > 0 && foldLabelRect(block).contains(event->pos()))
            return toggleFold(block.number);
    }
    QPlainTextEdit::mousePressEvent(event);
}

} // namespace mendbench::ui
