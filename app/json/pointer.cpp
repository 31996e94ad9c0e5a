#include "json/pointer.h"

#include <charconv>

#include <utility>

namespace mendbench::json {

namespace {

void appendToken(std::string& pointer, std::string_view key)
{
    pointer += '/';
    for (size_t end = 0; !key.empty(); key.remove_prefix(std::min(end + 1, key.size()))) {
        end = std::ranges::find_if(key, [](char c) { return c == '~' || c == '/'; }) - key.begin();
        pointer += key.substr(0, end);
        if (end < key.size())
            pointer += key[end] == '~' ? "~0" : "~1";
    }
}

} // namespace

std::string childPointer(std::string_view pointer, std::string_view key)
{
    std::string child(pointer);
    appendToken(child, key);
    return child;
}

std::vector<std::string> pointerTokens(std::string_view pointer)
{
    std::vector<std::string> tokens;
    for (size_t at = 0; at < pointer.size(); ++at) {
        if (pointer[at] == '/' || tokens.empty())
            tokens.emplace_back();
        if (pointer[at] == '~' && isOneOf(byteAt(pointer, at + 1), "01"))
            tokens.back() += pointer[++at] == '0' ? '~' : '/';
        else if (pointer[at] != '/')
            tokens.back() += pointer[at];
    }
    return tokens;
}

std::string lastToken(std::string_view pointer)
{
    return pointer.empty() ? "" : pointerTokens(pointer).back();
}

std::string_view parentPointer(std::string_view pointer)
{
    const size_t slash = pointer.rfind('/');
    return pointer.substr(0, slash == std::string_view::npos ? 0 : slash);
}

const Value* resolve(const Value& root, std::string_view pointer)
{
    const Value* at = &root;
    for (const std::string& token : pointerTokens(pointer)) {
        if (at->isArray()) {
            size_t index = SIZE_MAX;
            const char* end = token.c_str() + token.size();
            if (std::from_chars(token.c_str(), end, index).ptr != end || index >= at->size())
                return nullptr;
            for (++at; index > 0; --index)
                at = at->after();
        } else {
            at = at->find(token);
        }
        if (!at)
            return nullptr;
    }
    return at;
}

std::string placeOf(std::string_view pointer)
{
    std::string place;
    for (const std::string& token : pointerTokens(pointer))
        place = childPointer(place, !token.empty() && std::ranges::all_of(token, isDigit) ? "*" : token);
    return place;
}

std::vector<const Value*> valuesAt(const Value& root, std::string_view place)
{
    std::vector<const Value*> found{&root};
    for (const std::string& token : pointerTokens(place)) {
        for (const Value* holder : std::exchange(found, {})) {
            if (token != "*") {
                if (const Value* child = resolve(*holder, childPointer("", token)))
                    found.push_back(child);
                continue;
            }
            for (const Value& item : holder->items())
                found.push_back(&item);
            for (const auto member : holder->members())
                found.push_back(&member.value);
        }
    }
    return found;
}

Locator::Locator(const Value& root)
    : m_root(&root)
    , m_links(root.after() - &root)
{
    for (uint32_t parent = 0; parent < m_links.size(); ++parent) {
        uint32_t index = 0;
        for (const Value* child = m_root + parent + 1; child != m_root[parent].after(); child = child->after())
            m_links[child - m_root] = {parent, index++};
    }
}

const Value* Locator::parent(const Value& value) const
{
    return &value == m_root ? nullptr : m_root + m_links[&value - m_root].parent;
}

std::string Locator::pointer(const Value& value, bool anyIndex) const
{
    const Value* holder = parent(value);
    if (!holder)
        return {};
    std::string path = pointer(*holder, anyIndex);
    if (holder->isObject())
        appendToken(path, (value.isKey() ? value : keyOf(value)).text());
    else
        (path += '/') += anyIndex ? "*" : std::to_string(m_links[&value - m_root].index);
    return path;
}

} // namespace mendbench::json
