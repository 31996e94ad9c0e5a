#pragma once

#include "json/edit.h"

#include <QString>

namespace mendbench::ui {

/// The real text of an editor, and how it is laid out in blocks for display. This is the one place where UTF-8 offsets
/// and Qt's UTF-16 positions meet. The display differs from the text in ways that must never reach it:
/// - a long line is split into blocks, since Qt lays out a whole block for each keystroke;
/// - CR and CRLF are one block break, and characters that Qt would obey or drop are shown as symbols;
/// - a left-to-right mark follows each right-to-left string, so that neighbours keep their places.
class DisplayText {
public:
    struct Block {
        json::Span bytes; ///< without the line break
        int position = 0;
        int line = 1;
        bool oddQuotes = false;
    };

    /// How to bring the display up to date: what lay from `start` to `end` is now `text`.
    struct Patch {
        int start = 0;
        int end = 0;
        QString text;
    };

    const std::string& text() const { return m_text; }
    Patch apply(const json::Edit& edit);

    size_t blockCount() const { return m_blocks.size(); }
    const Block& block(size_t number) const { return m_blocks[number]; }
    /// Whether the block carries on the line of the one before.
    bool isContinuation(size_t number) const
    {
        return number > 0 && m_blocks[number - 1].line == m_blocks[number].line;
    }
    /// By the count of double quotes before it on its line.
    bool startsInString(size_t number) const;
    size_t blockAt(size_t offset) const;

    int positionOf(size_t offset) const;
    size_t offsetAt(int position) const;
    /// The column of each byte of a block, and of its end.
    std::vector<int> columns(size_t number) const;
    /// The display between two positions, with "\n" between blocks.
    QString display(int start, int end) const;
    int length() const { return m_length; }

private:
    size_t blockAtPosition(int position) const;
    void render(json::Span bytes, QString& out, std::vector<int>* columns = nullptr) const;
    std::vector<Block> split(json::Span bytes, Block first, QString& rendered) const;

    std::string m_text;
    std::vector<Block> m_blocks{1};
    int m_length = 0;
};

} // namespace mendbench::ui
