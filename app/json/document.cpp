#include "json/document.h"

#include "json/string_scan.h"
#include "json/unescape.h"

#include <simdjson.h>

#include <bit>
#include <charconv>
#include <cstring>
#include <unordered_set>
#include <utility>

namespace mendbench::json {

size_t numberLength(std::string_view text)
{
    size_t at = text.starts_with('-') ? 1 : 0;
    const auto digits = [&] {
        const size_t start = at;
        while (isDigit(byteAt(text, at)))
            ++at;
        return at > start;
    };
    if (byteAt(text, at) == '0')
        ++at;
    else if (!digits())
        return 0;
    if (byteAt(text, at) == '.') {
        ++at;
        if (!digits())
            return 0;
    }
    if (byteAt(text, at) == 'e' || byteAt(text, at) == 'E') {
        at += isOneOf(byteAt(text, at + 1), "+-") ? 2 : 1;
        if (!digits())
            return 0;
    }
    return at;
}

/// Each step takes the position to read at and returns the one after, or null once fail() has been called.
class Parser {
public:
    explicit Parser(Document& document)
        : m_document(document)
        , m_nodes(document.m_nodes)
        , m_begin(document.m_text.data())
        , m_end(m_begin + document.m_text.size())
        , m_decoded(document.m_decoded.get())
    {
    }

    void parse(bool toEnd)
    {
        const char* at = value(skipSpace(m_begin), 0);
        if (toEnd && at && skipSpace(at) != m_end)
            fail(skipSpace(at));
    }

private:
    /// Each key of an object sets a bit by its first byte and one by its last. A repeated key finds both set.
    struct KeyBits {
        uint64_t byFirst = 0;
        uint64_t byLast = 0;
        uint64_t repeated = 0;
    };

    [[gnu::cold]] const char* fail(const char* at, ParseStatus status = ParseStatus::Invalid)
    {
        m_document.m_status = status;
        m_document.m_errorOffset = at - m_begin;
        return nullptr;
    }

    char peek(const char* at) const { return at != m_end ? *at : '\0'; }

    [[gnu::always_inline]] const char* skipSpace(const char* at) const
    {
        return at != m_end && *at <= ' ' ? spaceEnd(at, m_end) : at;
    }

    /// The vector is only storage, kept from one text to the next; its own emplace_back() is not inlined.
    [[gnu::noinline]] void grow(size_t bytesLeft)
    {
        const size_t count = m_nodes.size();
        // Room that is never used costs no memory, while doubling would hold two copies at once.
        if (count == 2048)
            m_nodes.reserve(bytesLeft / 6);
        m_nodes.resize(count + std::clamp<size_t>(bytesLeft / 12, 8, 2048));
        m_next = &m_nodes[count];
        m_last = m_nodes.data() + m_nodes.size();
    }

    [[gnu::always_inline]] Value& add(Kind kind, const char* start, const char* end)
    {
        if (m_next == m_last) [[unlikely]]
            grow(m_end - start);
        Value& node = *m_next++;
        node.m_data = start;
        node.m_size = 0;
        node.m_start = start - m_begin;
        node.m_end = end - m_begin;
        node.m_nodes = 1;
        node.m_kind = kind;
        node.m_key = node.m_repeated = false;
        return node;
    }

    [[gnu::always_inline]] const char* token(Kind kind, const char* at, size_t length)
    {
        if (length == 0)
            return fail(at);
        add(kind, at, at + length);
        return at + length;
    }

    [[gnu::always_inline]] const char* value(const char* at, size_t depth)
    {
        const std::string_view rest(at, m_end - at);
        const auto word = [&](std::string_view name) { return rest.starts_with(name) ? name.size() : 0; };
        switch (peek(at)) {
        case '"':
            return string<64>(at);
        case '{':
            return container<true>(at, depth + 1);
        case '[':
            return container<false>(at, depth + 1);
        case 't':
            return token(Kind::Boolean, at, word("true"));
        case 'f':
            return token(Kind::Boolean, at, word("false"));
        case 'n':
            return token(Kind::Null, at, word("null"));
        default:
            return token(Kind::Number, at, numberLength(rest));
        }
    }

    template <bool IsObject>
    const char* container(const char* at, size_t depth)
    {
        if (depth > maxDepth)
            return fail(at, ParseStatus::TooDeep);
        constexpr char closer = IsObject ? '}' : ']';
        const size_t index = m_next - m_nodes.data();
        add(IsObject ? Kind::Object : Kind::Array, at, at);
        uint32_t count = 0;
        KeyBits keyBits;
        at = skipSpace(at + 1);
        for (bool more = peek(at) != closer; more; ++count) {
            if constexpr (IsObject) {
                at = key(at, keyBits);
                if (!at)
                    return nullptr;
            }
            at = value(at, depth);
            if (!at)
                return nullptr;
            if (m_end - at > 2 && at[0] == ',' && at[1] == ' ' && at[2] > ' ') {
                at += 2;
                continue;
            }
            at = skipSpace(at);
            more = peek(at) == ',';
            if (more)
                at = skipSpace(at + 1);
        }
        if (peek(at) != closer)
            return fail(at);
        Value& node = m_nodes[index];
        node.m_size = count;
        node.m_end = ++at - m_begin;
        node.m_nodes = m_next - &node;
        if (IsObject && keyBits.repeated != 0)
            markRepeatedKeys(node);
        return at;
    }

    [[gnu::always_inline]] const char* key(const char* at, KeyBits& keyBits)
    {
        at = peek(at) == '"' ? string<16>(at) : fail(at);
        if (!at)
            return nullptr;
        Value& node = m_next[-1];
        node.m_key = true;
        // An empty key has its quotes there.
        const uint64_t byFirst = uint64_t{1} << ((node.m_size * 7 + node.m_data[0]) & 63);
        const uint64_t byLast = uint64_t{1} << ((node.m_size * 29 + *(node.m_data + node.m_size - 1)) & 63);
        keyBits.repeated |= (keyBits.byFirst & byFirst) != 0 ? keyBits.byLast & byLast : 0;
        keyBits.byFirst |= byFirst;
        keyBits.byLast |= byLast;
        if (m_end - at > 2 && at[0] == ':' && at[1] == ' ' && at[2] > ' ')
            return at + 2;
        at = skipSpace(at);
        return peek(at) == ':' ? skipSpace(at + 1) : fail(at);
    }

    [[gnu::noinline]] void markRepeatedKeys(Value& object)
    {
        constexpr size_t largestSearched = 16;
        std::unordered_set<std::string_view> seen;
        for (Value* key = &object + 1; key != object.after(); key += 1 + key[1].m_nodes) {
            if (object.size() > largestSearched)
                key->m_repeated = !seen.insert(key->text()).second;
            for (const Value* other = &object + 1; object.size() <= largestSearched && other != key;
                 other = other[1].after())
                key->m_repeated |= other->m_size == key->m_size && other->text() == key->text();
            m_document.m_repeatedKeys |= key->m_repeated;
        }
    }

    template <size_t Stride>
    [[gnu::always_inline]] const char* string(const char* start)
    {
        const char* at = runEnd<Stride>(start + 1, m_end);
        if (peek(at) != '"')
            return escapedString(start);
        Value& node = add(Kind::String, start, at + 1);
        node.m_data = start + 1;
        node.m_size = at - node.m_data;
        return at + 1;
    }

    [[gnu::noinline]] const char* escapedString(const char* start)
    {
        auto [at, out] = decodeSimpleText({start + 1, m_decoded}, m_end);
        while (peek(at) != '"') {
            std::string encoded;
            const char* next = unicodeEscape(at, encoded);
            if (!next)
                return fail(at);
            out = std::ranges::copy(encoded, out).out;
            at = next;
            if (m_end - at < 2 || at[0] != '\\' || at[1] != 'u') {
                const Decoding more = decodeSimpleText({at, out}, m_end);
                at = more.at;
                out = more.out;
            }
        }
        Value& node = add(Kind::String, start, at + 1);
        node.m_data = m_decoded;
        node.m_size = out - m_decoded;
        m_decoded = out;
        return at + 1;
    }

    bool readUnit(const char* at, uint32_t& unit) const
    {
        return m_end - at >= 6 && at[0] == '\\' && at[1] == 'u' &&
               std::from_chars(at + 2, at + 6, unit, 16).ptr == at + 6;
    }

    /// The grammar allows half a surrogate pair; it decodes as U+FFFD.
    const char* unicodeEscape(const char* at, std::string& encoded) const
    {
        uint32_t unit = 0;
        uint32_t low = 0;
        if (!readUnit(at, unit))
            return nullptr;
        if (unit >> 10 == 0x36 && readUnit(at + 6, low) && low >> 10 == 0x37) {
            appendUtf8(encoded, 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF));
            return at + 12;
        }
        appendUtf8(encoded, unit >> 11 == 0x1B ? 0xFFFD : unit);
        return at + 6;
    }

    Document& m_document;
    std::vector<Value>& m_nodes;
    Value* m_next = m_nodes.data();
    Value* m_last = m_next + m_nodes.size();
    const char* m_begin;
    const char* m_end;
    char* m_decoded;
};

bool Document::parse(std::string_view text, Encoding encoding)
{
    if (encoding == Encoding::Utf8 || simdjson::validate_utf8(text.empty() ? "" : text))
        return read(text, true);
    m_text = text;
    m_repeatedKeys = false;
    m_status = ParseStatus::NotUtf8;
    for (m_errorOffset = 0; characterAt(text, m_errorOffset).valid;)
        m_errorOffset += characterAt(text, m_errorOffset).size;
    return false;
}

bool Document::read(std::string_view text, bool toEnd)
{
    m_text = text.empty() ? std::string_view("") : text;
    m_repeatedKeys = false;
    m_errorOffset = 0;
    m_status = ParseStatus::Ok;
    if (m_decodedCapacity < text.size() + decodingSlack) {
        m_decodedCapacity = text.size() + decodingSlack;
        m_decoded = std::make_unique_for_overwrite<char[]>(m_decodedCapacity);
    }
    Parser(*this).parse(toEnd);
    return ok();
}

} // namespace mendbench::json
