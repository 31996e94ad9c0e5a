#include "json/recover/reasoning.h"

#include <array>

namespace mendbench::json::recovery {
namespace {

struct Marks {
    std::string_view opening;
    std::string_view closing;
};

constexpr std::array reasoningMarks = std::to_array<Marks>({
    {"[THINK]", "[/THINK]"},
    {"<|channel|>analysis", "<|end|>"},
    {"<|channel>thought", "<channel|>"},
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|START_THINKING|>", "<|END_THINKING|>"},
});

/// Harmony's channels, as they read once a server has removed the special tokens.
constexpr Marks bareChannel{"analysis", "assistantfinal"};

size_t reasoningTagEnd(std::string_view text, size_t at, bool closing)
{
    const size_t end = tagEnd(text, at);
    if (end == at || (text[at + 1] == '/') != closing)
        return at;
    const std::string tag = lowerAscii(Span{at + (closing ? 2 : 1), end - 1}.in(text));
    const std::string_view name = std::string_view(tag).substr(tag.find(':') + 1); // after any namespace
    return isOneOf(name,
                   {"think", "thinking", "thought", "thoughts", "reasoning", "scratchpad", "reflection", "analysis"})
               ? end
               : at;
}

const Marks* marksAt(std::string_view text, size_t at)
{
    if (at == 0 && text.starts_with(bareChannel.opening) && isUpper(byteAt(text, bareChannel.opening.size())))
        return &bareChannel;
    const auto* found = std::ranges::find_if(
        reasoningMarks, [&](const Marks& marks) { return text.substr(at).starts_with(marks.opening); });
    return found == reasoningMarks.end() ? nullptr : found;
}

} // namespace

size_t reasoningStart(std::string_view text, size_t at)
{
    if (text[at] == 'a' && at > 0)
        return at;
    const Marks* marks = marksAt(text, at);
    return marks ? at + marks->opening.size() : reasoningTagEnd(text, at, false);
}

size_t reasoningEnd(std::string_view text, size_t open)
{
    if (const Marks* marks = marksAt(text, open)) {
        size_t close = text.find(marks->closing, open);
        if (close != std::string_view::npos)
            return close + marks->closing.size();
        close = marks == &bareChannel ? text.find("assistantcommentary") : close;
        return close == std::string_view::npos ? open : close;
    }
    for (size_t at = text.find('<', open + 1); at != std::string_view::npos; at = text.find('<', at + 1)) {
        if (const size_t end = reasoningTagEnd(text, at, true); end > at)
            return end;
    }
    return open;
}

size_t closingReasoningTagEnd(std::string_view text, size_t at)
{
    const std::string_view square = reasoningMarks[0].closing;
    return text.substr(at).starts_with(square) ? at + square.size() : reasoningTagEnd(text, at, true);
}

} // namespace mendbench::json::recovery
