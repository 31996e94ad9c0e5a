#pragma once

#include "logs/record.h"

#include <QFile>

#include <mutex>
#include <stop_token>

namespace mendbench::logs {

/// Thrown when no field of a log is evidently the output. It carries what a mapping dialog needs.
struct UnknownFormat : std::runtime_error {
    UnknownFormat(const std::string& message, std::vector<std::string> firstRecords)
        : std::runtime_error(message)
        , samples(std::move(firstRecords))
    {
    }

    std::vector<std::string> samples;
};

/// One source, opened for reading only, as lines of JSON. Safe to read from several threads.
class LogFile {
public:
    /// Takes JSONL, a JSON list or document, CSV, TSV, any of them gzipped, or "-". A `mapping`
    /// that names the output overrides recognition. Throws system::FileError or UnknownFormat.
    LogFile(const QString& path, const Mapping& mapping, const std::stop_token& stop);
    /// Some files of a folder, each as one output, and an error record for each of `faults`.
    LogFile(const QString& folder, const QStringList& files, const std::vector<std::string>& faults,
            const Mapping& mapping, const std::stop_token& stop);
    LogFile(const LogFile&) = delete;
    LogFile& operator=(const LogFile&) = delete;
    ~LogFile();

    /// From now on the file is open only while it is read, since a program may hold only so many.
    void releaseHandle();

    const QString& path() const { return m_path; }
    const Format& format() const { return m_format; }
    /// The fields in use, if the format is not a known one.
    const Mapping& mapping() const { return m_mapping; }
    const std::vector<std::string>& samples() const { return m_samples; }
    /// False if the lines are read from the source itself, which may then grow.
    bool isCopy() const { return m_copy; }
    uint64_t size() const;
    /// Returns how many bytes there were.
    size_t read(uint64_t offset, char* into, size_t size) const;
    /// The records of one of this file's lines; none if it is blank.
    std::span<const Record> records(std::string_view line, uint32_t lineNumber, RecordReader& reader) const;
    /// Whether the source now differs from the `bytesRead` that were read by more than lines added to its end.
    bool wasRewritten(uint64_t bytesRead) const;

private:
    void openSource(const Mapping& mapping, const std::stop_token& stop);
    void chooseFormat(const Mapping& mapping);

    QString m_path;
    std::unique_ptr<QFile> m_file;
    bool m_copy = false;
    bool m_spooled = false;
    bool m_released = false;
    Format m_format;
    Mapping m_mapping;
    std::vector<std::string> m_samples;
    QByteArray m_head;
    std::pair<qint64, qint64> m_stamp;
    mutable std::mutex m_mutex;
};

using Log = std::vector<std::shared_ptr<const LogFile>>;

/// A folder stands for the logs in it, and for one more source that has a record for each of its other files.
Log openLog(const QStringList& paths, const Mapping& mapping = {}, const std::stop_token& stop = {});
/// Whether a file exists, and is one of these logs or would be read from one of these folders.
bool isPartOf(const QStringList& paths, const QString& file);
/// By its name alone.
bool hasLogSuffix(const QString& path);
/// Whether a file's text is a log, rather than one output.
bool looksLikeLog(std::string_view text);

} // namespace mendbench::logs
