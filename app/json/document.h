#pragma once

#include "json/value.h"

#include <memory>

namespace mendbench::json {

constexpr size_t maxOutputBytes = size_t{16} << 20;
constexpr size_t maxDepth = 512;

enum class ParseStatus : uint8_t { Ok, Invalid, NotUtf8, TooDeep };

/// A string out of a parsed text is known to be UTF-8, and need not be checked again.
enum class Encoding : uint8_t { Unknown, Utf8 };

/// A text read strictly by RFC 8259. It views the text, which must outlive it and be under 4 GB.
/// Parsing again reuses the memory and invalidates every Value.
class Document {
public:
    Document() = default;
    explicit Document(std::string_view text) { parse(text); }

    bool parse(std::string_view text, Encoding encoding = Encoding::Unknown);
    /// Reads the value at the start of a text that is known to be UTF-8, whatever follows it.
    bool parseStart(std::string_view text) { return read(text, false); }

    bool ok() const { return m_status == ParseStatus::Ok; }
    ParseStatus status() const { return m_status; }
    size_t errorOffset() const { return m_errorOffset; }
    std::string_view text() const { return m_text; }
    /// Only when ok().
    const Value& root() const { return m_nodes.front(); }
    std::string_view source(const Value& value) const { return value.span().in(m_text); }
    bool hasRepeatedKeys() const { return m_repeatedKeys; }

private:
    friend class Parser;

    bool read(std::string_view text, bool toEnd);

    std::string_view m_text;
    std::vector<Value> m_nodes;
    std::unique_ptr<char[]> m_decoded;
    size_t m_decodedCapacity = 0;
    size_t m_errorOffset = 0;
    ParseStatus m_status = ParseStatus::Invalid;
    bool m_repeatedKeys = false;
};

/// A Document that keeps its own text.
class OwnedDocument : public Document {
public:
    explicit OwnedDocument(std::string text)
        : m_owned(std::make_unique<const std::string>(std::move(text)))
    {
        parse(*m_owned);
    }

private:
    std::unique_ptr<const std::string> m_owned;
};

/// The length of the JSON number at the start of `text`, or 0.
size_t numberLength(std::string_view text);
inline bool isNumber(std::string_view text)
{
    return !text.empty() && numberLength(text) == text.size();
}

} // namespace mendbench::json
