#include "logs/calls/embedded.h"

#include "logs/calls/names.h"
#include "json/document.h"
#include "json/recovery.h"

#include <array>
#include <map>
#include <ranges>
#include <utility>

namespace mendbench::logs {
namespace {

using namespace json;

std::string fromPython(std::string_view text)
{
    const Recovery recovery = recover(text);
    const bool onlySpelling = std::ranges::all_of(recovery.findings, [](const Finding& finding) {
        using enum Fault;
        return std::ranges::count(
            std::array{SingleQuotes, ForeignLiteral, Tuple, ForeignEscape, NeedlessEscape, LostBackslash},
            finding.fault);
    });
    std::vector<Edit> edits;
    for (const Finding& finding : recovery.findings) {
        if (finding.fault != Fault::LostBackslash)
            std::ranges::move(recovery.editsOf(finding), std::back_inserter(edits));
    }
    return onlySpelling ? applyEdits(text, edits) : "";
}

std::string fromEvents(std::string_view text)
{
    std::vector<std::string> events;
    for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = std::min(text.find('\n', at), text.size());
        std::string_view line = text.substr(at, end - at);
        line = trimmed(line.substr(line.starts_with("data:") ? 5 : 0));
        if (line.starts_with('{') && Document(line).ok())
            events.emplace_back(line);
    }
    return events.empty() ? "" : concat("[", joined(events, ","), "]");
}

/// Attributes by the steps of their keys.
struct Branch {
    std::map<std::string_view, Branch> steps;
    const Value* value = nullptr;

    void write(std::string& out, std::string_view name) const
    {
        if (steps.empty()) {
            const bool isSchema = value->isString() && (name == "parameters" || name.ends_with("schema"));
            out += isSchema && Document(value->text()).ok() ? std::string(value->text()) : compact(*value);
            return;
        }
        std::vector<const decltype(steps)::value_type*> order;
        order.reserve(steps.size());
        for (const auto& step : steps)
            order.push_back(&step);
        const bool isList = isNumber(order[0]->first);
        if (isList)
            std::ranges::stable_sort(order, {}, [](const auto* step) { return step->first.size(); });
        out += isList ? '[' : '{';
        for (const auto* step : order)
            step->second.write(out += concat(step == order[0] ? "" : ",", isList ? "" : quote(step->first) + ':'),
                               step->first);
        out += isList ? ']' : '}';
    }
};

bool namesSecret(std::string_view key)
{
    const std::string name = simpleName(key);
    return std::ranges::any_of(std::array{"authorization", "apikey", "accesskey", "secret", "secretkey", "password",
                                          "cookie", "cookies", "accesstoken", "authtoken", "apitoken", "securitytoken",
                                          "subscriptionkey"},
                               [&](const char* word) { return name.ends_with(word); });
}

bool listsAttributes(const Value& value)
{
    return value.isArray() && value.size() > 0 && firstChild(value).find("key") && firstChild(value).find("value");
}

class Copier {
public:
    Copier(std::vector<const Value*> omitted, bool typed)
        : m_omitted(std::move(omitted))
        , m_typed(typed)
    {
        std::ranges::sort(m_omitted);
    }

    void write(const Value& value, bool isMap = false)
    {
        if (value.isString())
            return writeText(value.text());
        if (!value.isContainer())
            return void(out += value.text());
        if (m_typed && value.isObject() && value.size() == 1 && keyOf(firstChild(value)).text().ends_with("Value"))
            return writeTyped(keyOf(firstChild(value)).text(), firstChild(value));
        // HTTP headers and query strings are logged as lists of names and values.
        const std::string_view name = value.find("value") ? textNamed(value, {"name"}) : "";
        const bool isSecret = name == "key" || namesSecret(name);
        const size_t start = out.size();
        for (const auto [key, member] : value.members())
            writeMember(key.text(), member, isSecret && key.text() == "value");
        for (const Value& item : value.items()) {
            if (isMap && item.find("key") && item.find("value")) {
                writeMember(item.find("key")->text(), *item.find("value"), false);
            } else if (!isMap && !std::ranges::binary_search(m_omitted, &item)) {
                out += ',';
                write(item);
            }
        }
        const bool isObject = isMap || value.isObject();
        out.replace(start, 1, isObject ? "{" : "[") += isObject ? '}' : ']';
    }

    std::string out;

private:
    void writeMember(std::string_view key, const Value& value, bool isSecret)
    {
        if (std::ranges::binary_search(m_omitted, &value))
            return;
        appendQuoted(out += ',', key);
        out += ':';
        const bool isMap = key == "attributes" && listsAttributes(value);
        const bool wasTyped = std::exchange(m_typed, m_typed || isMap || (key == "body" && value.size() == 1));
        // A model's own JSON, or its schema, may well have a "password", and must stay as it is.
        const bool wasContent = std::exchange(
            m_inContent,
            m_inContent || isOneOf(key, {"output", "properties", "arguments", "args", "content", "expected"}));
        if (!m_inContent && (isSecret || namesSecret(key)) && (value.isString() || value.size() > 0))
            appendQuoted(out, hiddenKey);
        else
            write(value, isMap);
        m_typed = wasTyped;
        m_inContent = wasContent;
    }

    void writeText(std::string_view text)
    {
        const size_t at =
            text.starts_with("http") ? std::min(text.find("?key="), text.find("&key=")) : std::string::npos;
        if (at == std::string::npos || m_inContent)
            return appendQuoted(out, text);
        appendQuoted(
            out, concat(text.substr(0, at + 5), hiddenKey, text.substr(std::min(text.find('&', at + 1), text.size()))));
    }

    void writeTyped(std::string_view type, const Value& inner)
    {
        if (type == "intValue" && isNumber(inner.text()))
            out += inner.text();
        else if (type != "arrayValue" && type != "kvlistValue")
            write(inner);
        else if (inner.find("values"))
            write(*inner.find("values"), type == "kvlistValue");
        else
            out += type == "arrayValue" ? "[]" : "{}";
    }

    std::vector<const Value*> m_omitted;
    bool m_typed;
    bool m_inContent = false;
};

} // namespace

std::string embeddedJson(std::string_view text)
{
    if (text.starts_with("{'") || text.starts_with("[{'"))
        return fromPython(text);
    const bool isLines = text.starts_with("{\"") && text.contains("}\n{\"");
    return isLines || text.starts_with("data:") || text.starts_with("event:") || text.starts_with(": ")
               ? fromEvents(text)
               : "";
}

std::string nestedAttributes(const Value& attributes)
{
    constexpr size_t mostSteps = 16;
    Branch root;
    for (const auto [key, value] : attributes.members()) {
        const std::string_view name = key.text();
        size_t dot = name.find('.');
        while (dot != std::string_view::npos && !isDigit(byteAt(name, dot + 1)))
            dot = name.find('.', dot + 1);
        if (dot == std::string_view::npos || std::cmp_greater(std::ranges::count(name, '.'), mostSteps))
            continue;
        Branch* branch = &root.steps[name.substr(0, dot)];
        for (const auto step : std::views::split(name.substr(dot + 1), '.'))
            branch = &branch->steps[std::string_view(step.begin(), step.end())];
        branch->value = &value;
    }
    std::string out;
    if (!root.steps.empty())
        root.write(out, {});
    return out;
}

std::string plainCopy(const Value& value, std::vector<const Value*> omitted)
{
    Copier copier(std::move(omitted), listsAttributes(value));
    copier.write(value, listsAttributes(value));
    return std::move(copier.out);
}

} // namespace mendbench::logs
