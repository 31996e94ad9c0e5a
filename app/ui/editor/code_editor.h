#pragma once

#include "ui/editor/decoration.h"
#include "ui/editor/folds.h"

#include <QPlainTextEdit>

namespace mendbench::ui {

class FindBar;
class Gutter;

/// Shows and edits UTF-8 text byte for byte. Its whole interface counts bytes of the real text, never display
/// positions. It keeps no undo history: its owner does, from edited().
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeEditor(const QString& accessibleName, const QString& name, Language language = Language::Json);
    static CodeEditor* viewer(const QString& accessibleName, const QString& name, Language language = Language::Json);

    const std::string& text() const { return m_text.text(); }
    const DisplayText& displayText() const { return m_text; }
    /// Changes only what differs, and does not emit edited().
    void setText(std::string_view text);
    /// As if the user had typed it.
    void replace(const json::Edit& edit);

    const std::vector<Mark>& marks() const { return m_marks; }
    void setMarks(std::vector<Mark> marks);
    json::Span selection() const;
    void select(json::Span span);

    /// The same, in the middle of the view unless it is in view already.
    void reveal(json::Span span);
    /// The JSON Pointer of the value at the cursor, as far as the text tells.
    QString pathAtCursor() const;
    void copyPath() const;

    /// Shows JSON indented, without changing its text. Until this is called, only a text with a long line is.
    void setIndented(bool indented);
    bool isIndented() const { return m_choseIndenting.value_or(m_text.isIndented()); }
    bool canIndent() const { return m_language == Language::Json || m_givenBreaks; }
    /// For a text that is not JSON itself, but made from it: where to indent the text that is set next.
    void setBreaks(std::vector<json::Break> breaks) { m_givenBreaks = std::move(breaks); }

    const Folds& folds() const { return m_folds; }
    bool canFold(size_t block) const { return m_language == Language::Json && m_folds.openerEnding(block); }
    /// Folds the blocks that lie wholly inside each span, but for `context` at either end.
    void foldSpans(const std::vector<json::Span>& spans, size_t context);
    /// Unfolds what follows a block, or else folds the container that it opens or lies in.
    void toggleFold(size_t block);
    void toggleFoldAtCursor();
    void unfoldAll();

    void showFind();
    /// Indents JSON. False if the text is not JSON, or cannot be edited.
    bool reformat();

    struct BlockInView {
        size_t number;
        int line;
        int top;
        /// How many blocks are folded away after it.
        size_t hidden;

        bool operator==(const BlockInView&) const = default;
    };
    std::vector<BlockInView> blocksInView() const;

signals:
    void edited(const mendbench::json::Edit& edit);
    /// The second comes only from setIndented().
    void indentingChanged();
    void indentingChosen();
    /// The user tried to paste into a read-only editor.
    void pasteRefused();
    /// A paste was refused, since it would pass the limit on outputs.
    void tooLong();

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    QMimeData* createMimeDataFromSelection() const override;
    bool canInsertFromMimeData(const QMimeData* source) const override;
    void insertFromMimeData(const QMimeData* source) override;

private:
    struct DisplayChange {
        int position;
        int removed;
        int added;
    };

    void adoptDisplayChange();
    /// With `layOut`, the indenting is worked out afresh; typing only moves it.
    void applyEdit(const json::Edit& edit, bool layOut);
    std::vector<json::Break> breaksFor(std::string_view text) const;
    void changeFolds(const std::function<void()>& change);
    static QString foldLabel(size_t hidden);
    /// Where the count of the lines that are folded after a block is drawn.
    QRect foldLabelRect(const BlockInView& block) const;
    void moveMarks(const json::Edit& edit);
    void type(const json::Edit& edit);
    QString shown(int start, int end) const;
    /// Brings the formats of some blocks up to date.
    void decorate(size_t first, size_t last);
    void matchBrackets();
    void placeChildren();

    DisplayText m_text;
    Folds m_folds;
    std::optional<std::vector<json::Break>> m_givenBreaks;
    std::optional<bool> m_choseIndenting;
    Language m_language;
    std::vector<Mark> m_marks;
    Gutter* m_gutter;
    FindBar* m_findBar = nullptr;
    std::optional<DisplayChange> m_change;
    /// The gutter is repainted only when this changes, or the marks do.
    std::vector<BlockInView> m_painted;
    /// A block whose user state differs from this needs its formats again.
    int m_revision = 0;
    bool m_syncing = false;
    /// From select() until the user scrolls.
    bool m_keepsCursorInView = false;
};

} // namespace mendbench::ui
