#include "store/drafts.h"

#include "store/folders.h"
#include "store/stored_json.h"
#include "system/files.h"

#include <QDir>
#include <QUuid>

namespace mendbench::store {
namespace {

/// A draft starts with this, so that finding unsaved ones reads no more.
constexpr std::string_view unsavedStart = R"({"mendbench_draft":1,"modified":true)";

bool holdsUnsavedEdits(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(unsavedStart.size()).toStdString() == unsavedStart;
}

} // namespace

DraftSlot::DraftSlot(bool forNewWork)
{
    const QDir folder(dataPath("drafts/"));
    QStringList paths;
    for (const QString& name : folder.entryList({"*.json"}, QDir::Files, QDir::Time))
        paths << folder.filePath(name);
    const auto saved = std::ranges::stable_partition(paths, holdsUnsavedEdits).begin();
    if (forNewWork)
        paths = QStringList(saved, paths.end());
    paths << folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json");
    for (const QString& path : paths) {
        m_path = path;
        m_lock = std::make_unique<QLockFile>(path + ".lock");
        m_lock->setStaleLockTime(0);
        if (m_lock->tryLock())
            break;
    }
}

std::optional<DraftSlot::Draft> DraftSlot::load() const
{
    if (!QFile::exists(m_path))
        return std::nullopt;
    try {
        return readNamed(m_path, [&] {
            const Json stored = parseStored(system::readTextFile(m_path, qint64{1} << 30), "mendbench_draft", 1);
            const WorkspaceFile file(QString::fromStdString(stored.at("file")),
                                     QByteArray::fromStdString(stored.at("digest")));
            return Draft{parseWorkspace(json::dump(stored.at("workspace")), m_path), file, stored.at("modified")};
        });
    } catch (const std::runtime_error&) {
        QFile::rename(m_path, m_path + "." + QUuid::createUuid().toString(QUuid::Id128) + ".unread");
        throw;
    }
}

void DraftSlot::save(const Draft& draft) const
{
    system::writeFile(m_path,
                      json::concat(R"({"mendbench_draft":1,"modified":)", draft.modified ? "true" : "false",
                                   R"(,"file":)", json::quote(draft.file.path().toStdString()), R"(,"digest":)",
                                   json::quote(draft.file.digest().toStdString()), R"(,"workspace":)",
                                   serialise(draft.workspace, m_path), "}\n"),
                      true);
}

} // namespace mendbench::store
