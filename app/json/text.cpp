#include "json/text.h"

#include "json/string_scan.h"

#include <simdjson.h>
#include <unicode/uchar.h>

#include <numeric>
#include <ranges>

namespace mendbench::json {

Character characterAt(std::string_view text, size_t offset)
{
    if (offset >= text.size())
        return {};
    const auto lead = static_cast<unsigned char>(text[offset]);
    if (lead < 0x80)
        return {lead, 1};
    constexpr Character invalid{0xFFFD, 1, false};
    if (lead < 0xC2 || lead > 0xF4)
        return invalid;
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    char32_t code = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; ++i) {
        const char next = byteAt(text, offset + i);
        if (!isContinuationByte(next))
            return invalid;
        code = code << 6 | (next & 0x3F);
    }
    const char32_t smallest = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    if (code < smallest || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return invalid;
    return {code, size};
}

void appendUtf8(std::string& out, char32_t code)
{
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; --i)
        out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

size_t countCharacters(std::string_view text)
{
    return text.size() - std::ranges::count_if(text, isContinuationByte);
}

bool isInvisible(char32_t code)
{
    return code == 0x0B || code == 0x0C || code == 0x85 || code == 0xA0 || code == 0xAD || code == 0x61C ||
           code == 0x1680 || code == 0x180E || (code >= 0x2000 && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202F) || (code >= 0x205F && code <= 0x2069) || code == 0x3000 || code == 0xFEFF;
}

bool isBlank(std::string_view text)
{
    for (size_t at = 0; at < text.size();) {
        const Character character = characterAt(text, at);
        if (!isSpace(text[at]) && !isInvisible(character.code))
            return false;
        at += character.size;
    }
    return true;
}

std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowerAscii(std::string_view text)
{
    std::string out(text);
    for (char& c : out)
        c = isUpper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
    return out;
}

std::string foldCase(std::string_view text)
{
    std::string out = lowerAscii(text);
    for (size_t at = 0; at < out.size(); ++at) {
        if (isAscii(out[at]) || isContinuationByte(out[at]))
            continue;
        const Character character = characterAt(out, at);
        std::string folded;
        appendUtf8(folded, u_foldCase(static_cast<UChar32>(character.code), U_FOLD_CASE_DEFAULT));
        if (folded.size() == character.size)
            out.replace(at, folded.size(), folded);
    }
    return out;
}

std::string withAsciiDigits(std::string_view text)
{
    constexpr std::u32string_view marks = U"−－٫．٬＋٪％：／";
    constexpr std::string_view plainMarks = "--..'+%%:/";
    std::string out;
    for (size_t at = 0; at < text.size();) {
        const Character character = characterAt(text, at);
        if (const int digit = u_charDigitValue(static_cast<UChar32>(character.code)); digit >= 0)
            out += static_cast<char>('0' + digit);
        else if (const size_t mark = marks.find(character.code); mark != std::u32string_view::npos)
            out += plainMarks[mark];
        else
            out += text.substr(at, character.size);
        at += character.size;
    }
    return out;
}

std::string shortened(std::string_view text, size_t limit)
{
    size_t at = 0;
    for (size_t count = 0; count < limit && at < text.size(); ++count)
        at += characterAt(text, at).size;
    return at == text.size() ? std::string(text) : concat(text.substr(0, at), "…");
}

std::pair<std::string, std::string> fromDifference(std::string_view left, std::string_view right, size_t context)
{
    const size_t shared = std::ranges::mismatch(left, right).in1 - left.begin();
    size_t from = shared > 2 * context && left != right ? shared - context : 0;
    while (from > 0 && isContinuationByte(left[from]))
        --from;
    const std::string_view lead = from > 0 ? "…" : "";
    return {concat(lead, left.substr(from)), concat(lead, right.substr(from))};
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string out;
    for (const std::string& part : parts)
        out.append(&part == parts.data() ? "" : separator).append(part);
    return out;
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
        lines.push_back(text.substr(0, end));
    lines.push_back(text);
    return lines;
}

std::string counted(size_t count, std::string_view noun, std::string_view plural)
{
    if (count != 1 && !plural.empty())
        return concat(std::to_string(count), " ", plural);
    return concat(std::to_string(count), " ", noun, count == 1 ? "" : "s");
}

size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<size_t> older(to.size() + 1);
    std::vector<size_t> previous(to.size() + 1);
    std::vector<size_t> row(to.size() + 1);
    std::ranges::iota(row, 0);
    for (size_t i = 1; i <= from.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

void appendQuoted(std::string& out, std::string_view text)
{
    static constexpr auto names = [] {
        std::array<char, 128> table{};
        for (const auto [byte, name] :
             std::views::zip(std::string_view("\"\\\n\r\t\b\f"), std::string_view("\"\\nrtbf")))
            table[static_cast<unsigned char>(byte)] = name;
        return table;
    }();
    constexpr std::string_view hex = "0123456789abcdef";
    const char* const end = text.data() + text.size();
    if ((text.size() > 16 || !std::ranges::all_of(text, isAscii)) && !simdjson::validate_utf8(text)) {
        std::string mended;
        for (size_t at = 0; at < text.size(); at += characterAt(text, at).size)
            appendUtf8(mended, characterAt(text, at).code);
        return appendQuoted(out, mended);
    }
    out += '"';
    for (const char* at = text.data(); at != end;) {
        const char* const stop = runEnd(at, end);
        out.append(at, stop - at);
        if (stop == end)
            break;
        out += '\\';
        if (names[static_cast<unsigned char>(*stop)])
            out += names[static_cast<unsigned char>(*stop)];
        else
            out.append({'u', '0', '0', hex[*stop >> 4], hex[*stop & 15]});
        at = stop + 1;
    }
    out += '"';
}

std::string quote(std::string_view text)
{
    std::string out;
    appendQuoted(out, text);
    return out;
}

Position PositionFinder::at(size_t offset)
{
    if (offset < m_offset)
        *this = PositionFinder(m_text);
    for (; m_offset < std::min(offset, m_text.size()); ++m_offset) {
        const char c = m_text[m_offset];
        if (c == '\n' || (c == '\r' && byteAt(m_text, m_offset + 1) != '\n'))
            m_position = {m_position.line + 1, 1};
        else if (!isContinuationByte(c))
            ++m_position.column;
    }
    return m_position;
}

} // namespace mendbench::json
