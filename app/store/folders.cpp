#include "store/folders.h"

#include <QDir>
#include <QStandardPaths>

namespace mendbench::store {
namespace {

QString pathIn(QStandardPaths::StandardLocation location, const QString& name)
{
    const QString folder = QStandardPaths::writableLocation(location) + "/mendbench";
    const QString path = folder + "/" + name;
    QDir().mkpath(QFileInfo(path).path());
    QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

} // namespace

QString dataPath(const QString& name)
{
    return pathIn(QStandardPaths::GenericDataLocation, name);
}

QString settingsPath(const QString& name)
{
    return pathIn(QStandardPaths::GenericConfigLocation, name);
}

} // namespace mendbench::store
