#include "logs/spool.h"

#include "logs/record.h"
#include "system/files.h"

#include <QDir>

#include <charconv>

namespace mendbench::logs {

Scratch::Scratch()
    : m_file(std::make_unique<QTemporaryFile>())
{
    if (!m_file->open())
        throw system::FileError(QDir::tempPath(), m_file->errorString());
}

void Scratch::write(std::string_view bytes)
{
    if (m_file->write(QByteArray::fromRawData(bytes.data(), bytes.size())) != std::ssize(bytes))
        throw system::failedWrite(QDir::tempPath(), *m_file);
}

std::unique_ptr<QFile> Scratch::finish()
{
    if (!m_file->flush() || !m_file->seek(0))
        throw system::FileError(QDir::tempPath(), m_file->errorString());
    return std::move(m_file);
}

void Spool::addRecord(size_t line, std::string_view json)
{
    // A carriage return is white space to JSON, and no line break to the reader.
    std::string text = json::concat(std::to_string(line), "\t", json);
    std::ranges::replace(text, '\n', '\r');
    m_scratch.write(text += '\n');
}

uint32_t takeLineNumber(std::string_view& line)
{
    uint32_t number = 0;
    const char* end = std::from_chars(line.data(), line.data() + line.size(), number).ptr;
    line.remove_prefix(std::min<size_t>(end - line.data() + 1, line.size()));
    return number;
}

QByteArray readWholeLine(QFile& file)
{
    constexpr qint64 usualLine = 1 << 12;
    QByteArray line;
    for (qint64 size = usualLine; !file.atEnd(); size = std::min<qint64>(4 * size, 1 << 20)) {
        const QByteArray more = file.readLine(size);
        if (line.size() <= static_cast<qsizetype>(maxRecordBytes) + 16)
            line += more;
        if (more.isEmpty() || more.endsWith('\n'))
            break;
    }
    return line;
}

void Spool::addError(size_t line, std::string_view cause)
{
    addRecord(line, json::concat("!", cause));
}

} // namespace mendbench::logs
