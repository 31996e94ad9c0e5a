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

    bool stopped() const { return m_stop.stop_requested(); }
    void addRecord(size_t line, std::string_view json);
    void addError(size_t line, std::string_view cause);
    std::unique_ptr<QFile> finish() { return m_scratch.finish(); }

private:
    Scratch m_scratch;
    std::stop_token m_stop;
};

/// A list of records, documents one after another, or documents that each hold many records.
void spoolDocuments(QFile& source, Spool& spool);
/// Whether a document holds records, rather than being one.
bool holdsRecords(const json::Value& document);
/// CSV or TSV, with any usual separator, and any title above the header.
void spoolTable(QFile& source, const Mapping& mapping, Spool& spool);

} // namespace mendbench::logs
