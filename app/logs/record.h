#pragma once

#include "logs/format.h"
#include "repair/run.h"

namespace mendbench::logs {

constexpr size_t maxRecordBytes = size_t{64} << 20;

/// A case from a log, with what only a log knows of it. Its id is the line number, if the log gives none.
struct Record : repair::Case {
    bool numericId = false;
    /// The JSON list of a run that Mendbench exported.
    std::string steps;
    bool unreadableTime = false;
    repair::Tokens inputTokens;
    repair::Tokens outputTokens;
    std::optional<int64_t> attempt;
    uint32_t line = 0;
};

/// Reads records of any format from lines of JSON. It reuses its memory, so each thread needs its own.
class RecordReader {
public:
    enum Extent {
        Whole,
        /// Without the input, the expected answer and the other fields, which may be long and decide no verdict.
        ForChecking
    };

    explicit RecordReader(Extent extent = Whole)
        : m_extent(extent)
    {
    }

    /// One record for each choice or tool call, and at least one. They last until the next call.
    std::span<const Record> read(std::string_view line, uint32_t lineNumber, const Format& format);
    /// A record that only reports an error on a line.
    std::span<const Record> fail(uint32_t lineNumber, std::string_view cause);

private:
    bool parse(std::string_view line);
    void extract(const json::Value& root, const Format& format, int depth);
    void addOutputs(const json::Value& choice, const json::Value& root, const Format& format);
    /// The item of a field with "*" that goes with this record; null unless there is one for each.
    const json::Value* itemFor(const Record& record, const json::Value& root, const Paths& paths);
    void describe(Record& record, const json::Value& root, const Format& format);
    void addContext(Record& record, const json::Value& root, const Format& format);
    Record& add();

    Extent m_extent;
    json::Document m_document;
    std::string m_tidied;
    PathWalker m_walker;
    std::vector<const json::Value*> m_found;
    std::vector<Record> m_records;
    size_t m_count = 0;
};

} // namespace mendbench::logs
