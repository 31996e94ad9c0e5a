#pragma once

#include "logs/format.h"
#include "repair/run.h"
#include "rules/rules.h"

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
    std::string schema = defaultSchema();
    /// The file that the schema was opened from, if any. Paths are absolute here, and relative in the stored file.
    QString schemaFile;
    bool formats = true;
    std::vector<NamedText> schemaVersions;
    std::vector<rules::Rule> rules;
    /// The user's own; `prompt` names one of them or a built-in one.
    std::vector<repair::Prompt> prompts;
    std::string prompt = repair::builtInPrompts().front().name;
    int ceiling = repair::defaultCeiling;
    bool mendLocally = true;
    std::string output;
    std::vector<NamedText> savedOutputs;
    QStringList logs;
    logs::Mapping logFields;

    /// Null if there is none of that name.
    const repair::Prompt* findPrompt(std::string_view name) const;
    const repair::Prompt& currentPrompt() const;
    schema::Options schemaOptions() const;
    bool operator==(const Workspace&) const = default;
};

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
    /// Both throw std::runtime_error, and then leave the file as it was.
    Workspace load();
    void save(const Workspace& workspace);
    bool changedOnDisk() const;

private:
    QString m_path;
    QByteArray m_digest;
};

} // namespace mendbench::store
