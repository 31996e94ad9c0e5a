#include "ui/editor/display_text.h"

namespace mendbench::ui {
namespace {

using namespace json;

constexpr size_t usualBlock = 1000;
constexpr size_t longestBlock = 1500;

char32_t shownAs(Character character)
{
    constexpr char32_t controlPictures = 0x2400;
    const char32_t code = character.code;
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

void DisplayText::render(Span bytes, QString& out, std::vector<int>* columns) const
{
    const std::string_view source = bytes.in(m_text);
    const qsizetype base = out.size();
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

        const Character character = characterAt(source, at);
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
    for (size_t start = bytes.start;; rendered += '\n') {
        size_t end = start;
        while (end < bytes.end && end - start <= longestBlock && m_text[end] != '\n' && m_text[end] != '\r')
            ++end;
        const bool soft = end - start > longestBlock;
        end = soft ? softBreak(m_text, start) : end;
        blocks.push_back({{start, end},
                          first.position + static_cast<int>(rendered.size()),
                          first.line,
                          hasOddQuotes(Span{start, end}.in(m_text))});
        render({start, end}, rendered);
        if (end == bytes.end)
            return blocks;
        first.line += soft ? 0 : 1;
        start = soft ? end : end + (m_text[end] == '\r' && end + 1 < bytes.end && m_text[end + 1] == '\n' ? 2 : 1);
    }
}

DisplayText::Patch DisplayText::apply(const Edit& edit)
{
    // An edit at a block's edge may join it to its neighbour.
    size_t first = blockAt(edit.span.start);
    size_t last = blockAt(edit.span.end);
    first -= first > 0 && edit.span.start == m_blocks[first].bytes.start ? 1 : 0;
    last += last + 1 < m_blocks.size() && edit.span.end >= m_blocks[last].bytes.end ? 1 : 0;
    Patch patch{m_blocks[first].position, last + 1 < m_blocks.size() ? m_blocks[last + 1].position - 1 : m_length, {}};

    const size_t growth = edit.text.size() - edit.span.size(); // wraps round when the text shrinks
    m_text.replace(edit.span.start, edit.span.size(), edit.text);
    const std::vector<Block> fresh =
        split({m_blocks[first].bytes.start, m_blocks[last].bytes.end + growth}, m_blocks[first], patch.text);
    const int shift = static_cast<int>(patch.text.size()) - (patch.end - patch.start);
    const int addedLines = fresh.back().line - m_blocks[last].line;
    for (size_t i = last + 1; i < m_blocks.size(); ++i)
        m_blocks[i] = {{m_blocks[i].bytes.start + growth, m_blocks[i].bytes.end + growth},
                       m_blocks[i].position + shift,
                       m_blocks[i].line + addedLines,
                       m_blocks[i].oddQuotes};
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
    render(m_blocks[number].bytes, shown, &found);
    return found;
}

int DisplayText::positionOf(size_t offset) const
{
    const size_t number = blockAt(offset);
    const Block& found = m_blocks[number];
    return found.position + columns(number)[std::min(offset, found.bytes.end) - found.bytes.start];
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
        render(m_blocks[number].bytes, out);
        out += '\n';
    }
    return out.mid(start - m_blocks[first].position, end - start);
}

} // namespace mendbench::ui
