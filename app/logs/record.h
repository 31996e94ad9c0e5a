#pragma once

#include "logs/calls/finder.h"
#include "logs/format.h"
#include "repair/run.h"

namespace mendbench::logs {

constexpr size_t maxRecordBytes = size_t{64} << 20;

/// A case from a log, with what only a log knows of it. Its id is the line number, if the log gives none.
struct Record : repair::Case {
    bool numericId = false;
    json::Encoding outputEncoding = json::Encoding::Unknown;
    /// The JSON list of a run that Mendbench exported.
    std::string steps;
    bool unreadableTime = false;
    repair::Tokens inputTokens;
    repair::Tokens outputTokens;
    std::optional<int64_t> attempt;
    uint32_t line = 0;
};

/// Also takes "1,250" and "64.0", as spreadsheets write counts.
std::optional<int64_t> countOf(const json::Value* value);
/// "the request failed: …", from an error as a server or a library writes it.
std::string failureText(const json::Value& error);
/// Sets the stop reason, and with it whether the output was left unfinished.
void setStopReason(Record& record, std::string_view reason);

/// Reads records of any format from lines of JSON. It reuses its memory, so each thread needs its own.
class RecordReader {
public:
    enum Extent {
        Whole,
        /// Without the other fields.
        WithInput,
        /// Without the input and the other fields, which may be long and decide no verdict.
        ForChecking
    };

    explicit RecordReader(Extent extent = Whole)
        : m_extent(extent)
    {
    }

    /// One record for each choice or tool call; none if the line is no model call. They last until the next call.
    std::span<const Record> read(std::string_view line, uint32_t lineNumber, const Format& format);
    /// A record that only reports an error on a line.
    std::span<const Record> fail(uint32_t lineNumber, std::string_view cause);
    /// A line's JSON, which lasts until the next call; null if it has none.
    const json::Value* parse(std::string_view line, const Format& format);
    /// The JSON of the line that was last read; null if it had none.
    const json::Value* lastRead() const { return m_document.ok() ? &m_document.root() : nullptr; }

private:
    bool parseTidied(std::string_view line);
    std::span<const Record> failToParse(std::string_view line, uint32_t lineNumber, const Format& format);
    void extract(const json::Value& root, const Format& format);
    /// A log may mix formats, and have lines that are no model call.
    void readAsAnotherFormat(const json::Value& root, const Format& format);
    void addOutputs(const json::Value& root, const Format& format);
    void addCalls(const json::Value& root, const Format& format);
    /// The item of a field with "*" that goes with this record; null unless there is one for each.
    const json::Value* itemFor(const Record& record, const json::Value& root, const Paths& paths);
    void describe(Record& record, const json::Value& root, const Format& format);
    void addContext(Record& record, const json::Value& root, const Format& format);
    /// Whether a record's key is none of its other fields.
    bool isRead(const Format& format, size_t position, std::string_view key);
    Record& add();

    struct KnownKey {
        const Format* format = nullptr;
        std::string key;
        bool isRead = false;
    };

    Extent m_extent;
    json::Document m_document;
    std::string m_tidied;
    PathWalker m_walker;
    CallFinder m_finder;
    std::string_view m_prefix;
    std::vector<const json::Value*> m_found;
    std::vector<Record> m_records;
    size_t m_count = 0;
    /// The keys of the last record, which the next mostly has in the same order.
    std::vector<KnownKey> m_lastKeys;
};

} // namespace mendbench::logs
