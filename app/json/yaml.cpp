#include "json/yaml.h"

#include "json/recover/notations.h"

#include <yaml.h>

namespace mendbench::json {
namespace {

/// Turns libyaml's events into JSON text as they come.
class YamlConverter {
public:
    explicit YamlConverter(std::string_view text)
        : m_text(text)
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
        return read && m_hashes == std::ranges::count(m_text, '#') ? std::optional(std::move(m_out)) : std::nullopt;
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
        else
            m_out += isOneOf(text, {"", "~", "null"}) ? "null" : recovery::typedByOutline(text, outline);
        return !m_event.data.scalar.tag && !m_event.data.scalar.anchor && !isOneOf(text, {"...", "…"});
    }

    bool writeValue(const Outline& outline, size_t depth)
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
        m_out += quote(key) + ": ";
        return next() && writeValue(outline.member(key), depth);
    }

    std::string_view m_text;
    yaml_parser_t m_parser{};
    yaml_event_t m_event{};
    ptrdiff_t m_hashes = 0;
    std::string m_out;
};

} // namespace

std::optional<std::string> yamlToJson(std::string_view text, const Outline& outline)
{
    return YamlConverter(text).run(outline);
}

} // namespace mendbench::json
