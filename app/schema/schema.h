#pragma once

#include "json/document.h"
#include "json/outline.h"

#include <deque>
#include <mutex>

namespace mendbench::schema {

struct Node;
class Library;

/// Where on disk the files that a schema refers to are looked for.
struct Sources {
    /// For relative references; with none, they are not looked for.
    std::string folder;
    /// Address prefixes, and the folders that answer for them.
    std::vector<std::pair<std::string, std::string>> references;
    /// If not empty, no file outside this folder is read, other than through `references`.
    std::string home;
};

/// Whether a path, with its links followed, lies in a folder and is not hidden there, as `.env` is.
bool isWithin(const std::string& folder, const std::string& path);

/// The Git checkout that a file is in, or else its folder.
std::string homeOf(const std::string& file);

/// Texts by address, which is relative to the schema if the reference was.
using Files = std::map<std::string, std::string>;

struct Options {
    bool formats = true;
    Sources sources;
    /// Used before any on disk.
    Files files;
    /// Which schema to take from a text that holds several: its name or its pointer.
    std::string part;
    /// The tool that an output calls. If the text holds tools, this chooses among them in place of `part`.
    std::string tool;
    /// Looks for misspelt keywords, which is wasted on a schema whose warnings nobody sees.
    bool suggests = true;
};

/// A fault in a schema's own text.
struct Diagnostic {
    json::Span span;
    std::string message;
    bool warning = false;
};

/// A JSON Schema compiled once. It never changes, so threads can share it.
class Schema {
public:
    /// A blank text accepts anything. Never throws: see ok() and diagnostics().
    explicit Schema(std::string text, const Options& options = {});
    ~Schema();

    bool ok() const { return m_error.empty(); }
    /// The first fault, with its position.
    const std::string& error() const { return m_error; }
    const std::vector<Diagnostic>& diagnostics() const { return m_diagnostics; }
    const std::string& text() const { return m_text; }

    /// If the text wraps the schema, what it was taken from, such as "an OpenAI tool", and where in the text it is.
    const std::string& wrapper() const { return m_wrapper; }
    const std::string& rootPointer() const { return m_rootPointer; }
    /// Empty unless the schema was taken from a tool.
    const std::string& toolName() const { return m_toolName; }
    /// The names of the tools that the text holds, if it holds any.
    const std::vector<std::string>& tools() const { return m_tools; }
    /// Options::tool, if the text holds tools and none has that name. No output passes then.
    const std::string& undeclaredTool() const { return m_undeclaredTool; }
    /// The text holds several tools and none was chosen, so only a case that names its tool can be judged.
    bool awaitsTool() const { return !ok() && m_tools.size() > 1 && m_rootPointer.empty(); }
    /// What Options::part could be, if the text holds several schemas.
    const std::vector<std::string>& parts() const { return m_parts; }
    /// The text is JSON but holds no schema, so it may be an example of an output.
    bool mayBeExample() const { return m_mayBeExample; }
    /// The files that it refers to and Sources::home keeps it from.
    std::vector<std::string> refusedFiles() const;
    /// The other files that it has read, in the form that Options takes.
    Files referredFiles() const;

    // The rest need ok().
    const Node& root() const { return *m_root; }
    size_t nodeCount() const { return m_nodeCount; }
    bool hasDynamicReferences() const { return m_hasDynamicReferences; }
    const json::Outline& outline() const;
    /// One line for a prompt, without the notes that tell a model nothing, and with the other files it refers to.
    const std::string& promptText() const;
    /// The same without those files, which is JSON.
    std::string ownPromptText() const { return promptText().substr(0, promptText().find('\n')); }
    /// "#/properties/a/enum", after the file's address if the value lies in another file.
    std::string locate(const json::Value& value) const;
    bool isInOwnText(const json::Value& value) const;

private:
    void compile(const Options& options);
    bool takeWrapped(json::OwnedDocument& document, const Options& options);

    std::string m_text;
    std::string m_error;
    std::string m_wrapper;
    std::string m_rootPointer;
    std::string m_toolName;
    std::vector<std::string> m_tools;
    std::string m_undeclaredTool;
    std::vector<std::string> m_parts;
    bool m_mayBeExample = false;
    std::vector<Diagnostic> m_diagnostics;
    std::unique_ptr<Library> m_library;
    const Node* m_root = nullptr;
    size_t m_nodeCount = 0;
    bool m_hasDynamicReferences = false;

    mutable std::once_flag m_outlineReady;
    mutable std::deque<json::Outline> m_outlines;
    mutable std::once_flag m_promptReady;
    mutable std::string m_promptText;
};

using SchemaPtr = std::shared_ptr<const Schema>;

} // namespace mendbench::schema
