#pragma once

#include "ui/editor/display_text.h"

class QTextDocument;

namespace mendbench::ui {

/// The runs of an editor's blocks that are hidden. They never overlap, and the block before each is in view.
class Folds {
public:
    Folds(const DisplayText& text, QTextDocument& display)
        : m_text(text)
        , m_display(display)
    {
    }

    bool empty() const { return m_spans.empty(); }
    /// How many blocks are hidden just after one.
    size_t hiddenAfter(size_t block) const;
    /// Where the bracket is that ends a block and could be folded.
    std::optional<size_t> openerEnding(size_t block) const;

    void hide(size_t firstBlock, size_t lastBlock);
    /// Hides what lies between the blocks of a bracket and of its closer. False if there is nothing.
    bool hideInside(size_t opener);
    /// Shows each run that has a block from the first to the last.
    void show(size_t firstBlock = 0, size_t lastBlock = SIZE_MAX);
    /// Call it before the text is edited. It shows the runs that the edit comes near, and moves the later ones.
    void prepareFor(const json::Edit& edit);

private:
    void setVisible(json::Span span, bool visible);

    const DisplayText& m_text;
    QTextDocument& m_display;
    /// From the start of each run's first block to the start of its last, in order.
    std::vector<json::Span> m_spans;
};

} // namespace mendbench::ui
