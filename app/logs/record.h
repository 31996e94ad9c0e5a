#pragma once

#include "logs/format.h"
#include "repair/run.h"

namespace mendbench::logs {

constexpr size_t maxRecordBytes = size_t{64} << 20;

/// One model output from a log, with what was logged about it.
struct Record {
    /// The line number, if the log gives none.
    std::string id;
    bool numericId = false;
    std::string output;
    /// If not empty, the record has no output, and this says why.
    std::string error;
    std::string model;
    std::string schema;
    std::string stopReason;
    /// The JSON list of a run that Mendbench exported.
    std::string steps;
    std::optional<int64_t> time;
    bool unreadableTime = false;
    repair::Tokens inputTokens;
    repair::Tokens outputTokens;
    std::optional<int64_t> attempt;
    /// The log shows that the output hit its token cap.
    bool truncated = false;
    uint32_t line = 0;
};

/// The run for a record. One that has no output gives a run whose outcome is an error.
repair::Run startRun(const Record& record, repair::Setup setup, const std::vector<repair::Turn>& turns = {});

/// Reads records of any format from lines of JSON. It reuses its memory, so each thread needs its own.
class RecordReader {
public:
    /// One record for each choice or tool call, and at least one. They last until the next call.
    std::span<const Record> read(std::string_view line, uint32_t lineNumber, const Format& format);
    /// A record that only reports an error on a line.
    std::span<const Record> fail(uint32_t lineNumber, std::string_view cause);

private:
    bool parse(std::string_view line);
    void extract(const json::Value& root, const Format& format, int depth);
    void addOutputs(const json::Value& choice, const json::Value& root, const Format& format);
    void describe(Record& record, const json::Value& root, const Format& format);
    Record& add();

    json::Document m_document;
    std::string m_tidied;
    PathWalker m_walker;
    std::vector<const json::Value*> m_found;
    std::vector<Record> m_records;
    size_t m_count = 0;
};

} // namespace mendbench::logs
