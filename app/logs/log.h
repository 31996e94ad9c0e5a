#pragma once

#include "logs/record.h"
#include "logs/source.h"

#include <QFile>

#include <mutex>
#include <stop_token>

namespace mendbench::logs {

class LogFile;

/// Thrown when no field of a log is evidently the output. It carries what a mapping dialog needs.
struct UnknownFormat : std::runtime_error {
    UnknownFormat(const LogFile& file, std::string why);

    /// Without the command line's remedy.
    std::string cause;
    std::vector<std::string> samples;
    std::string document;
};

/// One source, opened for reading only, as lines of JSON. Safe to read from several threads.
class LogFile {
public:
    /// Takes JSONL, a JSON list or document, CSV, TSV, any of them gzipped, or "-". A `mapping`
    /// that names the output overrides recognition. Throws system::FileError or UnknownFormat.
    /// With `copy`, that is read in place of the path.
    LogFile(const QString& path, const Mapping& mapping, const std::stop_token& stop, std::unique_ptr<QFile> copy = {});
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
    /// The output's field was chosen by its name, rather than given or known by its shape.
    bool isGuessed() const { return m_isGuessed; }
    const std::vector<std::string>& samples() const { return m_samples; }
    /// The first document that records were taken out of, if any.
    const std::string& document() const { return m_source.document; }
    /// False if the lines are read from the source itself, which may then grow.
    bool isCopy() const { return m_source.isCopy; }
    /// False if the source had to be rewritten as lines.
    bool hasLinesAsGiven() const { return !m_source.isSpooled; }
    uint64_t size() const;
    /// Returns how many bytes there were.
    size_t read(uint64_t offset, char* into, size_t size) const;
    /// The records of one of this file's lines; none if it is blank or no model call.
    std::span<const Record> records(std::string_view line, uint32_t lineNumber, RecordReader& reader) const;
    bool isBlank(std::string_view line) const;
    /// The JSON of one of this file's lines; null if it has none. It lasts until the reader's next use.
    const json::Value* parse(std::string_view line, RecordReader& reader) const;
    /// Whether the source now differs from the `bytesRead` that were read by more than lines added to its end.
    bool wasRewritten(uint64_t bytesRead) const;

private:
    void chooseFormat(const Mapping& mapping, const std::stop_token& stop);
    Mapping mappingFor(std::span<const json::OwnedDocument> samples, const Mapping& given);

    QString m_path;
    std::pair<qint64, qint64> m_stamp;
    Source m_source;
    bool m_released = false;
    bool m_isGuessed = false;
    Format m_format;
    Mapping m_mapping;
    std::vector<std::string> m_samples;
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
