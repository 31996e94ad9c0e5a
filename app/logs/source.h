#pragma once

#include "logs/format.h"

#include <QFile>

#include <stop_token>

/// Turns a file, however it was saved, into lines that each hold a record.
namespace mendbench::logs {

struct Source {
    std::unique_ptr<QFile> file;
    /// The first bytes, as they are on disk.
    QByteArray head;
    /// False if `file` is the log itself, which may then grow.
    bool isCopy = false;
    /// Its lines are those of a Spool.
    bool isSpooled = false;
    /// It is a program's own log, where JSON follows a timestamp or the like on some lines.
    bool isText = false;
    /// The first document that records were taken out of, if any.
    std::string document;
};

/// Throws system::FileError, which names any format that must be converted first.
Source openSource(const QString& path, const Mapping& mapping, const std::stop_token& stop,
                  std::unique_ptr<QFile> copy = {});

/// The first lines that are not blank, without a byte order mark. It leaves the file at its start.
std::vector<std::string> firstLines(QFile& file, size_t most);
/// Whether any of these texts occurs in the file, which it leaves at its start.
bool mentions(QFile& file, std::initializer_list<std::string_view> texts);

} // namespace mendbench::logs
