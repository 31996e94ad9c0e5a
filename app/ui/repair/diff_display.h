#pragma once

#include "ui/editor/decoration.h"
#include "json/diff.h"

namespace mendbench::ui {

/// What the editors of a DiffView show. Making it may take a while, and needs no widget.
class DiffDisplay {
public:
    struct Pane {
        std::string text;
        std::vector<Mark> marks;
        std::vector<json::Break> breaks;
        /// One for each change, in order.
        std::vector<json::Span> changes;

        /// What lies between the changes and the marks.
        std::vector<json::Span> unchanged() const;
    };

    DiffDisplay() = default;
    DiffDisplay(std::string_view before, std::string_view after, const std::vector<Mark>& notes, bool sideBySide,
                bool ignoreLayout);

    /// Where a span of the first or second text is shown. For the first, that is the left pane if there is one.
    json::Span placeOf(json::Span span, bool inAfter) const;

    /// Empty unless side by side.
    Pane left;
    /// The second text; inline, with what was removed put back in front of each change.
    Pane right;

private:
    /// A stretch of one of the texts, and where it starts in its pane.
    struct Piece {
        json::Span source;
        size_t shown = 0;
    };

    void append(std::string_view text, json::Span span, bool inAfter);
    void appendUnchanged(std::string_view text, json::Span span, bool inAfter);
    void addBreaks(std::string_view text, bool inAfter);
    Pane& paneFor(bool inAfter) { return inAfter || !m_sideBySide ? right : left; }

    bool m_sideBySide = false;
    /// Of the first text, and of the second.
    std::array<std::vector<Piece>, 2> m_pieces;
};

} // namespace mendbench::ui
