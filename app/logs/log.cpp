#include "logs/log.h"

#include "logs/spool.h"
#include "system/files.h"

#include <QCollator>
#include <QDateTime>
#include <QDirIterator>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QStringDecoder>

#include <zlib.h>

#include <charconv>

namespace mendbench::logs {
namespace {

using namespace json;
using system::FileError;

constexpr qint64 blockSize = 1 << 20;

std::string_view viewOf(const QByteArray& bytes)
{
    const std::string_view view(bytes.constData(), bytes.size());
    return view.substr(view.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::pair<qint64, qint64> stampOf(const QString& path)
{
    const QFileInfo info(path);
    return {info.size(), info.lastModified().toMSecsSinceEpoch()};
}

template <typename Convert>
std::unique_ptr<QFile> converted(QFile& source, const std::stop_token& stop, Convert convert)
{
    Scratch scratch;
    for (QByteArray block; !stop.stop_requested() && !(block = source.read(blockSize)).isEmpty();)
        scratch.write(convert(block).toStdString());
    return scratch.finish();
}

std::unique_ptr<QFile> unzipped(const QFile& source, const std::stop_token& stop)
{
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> zipped(
        gzopen(QFile::encodeName(source.fileName()).constData(), "rb"), gzclose);
    if (!zipped)
        throw FileError(source.fileName(), "it could not be opened");
    Scratch scratch;
    std::string block(blockSize, '\0');
    for (int size = 0; !stop.stop_requested() && (size = gzread(zipped.get(), block.data(), blockSize)) > 0;)
        scratch.write({block.data(), static_cast<size_t>(size)});
    int error = Z_OK;
    gzerror(zipped.get(), &error);
    // This line becomes an error row, after the records that could be read.
    if (error != Z_OK)
        scratch.write("\nthe gzip data is damaged or cut off here\n");
    return scratch.finish();
}

/// A file that people keep beside their outputs, and that is none.
bool isCompanion(const QString& path)
{
    static const QRegularExpression name(R"((/readme(\.\w+)?|schema\.(json|ya?ml)|\.mendbench\.json)$)",
                                         QRegularExpression::CaseInsensitiveOption);
    return name.match(path).hasMatch();
}

QStringList filesIn(const QString& folder)
{
    QStringList paths;
    for (QDirIterator entries(folder, QDir::Files, QDirIterator::Subdirectories); entries.hasNext();)
        paths << entries.next();
    paths.removeIf(isCompanion);
    QCollator order{QLocale(QLocale::English)};
    order.setNumericMode(true);
    std::ranges::sort(paths, order);
    return paths;
}

void spoolFolder(const QString& folder, const QStringList& files, Spool& spool)
{
    size_t number = 0;
    for (const QString& path : files) {
        if (spool.stopped())
            return;
        try {
            const std::string id = QDir(folder).relativeFilePath(path).toStdString();
            const std::string text = system::readTextFile(path);
            if (Document(text).status() == ParseStatus::NotUtf8)
                throw FileError(path, "it is not UTF-8 text");
            spool.addRecord(++number, concat(R"({"id":)", quote(id), R"(,"time":)",
                                             std::to_string(stampOf(path).second), R"(,"output":)", quote(text), "}"));
        } catch (const FileError& error) {
            spool.addError(++number, error.what());
        }
    }
}

/// The first lines that are not blank.
std::vector<QByteArray> firstLines(QFile& file)
{
    constexpr size_t mostLines = 40;
    std::vector<QByteArray> lines;
    while (lines.size() < mostLines && file.pos() < 4 * blockSize && !file.atEnd()) {
        QByteArray line = file.readLine(blockSize);
        while (!line.endsWith('\n') && !file.atEnd() && line.size() <= static_cast<qsizetype>(maxRecordBytes))
            line += file.readLine(blockSize);
        line.squeeze();
        if (!isBlank(viewOf(line)))
            lines.push_back(line);
    }
    file.seek(0);
    return lines;
}

enum class Container { Lines, Documents, Table };

/// As `{"results": [` does, with a record on each later line. A line-based log whose first line is cut off still ends
/// in a whole one.
bool opensLongDocument(QFile& file, std::string_view firstLine)
{
    firstLine = trimmed(firstLine);
    if (!firstLine.starts_with('{') || !isOneOf(firstLine.back(), "[{,") ||
        Document(firstLine.substr(0, firstLine.size() - 1)).ok())
        return false;
    file.seek(std::max<qint64>(0, file.size() - blockSize));
    const QByteArray tail = file.readAll().trimmed();
    file.seek(0);
    return !Document(viewOf(tail).substr(viewOf(tail).rfind('\n') + 1)).ok();
}

Container containerOf(QFile& file, const QString& path)
{
    const QByteArray head = file.peek(4096);
    const std::string_view start = trimmed(viewOf(head));
    const QString name = path.toLower().remove(".gz");
    if (start.starts_with('[') && isOneOf(byteAt(trimmed(start.substr(1)), 0), "{\"]") && !name.endsWith(".csv"))
        return Container::Documents;
    if (name.endsWith(".csv") || name.endsWith(".tsv"))
        return Container::Table;
    const std::vector<QByteArray> lines = firstLines(file);
    if (!lines.empty() && opensLongDocument(file, viewOf(lines[0])))
        return Container::Documents;
    for (const QByteArray& line : lines) {
        const Document record(viewOf(line));
        if (record.ok() && (viewOf(line).starts_with('{') || &line == lines.data()))
            return holdsRecords(record.root()) ? Container::Documents : Container::Lines;
    }
    if (start.starts_with('{'))
        return lines.size() > 1 && !viewOf(lines[1]).starts_with('{') ? Container::Documents : Container::Lines;
    if (name.endsWith(".json"))
        return Container::Documents;
    return start.empty() || name.endsWith(".jsonl") || name.endsWith(".ndjson") ? Container::Lines : Container::Table;
}

} // namespace

LogFile::LogFile(const QString& path, const Mapping& mapping, const std::stop_token& stop)
    : m_path(path)
    , m_stamp(stampOf(path))
{
    openSource(mapping, stop);
    m_file->moveToThread(nullptr);
    chooseFormat(mapping);
}

LogFile::LogFile(const QString& folder, const QStringList& files, const std::vector<std::string>& faults,
                 const Mapping& mapping, const std::stop_token& stop)
    : m_path(folder)
    , m_copy(true)
    , m_spooled(true)
    , m_stamp(stampOf(folder))
{
    Spool spool(stop);
    spoolFolder(folder, files, spool);
    for (size_t i = 0; i < faults.size(); ++i)
        spool.addError(files.size() + i + 1, faults[i]);
    m_file = spool.finish();
    m_file->moveToThread(nullptr);
    chooseFormat(mapping);
}

LogFile::~LogFile()
{
    if (m_released && m_copy)
        m_file->remove();
}

void LogFile::releaseHandle()
{
    if (m_copy)
        static_cast<QTemporaryFile&>(*m_file).setAutoRemove(false);
    m_file = std::make_unique<QFile>(m_file->fileName());
    m_file->moveToThread(nullptr);
    m_released = true;
}

void LogFile::openSource(const Mapping& mapping, const std::stop_token& stop)
{
    m_file = std::make_unique<QFile>(m_path);
    if (!(m_path == "-" ? m_file->open(stdin, QIODevice::ReadOnly) : m_file->open(QIODevice::ReadOnly)))
        throw FileError(m_path, m_file->errorString());
    const auto replaceWith = [&](std::unique_ptr<QFile> copy) {
        m_file = std::move(copy);
        m_copy = true;
    };
    if (m_path == "-" || m_file->isSequential())
        replaceWith(converted(*m_file, stop, std::identity()));
    m_head = m_file->peek(4096);
    if (m_head.startsWith("\x1F\x8B"))
        replaceWith(unzipped(*m_file, stop));
    if (const auto encoding = QStringConverter::encodingForData(m_file->peek(4));
        encoding && encoding != QStringConverter::Utf8) {
        QStringDecoder decoder(*encoding);
        replaceWith(converted(*m_file, stop, [&](const QByteArray& block) { return QString(decoder(block)); }));
    }
    if (m_file->peek(4096).contains('\0'))
        throw FileError(m_path, "this is not a text file; export the log as JSONL, JSON or CSV in UTF-8");

    if (const QByteArray start = m_file->peek(blockSize); start.contains('\r') && !start.contains('\n'))
        replaceWith(converted(*m_file, stop, [](QByteArray block) { return block.replace('\r', '\n'); }));

    const Container container = containerOf(*m_file, m_path);
    if (container == Container::Lines)
        return;
    Spool spool(stop);
    if (container == Container::Table)
        spoolTable(*m_file, mapping, spool);
    else
        spoolDocuments(*m_file, spool);
    replaceWith(spool.finish());
    m_spooled = true;
}

void LogFile::chooseFormat(const Mapping& mapping)
{
    std::vector<OwnedDocument> samples;
    PathWalker walker;
    const Format* known = nullptr;
    for (const QByteArray& line : firstLines(*m_file)) {
        const std::string_view text = viewOf(line).substr(m_spooled ? line.indexOf('\t') + 1 : 0);
        if (OwnedDocument sample{std::string(trimmed(text))}; sample.ok()) {
            known = known ? known : recogniseFormat(sample.root(), walker);
            m_samples.emplace_back(sample.text());
            samples.push_back(std::move(sample));
        }
    }
    // A field such as "choices" may also mean something else, so a known format must find outputs where a guess would.
    const Mapping guess = guessMapping(samples, mapping);
    RecordReader reader;
    const auto yields = [&](const std::string& sample) { return reader.read(sample, 1, *known)[0].error.empty(); };
    if (known && !mapping.contains("output") &&
        (guess.at("output").empty() || std::ranges::any_of(m_samples, yields) || !known->embeds.empty())) {
        m_format = *known;
        return;
    }
    m_mapping = guess;
    std::string& output = m_mapping["output"];
    const auto hasOutput = [&](const Document& sample) { return walker.reaches(sample.root(), Path(output)); };
    const bool onlyFailures =
        std::ranges::all_of(samples, [](const Document& sample) { return sample.root().find("error") != nullptr; });
    if (output.empty() && onlyFailures) {
        output = "output";
    } else if (!samples.empty() && (output.empty() || std::ranges::none_of(samples, hasOutput))) {
        std::vector<std::string> fields = fieldPaths(samples);
        fields.resize(std::min<size_t>(fields.size(), 20));
        throw UnknownFormat(
            concat(m_path.toStdString(),
                   output.empty() ? ": it is unclear which field holds the output"
                                  : ": no record has the field " + quote(output),
                   ". Name one with --field output=NAME, or output=. for the whole record. The fields are: ",
                   shortened(joined(fields, ", "), 400)),
            m_samples);
    }
    m_format = formatFor(m_mapping);
}

uint64_t LogFile::size() const
{
    const std::lock_guard lock(m_mutex);
    return m_file->size();
}

size_t LogFile::read(uint64_t offset, char* into, size_t size) const
{
    const std::lock_guard lock(m_mutex);
    const auto close = qScopeGuard([this] { return m_released ? m_file->close() : void(); });
    const bool isOpen = m_file->isOpen() || m_file->open(QIODevice::ReadOnly);
    const qint64 count =
        isOpen && m_file->seek(static_cast<qint64>(offset)) ? m_file->read(into, static_cast<qint64>(size)) : -1;
    if (count < 0)
        throw FileError(m_path, m_file->errorString());
    return count;
}

std::span<const Record> LogFile::records(std::string_view line, uint32_t lineNumber, RecordReader& reader) const
{
    if (m_spooled) {
        line.remove_prefix(std::min<size_t>(
            std::from_chars(line.data(), line.data() + line.size(), lineNumber).ptr - line.data() + 1, line.size()));
        if (line.starts_with('!'))
            return reader.fail(lineNumber, line.substr(1));
    }
    if (line.size() > maxRecordBytes)
        return reader.fail(lineNumber, "the record is larger than the limit of 64 MB");
    return isBlank(line) ? std::span<const Record>() : reader.read(line, lineNumber, m_format);
}

bool LogFile::wasRewritten(uint64_t bytesRead) const
{
    const auto stamp = stampOf(m_path);
    if (m_copy || stamp == m_stamp)
        return stamp != m_stamp;
    QFile current(m_path);
    if (!current.open(QIODevice::ReadOnly))
        return false; // in the middle of a rotation; what is open can still be read
    const auto sourceSize = static_cast<uint64_t>(stamp.first);
    return sourceSize < bytesRead || sourceSize > size() || stamp.first == m_stamp.first || m_samples.empty() ||
           current.read(m_head.size()) != m_head;
}

bool hasLogSuffix(const QString& path)
{
    return QStringList{"jsonl", "ndjson", "csv", "tsv", "gz"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
}

bool looksLikeLog(std::string_view text)
{
    Document document(text);
    const bool severalLines = !document.ok() && document.parse(text.substr(0, text.find('\n')));
    if (!document.ok())
        return false;
    PathWalker walker;
    const Value& root = document.root();
    const Value& first = root.isArray() && root.size() > 0 ? (&root)[1] : root;
    return recogniseFormat(first, walker) || (first.find("output") && (severalLines || root.isArray())) ||
           std::ranges::any_of(knownFormats(),
                               [&](const Format& format) { return walker.find(root, format.records) != nullptr; });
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
        QStringList files = filesIn(path);
        const bool holdsLogs = std::ranges::any_of(files, hasLogSuffix);
        const auto outputs = std::ranges::stable_partition(files, [&](const QString& file) {
            return hasLogSuffix(file) ||
                   (holdsLogs && file.endsWith(".json") && looksLikeLog(system::readTextFile(file, qint64{512} << 20)));
        });
        std::vector<std::string> faults;
        for (const QString& file : std::ranges::subrange(files.begin(), outputs.begin())) {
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
            add(std::make_shared<LogFile>(path, QStringList(outputs.begin(), outputs.end()), faults,
                                          holdsLogs ? Mapping() : mapping, stop));
    }
    return log;
}

} // namespace mendbench::logs
