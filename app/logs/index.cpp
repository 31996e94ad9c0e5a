#include "logs/index.h"

#include "logs/calls/embedded.h"
#include "repair/run_json.h"
#include "system/files.h"

namespace mendbench::logs {
namespace {

using schema::Verdict;

uint16_t internModel(std::vector<std::string>& models, const std::string& name)
{
    constexpr size_t mostModels = 500;
    const auto found = std::ranges::find(models, name);
    if (found != models.end())
        return found - models.begin();
    if (models.size() >= mostModels && name != "other models")
        return internModel(models, "other models");
    models.push_back(name);
    return models.size() - 1;
}

/// An index of one chunk.
Index indexChunk(const Chunk& chunk, RecordReader& reader, RecordJudge& judge, const repair::Decisions& decisions)
{
    Index piece;
    piece.progress = chunk.progress;
    judge.prepareFor(chunk, reader);
    piece.passedOver = chunk.forEachRecord(reader, [&](const Record& record, const Location& location) {
        const schema::Judgement& judgement = judge.judge(record, schema::Detail::Groups);
        piece.tally.add(judgement, piece.groupIds);
        piece.ids += std::string_view(record.id).substr(0, 200);
        Row row{location,
                static_cast<uint32_t>(record.time.value_or(0)),
                static_cast<int32_t>(record.outputTokens.value_or(-1)),
                static_cast<uint32_t>(piece.ids.size()),
                static_cast<uint32_t>(piece.groupIds.size()),
                internModel(piece.models, record.model),
                judgement.verdict,
                piece.samples.add(record, location, judgement, judge.document()),
                static_cast<uint8_t>(std::min<int64_t>(record.attempt.value_or(-1) + 1, UINT8_MAX)),
                judgement.cutOff};
        const auto right = judge.isRight(decisions.empty() ? record.expected : decisions.expectedOf(record), judgement);
        row.hasExpected = right.has_value();
        row.right = right.value_or(false);
        const auto rescue = judgement.problems.empty() ? RecordJudge::Rescue::None : judge.rescueOf(record);
        row.mendable = rescue != RecordJudge::Rescue::None;
        row.taught = rescue == RecordJudge::Rescue::TaughtFix;
        piece.mendable += row.mendable ? 1 : 0;
        piece.withOwnSchema += record.schema.empty() ? 0 : 1;
        piece.unreadableTimeLine = record.unreadableTime ? record.line : piece.unreadableTimeLine;
        piece.rows.push_back(row);
    });
    return piece;
}

void append(Index& index, const Index& piece)
{
    if (index.rows.empty() && piece.progress > 0) {
        const auto expected = [&](size_t sofar, double margin) {
            return static_cast<size_t>(std::min(margin * static_cast<double>(sofar) / piece.progress, 2e7));
        };
        index.rows.reserve(expected(piece.rows.size(), 1.1));
        index.ids.reserve(expected(piece.ids.size(), 2)); // numbered ids grow longer
    }
    const std::vector<Tally::GroupId> groups = index.tally.merge(piece.tally);
    std::vector<uint16_t> models;
    models.reserve(piece.models.size());
    for (const std::string& name : piece.models)
        models.push_back(internModel(index.models, name));
    for (Row row : piece.rows) {
        row.idEnd += index.ids.size();
        row.groupsEnd += index.groupIds.size();
        row.model = models[row.model];
        index.rows.push_back(row);
    }
    index.ids += piece.ids;
    for (const Tally::GroupId id : piece.groupIds)
        index.groupIds.push_back(groups[id]);
    index.samples.merge(piece.samples);
    index.passedOver += piece.passedOver;
    index.mendable += piece.mendable;
    index.withOwnSchema += piece.withOwnSchema;
    index.unreadableTimeLine = std::max(index.unreadableTimeLine, piece.unreadableTimeLine);
    index.progress = piece.progress;
}

/// Drops the row of a half-written last line, which will be read again. False if it was more than an error.
bool dropUnfinishedLine(Index& index)
{
    // Where the half line gave no row, it was counted as passed over, and a fresh start is the way to take that back.
    if (index.rows.empty() || index.rows.back().file + 1U != index.log.size() ||
        index.rows.back().offset < index.cursors.back().offset)
        return index.passedOver == 0 || index.cursors.back().offset >= index.ends.back();
    if (index.rows.back().verdict != Verdict::Error || index.rows.back().part > 0)
        return false;
    index.rows.pop_back();
    index.ids.resize(index.rows.empty() ? 0 : index.rows.back().idEnd);
    index.tally.removeError();
    return true;
}

} // namespace

std::string_view Index::id(size_t row) const
{
    return json::Span{row > 0 ? rows[row - 1].idEnd : 0, rows[row].idEnd}.in(ids);
}

std::span<const Tally::GroupId> Index::groups(size_t row) const
{
    return {groupIds.data() + (row > 0 ? rows[row - 1].groupsEnd : 0), groupIds.data() + rows[row].groupsEnd};
}

Record Index::record(size_t row) const
{
    return RowReader(*this).read(row);
}

std::string_view RowReader::lineAt(const Location& location)
{
    constexpr size_t readAhead = 64 << 10;
    const bool follows = !m_bytes.empty() && location.file == m_start.file && location.offset >= m_start.offset;
    if (!follows || location.offset + location.size > m_start.offset + m_bytes.size()) {
        const bool isNear = follows && location.offset < m_start.offset + m_bytes.size() + 4096;
        m_start = location;
        m_bytes.resize(location.size + (isNear ? readAhead : 0));
        m_bytes.resize(m_index.log[location.file]->read(location.offset, m_bytes.data(), m_bytes.size()));
    }
    return std::string_view(m_bytes).substr(location.offset - m_start.offset, location.size);
}

const Record& RowReader::read(size_t row)
try {
    const Row& location = m_index.rows[row];
    const std::string_view line = lineAt(location);
    const auto records = m_index.log[location.file]->records(line, location.line, m_reader);
    const Record* found =
        line.size() == location.size && location.part < records.size() ? &records[location.part] : nullptr;
    if (!found || (!found->id.starts_with(m_index.id(row)) && found->error.empty()))
        return m_reader.fail(location.line, changedLog)[0];
    if (m_index.decisions.empty())
        return *found;
    m_decided = *found;
    m_decided.expected = m_index.decisions.expectedOf(*found);
    return m_decided;
} catch (const system::FileError& error) {
    m_bytes.clear();
    return m_reader.fail(m_index.rows[row].line, error.what())[0];
}

std::string Index::rawRecord(size_t row) const
{
    const LogFile& file = *log[rows[row].file];
    std::string line(rows[row].size, '\0');
    line.resize(file.read(rows[row].offset, line.data(), line.size()));
    RecordReader reader;
    const json::Value* root = file.parse(line, reader);
    return root ? plainCopy(*root) : line;
}

std::optional<std::pair<uint32_t, uint32_t>> Index::timeSpan() const
{
    std::pair<uint32_t, uint32_t> span{UINT32_MAX, 0};
    for (const Row& row : rows)
        span = {row.time > 0 ? std::min(span.first, row.time) : span.first, std::max(span.second, row.time)};
    return span.first < span.second ? std::optional(span) : std::nullopt;
}

repair::Run loggedRun(std::span<const Record> chain, const repair::CompiledRecipe& recipe)
{
    const Record& first = chain.front();
    const json::Document steps(first.steps);
    std::vector<repair::Turn> turns = steps.ok() ? repair::readTurns(steps.root()) : std::vector<repair::Turn>();
    for (const Record& later : chain.subspan(1)) {
        const auto ending = later.truncated ? repair::Ending::TokenCap : repair::Ending::Complete;
        turns.push_back({repair::Source::Call,
                         {},
                         {later.output, ending, {}, later.inputTokens, later.outputTokens, 0, 0, later.model},
                         later.output});
    }
    return {first, recipe, turns};
}

repair::Run Index::run(std::span<const uint32_t> chainRows) const
{
    std::vector<Record> chain;
    for (const uint32_t row : chainRows)
        chain.push_back(record(row));
    return loggedRun(chain, recipe);
}

Index buildIndex(const Log& log, const repair::CompiledRecipe& recipe, const std::stop_token& stop,
                 const std::function<void(const Index&)>& partial, const Index* earlier,
                 const repair::Decisions& decisions)
{
    Index index = earlier ? *earlier : Index{log, recipe, decisions};
    if (earlier && !dropUnfinishedLine(index))
        index = {log, recipe, decisions};
    std::vector<Cursor> from = index.cursors;
    for (size_t file = 0; file + 1 < from.size(); ++file)
        from[file].offset = index.ends[file];
    ChunkReader chunks(log, from);
    index.ends = chunks.ends();
    chunks.process(
        stop,
        [&] {
            return [&, reader = RecordReader(decisions.empty() ? RecordReader::ForChecking : RecordReader::WithInput),
                    judge = RecordJudge(recipe)](const Chunk& chunk) mutable {
                return indexChunk(chunk, reader, judge, decisions);
            };
        },
        [&](const Index& piece) {
            append(index, piece);
            if (partial)
                partial(index);
        });
    index.cursors = chunks.cursors();
    index.progress = 1;
    if (!stop.stop_requested())
        index.advice =
            index.samples.advise(recipe, [&](const Location& location) { return readRecord(log, location); });
    return index;
}

} // namespace mendbench::logs
