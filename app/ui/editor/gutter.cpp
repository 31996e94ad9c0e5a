#include "ui/editor/gutter.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace mendbench::ui {
namespace {

constexpr int arrowRoom = gap + tightGap;

void drawArrow(QPainter& painter, QPointF centre, bool folded)
{
    const QPointF along = folded ? QPointF(2, 0) : QPointF(0, 2);
    const QPointF across = 1.7 * along.transposed();
    painter.drawPolyline(QPolygonF{centre - along + across, centre + along, centre - along - across});
}

/// The first mark with an icon that starts in each block in view.
std::map<size_t, const Mark*> markedBlocks(const CodeEditor& editor, const std::vector<CodeEditor::BlockInView>& blocks)
{
    std::map<size_t, const Mark*> found;
    const DisplayText& text = editor.displayText();
    for (const Mark& mark : editor.marks()) {
        if (!mark.iconName.isEmpty() && !blocks.empty() &&
            mark.span.start >= text.block(blocks.front().number).bytes.start &&
            mark.span.start <= text.block(blocks.back().number).bytes.end)
            found.emplace(text.blockAt(mark.span.start), &mark);
    }
    return found;
}

} // namespace

Gutter::Gutter(CodeEditor* editor)
    : QWidget(editor)
    , m_editor(editor)
{
    setAttribute(Qt::WA_OpaquePaintEvent);
}

QSize Gutter::sizeHint() const
{
    const DisplayText& text = m_editor->displayText();
    const QFontMetrics metrics = m_editor->fontMetrics();
    const auto digits = std::max<qsizetype>(2, QString::number(text.block(text.blockCount() - 1).lastLine()).size());
    return {metrics.height() + static_cast<int>(digits) * metrics.horizontalAdvance('0') + arrowRoom, 0};
}

bool Gutter::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto blocks = m_editor->blocksInView();
    auto marked = markedBlocks(*m_editor, blocks);
    const Mark* mark = nullptr;
    for (const CodeEditor::BlockInView& block : blocks)
        mark = block.top <= help->y() ? marked[block.number] : mark;
    QToolTip::showText(help->globalPos(), mark ? plainTooltip(mark->tooltip) : QString(), this);
    return true;
}

void Gutter::mousePressEvent(QMouseEvent* event)
{
    for (const CodeEditor::BlockInView& block : m_editor->blocksInView()) {
        const int below = event->pos().y() - block.top;
        if (below >= 0 && below < m_editor->fontMetrics().height() &&
            (block.hidden > 0 || m_editor->canFold(block.number)))
            return m_editor->toggleFold(block.number);
    }
}

void Gutter::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colour(Tone::Base));
    painter.setFont(m_editor->font());
    painter.setPen(wash(Tone::Muted, 0.7));
    const int height = m_editor->fontMetrics().height();
    const auto blocks = m_editor->blocksInView();
    const auto marked = markedBlocks(*m_editor, blocks);
    const DisplayText& text = m_editor->displayText();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [number, line, top, hidden] : blocks) {
        const QString label = !text.isContinuation(number) ? QString::number(line) : text.isIndented() ? "" : "·";
        painter.drawText(0, top, width() - arrowRoom, height, Qt::AlignRight, label);
        if (hidden > 0 || m_editor->canFold(number))
            drawArrow(painter, {width() - arrowRoom / 2.0, top + height / 2.0}, hidden > 0);
        if (const auto mark = marked.find(number); mark != marked.end())
            icon(mark->second->iconName, mark->second->tone).paint(&painter, QRect(2, top + 1, height - 2, height - 2));
    }
}

} // namespace mendbench::ui
