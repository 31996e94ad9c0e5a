#include "logs/spool.h"

#include "system/files.h"

#include <QDir>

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

void Spool::addError(size_t line, std::string_view cause)
{
    addRecord(line, json::concat("!", cause));
}

} // namespace mendbench::logs
