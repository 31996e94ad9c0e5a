#pragma once

#include "logs/format.h"
#include "repair/compiled_recipe.h"
#include "repair/decisions.h"
#include "store/schema_file.h"
#include "store/trust.h"

#include <QStringList>

namespace mendbench::store {

struct NamedText {
    std::string name;
    std::string text;

    bool operator==(const NamedText&) const = default;
};

/// The support ticket schema that a new workspace starts with.
const std::string& defaultSchema();

/// What a user works on. It never holds a model's address or key, so opening one can send nothing anywhere.
struct Workspace {
    repair::Recipe recipe{.schema = defaultSchema()};
    /// The file or PythonType that the schema was opened from, if any. Paths are absolute here, and relative in the
    /// stored file.
    QString schemaFile;
    /// Of the schema in that file when it was last read; empty if that is unknown.
    QByteArray schemaFileDigest;
    std::vector<NamedText> schemaVersions;
    /// The user's own. The recipe's prompt is one of these or a built-in one; usePrompt() and editPrompt() keep it so.
    std::vector<repair::Prompt> prompts;
    /// The case on the Repair page.
    repair::Case subject;
    /// Cases of the test set "kept" that have no file yet. Saving in the window moves them there.
    std::vector<repair::Case> keptCases;
    QStringList logs;
    logs::Mapping logFields;
    Withheld withheld;
    /// The cases that the Prompt tab tries a prompt on.
    std::vector<repair::Case> pinnedCases;
    repair::Decisions decisions;

    /// Null if there is none of that name.
    const repair::Prompt* findPrompt(std::string_view name) const;
    /// Adds the prompt if it is new, under another name if its own is taken by other words.
    void usePrompt(repair::Prompt prompt);
    /// Changes the current prompt's name or text. A built-in one is copied first.
    void editPrompt(const repair::Prompt& edited);
    /// Makes it the current prompt, in place of the text that one of the user's own by that name has now.
    void restorePrompt(const repair::Prompt& prompt);
    /// Whether the prompt of that name now reads otherwise.
    bool hasChanged(const repair::Prompt& prompt) const;
    /// The prompt under the first free name of "NAME 2", "NAME 3" and so on.
    repair::Prompt renumbered(repair::Prompt prompt) const;
    /// Takes the schema that readSchemaFile() gave, and follows that file.
    void openSchema(const QString& path, std::string text);
    enum class SchemaFile { Unchanged, Reloaded, Diverged };
    /// Takes what the schema's file now gives, if only that has changed. If the two differ and both may have, nothing
    /// is done.
    SchemaFile followSchemaFile(std::string text);
    /// Where the files that the schema refers to are.
    schema::Sources schemaSources() const;
    bool operator==(const Workspace&) const = default;
};

QByteArray digestOf(std::string_view text);

/// `path` is where the text is or will be stored.
std::string serialise(const Workspace& workspace, const QString& path);
/// Throws std::runtime_error with the reason if the text is damaged or from a newer version.
Workspace parseWorkspace(std::string_view text, const QString& path);
bool looksLikeWorkspace(std::string_view text);

/// A workspace's file, and what was in it when it was last read or written.
class WorkspaceFile {
public:
    WorkspaceFile() = default;
    explicit WorkspaceFile(const QString& path, QByteArray knownDigest = {});

    /// Empty for a workspace that has never been saved.
    const QString& path() const { return m_path; }
    const QByteArray& digest() const { return m_digest; }
    /// Both throw std::runtime_error, and then leave the file as it was. What the user has not saved or trusted here is
    /// withheld.
    Workspace load();
    void save(const Workspace& workspace);
    bool changedOnDisk() const;

private:
    QString m_path;
    QByteArray m_digest;
};

} // namespace mendbench::store
