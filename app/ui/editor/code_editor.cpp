#include "ui/editor/code_editor.h"
#include "ui/editor/typing.h"

#include "ui/common/widgets.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/gutter.h"

#include <QMenu>
#include <QMimeData>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <ranges>

namespace mendbench::ui {
namespace {

using json::Edit;
using json::Span;

/// How many units two texts share at their start, and then at their end, without splitting a surrogate pair.
std::pair<int, int> sharedEnds(const QString& a, const QString& b)
{
    auto head = std::ranges::mismatch(a, b).in1 - a.begin();
    head -= head > 0 && a[head - 1].isHighSurrogate() ? 1 : 0;
    auto tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
    tail -= tail > 0 && a[a.size() - tail].isLowSurrogate() ? 1 : 0;
    return {static_cast<int>(head), static_cast<int>(tail)};
}

/// Qt takes a block that was only recoloured for a change of twice its length, and then repaints the whole view.
class NarrowLayout final : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

protected:
    void documentChanged(int from, int removed, int added) override
    {
        QPlainTextDocumentLayout::documentChanged(from, added > 0 ? 0 : removed, added);
    }
};

QTextDocument& useNarrowLayout(QPlainTextEdit& editor)
{
    auto* display = new QTextDocument(&editor);
    display->setDocumentLayout(new NarrowLayout(display));
    editor.setDocument(display);
    return *display;
}

} // namespace

CodeEditor::CodeEditor(const QString& accessibleName, const QString& name, Language language)
    : m_folds(m_text, useNarrowLayout(*this))
    , m_language(language)
    , m_gutter(new Gutter(this))
{
    named(this, accessibleName, name);
    setFont(codeFont());
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    setAcceptDrops(false);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setMinimumSize(6 * wideGap, 3 * wideGap);
    QTextOption option = document()->defaultTextOption();
    option.setTextDirection(Qt::LeftToRight);
    document()->setDefaultTextOption(option);

    // Qt edits the display in its own way, input methods included; the real text then follows.
    connect(document(), &QTextDocument::contentsChange, this, [this](int position, int removed, int added) {
        if (!m_syncing)
            m_change = {position, removed, added};
    });
    connect(document(), &QTextDocument::contentsChanged, this, &CodeEditor::adoptDisplayChange);
    connect(this, &QPlainTextEdit::updateRequest, this, [this](const QRect& area, int scrolled) {
        if (scrolled != 0 || area.height() >= viewport()->height())
            m_gutter->update();
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { m_keepsCursorInView = false; });
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, [this] {
        if (const auto block = static_cast<size_t>(textCursor().blockNumber());
            !m_syncing && !textCursor().block().isVisible())
            changeFolds([&] { m_folds.show(block, block); });
    });
    placeChildren();
}

CodeEditor* CodeEditor::viewer(const QString& accessibleName, const QString& name, Language language)
{
    auto* editor = new CodeEditor(accessibleName, name, language);
    editor->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    return editor;
}

QString CodeEditor::shown(int start, int end) const
{
    QTextCursor cursor(document());
    cursor.setPosition(start);
    cursor.setPosition(end, QTextCursor::KeepAnchor);
    return cursor.selectedText().replace(QChar::ParagraphSeparator, '\n');
}

void CodeEditor::adoptDisplayChange()
{
    if (!m_change || m_syncing)
        return;
    const int start = m_change->position;
    const int oldEnd = std::min(start + m_change->removed, m_text.length());
    const int newEnd = oldEnd + (document()->characterCount() - 1 - m_text.length());
    m_change.reset();
    // Qt may report more than what changed.
    const QString before = m_text.display(start, oldEnd);
    const QString after = shown(start, newEnd);
    if (before == after)
        return;
    const auto [head, tail] = sharedEnds(before, after);
    replace({{m_text.offsetAt(start + head), m_text.offsetAt(oldEnd - tail)},
             after.mid(head, after.size() - head - tail).toStdString()});
}

void CodeEditor::applyEdit(const Edit& edit, bool layOut)
{
    const QScopedValueRollback guard(m_syncing, true);
    const int alreadyGrown = document()->characterCount() - 1 - m_text.length();
    const bool wasIndented = isIndented();
    if (layOut)
        m_folds.show();
    m_folds.prepareFor(edit);
    const DisplayText::Patch patch =
        m_text.apply(edit, layOut ? std::bind_front(&CodeEditor::breaksFor, this) : DisplayText::Breaker());
    moveMarks(edit);
    ++m_revision;
    placeChildren(); // a wider gutter lays out every block again, so it comes before there are more

    // One edit block for the text and its colours, so that Qt lays them out once.
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    if (const QString current = shown(patch.start, patch.end + alreadyGrown); current != patch.text) {
        const auto [head, tail] = sharedEnds(current, patch.text);
        cursor.setPosition(patch.start + head);
        cursor.setPosition(patch.end + alreadyGrown - tail, QTextCursor::KeepAnchor);
        cursor.insertText(patch.text.mid(head, patch.text.size() - head - tail));
    }
    if (const size_t block = m_text.blockAt(edit.span.start); isVisible())
        decorate(block, block);
    cursor.endEditBlock();
    if (wasIndented != isIndented())
        emit indentingChanged();
}

/// Marks move with the text until fresh ones come.
void CodeEditor::moveMarks(const Edit& edit)
{
    std::erase_if(m_marks,
                  [&](const Mark& mark) { return mark.span.start < edit.span.end && mark.span.end > edit.span.start; });
    for (Mark& mark : m_marks) {
        if (mark.span.start >= edit.span.end)
            mark.span = {mark.span.start + edit.text.size() - edit.span.size(),
                         mark.span.end + edit.text.size() - edit.span.size()};
    }
}

void CodeEditor::replace(const Edit& edit)
{
    constexpr size_t longestTyped = 100;
    applyEdit(edit, edit.text.size() > longestTyped || edit.span.size() == text().size());
    if (const int position = m_text.cursorPositionOf(edit.span.start + edit.text.size());
        position != textCursor().position() || textCursor().hasSelection()) {
        QTextCursor cursor = textCursor();
        cursor.setPosition(position);
        setTextCursor(cursor);
    }
    if (edit.span.size() > 0 || !edit.text.empty())
        emit edited(edit);
}

void CodeEditor::type(const Edit& edit)
{
    if (textCursor().atBlockEnd() && !textCursor().hasSelection())
        m_text.typeBeforeBreakAt(selection().end);
    replace(edit);
    setTextCursor(textCursor()); // brings the cursor into view, and restarts its blinking
}

void CodeEditor::setText(std::string_view text)
{
    if (text == m_text.text())
        return;
    const Edit edit = json::editBetween(m_text.text(), text);
    applyEdit(edit, true);
    const size_t place = isReadOnly() || edit.text.size() > text.size() / 2 ? 0 : edit.span.start + edit.text.size();
    select({place, place});
}

void CodeEditor::setMarks(std::vector<Mark> marks)
{
    if (marks.empty() && m_marks.empty())
        return;
    m_marks = std::move(marks);
    ++m_revision;
    viewport()->update();
    m_gutter->update();
}

Span CodeEditor::selection() const
{
    return {m_text.offsetAt(textCursor().selectionStart()), m_text.offsetAt(textCursor().selectionEnd())};
}

void CodeEditor::select(Span span)
{
    // The cursor goes to the start, so that the start of a long selection is what comes into view.
    QTextCursor cursor = textCursor();
    cursor.setPosition(m_text.cursorPositionOf(span.end));
    if (span.size() > 0)
        cursor.setPosition(m_text.positionOf(span.start), QTextCursor::KeepAnchor);
    setTextCursor(cursor);
    m_keepsCursorInView = true;
}

void CodeEditor::showFind()
{
    if (!m_findBar)
        m_findBar = new FindBar(this);
    m_findBar->open();
    placeChildren();
}

bool CodeEditor::reformat()
{
    const json::Document parsed(text());
    if (isReadOnly() || !parsed.ok())
        return false;
    replace(json::editBetween(text(), json::pretty(parsed.root()) + '\n'));
    select({});
    return true;
}

std::vector<CodeEditor::BlockInView> CodeEditor::blocksInView() const
{
    std::vector<BlockInView> blocks;
    QTextBlock block = firstVisibleBlock();
    size_t number = block.blockNumber();
    for (double top = blockBoundingGeometry(block).translated(contentOffset()).top();
         block.isValid() && top <= viewport()->height() && number < m_text.blockCount();) {
        const size_t hidden = m_folds.hiddenAfter(number);
        if (block.isVisible())
            blocks.push_back({number, m_text.block(number).line, qRound(top), hidden});
        top += blockBoundingRect(block).height();
        number += 1 + hidden;
        block = hidden > 0 ? document()->findBlockByNumber(static_cast<int>(number)) : block.next();
    }
    return blocks;
}

void CodeEditor::decorate(size_t first, size_t last)
{
    const auto blockOf = [this](size_t number) { return document()->findBlockByNumber(static_cast<int>(number)); };
    while (first <= last && blockOf(first).userState() == m_revision)
        ++first;
    if (first > last)
        return;

    const QScopedValueRollback guard(m_syncing, true);
    Decorator decorator(m_text, m_language, m_marks, first, last);
    for (size_t number = first; number <= last; ++number) {
        QTextBlock block = blockOf(number);
        const auto formats = decorator.formatsOf(number);
        block.setUserState(m_revision);
        if (formats != block.layout()->formats() && block.layout()->preeditAreaText().isEmpty()) {
            block.layout()->setFormats(formats);
            document()->markContentsDirty(block.position(), block.length());
        }
    }
}

void CodeEditor::matchBrackets()
{
    QList<QTextEdit::ExtraSelection> pair;
    const size_t at = m_text.offsetAt(textCursor().position());
    for (const size_t offset : {at, at - 1}) {
        const auto other = m_language == Language::Json && pair.isEmpty() && hasFocus()
                               ? matchingBracket(text(), offset)
                               : std::nullopt;
        for (const size_t bracket : other ? std::vector{offset, *other} : std::vector<size_t>()) {
            pair.append({QTextCursor(document()), {}});
            pair.last().cursor.setPosition(m_text.positionOf(bracket));
            pair.last().cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            pair.last().format.setBackground(wash(Tone::Muted, 0.3));
        }
    }
    if (!pair.isEmpty() || !extraSelections().isEmpty())
        setExtraSelections(pair);
}

void CodeEditor::placeChildren()
{
    const int width = m_gutter->sizeHint().width();
    if (viewportMargins().left() != width)
        setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
    if (m_findBar)
        m_findBar->move(viewport()->geometry().right() - m_findBar->width() - tightGap, tightGap);
}

bool CodeEditor::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))
            return false;
    }
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange ||
        event->type() == QEvent::ApplicationFontChange) {
        ++m_revision;
        if (font().pointSizeF() != codeFont().pointSizeF())
            setFont(codeFont());
    }
    const bool handled = QPlainTextEdit::event(event);
    if (event->type() == QEvent::FontChange)
        placeChildren();
    if (event->type() == QEvent::KeyPress || event->type() == QEvent::FocusOut)
        matchBrackets();
    return handled;
}

bool CodeEditor::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::MouseButtonRelease)
        matchBrackets();
    if (event->type() != QEvent::ToolTip)
        return QPlainTextEdit::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const size_t at = m_text.offsetAt(cursorForPosition(help->pos()).position());
    QStringList lines;
    for (const Mark& mark : m_marks) {
        if (mark.span.contains({at, at}) && !mark.tooltip.isEmpty() && lines.size() < 5)
            lines << mark.tooltip;
    }
    QToolTip::showText(help->globalPos(), plainTooltip(lines.join('\n')), this);
    return true;
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    if (isReadOnly() && event->matches(QKeySequence::Paste))
        return emit pasteRefused();
    const Span before = selection();
    const bool plain = (event->modifiers() & ~(Qt::ShiftModifier | Qt::KeypadModifier)) == 0;
    if (const auto edit = !isReadOnly() && plain ? editForKey(*event, text(), before) : std::nullopt)
        return type(*edit);

    // An arrow key passes what is only on display, such as an indent.
    const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
    for (int position = -1;
         position == -1 || (sideways && textCursor().position() != position && selection() == before);) {
        position = textCursor().position();
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu menu(this);
    menu.addAction(tr("Cut"), this, &QPlainTextEdit::cut)->setEnabled(!isReadOnly() && textCursor().hasSelection());
    menu.addAction(tr("Copy"), this, &QPlainTextEdit::copy)->setEnabled(textCursor().hasSelection());
    menu.addAction(tr("Paste"), this, &QPlainTextEdit::paste)->setEnabled(canPaste());
    menu.addAction(tr("Select All"), this, &QPlainTextEdit::selectAll);
    menu.addSeparator();
    menu.addAction(tr("Find"), this, &CodeEditor::showFind);
    menu.addAction(tr("Reformat JSON"), this, &CodeEditor::reformat)
        ->setEnabled(!isReadOnly() && json::Document(text()).ok());
    if (canIndent()) {
        QAction* indent = menu.addAction(tr("Show Indented"), this, &CodeEditor::setIndented);
        indent->setCheckable(true);
        indent->setChecked(isIndented());
    }
    if (m_language == Language::Json)
        menu.addAction(tr("Copy Path"), this, &CodeEditor::copyPath);
    if (!m_folds.empty())
        menu.addAction(tr("Unfold All"), this, &CodeEditor::unfoldAll);
    menu.exec(event->globalPos());
}

void CodeEditor::paintEvent(QPaintEvent* event)
{
    const std::vector<BlockInView> blocks = blocksInView();
    for (const auto& run :
         std::views::chunk_by(blocks, [](const BlockInView& one, const auto&) { return one.hidden == 0; }))
        decorate(run.front().number, run.back().number);
    if (std::exchange(m_painted, blocks) != blocks)
        m_gutter->update();
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const BlockInView& block : blocks) {
        if (block.hidden == 0)
            continue;
        const QRect label = foldLabelRect(block);
        painter.fillRect(label, colour(Tone::Base));
        painter.setPen(Qt::NoPen);
        painter.setBrush(wash(Tone::Accent, 0.14));
        painter.drawRoundedRect(label, tightGap, tightGap);
        painter.setPen(colour(Tone::Accent));
        painter.drawText(label, Qt::AlignCenter, foldLabel(block.hidden));
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    placeChildren();
    // Panes take their sizes a moment after their content, which may push what was just revealed out of view.
    if (m_keepsCursorInView && !viewport()->rect().contains(cursorRect().bottomLeft()))
        centerCursor();
}

QMimeData* CodeEditor::createMimeDataFromSelection() const
{
    auto* data = new QMimeData;
    data->setText(toQString(selection().in(text())));
    return data;
}

bool CodeEditor::canInsertFromMimeData(const QMimeData* source) const
{
    return source->hasText();
}

void CodeEditor::insertFromMimeData(const QMimeData* source)
{
    std::string pasted = source->text().toStdString();
    if (text().size() - selection().size() + pasted.size() > json::maxOutputBytes)
        return emit tooLong();
    replace({selection(), std::move(pasted)});
}

} // namespace mendbench::ui
