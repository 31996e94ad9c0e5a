#include "logs/log.h"

#include "logs/calls/names.h"
#include "logs/folder.h"
#include "logs/nested_records.h"
#include "logs/spool.h"
#include "system/files.h"

#include <QDateTime>
#include <QFileInfo>
#include <QScopeGuard>

#include <unistd.h>

namespace mendbench::logs {
namespace {

using namespace json;
using system::FileError;

std::pair<qint64, qint64> stampOf(const QString& path)
{
    const QFileInfo info(path);
    return {info.size(), info.lastModified().toMSecsSinceEpoch()};
}

/// The first records. If they say nothing of the format, as a program's opening messages do not, those after them.
std::vector<OwnedDocument> readSamples(const Source& source)
{
    constexpr size_t mostSamples = 40;
    RecordReader reader;
    CallFinder finder;
    std::vector<OwnedDocument> first;
    std::vector<OwnedDocument> calls;
    for (const size_t lines : {mostSamples, size_t{20'000}}) {
        for (const std::string& line : firstLines(*source.file, lines)) {
            std::string_view text = line;
            if (source.isSpooled)
                takeLineNumber(text);
            const Value* record = reader.parse(text, {.isText = source.isText});
            if (record && lines == mostSamples)
                first.emplace_back(record->isString() ? compact(*record) : std::string(record->text()));
            if (record && calls.size() < mostSamples && (lines > mostSamples || calls.empty()) &&
                !finder.find(*record).empty())
                calls.emplace_back(std::string(record->text()));
        }
        if (lines == mostSamples && (!calls.empty() || !guessMapping(first, {}).at("output").empty()))
            return first;
    }
    return calls.empty() ? std::move(first) : std::move(calls);
}

std::string someFieldsOf(const std::vector<std::string>& records)
{
    std::vector<OwnedDocument> samples;
    samples.reserve(records.size());
    for (const std::string& record : records)
        samples.emplace_back(record);
    std::vector<std::string> fields = fieldPaths(samples);
    fields.resize(std::min<size_t>(fields.size(), 20));
    return shortened(joined(fields, ", "), 400);
}

} // namespace

UnknownFormat::UnknownFormat(const LogFile& file, std::string why)
    : std::runtime_error(concat(file.path().toStdString(), ": ", why,
                                ". Name the output with --field output=NAME, or output=. for the whole record, and a "
                                "nested list with --field records=PATH. The fields are: ",
                                someFieldsOf(file.samples())))
    , cause(std::move(why))
    , samples(file.samples())
    , document(file.document())
{
}

LogFile::LogFile(const QString& path, const Mapping& mapping, const std::stop_token& stop, std::unique_ptr<QFile> copy)
    : m_path(path)
    , m_stamp(stampOf(path))
    , m_source(openSource(path, mapping, stop, std::move(copy)))
{
    chooseFormat(mapping, stop);
}

LogFile::LogFile(const QString& folder, const QStringList& files, const std::vector<std::string>& faults,
                 const Mapping& mapping, const std::stop_token& stop)
    : m_path(folder)
    , m_stamp(stampOf(folder))
    , m_source{.isCopy = true, .isSpooled = true}
{
    Spool spool(stop);
    spoolFolder(folder, files, spool);
    for (size_t i = 0; i < faults.size(); ++i)
        spool.addError(files.size() + i + 1, faults[i]);
    m_source.file = spool.finish();
    Mapping own = mapping;
    own.try_emplace("output", "output");
    chooseFormat(own, stop);
}

LogFile::~LogFile()
{
    if (m_released && m_source.isCopy)
        m_source.file->remove();
}

void LogFile::releaseHandle()
{
    if (m_source.isCopy)
        static_cast<QTemporaryFile&>(*m_source.file).setAutoRemove(false);
    m_source.file = std::make_unique<QFile>(m_source.file->fileName());
    m_source.file->moveToThread(nullptr);
    m_released = true;
}

void LogFile::chooseFormat(const Mapping& mapping, const std::stop_token& stop)
{
    const std::vector<OwnedDocument> samples = readSamples(m_source);
    for (const Document& sample : samples)
        m_samples.emplace_back(sample.text());
    const std::optional<Format> found = recogniseLog(samples, mapping);
    m_format = found && !mapping.contains("output") ? *found : formatFor(m_mapping = mappingFor(samples, mapping));
    m_format.isText = m_source.isText;
    if (m_format.findsCalls && (needsJoining(samples) || mentions(*m_source.file, {"delta\"", "\"done\":false"}))) {
        Spool spool(stop);
        spoolJoined(*m_source.file, m_source.isSpooled, m_format, spool);
        m_source.file = spool.finish();
        m_source.isCopy = m_source.isSpooled = true;
    }
    m_source.file->moveToThread(nullptr);
}

Mapping LogFile::mappingFor(std::span<const OwnedDocument> samples, const Mapping& given)
{
    PathWalker walker;
    Mapping guess = guessMapping(samples, given);
    m_isGuessed = !given.contains("output");
    std::string& output = guess["output"];
    const auto hasOutput = [&](const Document& sample) { return walker.reaches(sample.root(), Path(output)); };
    const bool onlyFailures =
        std::ranges::all_of(samples, [](const Document& sample) { return sample.root().find("error") != nullptr; });
    if (output.empty() && onlyFailures) {
        output = "output";
    } else if (!samples.empty() && (output.empty() || std::ranges::none_of(samples, hasOutput))) {
        throw UnknownFormat(*this, output.empty() ? "it is unclear which field holds the output"
                                                  : "no record has the field " + quote(output));
    }
    return guess;
}

uint64_t LogFile::size() const
{
    const std::scoped_lock lock(m_mutex);
    return m_source.file->size();
}

size_t LogFile::read(uint64_t offset, char* into, size_t size) const
{
    const std::scoped_lock lock(m_mutex);
    const auto close = qScopeGuard([this] { return m_released ? m_source.file->close() : void(); });
    const bool isOpen = m_source.file->isOpen() || m_source.file->open(QIODevice::ReadOnly);
    // QFile would answer from its buffer, which is stale if the log has been rewritten.
    const ssize_t count = isOpen ? pread(m_source.file->handle(), into, size, static_cast<off_t>(offset)) : -1;
    if (count < 0)
        throw FileError(m_path, isOpen ? qt_error_string() : m_source.file->errorString());
    return count;
}

std::span<const Record> LogFile::records(std::string_view line, uint32_t lineNumber, RecordReader& reader) const
{
    if (m_source.isSpooled) {
        lineNumber = takeLineNumber(line);
        if (line.starts_with('!'))
            return reader.fail(lineNumber, line.substr(1));
    }
    if (line.size() > maxRecordBytes)
        return reader.fail(lineNumber, "the record is larger than the limit of 64 MB");
    return json::isBlank(line) ? std::span<const Record>() : reader.read(line, lineNumber, m_format);
}

bool LogFile::isBlank(std::string_view line) const
{
    if (m_source.isSpooled)
        takeLineNumber(line);
    return json::isBlank(line);
}

const Value* LogFile::parse(std::string_view line, RecordReader& reader) const
{
    if (m_source.isSpooled)
        takeLineNumber(line);
    return line.size() > maxRecordBytes ? nullptr : reader.parse(line, m_format);
}

bool LogFile::wasRewritten(uint64_t bytesRead) const
{
    const auto stamp = stampOf(m_path);
    if (m_source.isCopy || stamp == m_stamp)
        return stamp != m_stamp;
    QFile current(m_path);
    if (!current.open(QIODevice::ReadOnly))
        return false; // in the middle of a rotation; what is open can still be read
    const auto sourceSize = static_cast<uint64_t>(stamp.first);
    return sourceSize < bytesRead || sourceSize > size() || stamp.first == m_stamp.first || m_samples.empty() ||
           current.read(m_source.head.size()) != m_source.head;
}

bool hasLogSuffix(const QString& path)
{
    return std::ranges::any_of(std::array{".jsonl", ".ndjson", ".csv", ".tsv", ".gz", ".har"}, [&](const char* suffix) {
        return path.endsWith(QLatin1String(suffix), Qt::CaseInsensitive);
    });
}

bool looksLikeLog(std::string_view text)
{
    Document document(text);
    const bool severalLines = !document.ok() && document.parse(text.substr(0, text.find('\n')));
    if (!document.ok())
        return false;
    const Value& root = document.root();
    const Value& first = root.isArray() && root.size() > 0 ? firstChild(root) : root;
    return (first.find("output") && (severalLines || root.isArray())) || holdsCalls(root);
}

bool isPartOf(const QStringList& paths, const QString& file)
{
    const QString target = QFileInfo(file).canonicalFilePath();
    const auto isTarget = [&](const QString& path) { return QFileInfo(path).canonicalFilePath() == target; };
    return !target.isEmpty() && std::ranges::any_of(paths, [&](const QString& path) {
        return QFileInfo(path).isDir()
                   ? !isCompanion(target) && target.startsWith(QFileInfo(path).canonicalFilePath() + '/')
                   : isTarget(path);
    });
}

Log openLog(const QStringList& paths, const Mapping& mapping, const std::stop_token& stop)
{
    constexpr size_t mostKeptOpen = 32;
    Log log;
    const auto add = [&](const std::shared_ptr<LogFile>& file) {
        if (log.size() == UINT16_MAX)
            throw FileError(file->path(), "at most 65,535 logs can be open together");
        if (log.size() >= mostKeptOpen)
            file->releaseHandle();
        log.push_back(file);
    };
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            add(std::make_shared<LogFile>(path, mapping, stop));
            continue;
        }
        const auto [logs, outputs] = listFolder(path, stop);
        const bool holdsLogs = !logs.empty();
        std::vector<std::string> faults;
        for (const QString& file : logs) {
            try {
                add(std::make_shared<LogFile>(file, mapping, stop));
            } catch (const UnknownFormat& unknown) {
                // A stray table must not hide the outputs beside it.
                if (outputs.empty())
                    throw;
                faults.emplace_back(unknown.what());
            }
        }
        if (!outputs.empty() || !holdsLogs)
            add(std::make_shared<LogFile>(path, outputs, faults, holdsLogs ? Mapping() : mapping, stop));
    }
    return log;
}

} // namespace mendbench::logs
