#pragma once

#include "json/edit.h"
#include "json/layout.h"

#include <QString>

namespace mendbench::ui {

/// The real text of an editor, and how it is laid out in blocks for display. This is the one place where UTF-8 offsets
/// and Qt's UTF-16 positions meet. The display differs from the text in ways that must never reach it:
/// - a long line is split into blocks, since Qt lays out a whole block for each keystroke;
/// - the short lines of a huge text are packed into fewer blocks, since each costs Qt some hundred bytes;
/// - to indent it, a line is split at each of some breaks, and spaces go before the blocks;
/// - CR and CRLF are one block break, and characters that Qt would obey or drop are shown as symbols;
/// - a left-to-right mark follows each right-to-left string, so that neighbours keep their places.
class DisplayText {
public:
    struct Block {
        json::Span bytes; ///< without the line break
        int position = 0;
        int line = 1;
        bool oddQuotes = false;
        /// The spaces shown before it.
        uint8_t indent = 0;
        /// The line breaks that are packed inside it.
        uint16_t packed = 0;

        int lastLine() const { return line + packed; }
    };

    /// How to bring the display up to date: what lay from `start` to `end` is now `text`.
    struct Patch {
        int start = 0;
        int end = 0;
        QString text;
    };

    const std::string& text() const { return m_text; }
    /// Gives the breaks for the text as it is after an edit.
    using Breaker = std::function<std::vector<json::Break>(std::string_view)>;
    /// With no `breaker`, the breaks move with the text.
    Patch apply(const json::Edit& edit, const Breaker& breaker = {});
    /// Makes what is typed at a break join the line before it, as it always does before a closing bracket.
    void typeBeforeBreakAt(size_t offset);
    bool isIndented() const { return !m_breaks.empty(); }

    size_t blockCount() const { return m_blocks.size(); }
    const Block& block(size_t number) const { return m_blocks[number]; }
    /// Whether the block carries on the line of the one before.
    bool isContinuation(size_t number) const
    {
        return number > 0 && m_blocks[number - 1].lastLine() == m_blocks[number].line;
    }
    /// By the count of double quotes before it on its line.
    bool startsInString(size_t number) const;
    size_t blockAt(size_t offset) const;

    int positionOf(size_t offset) const;
    /// The same, but a cursor before a closing bracket stays on the line of the last value, where typing goes.
    int cursorPositionOf(size_t offset) const;
    size_t offsetAt(int position) const;
    /// The column of each byte of a block, and of its end.
    std::vector<int> columns(size_t number) const;
    /// The display between two positions, with "\n" between blocks.
    QString display(int start, int end) const;
    int length() const { return m_length; }

private:
    size_t blockAtPosition(int position) const;
    void render(const Block& block, QString& out, std::vector<int>* columns = nullptr) const;
    void moveBreaks(const json::Edit& edit);
    std::vector<json::Break>::const_iterator breakFrom(size_t offset) const;
    std::vector<Block> split(json::Span bytes, Block first, QString& rendered) const;

    std::string m_text;
    std::vector<Block> m_blocks{1};
    std::vector<json::Break> m_breaks;
    int m_length = 0;
};

} // namespace mendbench::ui
