#include "schema/schema.h"

#include "schema/analysis.h"
#include "schema/compiler.h"
#include "schema/uri.h"
#include "schema/wrappers.h"
#include "json/recovery.h"

namespace mendbench::schema {
namespace {

using namespace json;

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

/// Writes, as members, the definitions that a wrapped schema takes from the text round it, under the keys that lead to
/// them.
void writeBorrowed(std::string& out, const Value& holder, const Library& library)
{
    for (const auto [key, member] : holder.members()) {
        const auto inside = library.borrowed.lower_bound(&member);
        if (inside == library.borrowed.end() || !member.holds(**inside))
            continue;
        out += concat(out.ends_with('{') ? "" : ",", quote(key.text()), ":");
        if (*inside == &member) {
            writeForPrompt(out, member, library);
        } else {
            writeBorrowed(out += '{', member, library);
            out += '}';
        }
    }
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
        if (std::string advice = adviceOnSource(m_text); !advice.empty())
            return m_diagnostics.push_back({{0, std::min(m_text.find('\n'), m_text.size())}, std::move(advice)});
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
    if (!looksLikeSchema(document.root()) && !takeWrapped(document, options))
        return;
    m_library = std::make_unique<Library>(std::move(document), options);
    m_root = &compileInto(*m_library, *resolve(m_library->files()[0].document.root(), m_rootPointer));
    m_nodeCount = m_library->nodes.size();
    m_hasDynamicReferences = m_library->hasDynamicReferences;
    if (const Value& source = *m_root->source; source.isObject() && source.size() > 0 && !checksAnything(source))
        m_diagnostics.push_back(
            {{source.span().start, source.span().start + 1}, "this schema checks nothing, so any JSON passes", true});
    for (const Malformation& fault : m_library->faults) {
        if (isInOwnText(*fault.at))
            m_diagnostics.push_back({fault.at->span(), fault.message, fault.warning});
        else if (!fault.warning)
            m_diagnostics.push_back({{0, 1}, concat("in ", locate(*fault.at), ": ", fault.message)});
    }
}

bool Schema::takeWrapped(OwnedDocument& document, const Options& options)
{
    const Value& root = document.root();
    constexpr size_t longestList = 300;
    const std::vector<WrappedSchema> found = findWrappedSchemas(root);
    const auto refuse = [&](std::string cause) {
        m_diagnostics.push_back({{root.span().start, root.span().start + 1}, std::move(cause)});
        return false;
    };
    m_mayBeExample = found.empty();
    if (found.empty())
        return refuse("this is not a JSON Schema, so it would check nothing; if it is an example of an output, infer a "
                      "schema from it");
    if (found.size() > 1)
        m_parts = namesOf(found);
    m_tools = toolNamesIn(root, found);
    const bool byTool = !options.tool.empty() && !m_tools.empty();
    const std::string& part = options.part;
    const auto chosen = std::ranges::find_if(found, [&](const WrappedSchema& schema) {
        return byTool ? schema.isTool && schema.name == options.tool
                      : found.size() == 1 || schema.pointer == part || m_parts[&schema - found.data()] == part;
    });
    if (chosen == found.end() && byTool) {
        // A tool that declares no parameters takes any.
        m_undeclaredTool = std::ranges::count(m_tools, options.tool) > 0 ? "" : options.tool;
        document = OwnedDocument("{}");
        return true;
    }
    if (chosen == found.end())
        return refuse(concat("this holds ", std::to_string(found.size()), " schemas",
                             part.empty() ? "" : ", and none is " + quote(part), "; choose one of ",
                             shortened(joined(m_parts, ", "), longestList)));
    m_rootPointer = chosen->pointer;
    m_wrapper = chosen->wrapper;
    m_toolName = chosen->isTool ? chosen->name : "";
    return true;
}

std::vector<std::string> Schema::refusedFiles() const
{
    return m_library ? std::vector(m_library->refusedFiles.begin(), m_library->refusedFiles.end())
                     : std::vector<std::string>();
}

Files Schema::referredFiles() const
{
    return m_library ? m_library->referredFiles() : Files();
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
        if (!m_library->borrowed.empty()) {
            m_promptText.pop_back();
            writeBorrowed(m_promptText, m_library->files()[0].document.root(), *m_library);
            m_promptText += '}';
        }
        for (const Library::File& file : m_library->files()) {
            if (&file != &m_library->files()[0] && m_library->isSchema(file.document.root()))
                writeForPrompt(m_promptText +=
                               concat("\n", percentDecoded(file.uri.substr(file.uri.rfind('/') + 1)), ": "),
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
    return concat(percentDecoded(name), "#", file->locator.pointer(value));
}

} // namespace mendbench::schema
