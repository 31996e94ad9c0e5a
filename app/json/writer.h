#pragma once

#include "json/text.h"

#include <array>
#include <charconv>
#include <optional>

namespace mendbench::json {

/// Appends JSON to a string as it goes, for results too many to build as trees. Keys must need no escaping.
class Writer {
public:
    explicit Writer(std::string& out)
        : m_out(out)
    {
    }

    template <typename Fill>
    void object(Fill fill)
    {
        m_out += '{';
        fill();
        m_out += '}';
    }

    /// One object and a line break.
    template <typename Fill>
    void line(Fill fill)
    {
        object(fill);
        m_out += '\n';
    }

    template <typename Value>
    Writer& field(std::string_view key, const Value& value)
    {
        name(key);
        write(value);
        return *this;
    }

    /// `json` must be valid JSON on one line.
    Writer& rawField(std::string_view key, std::string_view json)
    {
        name(key);
        m_out += json;
        return *this;
    }

    /// A list with an object for each element.
    template <typename Range, typename Fill>
    void objects(std::string_view key, const Range& range, Fill fill)
    {
        rawField(key, "[");
        for (const auto& element : range) {
            if (m_out.back() != '[')
                m_out += ',';
            object([&] { fill(element); });
        }
        m_out += ']';
    }

private:
    [[gnu::always_inline]] void name(std::string_view key)
    {
        const bool follows = m_out.back() != '{';
        const size_t size = m_out.size() + key.size() + (follows ? 4 : 3);
        m_out.resize_and_overwrite(size, [&, start = m_out.size()](char* text, size_t) {
            text[start] = ',';
            text += start + (follows ? 1 : 0);
            *text++ = '"';
            text = std::ranges::copy(key, text).out;
            text[0] = '"';
            text[1] = ':';
            return size;
        });
    }

    template <typename Value>
    void write(const Value& value)
    {
        if constexpr (std::is_same_v<Value, bool>) {
            m_out += value ? "true" : "false";
        } else if constexpr (std::is_arithmetic_v<Value>) {
            std::array<char, 32> digits{};
            m_out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
        } else {
            appendQuoted(m_out, value);
        }
    }

    template <typename Value>
    void write(const std::optional<Value>& value)
    {
        if (value)
            write(*value);
        else
            m_out += "null";
    }

    template <typename Value>
    void write(const std::vector<Value>& values)
    {
        m_out += '[';
        for (const Value& value : values) {
            m_out += m_out.back() == '[' ? "" : ",";
            write(value);
        }
        m_out += ']';
    }

    std::string& m_out;
};

} // namespace mendbench::json
