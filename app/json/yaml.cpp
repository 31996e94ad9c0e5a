#include "json/yaml.h"

#include "json/document.h"
#include "json/recover/notations.h"

#include <yaml.h>

namespace mendbench::json {
namespace {

/// Turns libyaml's events into JSON text as they come.
class YamlConverter {
public:
    /// With `authored`, a person wrote it: comments go, aliases are followed, and YAML types the scalars.
    YamlConverter(std::string_view text, bool authored)
        : m_text(text)
        , m_authored(authored)
    {
        yaml_parser_initialize(&m_parser);
        yaml_parser_set_input_string(&m_parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    }
    YamlConverter(const YamlConverter&) = delete;
    YamlConverter& operator=(const YamlConverter&) = delete;
    ~YamlConverter()
    {
        yaml_event_delete(&m_event);
        yaml_parser_delete(&m_parser);
    }

    std::optional<std::string> run(const Outline& outline)
    {
        const bool read = next() && next() && next() && writeValue(outline, 0) && next() && next() &&
                          m_event.type == YAML_STREAM_END_EVENT;
        // Every # that no scalar holds starts a comment.
        return read && (m_authored || m_hashes == std::ranges::count(m_text, '#')) ? std::optional(std::move(m_out))
                                                                                   : std::nullopt;
    }

private:
    bool next()
    {
        yaml_event_delete(&m_event);
        return yaml_parser_parse(&m_parser, &m_event) == 1;
    }

    std::string_view takeScalar()
    {
        const std::string_view text(reinterpret_cast<const char*>(m_event.data.scalar.value),
                                    m_event.data.scalar.length);
        m_hashes += std::ranges::count(text, '#');
        return text;
    }

    bool writeScalar(const Outline& outline)
    {
        const std::string_view text = takeScalar();
        if (m_event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
            m_out += quote(text);
        else if (isOneOf(text, {"", "~", "null"}))
            m_out += "null";
        else if (!m_authored)
            m_out += recovery::typedByOutline(text, outline);
        else
            m_out += isOneOf(lowerAscii(text), {"true", "false"}) ? lowerAscii(text)
                     : isNumber(text)                             ? std::string(text)
                                                                  : quote(text);
        return !m_event.data.scalar.tag &&
               (m_authored || (!m_event.data.scalar.anchor && !isOneOf(text, {"...", "…"})));
    }

    bool writeValue(const Outline& outline, size_t depth)
    {
        // Every event that can have an anchor has it in the same place.
        const auto* anchor = reinterpret_cast<const char*>(m_event.data.alias.anchor);
        const bool hasAnchor = m_authored && anchor && m_event.type >= YAML_ALIAS_EVENT;
        const std::string name = hasAnchor ? anchor : "";
        const size_t start = m_out.size();
        if (m_event.type == YAML_ALIAS_EVENT) {
            const auto found = m_anchors.find(name);
            m_out += found == m_anchors.end() ? "" : found->second;
            return m_out.size() > start && m_out.size() <= maxOutputBytes;
        }
        const bool written = writeNode(outline, depth);
        if (hasAnchor)
            m_anchors[name] = m_out.substr(start);
        return written;
    }

    bool writeNode(const Outline& outline, size_t depth)
    {
        if (m_event.type == YAML_SCALAR_EVENT)
            return writeScalar(outline);
        const bool object = m_event.type == YAML_MAPPING_START_EVENT;
        if ((!object && m_event.type != YAML_SEQUENCE_START_EVENT) || depth == maxDepth)
            return false;
        m_out += object ? '{' : '[';
        for (bool first = true; next(); first = false) {
            if (m_event.type == YAML_MAPPING_END_EVENT || m_event.type == YAML_SEQUENCE_END_EVENT) {
                m_out += object ? '}' : ']';
                return true;
            }
            m_out += first ? "" : ", ";
            if (!(object ? writeMember(outline, depth + 1) : writeValue(outline.item(), depth + 1)))
                return false;
        }
        return false;
    }

    bool writeMember(const Outline& outline, size_t depth)
    {
        if (m_event.type != YAML_SCALAR_EVENT)
            return false;
        const std::string key(takeScalar());
        const bool merges = m_authored && key == "<<";
        m_out += merges ? "" : quote(key) + ": ";
        const size_t start = m_out.size();
        if (!next() || !writeValue(outline.member(key), depth) || (merges && m_out[start] != '{'))
            return false;
        if (merges)
            m_out.erase(start, 1).pop_back();
        return true;
    }

    std::string_view m_text;
    bool m_authored;
    std::map<std::string, std::string> m_anchors;
    yaml_parser_t m_parser{};
    yaml_event_t m_event{};
    ptrdiff_t m_hashes = 0;
    std::string m_out;
};

} // namespace

std::optional<std::string> yamlToJson(std::string_view text, const Outline& outline)
{
    return YamlConverter(text, false).run(outline);
}

std::string jsonIfYaml(std::string text)
{
    const std::string_view start = trimmed(text);
    if (start.empty() || isOneOf(start[0], "{[\""))
        return text;
    const std::string converted = YamlConverter(text, true).run(Outline::anything()).value_or("");
    const Document document(converted);
    return document.ok() && document.root().isObject() ? pretty(document.root()) + '\n' : text;
}

} // namespace mendbench::json
