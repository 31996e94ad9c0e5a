#pragma once

#include "logs/format.h"

#include <QTemporaryFile>

#include <stop_token>

namespace mendbench::logs {

/// A temporary file that only its owner can read. Throws system::FileError if it cannot be written.
class Scratch {
public:
    Scratch();

    void write(std::string_view bytes);
    /// The file, ready to be read from its start.
    std::unique_ptr<QFile> finish();

private:
    std::unique_ptr<QTemporaryFile> m_file;
};

/// Holds a log that is not line-based as one that is, so that one reader serves all. Each line is the record's line
/// number in the source, a tab, and then its JSON, or "!" and why it could not be read.
class Spool {
public:
    explicit Spool(std::stop_token stop)
        : m_stop(std::move(stop))
    {
    }

    const std::stop_token& stop() const { return m_stop; }
    bool stopped() const { return m_stop.stop_requested(); }
    void addRecord(size_t line, std::string_view json);
    void addError(size_t line, std::string_view cause);
    std::unique_ptr<QFile> finish() { return m_scratch.finish(); }

private:
    Scratch m_scratch;
    std::stop_token m_stop;
};

/// Removes the number from the start of a Spool's line, and returns it.
uint32_t takeLineNumber(std::string_view& line);
/// With its line break. Of a line past the limit on records, only enough is kept to refuse it.
QByteArray readWholeLine(QFile& file);

/// A list of records, documents one after another, or documents that each hold many records.
/// A blank record follows each list. Returns the first document that held records, unless that is very long.
std::string spoolDocuments(QFile& source, const Mapping& mapping, Spool& spool);
/// Makes one record of a call that has several lines: a stream's chunks, a request and its reply, or a reply and the
/// messages before it.
void spoolJoined(QFile& source, bool isSpooled, const Format& format, Spool& spool);
bool needsJoining(std::span<const json::OwnedDocument> samples);
/// CSV or TSV, with any usual separator, and any title above the header.
void spoolTable(QFile& source, const Mapping& mapping, Spool& spool);

} // namespace mendbench::logs
