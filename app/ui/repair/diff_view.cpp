#include "ui/repair/diff_view.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QSettings>
#include <QToolButton>

namespace mendbench::ui {
namespace {

using json::Span;

/// Qt takes about 40 ms for a megabyte of short lines, so a long change goes in by slices. True once all is there.
bool fillBySlice(CodeEditor& editor, std::string_view text)
{
    constexpr size_t slice = 256 << 10;
    const json::Edit missing = json::editBetween(editor.text(), text);
    const bool fits = missing.text.size() <= slice;
    editor.setText(fits ? text : text.substr(0, missing.span.start + slice));
    return fits;
}

} // namespace

DiffView::DiffView(std::function<void(const QString&)> report)
    : m_count(named(label({}, "muted"), tr("Change"), "changeCount"))
    , m_sideBySide(checkBox(tr("Side by side"), "sideBySide"))
    , m_ignoreLayout(checkBox(tr("Ignore layout"), "ignoreLayout"))
    , m_left(CodeEditor::viewer(tr("Before"), "diffBefore", Language::Plain))
    , m_right(CodeEditor::viewer(tr("After"), "diffAfter", Language::Plain))
    , m_job(std::move(report))
{
    QToolButton* previous = iconButton(tr("Previous change (Shift+F7)"), "previousChange", "previous");
    QToolButton* next = iconButton(tr("Next change (F7)"), "nextChange", "next");
    connect(previous, &QToolButton::clicked, this, [this] { walkChanges(-1); });
    connect(next, &QToolButton::clicked, this, [this] { walkChanges(1); });
    m_stepper = panel(row({previous, m_count, next}, 0));
    m_stepper->hide();
    m_controls = row({m_stepper, {}, m_ignoreLayout, m_sideBySide});
    m_panes = row({m_left, m_right}, tightGap);
    setLayout(column({panel(m_controls), {m_panes, 1}}, tightGap));
    // Controls come and go, and must not push the panes about.
    m_controls->parentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QCheckBox* option : {m_sideBySide, m_ignoreLayout}) {
        option->setChecked(QSettings().value("diff/" + option->objectName()).toBool());
        connect(option, &QCheckBox::toggled, this, [this, option](bool on) {
            QSettings().setValue("diff/" + option->objectName(), on);
            refresh();
        });
    }
    for (const auto& [from, to] : {std::pair(m_left, m_right), std::pair(m_right, m_left)}) {
        connect(from->verticalScrollBar(), &QScrollBar::actionTriggered, this,
                [moved = from->verticalScrollBar(), other = to->verticalScrollBar()] {
                    other->setValue(static_cast<int>(qint64{moved->sliderPosition()} * other->maximum() /
                                                     std::max(moved->maximum(), 1)));
                });
    }
    for (const auto& [from, to] : {std::pair(m_left, m_right), std::pair(m_right, m_left)}) {
        connect(from, &CodeEditor::indentingChosen, to, [this, from, to] {
            if (to->isIndented() != from->isIndented())
                to->setIndented(from->isIndented());
            foldUnchanged();
        });
    }
    m_left->hide();
    m_filling.setSingleShot(true);
    connect(&m_filling, &QTimer::timeout, this, &DiffView::fill);
}

void DiffView::addControl(QWidget* control)
{
    m_controls->insertWidget(0, control);
}

void DiffView::setControlsShown(bool shown)
{
    m_controls->parentWidget()->setVisible(shown);
}

void DiffView::compare(std::string before, std::string after, std::vector<Mark> notes)
{
    const auto texts = std::make_shared<const std::pair<std::string, std::string>>(std::move(before), std::move(after));
    compare(texts, texts->first, texts->second, std::move(notes));
}

void DiffView::compare(std::shared_ptr<const void> owner, std::string_view before, std::string_view after,
                       std::vector<Mark> notes)
{
    m_input = std::make_shared<const Input>(Input{std::move(owner), before, after, std::move(notes)});
    m_toReveal.reset();
    refresh();
}

void DiffView::clear(const QString& hint)
{
    m_right->setPlaceholderText(hint);
    if (!m_input->before.empty() || !m_input->after.empty())
        compare({}, {});
}

void DiffView::showEvent(QShowEvent* /*event*/)
{
    if (m_stale)
        refresh();
}

/// Two narrow panes cannot be read, so then one goes above the other.
void DiffView::resizeEvent(QResizeEvent* /*event*/)
{
    constexpr int fewestColumns = 40;
    const bool fits = width() >= 2 * fewestColumns * m_right->fontMetrics().horizontalAdvance('0');
    m_panes->setDirection(fits ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

void DiffView::refresh()
{
    m_filling.stop();
    m_stale = !isVisible();
    if (m_stale)
        return m_job.cancel();
    m_job.start([input = m_input, split = isSplit(), ignore = m_ignoreLayout->isChecked()](
                    const auto&) { return DiffDisplay(input->before, input->after, input->notes, split, ignore); },
                [this](DiffDisplay display) {
                    m_display = std::move(display);
                    m_left->setBreaks(std::move(m_display.left.breaks));
                    m_right->setBreaks(std::move(m_display.right.breaks));
                    fill();
                });
}

bool DiffView::isSplit() const
{
    return m_sideBySide->isChecked() && !m_input->before.empty();
}

void DiffView::fill()
{
    m_left->setVisible(isSplit());
    if (!fillBySlice(*m_left, m_display.left.text) || !fillBySlice(*m_right, m_display.right.text))
        return m_filling.start();

    m_left->setMarks(m_display.left.marks);
    m_right->setMarks(m_display.right.marks);
    foldUnchanged();
    m_stepper->setVisible(m_display.right.changes.size() > 1);
    showChange(0, false);
    if (const auto wanted = std::exchange(m_toReveal, std::nullopt))
        reveal(wanted->first, wanted->second);
}

void DiffView::foldUnchanged()
{
    constexpr size_t contextLines = 2;
    if (m_filling.isActive())
        return;
    m_left->foldSpans(m_display.left.unchanged(), contextLines);
    m_right->foldSpans(m_display.right.unchanged(), contextLines);
}

void DiffView::showChange(size_t number, bool selected)
{
    m_change = number;
    m_count->setText(
        tr("%1 of %2")
            .arg(ui::number(static_cast<qint64>(number) + 1), ui::number(std::ssize(m_display.right.changes))));
    for (const auto& [editor, pane] : {std::pair(m_left, &m_display.left), std::pair(m_right, &m_display.right)}) {
        if (number >= pane->changes.size())
            continue;
        const Span change = pane->changes[number];
        editor->select({change.start, selected ? change.end : change.start});
        editor->centerCursor();
    }
}

void DiffView::walkChanges(int direction)
{
    if (const size_t count = m_display.right.changes.size(); count > 0 && !m_filling.isActive())
        showChange((m_change + count + direction) % count, true);
}

void DiffView::reveal(Span span, bool inAfter)
{
    if (m_stale || m_job.running() || m_filling.isActive())
        m_toReveal = {span, inAfter};
    else
        (inAfter || !isSplit() ? m_right : m_left)->reveal(m_display.placeOf(span, inAfter));
}

} // namespace mendbench::ui
