#include "ui/editor/typing.h"

#include <QKeyEvent>

namespace mendbench::ui {
namespace {

using json::Span;

/// In the text's own style, with the indent of the line that it ends.
std::string lineBreakAt(std::string_view text, size_t at)
{
    const size_t lineStart = text.substr(0, at).rfind('\n') + 1;
    const size_t indent = std::min(text.find_first_not_of(" \t", lineStart), at) - lineStart;
    return json::concat(!text.contains("\r\n") ? "\n" : "\r\n", text.substr(lineStart, indent));
}

Span characterAfter(std::string_view text, size_t at)
{
    return {at, at + (text.substr(at).starts_with("\r\n") ? 2 : json::characterAt(text, at).size)};
}

Span characterBefore(std::string_view text, size_t at)
{
    for (size_t size = std::min<size_t>(4, at); size > 1; --size) {
        if (characterAfter(text, at - size).end == at)
            return {at - size, at};
    }
    return {at - std::min<size_t>(at, 1), at};
}

} // namespace

std::optional<json::Edit> editForKey(const QKeyEvent& key, std::string_view text, Span selection)
{
    switch (key.key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return json::Edit{selection, lineBreakAt(text, selection.start)};
    case Qt::Key_Backspace:
        return json::Edit{selection.size() > 0 ? selection : characterBefore(text, selection.start)};
    case Qt::Key_Delete:
        if (key.matches(QKeySequence::Cut))
            return std::nullopt;
        return json::Edit{selection.size() > 0 ? selection : characterAfter(text, selection.end)};
    default:
        if (key.text().isEmpty() || !key.text()[0].isPrint())
            return std::nullopt;
        return json::Edit{selection, key.text().toStdString()};
    }
}

} // namespace mendbench::ui
