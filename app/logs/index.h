#pragma once

#include "logs/advice.h"
#include "logs/tally.h"
#include "repair/decisions.h"
#include "repair/run.h"

namespace mendbench::logs {

/// What the table needs of one record. Its text stays on disk.
struct Row : Location {
    uint32_t time = 0; ///< 0 if unknown
    int32_t outputTokens = -1;
    uint32_t idEnd = 0;
    uint32_t groupsEnd = 0;
    uint16_t model = 0;
    schema::Verdict verdict = schema::Verdict::Valid;
    /// Only if it fails.
    Cause cause = Cause::Other;
    /// One more than the log's own number of a try in a retry chain; 0 if it gives none.
    uint8_t attempt = 0;
    bool cutOff : 1 = false;
    bool mendable : 1 = false;
    /// Mending it takes a taught fix.
    bool taught : 1 = false;
    bool hasExpected : 1 = false;
    bool right : 1 = false;

    bool fails() const { return isFailure(verdict); }
};

/// A judged log. Once built it does not change, so threads can share it.
struct Index {
    Log log;
    repair::CompiledRecipe recipe;
    /// They give records their expected answers.
    repair::Decisions decisions;
    std::vector<Row> rows;
    Tally tally;
    CauseSamples samples;
    /// Made once the whole log is judged.
    std::vector<Advice> advice;
    size_t mendable = 0;
    /// Lines that are no model call.
    size_t passedOver = 0;
    size_t withOwnSchema = 0;
    /// A time that could not be read, such as the ambiguous 01/02/2026, lies on this line.
    uint32_t unreadableTimeLine = 0;
    std::vector<std::string> models;
    std::string ids;
    std::vector<Tally::GroupId> groupIds;
    std::vector<Cursor> cursors;
    std::vector<uint64_t> ends;
    /// From 0 to 1.
    double progress = 1;

    std::string_view id(size_t row) const;
    std::span<const Tally::GroupId> groups(size_t row) const;
    /// Reads a row's record again. If the file has changed under it, the record says so as its error.
    Record record(size_t row) const;
    /// The JSON of a row's line, with keys hidden, or the line itself if it has none.
    std::string rawRecord(size_t row) const;
    repair::Run run(std::span<const uint32_t> chainRows) const;
    /// The first and last time; nothing unless they differ.
    std::optional<std::pair<uint32_t, uint32_t>> timeSpan() const;
};

/// Reads many rows' records again, as Index::record() does one. Rows in rising order are quickest.
class RowReader {
public:
    explicit RowReader(const Index& index)
        : m_index(index)
    {
    }

    /// The result lasts until the next call.
    const Record& read(size_t row);

private:
    std::string_view lineAt(const Location& location);

    const Index& m_index;
    RecordReader m_reader;
    Record m_decided;
    /// The bytes that were last read, and where they start.
    std::string m_bytes;
    Location m_start;
};

/// A record with its exported steps, or the records of a retry chain, as a run.
repair::Run loggedRun(std::span<const Record> chain, const repair::CompiledRecipe& recipe);

using IndexPtr = std::shared_ptr<const Index>;

/// Judges a log on every core. `partial` sees the index as it grows. With `earlier`, an index of the same log by the
/// same recipe whose last file alone has grown, only the new lines are read.
Index buildIndex(const Log& log, const repair::CompiledRecipe& recipe, const std::stop_token& stop,
                 const std::function<void(const Index&)>& partial = {}, const Index* earlier = nullptr,
                 const repair::Decisions& decisions = {});

} // namespace mendbench::logs
