#include "json/edit.h"

#include "json/pointer.h"

#include <numeric>

namespace mendbench::json {

std::string applyEdits(std::string_view text, const std::vector<Edit>& edits, std::vector<Span>* placed)
{
    std::vector<uint32_t> order(edits.size());
    std::ranges::iota(order, 0);
    const auto position = [&](uint32_t index) {
        return std::tuple(edits[index].span.start, edits[index].span.end, index);
    };
    if (!std::ranges::is_sorted(order, {}, position))
        std::ranges::sort(order, {}, position);
    if (placed)
        placed->assign(edits.size(), {SIZE_MAX, SIZE_MAX});
    std::string out;
    out.reserve(text.size() + edits.size());
    size_t copied = 0;
    for (const uint32_t index : order) {
        const Edit& edit = edits[index];
        if (edit.span.start < copied)
            continue;
        out += text.substr(copied, edit.span.start - copied);
        if (placed)
            (*placed)[index] = {out.size(), out.size() + edit.text.size()};
        out += edit.text;
        copied = edit.span.end;
    }
    return out += text.substr(copied);
}

Edit editBetween(std::string_view before, std::string_view after)
{
    // Whole blocks are compared first, which is many times quicker than byte by byte.
    constexpr size_t block = 1024;
    const size_t most = std::min(before.size(), after.size());
    size_t head = 0;
    while (head + block <= most && before.substr(head, block) == after.substr(head, block))
        head += block;
    head += std::ranges::mismatch(before.substr(head), after.substr(head)).in1 - (before.begin() + head);
    while (head > 0 && (isContinuationByte(byteAt(before, head)) || isContinuationByte(byteAt(after, head))))
        --head;
    size_t tail = 0;
    while (head + tail + block <= most &&
           before.substr(before.size() - tail - block, block) == after.substr(after.size() - tail - block, block))
        tail += block;
    tail =
        std::mismatch(before.rbegin() + tail, before.rend() - head, after.rbegin() + tail, after.rend() - head).first -
        before.rbegin();
    while (tail > 0 && isContinuationByte(before[before.size() - tail]))
        --tail;
    return {{head, before.size() - tail}, std::string(after.substr(head, after.size() - tail - head))};
}

Edit appendChild(const Document& document, const Value& container, std::string_view key, std::string_view valueText)
{
    const std::string child = container.isObject() ? concat(quote(key), ": ", valueText) : std::string(valueText);
    const Span whole = container.span();
    if (container.size() == 0)
        return {{whole.start + 1, whole.end - 1}, child};
    const std::string_view lead = Span{whole.start + 1, (&container)[1].span().start}.in(document.text());
    size_t end = whole.end - 1;
    while (isSpace(document.text()[end - 1]))
        --end;
    return {{end, end}, concat(",", lead.empty() ? " " : lead, child)};
}

Edit removeChild(const Value& container, const Value& child)
{
    if (container.size() == 1)
        return {{container.span().start + 1, container.span().end - 1}, {}};
    const Value* first = container.isObject() ? &child - 1 : &child;
    if (first == &container + 1)
        return {{first->span().start, child.after()->span().start}, {}};
    const Value* previous = &container + 1;
    while (previous->after() != first)
        previous = previous->after();
    return {{previous->span().end, child.span().end}, {}};
}

std::string withValue(std::string_view text, std::string_view pointer, std::string_view valueText)
{
    const Document document(text);
    if (!document.ok())
        return std::string(text);
    if (const Value* existing = resolve(document.root(), pointer))
        return applyEdits(text, {{existing->span(), std::string(valueText)}});
    const std::string key = lastToken(pointer);
    const Value* parent = resolve(document.root(), parentPointer(pointer));
    if (parent && parent->isContainer())
        return applyEdits(text, {appendChild(document, *parent, key, valueText)});
    return withValue(text, parentPointer(pointer), concat("{", quote(key), ": ", valueText, "}"));
}

std::string withoutValue(std::string_view text, std::string_view pointer)
{
    const Document document(text);
    const Value* value = document.ok() && !pointer.empty() ? resolve(document.root(), pointer) : nullptr;
    if (!value)
        return std::string(text);
    return applyEdits(text, {removeChild(*resolve(document.root(), parentPointer(pointer)), *value)});
}

std::string sourceAt(std::string_view text, std::string_view pointer)
{
    const Document document(text);
    const Value* value = document.ok() ? resolve(document.root(), pointer) : nullptr;
    return value ? std::string(document.source(*value)) : std::string();
}

std::string withListed(std::string_view text, const std::string& pointer, const std::string& item, bool listed)
{
    const Document document(text);
    const Document wanted(item);
    const Value* list = resolve(document.root(), pointer);
    if (!list || !list->isArray())
        return listed ? withValue(text, pointer, concat("[", item, "]")) : std::string(text);
    for (const Value& entry : list->items()) {
        if (equal(entry, wanted.root()))
            return listed ? std::string(text) : applyEdits(text, {removeChild(*list, entry)});
    }
    return listed ? applyEdits(text, {appendChild(document, *list, {}, item)}) : std::string(text);
}

} // namespace mendbench::json
