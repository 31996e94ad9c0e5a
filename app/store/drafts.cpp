#include "store/drafts.h"

#include "store/folders.h"
#include "store/stored_json.h"
#include "system/files.h"
#include "json/pointer.h"

#include <QDir>
#include <QUuid>

namespace mendbench::store {
namespace {

/// A draft starts with this, so that finding unsaved ones reads no more.
constexpr std::string_view unsavedStart = R"({"mendbench_draft":1,"modified":true)";

bool startsWith(const QString& path, std::string_view start)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(std::ssize(start)).toStdString() == start;
}

/// Newest first.
QStringList draftPaths()
{
    const QDir folder(dataPath("drafts/"));
    QStringList paths;
    for (const QString& name : folder.entryList({"*.json"}, QDir::Files, QDir::Time))
        paths << folder.filePath(name);
    return paths;
}

QString newName()
{
    return QUuid::createUuid().toString(QUuid::Id128);
}

/// Counts one more try at loading a draft, as the size of a file beside it.
qint64 countTry(const QString& path)
{
    QFile tries(path + ".tries");
    return tries.open(QIODevice::Append) && tries.putChar('.') ? tries.size() : 0;
}

} // namespace

DraftSlot::DraftSlot(const QString& path)
    : m_path(path)
    , m_lock(std::make_unique<QLockFile>(path + ".lock"))
{
    m_lock->setStaleLockTime(0);
    m_lock->tryLock();
}

DraftSlot::DraftSlot(bool forNewWork)
{
    QStringList paths = draftPaths();
    const auto saved = std::ranges::stable_partition(paths, [](const QString& path) {
                           return startsWith(path, unsavedStart);
                       }).begin();
    if (forNewWork)
        paths = QStringList(saved, paths.end());
    paths << dataPath("drafts/" + newName() + ".json");
    for (const QString& path : paths) {
        *this = DraftSlot(path);
        if (m_lock->isLocked())
            break;
    }
}

std::unique_ptr<DraftSlot> DraftSlot::withEditsTo(const QString& file)
{
    constexpr qint64 longestHead = 10'000;
    for (const QString& path : draftPaths()) {
        QFile draft(path);
        if (!startsWith(path, unsavedStart) || !draft.open(QIODevice::ReadOnly))
            continue;
        const std::string head = draft.read(longestHead).toStdString();
        const QFileInfo edited(system::toQString(
            json::textAt(json::parseJson(head.substr(0, head.find(R"(,"digest":)")) + "}"), {"file"})));
        if (!edited.exists() || edited != QFileInfo(file))
            continue;
        if (DraftSlot slot(path); slot.m_lock->isLocked())
            return std::make_unique<DraftSlot>(std::move(slot));
    }
    return nullptr;
}

std::unique_ptr<DraftSlot> DraftSlot::withDecisionsOn(const QStringList& logs)
{
    for (const QString& path : draftPaths()) {
        QFile draft(path);
        if (!startsWith(path, unsavedStart) || !draft.open(QIODevice::ReadOnly))
            continue;
        const json::OwnedDocument stored(draft.readAll().toStdString());
        if (!stored.ok() || !json::resolve(stored.root(), "/workspace/decisions/0"))
            continue;
        const auto isSameFile = [&](const json::Value* name, const QString& log) {
            return QFileInfo(QFileInfo(path).dir(), system::toQString(name->text())) == QFileInfo(log);
        };
        if (!std::ranges::equal(json::valuesAt(stored.root(), "/workspace/logs/*"), logs, isSameFile))
            continue;
        if (DraftSlot slot(path); slot.m_lock->isLocked())
            return std::make_unique<DraftSlot>(std::move(slot));
    }
    return nullptr;
}

std::optional<DraftSlot::Draft> DraftSlot::load() const
{
    constexpr qint64 mostTries = 2;
    if (!QFile::exists(m_path))
        return std::nullopt;
    const qint64 tries = countTry(m_path);
    try {
        // Loading itself may be what ends the program.
        if (tries > mostTries + 1)
            throw system::FileError(m_path, "Mendbench could not start with this draft, so it was set aside");
        return readNamed(m_path, [&] {
            const Json stored = parseStored(system::readTextFile(m_path, qint64{1} << 30), "mendbench_draft", 1);
            if (tries > mostTries) {
                const QString kept = m_path + "." + newName() + ".workspace";
                system::writeFile(kept, json::dumpIndented(stored.at("workspace")), true);
                throw std::invalid_argument(
                    "Mendbench could not start with this draft. Its workspace was set aside as " + kept.toStdString());
            }
            Draft draft{parseWorkspace(json::dump(stored.at("workspace")), m_path),
                        WorkspaceFile(QString::fromStdString(stored.at("file")),
                                      QByteArray::fromStdString(stored.at("digest"))),
                        stored.at("modified")};
            withhold(draft.workspace, withheldFrom(json::at(stored, {"withheld"})));
            return draft;
        });
    } catch (const std::runtime_error&) {
        QFile::rename(m_path, m_path + "." + newName() + ".unread");
        confirmLoaded();
        throw;
    }
}

void DraftSlot::confirmLoaded() const
{
    QFile::remove(m_path + ".tries");
}

void DraftSlot::save(const Draft& draft) const
{
    const auto produce = [&](const system::Sink& write) {
        write(json::concat(R"({"mendbench_draft":1,"modified":)", draft.modified ? "true" : "false", R"(,"file":)",
                           json::quote(draft.file.path().toStdString()), R"(,"digest":)",
                           json::quote(draft.file.digest().toStdString()), R"(,"withheld":)",
                           json::dump(toJson(draft.workspace.withheld)), R"(,"workspace":)"));
        write(serialise(draft.workspace, m_path));
        write("}\n");
    };
    system::writeFile(m_path, produce, true);
}

} // namespace mendbench::store
