#include "ui/repair/diff_view.h"

#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QSettings>

namespace mendbench::ui {
namespace {

using json::Hunk;
using json::Span;

/// The inline text is the second one, with what was removed put back in front of each change.
size_t inlineOffset(const std::vector<Hunk>& hunks, size_t offset, bool isEnd)
{
    size_t restored = 0;
    for (const Hunk& hunk : hunks) {
        if (hunk.after.start > offset || (isEnd && hunk.after.start == offset))
            break;
        restored += hunk.before.size();
    }
    return offset + restored;
}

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

struct DiffView::Display {
    std::vector<Hunk> hunks;
    std::string merged;
    std::vector<Mark> leftMarks;
    std::vector<Mark> rightMarks;

    Display(const Input& input, bool sideBySide, bool ignoreLayout)
        : hunks(json::diffWords(input.before, input.after, ignoreLayout))
    {
        size_t copied = 0;
        for (const Hunk& hunk : hunks) {
            Hunk placed = hunk;
            if (!sideBySide) {
                merged += Span{copied, hunk.after.start}.in(input.after);
                placed.before = {merged.size(), merged.size() + hunk.before.size()};
                placed.after = {placed.before.end, placed.before.end + hunk.after.size()};
                merged += hunk.before.in(input.before);
                copied = hunk.after.start;
            }
            (sideBySide ? leftMarks : rightMarks).push_back({placed.before, Tone::Syntax, Mark::Removed});
            rightMarks.push_back({placed.after, Tone::Valid, Mark::Added});
        }
        merged += std::string_view(input.after).substr(copied);
        for (Mark note : input.notes) {
            if (!sideBySide)
                note.span = {inlineOffset(hunks, note.span.start, false), inlineOffset(hunks, note.span.end, true)};
            rightMarks.push_back(note);
        }
        // Later marks are drawn over earlier ones, and a note on a value spans what was removed from it.
        std::ranges::stable_partition(rightMarks, [](const Mark& mark) { return mark.style != Mark::Removed; });
    }
};

DiffView::DiffView(std::function<void(const QString&)> report)
    : m_sideBySide(checkBox(tr("Side by side"), "sideBySide"))
    , m_ignoreLayout(checkBox(tr("Ignore layout"), "ignoreLayout"))
    , m_left(CodeEditor::viewer(tr("Before"), "diffBefore", Language::Plain))
    , m_right(CodeEditor::viewer(tr("After"), "diffAfter", Language::Plain))
    , m_job(std::move(report))
{
    m_controls = row({{}, m_ignoreLayout, m_sideBySide});
    setLayout(column({panel(m_controls), {row({m_left, m_right}, tightGap), 1}}, tightGap));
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
    m_input = std::make_shared<const Input>(Input{std::move(before), std::move(after), std::move(notes)});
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

void DiffView::refresh()
{
    m_filling.stop();
    m_stale = !isVisible();
    if (m_stale)
        return m_job.cancel();
    m_job.start([input = m_input, split = m_sideBySide->isChecked(),
                 ignore = m_ignoreLayout->isChecked()](const auto&) { return Display(*input, split, ignore); },
                [this](Display display) {
                    m_display = std::make_shared<Display>(std::move(display));

                    fill();
                });
}

void DiffView::fill()
{
    const bool split = m_sideBySide->isChecked() && !m_input->before.empty();
    m_left->setVisible(split);
    if (!fillBySlice(*m_left, split ? m_input->before : std::string_view()) ||
        !fillBySlice(*m_right, m_display->merged))
        return m_filling.start();

    m_hunks = std::move(m_display->hunks);
    m_left->setMarks(std::move(m_display->leftMarks));
    m_right->setMarks(std::move(m_display->rightMarks));
    m_display.reset();
    if (const auto wanted = std::exchange(m_toReveal, std::nullopt)) {
        reveal(wanted->first, wanted->second);
    } else if (!m_hunks.empty()) {
        m_left->select({split ? m_hunks[0].before.start : 0, split ? m_hunks[0].before.start : 0});
        m_right->select({m_hunks[0].after.start, m_hunks[0].after.start});
    }
}

void DiffView::reveal(Span span, bool inAfter)
{
    if (m_stale || m_job.running() || m_filling.isActive()) {
        m_toReveal = {span, inAfter};
    } else if (m_sideBySide->isChecked()) {
        (inAfter ? m_right : m_left)->select(span);
    } else if (inAfter) {
        m_right->select({inlineOffset(m_hunks, span.start, true), inlineOffset(m_hunks, span.end, span.size() > 0)});
    } else {
        const auto hunk =
            std::ranges::find_if(m_hunks, [&](const Hunk& other) { return other.before.end > span.start; });
        if (hunk != m_hunks.end())
            reveal(hunk->after, true);
    }
}

} // namespace mendbench::ui
