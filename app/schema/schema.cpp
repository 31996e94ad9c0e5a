#include "schema/schema.h"

#include "schema/analysis.h"
#include "schema/compiler.h"
#include "json/recovery.h"

#include <array>

namespace mendbench::schema {
namespace {

using namespace json;

struct Wrapper {
    std::string_view pointer;
    std::string_view name;
};

constexpr std::array wrappers = std::to_array<Wrapper>({
    {"/json_schema/schema", "an OpenAI response_format"},
    {"/function/parameters", "an OpenAI tool"},
    {"/input_schema", "an Anthropic tool"},
    {"/inputSchema", "an MCP tool"},
    {"/parameters", "an OpenAI function"},
    {"/schema", "a named JSON schema format"},
});

/// Where the schema lies in a request, a tool or a list of tools; empty if the value is a schema itself.
std::pair<std::string, std::string> unwrap(const Value& root)
{
    const Value* type = root.find("type");
    if (root.find("properties") || root.find("$schema") || root.find("$ref") || (type && typeBit(type->text()) != 0))
        return {};
    for (const std::string_view outer : {"", "/response_format", "/text/format", "/output_config/format", "/format",
                                         "/tools/0", "/functions/0", "/0"}) {
        for (const Wrapper& wrapper : wrappers) {
            const std::string pointer = concat(outer, wrapper.pointer);
            const Value* found = resolve(root, pointer);
            if (!found || !found->isObject())
                continue;
            const size_t tools = outer.ends_with("/0") ? resolve(root, parentPointer(outer))->size() : 1;
            return {pointer, concat(wrapper.name, tools > 1 ? concat(", the first of ", std::to_string(tools)) : "")};
        }
    }
    return {};
}

void writeForPrompt(std::string& out, const Value& value, const Library& library)
{
    if (!value.isContainer()) {
        out += compact(value);
        return;
    }
    const size_t start = out.size();
    for (const Value& item : value.items())
        writeForPrompt(out += ',', item, library);
    for (const auto [key, member] : value.members()) {
        if (!library.isSchema(value) || !isOneOf(key.text(), {"$schema", "$comment", "title"}))
            writeForPrompt(out.append(",").append(quote(key.text())) += ':', member, library);
    }
    out.replace(start, 1, value.isArray() ? "[" : "{") += value.isArray() ? ']' : '}';
}

} // namespace

Schema::Schema(std::string text, const Options& options)
    : m_text(std::move(text))
{
    compile(options);
    std::ranges::stable_sort(m_diagnostics, {}, [](const Diagnostic& diagnostic) { return diagnostic.span.start; });
    if (const auto first = std::ranges::find(m_diagnostics, false, &Diagnostic::warning);
        first != m_diagnostics.end()) {
        const Position position = PositionFinder(m_text).at(first->span.start);
        m_error = concat("line ", std::to_string(position.line), ", column ", std::to_string(position.column), ": ",
                         first->message);
    }
}

Schema::~Schema() = default;

void Schema::compile(const Options& options)
{
    if (m_text.size() > maxOutputBytes)
        return m_diagnostics.push_back({{}, "the schema is larger than the limit of 16 MB"});
    OwnedDocument document(isBlank(m_text) ? "{}" : m_text);
    if (!document.ok()) {
        constexpr size_t mostListed = 100;
        for (const Finding& finding : recover(m_text).findings) {
            std::string message = describe(finding, m_text);
            if (message.starts_with("the output"))
                message.replace(4, 6, "schema");
            if (finding.fault != Fault::LostBackslash && m_diagnostics.size() < mostListed)
                m_diagnostics.push_back({finding.span, std::move(message)});
        }
        if (m_diagnostics.empty())
            m_diagnostics.push_back({{document.errorOffset(), document.errorOffset()}, "this is not valid JSON"});
        return;
    }
    std::tie(m_rootPointer, m_wrapper) = unwrap(document.root());
    m_library = std::make_unique<Library>(std::move(document), options);
    m_root = &compileInto(*m_library, *resolve(m_library->files()[0].document.root(), m_rootPointer));
    for (const Malformation& fault : m_library->faults) {
        if (isInOwnText(*fault.at))
            m_diagnostics.push_back({fault.at->span(), fault.message, fault.warning});
        else if (!fault.warning)
            m_diagnostics.push_back({{0, 1}, concat("in ", locate(*fault.at), ": ", fault.message)});
    }
}

size_t Schema::nodeCount() const
{
    return m_library->nodes.size();
}

bool Schema::hasDynamicReferences() const
{
    return m_library->hasDynamicReferences;
}

const Outline& Schema::outline() const
{
    std::call_once(m_outlineReady, [this] { buildOutline(*m_root, m_outlines); });
    return m_outlines.front();
}

const std::string& Schema::promptText() const
{
    std::call_once(m_promptReady, [this] {
        writeForPrompt(m_promptText, *m_root->source, *m_library);
        for (const Library::File& file : m_library->files()) {
            if (&file != &m_library->files()[0] && m_library->isSchema(file.document.root()))
                writeForPrompt(m_promptText += concat("\n", file.uri.substr(file.uri.rfind('/') + 1), ": "),
                               file.document.root(), *m_library);
        }
    });
    return m_promptText;
}

bool Schema::isInOwnText(const Value& value) const
{
    return m_library->files()[0].document.root().holds(value);
}

std::string Schema::locate(const Value& value) const
{
    const Library::File* file = m_library->fileOf(value);
    const std::string_view name =
        std::string_view(file->uri).substr(file->uri.starts_with("file:") ? file->uri.rfind('/') + 1 : 0);
    return concat(name, "#", file->locator.pointer(value));
}

} // namespace mendbench::schema
