#include "json/recover/backslashes.h"

#include <charconv>
#include <optional>

namespace mendbench::json {
namespace recovery {
namespace {

std::string_view lettersAt(std::string_view text, size_t at)
{
    size_t end = at;
    while (isLetter(byteAt(text, end)))
        ++end;
    return text.substr(std::min(at, text.size()), end - at);
}

bool hexAt(std::string_view text, size_t at, size_t count)
{
    return at + count <= text.size() && std::ranges::all_of(text.substr(at, count), isHex);
}

bool isJsonEscape(std::string_view text, size_t at)
{
    const char name = byteAt(text, at + 1);
    static constexpr ByteSet names([](char c) { return isOneOf(c, "\"\\/bfnrt"); });
    return name == 'u' ? hexAt(text, at + 2, 4) : names.has(name);
}

/// LaTeX commands that begin like \n, \r or \t, and whose remaining letters are no word.
bool isSurelyLatex(std::string_view word, char next)
{
    if (word.size() < 2 || !isOneOf(word[0], "nrt"))
        return false;
    if (isOneOf(word, {"text", "tag", "ref", "rm", "tt", "rule"}))
        return next == '{';
    if (word == "right")
        return isOneOf(next, ")]\\|.}>([");
    for (const std::string_view stem : {"times", "theta", "triangle", "rightarrow", "rightleft", "textbf", "textit",
                                        "textrm", "texttt", "textsf", "textsc", "textstyle", "textcolor", "textsuper",
                                        "textsub", "textnormal", "textdegree", "newcommand", "renewcommand"}) {
        if (word.starts_with(stem))
            return true;
    }
    return isOneOf(word, {"tfrac",     "tbinom",   "tilde",    "therefore", "tanh",     "tau",     "nabla",
                          "neq",       "notin",    "nleq",     "ngeq",      "nmid",     "nexists", "nsubseteq",
                          "nparallel", "nonumber", "noindent", "newline",   "nolimits", "rangle",  "rfloor",
                          "rceil",     "rbrace",   "rbrack",   "rvert",     "rVert",    "rho"});
}

/// Those that could as well be a tab or line break before a word; they need a formula around them.
bool mayBeLatex(std::string_view word)
{
    return isOneOf(word, {"to", "top", "tan", "text", "tiny", "right", "rm", "ne", "neg", "nu", "ni", "not"});
}

/// Whether a JSON string has any escape but those of a quote and a backslash, which cannot be misread.
bool hasLetterEscape(std::string_view source)
{
    size_t at = source.find('\\');
    while (at != std::string_view::npos && isOneOf(source[at + 1], "\"\\"))
        at = source.find('\\', at + 2);
    return at != std::string_view::npos;
}

class StringReader {
public:
    StringReader(std::string_view content, bool python)
        : m_text(content)
        , m_python(python)
    {
        for (size_t at = m_text.find('\\'); at != std::string_view::npos; at = m_text.find('\\', at + 2)) {
            const std::string_view word = lettersAt(m_text, at + 1);
            m_hasRefused |= !isJsonEscape(m_text, at) || byteAt(m_text, at + 1) == '\\';
            if (isJsonEscape(m_text, at))
                m_unescaped |= isCommand(at, word);
            else
                m_unescaped |= !isOneOf(byteAt(m_text, at + 1), "'_") && pythonEscapeSize(at) == 0;
            m_pattern |= word.size() == 1 && isOneOf(word[0], "dwsDWS") && isOneOf(byteAt(m_text, at + 2), "+*{?]");
        }
        m_pattern = m_pattern && !m_text.contains(' ');
    }

    std::vector<BackslashFault> read()
    {
        static constexpr ByteSet notable([](char c) { return isOneOf(c, "\\$"); });
        for (size_t at = 0; (at = m_inPath ? at : notable.findIn(m_text, at)) < m_text.size(); ++at) {
            const char c = m_text[at];
            if (c == '\\')
                at = backslash(at);
            else if (c == '$')
                m_inFormula = m_inFormula ? false : !isDigit(byteAt(m_text, at + 1)) || m_unescaped;
            else if (m_inPath && endsPath(at))
                m_inPath = false;
        }
        return std::move(m_faults);
    }

private:
    /// Nobody writes a backspace or form feed before a letter.
    bool isCommand(size_t at, std::string_view word) const
    {
        return (word.size() > 1 && isOneOf(word[0], "bf")) || isSurelyLatex(word, byteAt(m_text, at + 1 + word.size()));
    }

    size_t pythonEscapeSize(size_t at) const
    {
        const char name = byteAt(m_text, at + 1);
        const size_t digits = name == 'x' ? 2 : name == 'U' && m_text.substr(at + 2).starts_with("000") ? 8 : 0;
        return m_python && digits > 0 && hexAt(m_text, at + 2, digits) ? digits + 2 : 0;
    }

    bool followsExtension(size_t at) const
    {
        size_t start = at;
        while (at - start < 5 && (isLetter(byteAt(m_text, start - 1)) || isDigit(byteAt(m_text, start - 1))))
            --start;
        return start < at && byteAt(m_text, start - 1) == '.' && isLetter(m_text[start]) &&
               isWordByte(byteAt(m_text, start - 2));
    }

    bool endsPath(size_t at) const
    {
        const char c = m_text[at];
        return isControl(c) || isOneOf(c, "\"<>|*?,;:") ||
               (c == ' ' && (followsExtension(at) || m_text[at - 1] == '.'));
    }

    /// The single backslashes from `at` to the next space, and whether JSON refuses any of them.
    std::pair<size_t, bool> separatorsFrom(size_t at) const
    {
        constexpr size_t longestPath = 260;
        static constexpr ByteSet notable([](char c) { return isSpace(c) || isOneOf(c, "${}^=+([\\"); });
        const std::string_view near = m_text.substr(0, at + longestPath);
        size_t count = 0;
        bool refused = false;
        for (; (at = notable.findIn(near, at)) < near.size() && !isSpace(near[at]); ++at) {
            if (near[at] != '\\' || byteAt(m_text, at + 1) == '\\')
                return {0, false};
            ++count;
            refused |= !isJsonEscape(m_text, at) && isWordByte(byteAt(m_text, at + 1));
        }
        return {count, refused};
    }

    bool startsPath(size_t at) const
    {
        const char next = byteAt(m_text, at + 1);
        const char before = byteAt(m_text, at - 1);
        const bool drive = before == ':' && isLetter(byteAt(m_text, at - 2)) && !isWordByte(byteAt(m_text, at - 3)) &&
                           byteAt(m_text, at - 3) != '\\';
        if (drive && next != '\\') {
            // "Option C:\nThe" and "C:\new" differ only in what follows.
            if (next != 'n')
                return next != '"' || at + 1 == m_text.size();
            const bool lower = isLower(byteAt(m_text, at + 2)) && !isOneOf(m_text[at - 2], "AQaq");
            return lower && (at == 2 || separatorsFrom(at).second);
        }
        if (m_inFormula || !(isWordByte(before) || isOneOf(before, ".%~")))
            return false;
        if (next == 'n' && !isLower(byteAt(m_text, at + 2)))
            return false;
        const bool dotted =
            before == '.' && (at == 1 || isOneOf(m_text[at - 2], ". ")) && isLetter(next) && (at < 3 || next != 'n');
        if (dotted || !m_hasRefused)
            return dotted;
        const auto [count, refused] = separatorsFrom(at);
        return refused && count > 1;
    }

    bool startsShare(size_t at) const
    {
        if (!isWordByte(byteAt(m_text, at + 2)) || (at > 0 && m_text[at - 1] != ' ') || m_inFormula)
            return false;
        const auto [count, refused] = separatorsFrom(at + 2);
        return count > 0 && (refused || (at == 0 && count > 1 && !m_text.contains(' ')));
    }

    void keep(size_t at)
    {
        const size_t letters = std::min<size_t>(lettersAt(m_text, at + 1).size(), 20);
        const size_t end =
            at + 1 + std::max(letters, isControl(byteAt(m_text, at + 1)) ? 0 : characterAt(m_text, at + 1).size);
        m_faults.push_back({isJsonEscape(m_text, at) ? Fault::LostBackslash : Fault::InvalidEscape,
                            {at, end},
                            {{at, at + 1}, R"(\\)"}});
    }

    size_t rewritePythonEscape(size_t at, size_t size)
    {
        uint32_t code = 0;
        std::from_chars(m_text.data() + at + 2, m_text.data() + at + size, code, 16);
        std::string character;
        appendUtf8(character, code);
        const std::string quoted = quote(character);
        const Span span{at, at + size};
        m_faults.push_back({Fault::ForeignEscape, span, {span, quoted.substr(1, quoted.size() - 2)}});
        return span.end - 1;
    }

    /// Returns the last byte that belongs to the backslash at `at`.
    size_t backslash(size_t at)
    {
        const char next = byteAt(m_text, at + 1);
        if (next == '\\') {
            if (!m_inPath && startsShare(at)) {
                m_faults.push_back({Fault::LostBackslash, {at, at + 2}, {{at, at + 2}, R"(\\\\)"}});
                m_inPath = true;
            }
            return at + 1;
        }
        const bool lineBreak = next == 'n' && (followsExtension(at) || !isLower(byteAt(m_text, at + 2)));
        m_inPath = m_inPath ? !lineBreak && next != '"' : startsPath(at);
        if (isOneOf(next, "([)]"))
            m_inFormula = isOneOf(next, "([");
        const std::string_view word = lettersAt(m_text, at + 1);

        if (m_inPath && next != '\'') {
            keep(at);
            return at + 1;
        }
        if (isJsonEscape(m_text, at)) {
            const bool formula = mayBeLatex(word) && (m_inFormula || (m_unescaped && next != 'n'));
            if (isCommand(at, word) || formula || (m_unescaped && isOneOf(next, m_pattern ? "bfnrt" : "bf")))
                keep(at);
            else if (next == 'n')
                m_inFormula = m_inFormula && m_unescaped && !word.empty();
        } else if (next == '\'' || (next == '_' && !m_unescaped && !m_inFormula)) {
            m_faults.push_back({Fault::NeedlessEscape, {at, at + 2}, {{at, at + 1}, {}}});
        } else if (const size_t size = pythonEscapeSize(at); size > 0 && !m_unescaped) {
            return rewritePythonEscape(at, size);
        } else {
            keep(at);
        }
        return at + 1;
    }

    std::string_view m_text;
    bool m_python;
    bool m_unescaped = false;  ///< the writer evidently does not escape backslashes
    bool m_pattern = false;    ///< the whole string is a regular expression
    bool m_hasRefused = false; ///< some backslash may start no JSON escape
    bool m_inFormula = false;
    bool m_inPath = false;
    std::vector<BackslashFault> m_faults;
};

} // namespace

std::vector<BackslashFault> readBackslashes(std::string_view text, Span content, bool python)
{
    std::vector<BackslashFault> faults = StringReader(content.in(text), python).read();
    for (BackslashFault& found : faults) {
        for (Span* span : {&found.span, &found.edit.span})
            *span = {span->start + content.start, span->end + content.start};
    }
    return faults;
}

bool startsWithDrive(std::string_view content)
{
    return isLetter(byteAt(content, 0)) && content.substr(1).starts_with(":\\") && byteAt(content, 3) != '\\';
}

} // namespace recovery

std::vector<Span> suspectEscapes(const Document& document)
{
    std::vector<Span> spans;
    for (const Value* node = &document.root(); node != document.root().after(); ++node) {
        if (!node->isString() || node->text().size() + 2 == node->span().size() ||
            !recovery::hasLetterEscape(document.source(*node)))
            continue;
        for (const auto& found :
             recovery::readBackslashes(document.text(), {node->span().start + 1, node->span().end - 1}, false))
            spans.push_back(found.span);
    }
    return spans;
}

} // namespace mendbench::json
