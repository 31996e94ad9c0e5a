#pragma once

#include "json/tree.h"

#include <QStringList>

/// Opening a file runs none of its rules or Python, and lets it reach no file outside its home, until the user agrees.
namespace mendbench::store {

struct Workspace;

/// What of a workspace waits for the user's word. It is never stored in the workspace's own file.
struct Withheld {
    bool rules = false;
    /// The folder that the schema's references may not leave; empty if they may go anywhere.
    QString home;
    /// These are taken out of the workspace, and put back when it is trusted or stored.
    QString schemaFile;
    QStringList logs;

    bool operator==(const Withheld&) const = default;
};

/// Where something that the user decided about a file is kept. Each kind of decision has its own extension.
QString decisionPath(const QString& file, const QString& extension);

/// The Git checkout that a file is in, or else its folder.
QString homeOf(const QString& file);

/// Withholds from a workspace that was read from `path` what the user has not agreed to for those very bytes.
void restrain(Workspace& workspace, const QString& path, const QByteArray& digest);
void withhold(Workspace& workspace, const Withheld& withheld);
/// Gives back all that was withheld.
void trust(Workspace& workspace);
/// Keeps the user's decision for this file, until its content changes. If that fails, they are only asked again.
void rememberTrust(const Withheld& withheld, const QString& path, const QByteArray& digest);

json::Json toJson(const Withheld& withheld);
Withheld withheldFrom(const json::Json& stored);

/// What opening a stored run or comparison would do that needs the user's word, a line for each thing.
QStringList effectsOfOpening(std::string_view text);

} // namespace mendbench::store
