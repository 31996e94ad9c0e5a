#include "logs/source.h"

#include "logs/calls/finder.h"
#include "logs/calls/names.h"
#include "logs/nested_records.h"
#include "logs/record.h"
#include "logs/spool.h"
#include "system/files.h"

#include <QScopeGuard>
#include <QStringDecoder>

#include <zlib.h>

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
    // With its brace, this line becomes an error row, after the records that could be read.
    if (error != Z_OK)
        scratch.write("\nthe gzip data is damaged or cut off here}\n");
    return scratch.finish();
}

/// Names a binary format, and the line that converts it.
std::string adviceOnBinary(const QByteArray& head, const QString& path)
{
    const auto pandas = [](std::string_view reader) {
        return concat(R"(python -c "import sys, pandas; pandas.)", reader,
                      R"x((sys.argv[1]).to_json('log.jsonl', orient='records', lines=True)" FILE)x");
    };
    const auto advice = [](std::string_view format, std::string_view line) {
        return concat("this is ", format, ", which is not read; convert it with: ", line);
    };
    const bool isZip = head.startsWith("PK\x03\x04");
    if (head.startsWith("PAR1"))
        return advice("a Parquet file", pandas("read_parquet"));
    if (head.startsWith("ARROW1"))
        return advice("an Arrow file", pandas("read_feather"));
    if (head.startsWith("SQLite format 3"))
        return advice("an SQLite database", R"(sqlite3 -json FILE "select * from TABLE" > log.json)"
                                            " (for llm's own: llm logs -n 0 --json -d FILE > log.json)");
    if (isZip && (path.endsWith(".eval") || head.contains("_journal/")))
        return advice("an Inspect archive", "inspect log dump FILE > log.json");
    if (head.startsWith("\xD0\xCF\x11\xE0") || (isZip && (head.contains("xl/") || head.contains("[Content_Types]"))))
        return advice("an Excel workbook", pandas("read_excel"));
    if (isZip)
        return advice("a zip archive", "unzip FILE");
    return head.contains('\0') ? "this is not a text file; export the log as JSONL, JSON or CSV in UTF-8" : "";
}

/// Whether a line has a record after a timestamp or the like. A table's row may have JSON too, but only an output.
bool isPrefixedRecord(std::string_view line)
{
    RecordReader reader;
    const Value* record = isOneOf(byteAt(trimmed(line), 0), "{\"") ? nullptr : reader.parse(line, {.isText = true});
    if (!record)
        return false;
    CallFinder finder;
    return !finder.find(*record).empty() || (line.starts_with("data:") && record->find("type"));
}

enum class Container { Lines, Text, Documents, Table };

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

Container containerOf(QFile& file, const QString& path, const Mapping& mapping)
{
    constexpr size_t mostLines = 2000;
    const QByteArray head = file.peek(4096);
    const std::string_view start = trimmed(viewOf(head));
    const QString name = path.toLower().remove(".gz");
    if (start.starts_with('[') && isOneOf(byteAt(trimmed(start.substr(1)), 0), "{[\"]") && !name.endsWith(".csv"))
        return Container::Documents;
    if (name.endsWith(".csv") || name.endsWith(".tsv"))
        return Container::Table;
    const std::vector<std::string> lines = firstLines(file, start.starts_with('{') ? 40 : mostLines);
    if (!lines.empty() && opensLongDocument(file, lines[0]))
        return Container::Documents;
    if (!start.starts_with('{') && std::ranges::any_of(lines, isPrefixedRecord))
        return Container::Text;
    for (const std::string& line : lines) {
        const Document record(line);
        if (record.ok() && (line.starts_with('{') || &line == lines.data())) {
            if (holdsRecords(record.root(), mapping))
                return Container::Documents;
            return name.contains(".log") && !start.starts_with('{') ? Container::Text : Container::Lines;
        }
    }
    if (start.starts_with('{'))
        return lines.size() > 1 && !lines[1].starts_with('{') ? Container::Documents : Container::Lines;
    if (name.endsWith(".json"))
        return Container::Documents;
    if (name.endsWith(".log") &&
        std::ranges::any_of(lines, [](const std::string& line) { return line.contains(" {\""); }))
        return Container::Text;
    return start.empty() || name.endsWith(".jsonl") || name.endsWith(".ndjson") ? Container::Lines : Container::Table;
}

} // namespace

Source openSource(const QString& path, const Mapping& mapping, const std::stop_token& stop, std::unique_ptr<QFile> copy)
{
    Source source{std::make_unique<QFile>(path)};
    std::unique_ptr<QFile>& file = source.file;
    const auto replaceWith = [&](std::unique_ptr<QFile> other) {
        file = std::move(other);
        source.isCopy = true;
    };
    if (copy)
        replaceWith(std::move(copy));
    else if (!(path == "-" ? file->open(stdin, QIODevice::ReadOnly) : file->open(QIODevice::ReadOnly)))
        throw FileError(path, file->errorString());
    else if (path == "-" || file->isSequential())
        replaceWith(converted(*file, stop, std::identity()));
    source.head = file->peek(4096);
    if (source.head.startsWith("\x1F\x8B"))
        replaceWith(unzipped(*file, stop));
    if (const auto encoding = QStringConverter::encodingForData(file->peek(4));
        encoding && encoding != QStringConverter::Utf8) {
        QStringDecoder decoder(*encoding);
        replaceWith(converted(*file, stop, [&](const QByteArray& block) { return QString(decoder(block)); }));
    }
    if (const std::string advice = adviceOnBinary(file->peek(4096), path); !advice.empty())
        throw FileError(path, advice.c_str());

    if (const QByteArray start = file->peek(file->peek(4096).contains('\n') ? 0 : blockSize);
        start.contains('\r') && !start.contains('\n'))
        replaceWith(converted(*file, stop, [](QByteArray block) { return block.replace('\r', '\n'); }));

    const Container container = containerOf(*file, path, mapping);
    source.isText = container == Container::Text;
    if (container == Container::Lines || container == Container::Text)
        return source;
    Spool spool(stop);
    if (container == Container::Table)
        spoolTable(*file, mapping, spool);
    else
        source.document = spoolDocuments(*file, mapping, spool);
    replaceWith(spool.finish());
    source.isSpooled = true;
    return source;
}

std::vector<std::string> firstLines(QFile& file, size_t most)
{
    std::vector<std::string> lines;
    while (lines.size() < most && file.pos() < 4 * blockSize && !file.atEnd()) {
        if (const QByteArray line = readWholeLine(file); !isBlank(viewOf(line)))
            lines.emplace_back(viewOf(line));
    }
    file.seek(0);
    return lines;
}

bool mentions(QFile& file, std::initializer_list<std::string_view> texts)
{
    constexpr qsizetype overlap = 64;
    const auto rewind = qScopeGuard([&] { file.seek(0); });
    for (QByteArray block; !file.atEnd();) {
        block = block.right(overlap) + file.read(blockSize);
        if (std::ranges::any_of(texts, [&](std::string_view text) {
                return memmem(block.constData(), block.size(), text.data(), text.size()) != nullptr;
            }))
            return true;
    }
    return false;
}

} // namespace mendbench::logs
