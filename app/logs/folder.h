#pragma once

#include "logs/spool.h"

#include <QStringList>

/// Reads a folder in which each file is one output, or a log.
namespace mendbench::logs {

/// At any depth, in the order of a file manager, without hidden files and companions.
struct FolderFiles {
    QStringList logs;
    QStringList outputs;
};
FolderFiles listFolder(const QString& folder, const std::stop_token& stop);

/// A file that people keep beside their outputs, and that is none.
bool isCompanion(const QString& path);
/// Adds a record for each of some files that listFolder() gave.
void spoolFolder(const QString& folder, const QStringList& files, Spool& spool);

} // namespace mendbench::logs
