#include "system/files.h"

#include "system/platform.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>

#include <map>
#include <mutex>

namespace mendbench::system {
namespace {

std::mutex guardsMutex;
std::map<const WriteGuard*, std::function<bool(const QString&)>> guards;

} // namespace

void WriteGuard::protect(std::function<bool(const QString&)> isProtected) const
{
    const std::scoped_lock lock(guardsMutex);
    guards.erase(this);
    if (isProtected)
        guards.emplace(this, std::move(isProtected));
}

void WriteGuard::requireWritable(const QString& path)
{
    const std::scoped_lock lock(guardsMutex);
    if (std::ranges::any_of(guards, [&](const auto& guard) { return guard.second(path); }))
        throw FileError(path, "this file is being read, so it is not written over; choose another name");
}

std::string readTextFile(const QString& path, qint64 limit, qint64* modified)
{
    const QString name = path == "-" ? "standard input" : path;
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)))
        throw FileError(name, QFileInfo(path).isDir() ? "this is a folder, not a file" : file.errorString());
    // A pipe has no size, and a file may be growing.
    const qint64 size = file.size();
    std::string bytes;
    for (qint64 wanted = size + 1, count = wanted; count == wanted && size <= limit && std::ssize(bytes) <= limit;) {
        const qint64 kept = std::ssize(bytes);
        wanted = std::max(wanted, kept);
        bytes.resize(kept + wanted);
        count = file.read(&bytes[kept], wanted);
        bytes.resize(kept + std::max<qint64>(count, 0));
    }
    if (file.error() != QFile::NoError)
        throw FileError(name, file.errorString());
    if (size > limit || std::ssize(bytes) > limit)
        throw FileError(name, QString("it is larger than the limit of %1 MB").arg(limit >> 20));
    if (modified)
        *modified = modifiedTime(file.handle());
    const auto encoding = QStringConverter::encodingForData(bytes);
    if (encoding == QStringConverter::Utf8)
        return bytes.substr(3);
    return encoding ? QString(QStringDecoder(*encoding)(bytes)).toStdString() : std::move(bytes);
}

FileError failedWrite(const QString& path, const QFileDevice& file)
{
    // A write that stops part of the way sets no error, or one with no cause.
    const bool hasCause = file.error() != QFile::NoError && file.errorString() != QFile().errorString() &&
                          file.errorString() != qt_error_string(0);
    return {path, hasCause ? file.errorString() : "there is no room for all of it; the disk may be full"};
}

void writeFile(const QString& path, const std::function<void(const Sink&)>& produce, bool ownerOnly)
{
    WriteGuard::requireWritable(path);
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || (ownerOnly && !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)))
        throw FileError(path, file.errorString());
    produce([&](std::string_view bytes) {
        if (file.write(QByteArray::fromRawData(bytes.data(), bytes.size())) != std::ssize(bytes))
            throw failedWrite(path, file);
    });
    // commit() alone can miss a failure to write the last buffered bytes.
    if (!file.flush() || !file.commit())
        throw failedWrite(path, file);
}

void writeFile(const QString& path, std::string_view content, bool ownerOnly)
{
    writeFile(path, [&](const Sink& sink) { sink(content); }, ownerOnly);
}

} // namespace mendbench::system
