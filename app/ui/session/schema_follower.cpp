#include "ui/session/schema_follower.h"

#include "ui/common/banner.h"
#include "ui/session/session.h"

#include <QFileInfo>
#include <QPointer>

namespace mendbench::ui {

using store::Workspace;

namespace {

std::pair<QDateTime, qint64> stampOf(const QString& schemaPath)
{
    const QFileInfo file(store::fileOfSchema(schemaPath));
    return {file.lastModified(), file.size()};
}

} // namespace

SchemaFollower::SchemaFollower(Session& session)
    : m_session(session)
    , m_running(session.reporter())
{
    m_reloadTimer.setSingleShot(true);
    m_reloadTimer.setInterval(100);
    connect(&m_reloadTimer, &QTimer::timeout, this, [this] {
        const QString& path = m_session.own().workspace().schemaFile;
        if (!store::PythonType::at(path) || stampOf(path) != m_stampWhenRun)
            follow(true);
    });
    // Editors save by replacing the file, which only its folder notices.
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_reloadTimer, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_reloadTimer, qOverload<>(&QTimer::start));
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Desk::Schema) != 0)
            watch();
    });
}

void SchemaFollower::read(const QString& path, const std::function<void(std::string)>& use)
{
    m_running.cancel();
    if (!store::PythonType::at(path)) {
        m_session.attempt([&] { use(store::readSchemaFile(path)); });
        return;
    }
    m_stampWhenRun = stampOf(path);
    m_running.start([path](const LatestJob::Context& context) { return store::readSchemaFile(path, context.stop); },
                    use);
}

void SchemaFollower::open(const QString& path)
{
    const bool runs = store::PythonType::at(path).has_value();
    if (runs)
        m_session.inform(tr("Running %1…").arg(QFileInfo(path).fileName()));
    read(path, [this, path, runs, desk = QPointer(&m_session.shown())](std::string text) {
        if (runs)
            m_session.inform({});
        if (desk)
            desk->edit(tr("Open Schema"), [&](Workspace& workspace) { workspace.openSchema(path, std::move(text)); });
    });
}

void SchemaFollower::watch()
{
    const QString path = store::fileOfSchema(m_session.own().workspace().schemaFile);
    const QStringList watched = m_watcher.files() + m_watcher.directories();
    if (watched.contains(path))
        return;
    if (!watched.isEmpty())
        m_watcher.removePaths(watched);
    if (QFileInfo(path).isFile())
        m_watcher.addPaths({path, QFileInfo(path).path()});
}

void SchemaFollower::follow(bool insist)
{
    const QString path = m_session.own().workspace().schemaFile;
    const QFileInfo file(store::fileOfSchema(path));
    // An empty file is most likely one that is being written.
    if (!file.isFile() || file.size() == 0)
        return;
    m_watcher.addPath(file.filePath());
    read(path, [this, path, insist](const std::string& text) {
        if (path == m_session.own().workspace().schemaFile)
            take(text, insist);
    });
}

void SchemaFollower::take(const std::string& text, bool insist)
{
    const QFileInfo file(m_session.own().workspace().schemaFile);
    if (insist && store::PythonType::at(file.filePath()))
        m_session.inform({}); // an earlier save may have left a syntax error on show
    auto state = Workspace::SchemaFile::Unchanged;
    m_session.own().edit(tr("Reload Schema"), [&](Workspace& workspace) {
        state = workspace.followSchemaFile(text);
        if (state != Workspace::SchemaFile::Diverged)
            return;
        workspace.schemaFileDigest = store::digestOf(text);
        if (insist)
            workspace.recipe.schema = text;
    });
    if (state == Workspace::SchemaFile::Diverged && !insist)
        emit m_session.message(
            tr("This workspace's schema differs from %1, which it was opened from. Open that file again to "
               "use it, or save to keep the workspace's.")
                .arg(file.filePath()),
            Banner::caution());
    else if (state == Workspace::SchemaFile::Diverged || (state == Workspace::SchemaFile::Reloaded && !insist))
        m_session.inform(
            tr("%1 changed on disk and was reloaded. Undo brings back the schema as it was.").arg(file.fileName()));
}

} // namespace mendbench::ui
