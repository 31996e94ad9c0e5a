#pragma once

#include <QString>

#include <functional>
#include <stdexcept>
#include <string>

class QFileDevice;

namespace mendbench::system {

/// Its message names the file and the cause, and is fit to show.
struct FileError : std::runtime_error {
    FileError(const QString& path, const QString& cause)
        : std::runtime_error((path + ": " + cause).toStdString())
    {
    }
};

FileError failedWrite(const QString& path, const QFileDevice& file);

constexpr qint64 defaultFileLimit = qint64{16} << 20;

/// Reads a file, or standard input for "-", as UTF-8. A byte order mark names the encoding and is dropped.
/// `modified` gets when it last changed, in milliseconds since 1970.
std::string readTextFile(const QString& path, qint64 limit = defaultFileLimit, qint64* modified = nullptr);

/// Replaces a file atomically: after any failure, the old one is as it was. `produce` may call its sink many times.
using Sink = std::function<void(std::string_view)>;
void writeFile(const QString& path, const std::function<void(const Sink&)>& produce, bool ownerOnly = false);
void writeFile(const QString& path, std::string_view content, bool ownerOnly = false);

/// While it lives, writeFile() refuses the files that it protects, so that no export can replace what is being read.
class WriteGuard {
public:
    WriteGuard() = default;
    WriteGuard(const WriteGuard&) = delete;
    WriteGuard& operator=(const WriteGuard&) = delete;
    ~WriteGuard() { protect({}); }

    /// `isProtected` may be called on any thread.
    void protect(std::function<bool(const QString& path)> isProtected) const;
    /// Throws FileError if any guard protects the file.
    static void requireWritable(const QString& path);
};

inline QString toQString(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace mendbench::system
