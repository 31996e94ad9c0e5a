#pragma once

#include "ui/common/looks.h"
#include "ui/editor/display_text.h"

#include <QTextLayout>

namespace mendbench::ui {

enum class Language : uint8_t { Json, Template, Plain };

struct Mark {
    enum Style : uint8_t { Problem, Added, Removed };

    json::Span span;
    Tone tone = Tone::Syntax;
    Style style = Problem;
    QString tooltip;
    /// Shown in the gutter, if not empty.
    QString iconName;
};

/// The marks for a judgement's problems and hints.
std::vector<Mark> marksFor(const schema::Judgement& judgement);
/// For the final output.
std::vector<Mark> marksFor(const std::vector<repair::Change>& changes);
std::vector<Mark> marksFor(const std::vector<schema::Diagnostic>& diagnostics);

/// Works out the colours and marks of consecutive blocks, so that only those in view cost anything.
class Decorator {
public:
    Decorator(const DisplayText& text, Language language, const std::vector<Mark>& marks, size_t firstBlock,
              size_t lastBlock);

    /// Call it for each block in turn.
    QList<QTextLayout::FormatRange> formatsOf(size_t block);

private:
    void colourJson(json::Span bytes);
    void colourTemplate(json::Span bytes);
    void addColour(json::Span span, Tone tone);
    void add(json::Span span, const QTextCharFormat& format);

    const DisplayText& m_text;
    Language m_language;
    bool m_inString;
    std::vector<const Mark*> m_marks;
    json::Span m_bytes;
    std::vector<int> m_columns;
    std::map<Tone, QTextCharFormat> m_colours;
    QList<QTextLayout::FormatRange> m_formats;
};

/// The offset of the bracket that matches the one at `offset`, if there is one outside strings.
std::optional<size_t> matchingBracket(std::string_view text, size_t offset);

} // namespace mendbench::ui
