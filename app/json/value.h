#pragma once

#include "json/text.h"

namespace mendbench::json {

enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

class Value;

struct Member {
    const Value& key;
    const Value& value;
};

/// One node of a Document. Nodes lie in document order, a key just before its value, so they are used by
/// reference and their addresses identify them.
class Value {
public:
    template <bool Members>
    struct Children {
        struct Iterator {
            const Value* at;
            decltype(auto) operator*() const
            {
                if constexpr (Members)
                    return Member{at[0], at[1]};
                else
                    return *at;
            }
            void operator++() { at = at[Members ? 1 : 0].after(); }
            bool operator==(const Iterator&) const = default;
        };
        const Value* first;
        const Value* last;
        Iterator begin() const { return {first}; }
        Iterator end() const { return {last}; }
    };

    Kind kind() const { return m_kind; }
    bool isNull() const { return m_kind == Kind::Null; }
    bool isBoolean() const { return m_kind == Kind::Boolean; }
    bool isNumber() const { return m_kind == Kind::Number; }
    bool isString() const { return m_kind == Kind::String; }
    bool isArray() const { return m_kind == Kind::Array; }
    bool isObject() const { return m_kind == Kind::Object; }
    bool isContainer() const { return m_kind >= Kind::Array; }
    bool isTrue() const { return isBoolean() && *m_data == 't'; }
    bool isKey() const { return m_key; }
    /// True for a key that its object already holds.
    bool isRepeatedKey() const { return m_repeated; }

    Span span() const { return {m_start, m_end}; }
    /// A string's decoded content; for anything else, its source exactly as written.
    std::string_view text() const { return {m_data, isString() ? m_size : m_end - m_start}; }
    /// The number of items or members.
    size_t size() const { return isContainer() ? m_size : 0; }

    /// Both are empty for a value of another kind.
    Children<false> items() const { return {isArray() ? this + 1 : after(), after()}; }
    Children<true> members() const { return {isObject() ? this + 1 : after(), after()}; }
    /// The first member with that key, or null.
    const Value* find(std::string_view name) const
    {
        for (const auto [key, value] : members()) {
            if (key.text() == name)
                return &value;
        }
        return nullptr;
    }
    /// The node that follows this one and everything inside it.
    const Value* after() const { return this + m_nodes; }
    bool holds(const Value& other) const { return this <= &other && &other < after(); }

private:
    friend class Parser;

    const char* m_data = nullptr;
    uint32_t m_size = 0;
    uint32_t m_start = 0;
    uint32_t m_end = 0;
    uint32_t m_nodes = 1;
    Kind m_kind = Kind::Null;
    bool m_key = false;
    bool m_repeated = false;
};

/// For the members of an object: the key of a value, and the value of a key.
inline const Value& keyOf(const Value& member)
{
    return (&member)[-1];
}
inline const Value& valueOf(const Value& key)
{
    return (&key)[1];
}
/// The first item of a list, or the first value of an object. The container must not be empty.
inline const Value& firstChild(const Value& container)
{
    return (&container)[container.isObject() ? 2 : 1];
}

/// Equality as JSON Schema defines it: numbers by exact value, objects in any key order.
bool equal(const Value& left, const Value& right);
/// Equal values hash alike.
uint64_t hash(const Value& value);
/// The hash of every node in `root`, indexed by distance from it.
std::vector<uint64_t> hashAll(const Value& root);

/// Writes a value on one line, or indented by two spaces. Numbers stay as written.
std::string compact(const Value& value);
std::string pretty(const Value& value);
/// A value shortened for a message.
std::string preview(const Value& value, size_t limit = 60);

} // namespace mendbench::json
