#pragma once

#include "ui/editor/decoration.h"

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

    void showFind();
    /// Indents JSON. False if the text is not JSON, or cannot be edited.
    bool reformat();

    struct BlockInView {
        size_t number;
        int line;
        int top;

        bool operator==(const BlockInView&) const = default;
    };
    std::vector<BlockInView> blocksInView() const;

signals:
    void edited(const mendbench::json::Edit& edit);
    /// The user tried to paste into a read-only editor.
    void pasteRefused();
    /// A paste was refused, since it would pass the limit on outputs.
    void tooLong();

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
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
    void applyEdit(const json::Edit& edit);
    void moveMarks(const json::Edit& edit);
    void type(const json::Edit& edit);
    QString shown(int start, int end) const;
    /// Brings the formats of some blocks up to date.
    void decorate(size_t first, size_t last);
    void matchBrackets();
    void placeChildren();

    DisplayText m_text;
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
};

} // namespace mendbench::ui
