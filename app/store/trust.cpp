#include "store/trust.h"

#include "store/folders.h"
#include "store/workspace.h"
#include "system/files.h"

#include <QDirIterator>

namespace mendbench::store {
namespace {

using json::Json;
using system::toQString;

/// A folder counts with all its files, since one may be a link.
bool leaves(const QString& home, const QString& path)
{
    const auto isOutside = [&](const QString& file) {
        return !schema::isWithin(home.toStdString(), file.toStdString());
    };
    if (isOutside(path))
        return true;
    for (QDirIterator files(path, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        if (const QFileInfo file = files.nextFileInfo(); file.isSymLink() && isOutside(file.filePath()))
            return true;
    }
    return false;
}

} // namespace

QString decisionPath(const QString& file, const QString& extension)
{
    return dataPath("trusted/" + digestOf(QFileInfo(file).canonicalFilePath().toStdString()) + '.' + extension);
}

QString homeOf(const QString& file)
{
    return toQString(schema::homeOf(file.toStdString()));
}

void restrain(Workspace& workspace, const QString& path, const QByteArray& digest)
{
    const QString decision = decisionPath(path, "json");
    const Json known = QFile::exists(decision) ? json::parseJson(system::readTextFile(decision)) : Json();
    if (json::textAt(known, {"digest"}) == digest.toStdString())
        return withhold(workspace, withheldFrom(known));
    Withheld withheld{!workspace.recipe.rules.empty(), homeOf(path)};
    if (!workspace.schemaFile.isEmpty() &&
        (PythonType::at(workspace.schemaFile) || leaves(withheld.home, workspace.schemaFile)))
        withheld.schemaFile = workspace.schemaFile;
    std::ranges::copy_if(workspace.logs, std::back_inserter(withheld.logs),
                         [&](const QString& log) { return leaves(withheld.home, log); });
    withhold(workspace, withheld);
}

void withhold(Workspace& workspace, const Withheld& withheld)
{
    workspace.withheld = withheld;
    if (workspace.schemaFile == withheld.schemaFile)
        workspace.schemaFile.clear();
    workspace.logs.removeIf([&](const QString& log) { return withheld.logs.contains(log); });
}

void trust(Workspace& workspace)
{
    const Withheld withheld = std::exchange(workspace.withheld, {});
    if (workspace.schemaFile.isEmpty())
        workspace.schemaFile = withheld.schemaFile;
    workspace.logs << withheld.logs;
    workspace.logs.removeDuplicates();
}

void rememberTrust(const Withheld& withheld, const QString& path, const QByteArray& digest)
try {
    Json decision = toJson(withheld);
    decision["digest"] = digest.toStdString();
    system::writeFile(decisionPath(path, "json"), json::dump(decision), true);
} catch (const std::runtime_error&) {
    return;
}

Json toJson(const Withheld& withheld)
{
    Json stored{{"rules", withheld.rules},
                {"home", withheld.home.toStdString()},
                {"schema_file", withheld.schemaFile.toStdString()},
                {"logs", Json::array()}};
    for (const QString& log : withheld.logs)
        stored["logs"].push_back(log.toStdString());
    return stored;
}

Withheld withheldFrom(const Json& stored)
{
    Withheld withheld{json::at(stored, {"rules"}) == true, toQString(json::textAt(stored, {"home"})),
                      toQString(json::textAt(stored, {"schema_file"}))};
    for (const Json& log : json::at(stored, {"logs"}))
        withheld.logs << toQString(json::textAt(log, {}));
    return withheld;
}

QStringList effectsOfOpening(std::string_view text)
{
    const json::Document document(text);
    if (!document.ok())
        return {};
    const json::Value& root = document.root();
    QStringList effects;
    for (const json::Value* value = &root; value != root.after(); ++value) {
        const json::Value* rules = value->isObject() ? value->find("rules") : nullptr;
        for (const json::Value& rule : rules ? rules->items() : json::Value::Children<false>{}) {
            if (const json::Value* expression = rule.find("expression"))
                effects << "Run the rule " + toQString(json::shortened(expression->text(), 120)).simplified();
        }
    }
    // A comparison of format version 1 names the folders of the files that its schemas refer to.
    for (const char* key : {"schema_folder", "references"}) {
        const json::Value* folders = root.find(key);
        if (folders && !json::isOneOf(folders->text(), {"", "[]"}) && text.contains("$ref"))
            effects << "Read schemas from " + toQString(json::shortened(folders->text(), 200)).simplified();
    }
    effects.removeDuplicates();
    return effects;
}

} // namespace mendbench::store
