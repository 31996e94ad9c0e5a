#pragma once

#include "logs/log.h"
#include "runner/parallel.h"
#include "schema/validator.h"

namespace mendbench::logs {

/// Where a line starts in a file.
struct Cursor {
    uint64_t offset = 0;
    uint32_t line = 1;
};

/// Where a record lies: its line, and which of that line's records it is.
struct Location {
    uint64_t offset = 0;
    uint32_t size = 0;
    uint32_t line = 0;
    uint16_t file = 0;
    uint16_t part = 0;
};

constexpr std::string_view changedLog = "the log has changed since it was read";

/// Reads a record again. If that fails, the record says so as its error.
Record readRecord(const Log& log, const Location& location);

/// Some whole lines of one file.
struct Chunk {
    const LogFile* file = nullptr;
    uint16_t fileNumber = 0;
    Cursor start;
    std::string bytes;
    /// How far into the whole log it ends, from 0 to 1.
    double progress = 0;

    /// Calls `visit(record, location)` for each record. Returns how many lines
    /// were passed over, being no model call.
    template <typename Visit>
    size_t forEachRecord(RecordReader& reader, Visit visit) const
    {
        size_t passedOver = 0;
        uint32_t line = start.line;
        for (size_t at = 0, end = 0; at < bytes.size(); at = end + 1) {
            end = std::min(bytes.find('\n', at), bytes.size());
            uint16_t part = 0;
            for (const Record& record : file->records(std::string_view(bytes).substr(at, end - at), line++, reader))
                visit(record,
                      Location{start.offset + at, static_cast<uint32_t>(end - at), record.line, fileNumber, part++});
            passedOver += part == 0 && !file->isBlank(std::string_view(bytes).substr(at, end - at)) ? 1 : 0;
        }
        return passedOver;
    }
};

/// Cuts a log into chunks, up to the sizes that its files had at the start. Memory stays flat: of a line past the limit
/// on records, only enough is kept to refuse it.
class ChunkReader {
public:
    explicit ChunkReader(Log log, std::vector<Cursor> from = {}, std::vector<uint64_t> ends = {});

    /// After the log, goes on with what `moreLines` gives, as more of its last file, until that is empty.
    void continueWith(std::function<std::string()> moreLines) { m_moreLines = std::move(moreLines); }
    std::optional<Chunk> next();
    /// Works on the remaining chunks on every core, as runner::forEachInOrder() does.
    template <typename MakeWorker, typename Deliver>
    void process(const std::stop_token& stop, MakeWorker makeWorker, Deliver deliver)
    {
        runner::forEachInOrder(
            runner::coreCount(), 4 * runner::coreCount(), stop, [this] { return next(); }, std::move(makeWorker),
            std::move(deliver));
    }
    /// For each file, the end of the last line that was whole.
    const std::vector<Cursor>& cursors() const { return m_cursors; }
    const std::vector<uint64_t>& ends() const { return m_ends; }

private:
    Log m_log;
    std::vector<Cursor> m_cursors;
    std::vector<uint64_t> m_ends;
    size_t m_file = 0;
    uint64_t m_total = 0;
    uint64_t m_done = 0;
    std::function<std::string()> m_moreLines;
};

/// Hands out a log's records one at a time.
class RecordStream {
public:
    explicit RecordStream(Log log)
        : m_chunks(std::move(log))
    {
    }
    explicit RecordStream(ChunkReader chunks)
        : m_chunks(std::move(chunks))
    {
    }

    std::optional<Record> next();
    double progress() const;

private:
    ChunkReader m_chunks;
    RecordReader m_reader;
    std::vector<Record> m_pending;
    size_t m_taken = 0;
    double m_from = 0;
    double m_to = 0;
};

/// Judges records by a recipe. Each thread needs its own.
class RecordJudge {
public:
    explicit RecordJudge(repair::CompiledRecipe recipe)
        : m_recipe(std::move(recipe))
        , m_contract(m_recipe.contract())
    {
    }

    /// Runs any rules on a chunk's outputs together, which makes judging them quicker.
    void prepareFor(const Chunk& chunk, RecordReader& reader);
    /// The result lasts until the next call.
    const schema::Judgement& judge(const Record& record, schema::Detail detail);
    /// Whether the record that was just judged is valid and matches an expected answer; nothing if there is none.
    std::optional<bool> isRight(std::string_view expected, const schema::Judgement& judgement) const;
    /// What would make the record that was just judged pass with no call.
    enum class Rescue : uint8_t { None, Mending, TaughtFix };
    Rescue rescueOf(const Record& record);
    /// The first problem that local mending of that record uncovers, if any.
    std::optional<schema::Problem> leftByMending(const Record& record);
    /// The schema that it was judged by, and its output as it was parsed.
    const schema::Schema& schema() const { return *m_contract.schema; }
    const json::Document& document() const { return m_validator.document(); }

private:
    const schema::Contract& contractFor(const Record& record);

    repair::CompiledRecipe m_recipe;
    /// For the last record, whose schema the next one mostly shares.
    schema::Contract m_contract;
    schema::Validator m_validator;
    schema::Judgement m_adjusted;
};

} // namespace mendbench::logs
