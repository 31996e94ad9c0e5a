#include "ui/editor/display_text.h"

#include <span>

namespace mendbench::ui {
namespace {

using namespace json;

constexpr size_t usualBlock = 1000;
constexpr size_t longestBlock = 1500;
constexpr size_t largestUnpacked = 2'000'000;

char32_t shownAs(Character character)
{
    constexpr char32_t controlPictures = 0x2400;
    const char32_t code = character.code;
    if (code == '\n')
        return QChar::LineSeparator;
    if (code < 0x20 && code != '\t')
        return controlPictures + code;
    // Qt takes these for line breaks, frames and embedded objects.
    if (code == 0x2028 || code == 0x2029)
        return U'¶';
    return code == 0xFDD0 || code == 0xFDD1 || code == 0xFFFC ? 0xFFFD : code;
}

/// Near the usual length, after a comma or space if there is one.
size_t softBreak(std::string_view text, size_t start)
{
    const std::string_view tail = text.substr(start + usualBlock - 200, 200);
    for (const std::string_view mark : {", ", ",", " "}) {
        if (const size_t found = tail.rfind(mark); found != std::string_view::npos)
            return start + usualBlock - 200 + found + mark.size();
    }
    size_t end = start + usualBlock;
    while (isContinuationByte(text[end]) && end < start + usualBlock + 3)
        ++end;
    return end;
}

bool hasOddQuotes(std::string_view text)
{
    bool odd = false;
    for (size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1)
        odd ^= text[at] == '"';
    return odd;
}

} // namespace

void DisplayText::render(const Block& block, QString& out, std::vector<int>* columns) const
{
    const std::string_view source = block.bytes.in(m_text);
    const qsizetype base = out.size();
    out.resize(base + block.indent, ' ');
    bool rightToLeft = false;
    for (size_t at = 0; at < source.size();) {
        const auto isPlain = [&](char c) { return isAscii(c) && !isControl(c) && !(rightToLeft && isOneOf(c, "\"'")); };
        const auto run = std::find_if_not(source.begin() + at, source.end(), isPlain) - (source.begin() + at);
        for (int i = 0; columns && i < run; ++i)
            columns->push_back(static_cast<int>(out.size() - base) + i);
        out += QLatin1String(source.data() + at, run);
        at += run;
        if (at == source.size())
            break;

        const Character character =
            source.substr(at).starts_with("\r\n") ? Character{'\n', 2} : characterAt(source, at);
        if (columns)
            columns->insert(columns->end(), character.size, static_cast<int>(out.size() - base));
        out += QStringView(QChar::fromUcs4(shownAs(character)));
        const QChar::Direction direction = QChar::direction(character.code);
        rightToLeft |= direction == QChar::DirR || direction == QChar::DirAL;
        // A quote inside a word closes nothing, even where a diff shows it next to its escaped form.
        const size_t next = at + (source.substr(at + 1).starts_with("\\\"") ? 3 : 1);
        if (rightToLeft && isOneOf(source[at], "\"'") && !isWordByte(byteAt(source, next)) &&
            byteAt(source, at - 1) != '\\') {
            out += QChar(0x200E);
            rightToLeft = false;
        }
        at += character.size;
    }
    if (columns)
        columns->push_back(static_cast<int>(out.size() - base));
}

std::vector<DisplayText::Block> DisplayText::split(Span bytes, Block first, QString& rendered) const
{
    std::vector<Block> blocks;
    rendered.reserve(static_cast<qsizetype>(bytes.size()));
    auto next = breakFrom(bytes.start);
    for (size_t start = bytes.start;; rendered += '\n') {
        const bool startsLine = start == 0 || isOneOf(m_text[start - 1], "\r\n");
        int indent = 0;
        for (; next != m_breaks.end() && next->offset <= start; ++next)
            indent = next->offset == start && !startsLine ? 2 * next->depth : 0;
        const size_t limit = next != m_breaks.end() ? std::min(next->offset, bytes.end) : bytes.end;
        size_t end = start;
        uint16_t packed = 0;
        // Whole lines are packed up to the usual length; a lone CR always ends a block.
        if (const std::string_view some = Span{start, std::min(limit, start + usualBlock)}.in(m_text);
            m_text.size() > largestUnpacked && start + usualBlock < limit && some.contains('\n')) {
            for (size_t at = 0; at < some.size() && (some[at] != '\r' || byteAt(some, at + 1) == '\n'); ++at) {
                if (some[at] == '\n')
                    end = start + at - (byteAt(some, at - 1) == '\r' ? 1 : 0);
            }
            packed = static_cast<uint16_t>(std::ranges::count(Span{start, end}.in(m_text), '\n'));
        }
        while (end < limit && end - start <= longestBlock && m_text[end] != '\n' && m_text[end] != '\r')
            ++end;
        const bool overlong = end - start > longestBlock;
        const bool soft = overlong || !isOneOf(byteAt(m_text, end), "\r\n");
        end = overlong ? softBreak(m_text, start) : end;
        blocks.push_back({{start, end},
                          first.position + static_cast<int>(rendered.size()),
                          first.line,
                          hasOddQuotes(Span{start, end}.in(m_text)),
                          static_cast<uint8_t>(indent),
                          packed});
        render(blocks.back(), rendered);
        if (end == bytes.end)
            return blocks;
        first.line += packed + (soft ? 0 : 1);
        start = soft ? end : end + (m_text[end] == '\r' && end + 1 < bytes.end && m_text[end + 1] == '\n' ? 2 : 1);
    }
}

std::vector<Break>::const_iterator DisplayText::breakFrom(size_t offset) const
{
    return std::ranges::lower_bound(m_breaks, offset, {}, &Break::offset);
}

void DisplayText::typeBeforeBreakAt(size_t offset)
{
    if (const auto here = breakFrom(offset); here != m_breaks.end() && here->offset == offset)
        m_breaks[here - m_breaks.begin()].beforeCloser = true;
}

void DisplayText::moveBreaks(const Edit& edit)
{
    const auto isRemoved = [&](const Break& one) {
        return one.offset > edit.span.start && one.offset < edit.span.end + (one.beforeCloser ? 0 : 1);
    };
    // What is typed at a break belongs to the line after it, unless only a closing bracket is there.
    const auto moves = [&](const Break& one) { return one.offset >= edit.span.end + (one.beforeCloser ? 0 : 1); };
    std::erase_if(m_breaks, isRemoved);
    for (Break& one : m_breaks)
        one.offset += moves(one) ? edit.text.size() - edit.span.size() : 0;
}

DisplayText::Patch DisplayText::apply(const Edit& edit, const Breaker& breaker)
{
    const size_t growth = edit.text.size() - edit.span.size(); // wraps round when the text shrinks
    m_text.replace(edit.span.start, edit.span.size(), edit.text);
    bool whole = breaker && isIndented();
    if (breaker)
        m_breaks = breaker(m_text);
    else
        moveBreaks(edit);
    whole |= breaker && isIndented();

    // An edit at a block's edge may join it to its neighbour.
    size_t first = whole ? 0 : blockAt(edit.span.start);
    size_t last = whole ? m_blocks.size() - 1 : blockAt(edit.span.end);
    first -= first > 0 && edit.span.start == m_blocks[first].bytes.start ? 1 : 0;
    last += last + 1 < m_blocks.size() && edit.span.end >= m_blocks[last].bytes.end ? 1 : 0;
    Patch patch{m_blocks[first].position, last + 1 < m_blocks.size() ? m_blocks[last + 1].position - 1 : m_length, {}};
    const std::vector<Block> fresh =
        split({m_blocks[first].bytes.start, m_blocks[last].bytes.end + growth}, m_blocks[first], patch.text);
    const int shift = static_cast<int>(patch.text.size()) - (patch.end - patch.start);
    const int addedLines = fresh.back().lastLine() - m_blocks[last].lastLine();
    for (Block& later : std::span(m_blocks).subspan(last + 1)) {
        later.bytes = {later.bytes.start + growth, later.bytes.end + growth};
        later.position += shift;
        later.line += addedLines;
    }
    m_blocks.insert(m_blocks.erase(m_blocks.begin() + first, m_blocks.begin() + last + 1), fresh.begin(), fresh.end());
    m_length += shift;
    return patch;
}

bool DisplayText::startsInString(size_t number) const
{
    bool inString = false;
    for (; isContinuation(number); --number)
        inString ^= m_blocks[number - 1].oddQuotes;
    return inString;
}

size_t DisplayText::blockAt(size_t offset) const
{
    return std::ranges::upper_bound(m_blocks, offset, {}, [](const Block& block) { return block.bytes.start; }) -
           m_blocks.begin() - 1;
}

size_t DisplayText::blockAtPosition(int position) const
{
    return std::ranges::upper_bound(m_blocks, std::max(position, 0), {}, &Block::position) - m_blocks.begin() - 1;
}

std::vector<int> DisplayText::columns(size_t number) const
{
    std::vector<int> found;
    found.reserve(m_blocks[number].bytes.size() + 1);
    QString shown;
    render(m_blocks[number], shown, &found);
    return found;
}

int DisplayText::positionOf(size_t offset) const
{
    const size_t number = blockAt(offset);
    const Block& found = m_blocks[number];
    return found.position + columns(number)[std::min(offset, found.bytes.end) - found.bytes.start];
}

int DisplayText::cursorPositionOf(size_t offset) const
{
    const auto here = breakFrom(offset);
    const size_t number = blockAt(offset);
    const bool staysBehind = here != m_breaks.end() && here->offset == offset && here->beforeCloser &&
                             m_blocks[number].bytes.start == offset && isContinuation(number);
    return staysBehind ? m_blocks[number].position - 1 : positionOf(offset);
}

size_t DisplayText::offsetAt(int position) const
{
    const size_t number = blockAtPosition(position);
    const std::vector<int> all = columns(number);
    const size_t inside = std::ranges::lower_bound(all, position - m_blocks[number].position) - all.begin();
    return std::min(m_blocks[number].bytes.start + inside, m_blocks[number].bytes.end);
}

QString DisplayText::display(int start, int end) const
{
    const size_t first = blockAtPosition(start);
    QString out;
    for (size_t number = first; number <= blockAtPosition(end); ++number) {
        render(m_blocks[number], out);
        out += '\n';
    }
    return out.mid(start - m_blocks[first].position, end - start);
}

} // namespace mendbench::ui
