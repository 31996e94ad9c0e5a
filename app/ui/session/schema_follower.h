#pragma once

#include "ui/common/latest_job.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace mendbench::ui {

class Session;

/// Opens schemas' files, and keeps the user's workspace in step with its own.
class SchemaFollower final : public QObject {
    Q_OBJECT

public:
    explicit SchemaFollower(Session& session);

    /// A store::PythonType is run, so the user must have named it or agreed.
    void open(const QString& path);
    /// Reads the workspace's file again. With `insist`, the file wins over edits that were made here.
    void follow(bool insist);

private:
    void watch();
    /// Python runs in the background; any other file is read at once.
    void read(const QString& path, const std::function<void(std::string)>& use);
    void take(const std::string& text, bool insist);

    Session& m_session;
    QFileSystemWatcher m_watcher;
    QTimer m_reloadTimer;
    /// Of the Python file when it was last run, since every change in its folder is reported.
    std::pair<QDateTime, qint64> m_stampWhenRun;
    LatestJob m_running;
};

} // namespace mendbench::ui
