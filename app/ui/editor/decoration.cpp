#include "ui/editor/decoration.h"

#include "system/files.h"

#include <QCoreApplication>

namespace mendbench::ui {
namespace {

using namespace json;

/// Where the string that is open at `at` closes; `end` if it does not.
size_t closingQuote(std::string_view text, size_t at, size_t end)
{
    while (at < end && text[at] != '"' && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, end);
}

} // namespace

std::vector<Mark> marksFor(const schema::Judgement& judgement)
{
    std::vector<Mark> marks;
    const Look look = lookOf(judgement.verdict);
    for (const schema::Problem& problem : judgement.problems) {
        marks.push_back({problem.span, look.tone, Mark::Problem, look.name + ": " + system::toQString(problem.message),
                         look.iconName});
        if (problem.nearKey)
            marks.push_back({*problem.nearKey, look.tone, Mark::Problem, marks.back().tooltip});
    }
    const QString hint =
        QCoreApplication::translate("Marks", R"(Hint: this reads as a control character. A backslash is written \\.)");
    for (const Span span :
         std::span(judgement.hints).first(std::min(judgement.hints.size(), schema::maxListedProblems)))
        marks.push_back({span, Tone::Accent, Mark::Problem, hint, "info"});
    return marks;
}

std::vector<Mark> marksFor(const std::vector<repair::Change>& changes)
{
    std::vector<Mark> marks;
    for (const repair::Change& change : changes) {
        const Look look = lookOf(change.kind);
        if (change.afterSpan && change.kind != repair::ChangeKind::Form)
            marks.push_back({*change.afterSpan, look.tone, change.faithful() ? Mark::Added : Mark::Problem,
                             look.name + ": " + QString::fromStdString(change.note), look.iconName});
    }
    return marks;
}

std::vector<Mark> marksFor(const std::vector<schema::Diagnostic>& diagnostics)
{
    std::vector<Mark> marks;
    marks.reserve(diagnostics.size());
    for (const auto& [span, message, warning] : diagnostics)
        marks.push_back({span, warning ? Tone::Shape : Tone::Syntax, Mark::Problem, system::toQString(message),
                         warning ? "warning" : "failed"});
    return marks;
}

Decorator::Decorator(const DisplayText& text, Language language, const std::vector<Mark>& marks, size_t firstBlock,
                     size_t lastBlock)
    : m_text(text)
    , m_language(language)
    , m_inString(text.startsInString(firstBlock))
{
    const Span inView{text.block(firstBlock).bytes.start, text.block(lastBlock).bytes.end};
    for (const Mark& mark : marks) {
        if (mark.span.start <= inView.end && mark.span.end >= inView.start)
            m_marks.push_back(&mark);
    }
}

void Decorator::add(Span span, const QTextCharFormat& format)
{
    const int start = m_columns[std::clamp(span.start, m_bytes.start, m_bytes.end) - m_bytes.start];
    const int end = m_columns[std::clamp(span.end, m_bytes.start, m_bytes.end) - m_bytes.start];
    if (end > start)
        m_formats.append({start, end - start, format});
}

void Decorator::addColour(Span span, Tone tone)
{
    const auto [format, added] = m_colours.try_emplace(tone);
    if (added)
        format->second.setForeground(colour(tone));
    add(span, format->second);
}

void Decorator::colourJson(Span bytes)
{
    const std::string_view text = m_text.text();
    for (size_t at = bytes.start, end = 0; at < bytes.end; at = end) {
        end = at + 1;
        if (m_inString || text[at] == '"') {
            const size_t close = closingQuote(text, m_inString ? at : at + 1, bytes.end);
            m_inString = close == bytes.end;
            end = std::min(close + 1, bytes.end);
            addColour({at, end}, byteAt(text, end) == ':' ? Tone::Key : Tone::String);
        } else if (isWordByte(text[at]) || text[at] == '-') {
            while (end < bytes.end && (isWordByte(text[end]) || isOneOf(text[end], ".+-")))
                ++end;
            if (const std::string_view word = Span{at, end}.in(text);
                isNumber(word) || isOneOf(word, {"true", "false", "null"}))
                addColour({at, end}, Tone::Number);
        }
    }
}

void Decorator::colourTemplate(Span bytes)
{
    const std::string_view text = std::string_view(m_text.text()).substr(0, bytes.end);
    for (size_t at = text.find("{{", bytes.start); at != std::string_view::npos; at = text.find("{{", at + 2)) {
        if (const size_t end = text.find("}}", at); end != std::string_view::npos)
            addColour({at, end + 2}, isOneOf(byteAt(text, at + 2), "#^/") ? Tone::Semantic : Tone::Accent);
    }
}

QList<QTextLayout::FormatRange> Decorator::formatsOf(size_t block)
{
    m_bytes = m_text.block(block).bytes;
    m_columns = m_text.columns(block);
    m_inString = m_inString && m_text.isContinuation(block);
    if (m_language == Language::Json)
        colourJson(m_bytes);
    else if (m_language == Language::Template)
        colourTemplate(m_bytes);
    for (const Mark* mark : m_marks) {
        if (mark->span.start > m_bytes.end || mark->span.end < m_bytes.start)
            continue;
        QTextCharFormat format;
        format.setBackground(wash(mark->tone, 0.17));
        if (mark->style == Mark::Problem) {
            format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
            format.setUnderlineColor(colour(mark->tone));
        } else {
            format.setForeground(colour(mark->tone));
            format.setFontStrikeOut(mark->style == Mark::Removed);
            format.setFontUnderline(mark->style == Mark::Added);
        }
        // A line break or an empty span has nothing to underline, so the character before it stands in.
        const bool unseen = mark->style == Mark::Problem && mark->span.start == m_bytes.end && m_bytes.size() > 0 &&
                            (block + 1 == m_text.blockCount() || !m_text.isContinuation(block + 1));
        add(unseen ? Span{m_bytes.end - 1, m_bytes.end} : mark->span, format);
    }
    return std::exchange(m_formats, {});
}

std::optional<size_t> matchingBracket(std::string_view text, size_t offset)
{
    if (!isOneOf(byteAt(text, offset), "{}[]"))
        return std::nullopt;
    std::vector<size_t> open;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            at = closingQuote(text, at + 1, text.size());
        } else if (c == '{' || c == '[') {
            open.push_back(at);
        } else if ((c == '}' || c == ']') && !open.empty()) {
            if (at == offset || open.back() == offset)
                return text[open.back()] + 2 == c ? std::optional(at + open.back() - offset) : std::nullopt;
            open.pop_back();
        }
    }
    return std::nullopt;
}

} // namespace mendbench::ui
