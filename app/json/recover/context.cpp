#include "json/recover/context.h"

namespace mendbench::json::recovery {
namespace {

/// A comment can follow a value, but "#top" right after a quote, or one that ends as a string does, is more of the
/// string.
bool isMoreOfString(std::string_view text, Span gap, bool afterQuote)
{
    const std::string_view line = gap.in(text).substr(0, gap.in(text).find('\n'));
    if (afterQuote && (line.starts_with('#') || (line.starts_with("//") && !isSpace(byteAt(line, 2)))))
        return true;
    const size_t quote = line.rfind('"');
    return quote != std::string_view::npos && line.find_first_not_of(" \r,]}", quote + 1) == std::string_view::npos;
}

Fit fitOfKey(const Context& context, const KeyToken& key, size_t depth, bool onNewLine)
{
    const std::string_view name = key.name.in(context.text);
    const bool awaited = depth > 0 && context.open[depth - 1].awaits(name);
    if (!key.opened && !awaited && !startsValue(context.text, skipGap(context.text, key.valueAt)))
        return Fit::None;
    return awaited || (onNewLine && key.opened) ? Fit::Convincing : Fit::Plausible;
}

} // namespace

Fit Context::fitAfterValue(size_t at) const
{
    constexpr size_t mostClosers = 32;
    const size_t valueEnd = at;
    size_t depth = open.size();
    size_t closers = 0;
    size_t commas = 0;
    size_t previousEnd = at;
    for (;; at += symbolAt(text, at).size) {
        previousEnd = at;
        const size_t next = skipGap(text, at);
        if (next > at && isMoreOfString(text, {at, next}, at == valueEnd))
            return Fit::None;
        at = next;
        const Symbol symbol = symbolAt(text, at);
        if (closers == mostClosers || commas > 3)
            return Fit::Plausible;
        if (isCloser(symbol)) {
            ++closers;
            commas = 0;
            depth -= depth > 0 ? 1 : 0;
        } else if (symbol.ascii == ',' || symbol.ascii == ';') {
            ++commas;
        } else {
            break;
        }
    }
    const bool onNewLine = breaksLine(text, {previousEnd, at});
    if (at >= text.size())
        return closers > 0 || onNewLine ? Fit::Convincing : Fit::Plausible;
    if (isTerminator(text, at) && (closers > 0 || onNewLine))
        return Fit::Convincing;
    if (depth == 0 && commas == 0)
        return onNewLine ? Fit::Convincing : Fit::Plausible;

    const bool separated = commas > 0 || onNewLine;
    if (const auto key = this->key(at);
        key &&
        (key->quoted() || separated || (at > valueEnd && depth > 0 && open[depth - 1].awaits(key->name.in(text)))))
        return fitOfKey(*this, *key, depth, onNewLine);
    if (depth == 0)
        return Fit::None;
    const Symbol next = symbolAt(text, at);
    if (ellipsisEnd(text, at) > at)
        return separated ? Fit::Plausible : Fit::None;
    if (!open[depth - 1].isObject() && (separated || closers > 0 || (at > valueEnd && next.isQuote()))) {
        if (startsValue(text, at))
            return onNewLine || (closers > 0 && next.isOpener()) ? Fit::Convincing : Fit::Plausible;
        return commas > 0 && onNewLine ? Fit::Plausible : Fit::None;
    }
    // In an object, with no key in sight: the next item of a list, a key that lacks its colon, or one that is cut off.
    if (commas > 0 && (next.ascii == '{' || (next.isQuote() && onNewLine)))
        return Fit::Plausible;
    constexpr size_t longestCutKey = 80;
    const bool cutKey = commas > 0 && next.isQuote() && text.size() - at < longestCutKey &&
                        text.find_first_of("}]", at) == std::string_view::npos;
    return cutKey ? Fit::Plausible : Fit::None;
}

} // namespace mendbench::json::recovery
