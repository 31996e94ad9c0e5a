#include "logs/index.h"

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
Index indexChunk(const Chunk& chunk, RecordReader& reader, RecordJudge& judge)
{
    Index piece;
    piece.progress = chunk.progress;
    judge.prepareFor(chunk, reader);
    chunk.forEachRecord(reader, [&](const Record& record, uint64_t offset, size_t size, uint16_t part) {
        const schema::Judgement& judgement = judge.judge(record, schema::Detail::Groups);
        piece.tally.add(judgement, piece.groupIds);
        piece.ids += std::string_view(record.id).substr(0, 200);
        Row row{offset,
                static_cast<uint32_t>(size),
                record.line,
                static_cast<uint32_t>(record.time.value_or(0)),
                static_cast<int32_t>(record.outputTokens.value_or(-1)),
                static_cast<uint32_t>(piece.ids.size()),
                static_cast<uint32_t>(piece.groupIds.size()),
                chunk.fileNumber,
                part,
                internModel(piece.models, record.model),
                judgement.verdict,
                judgement.cutOff,
                false,
                record.attempt.has_value()};
        row.mendable = !judgement.problems.empty() && judge.mendsLocally(record);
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
    index.mendable += piece.mendable;
    index.withOwnSchema += piece.withOwnSchema;
    index.unreadableTimeLine = std::max(index.unreadableTimeLine, piece.unreadableTimeLine);
    index.progress = piece.progress;
}

/// Drops the row of a half-written last line, which will be read again. False if it was more than an error.
bool dropUnfinishedLine(Index& index)
{
    if (index.rows.empty() || index.rows.back().file + 1U != index.log.size() ||
        index.rows.back().offset < index.cursors.back().offset)
        return true;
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
    const Row& place = rows[row];
    const LogFile& file = *log[place.file];
    RecordReader reader;
    std::string line(place.size, '\0');
    try {
        if (file.read(place.offset, line.data(), line.size()) == line.size()) {
            const auto records = file.records(line, place.line, reader);
            if (place.part < records.size() && records[place.part].id.starts_with(id(row)))
                return records[place.part];
        }
        return reader.fail(place.line, "the log has changed since it was read")[0];
    } catch (const system::FileError& error) {
        return reader.fail(place.line, error.what())[0];
    }
}

repair::Run Index::run(size_t row) const
{
    std::vector<Record> chain{record(row)};
    for (size_t other = 0; rows[row].numbered && other < rows.size() && chain.size() <= 100; ++other) {
        if (other != row && rows[other].numbered && rows[other].verdict != Verdict::Error && id(other) == id(row))
            chain.push_back(record(other));
    }
    std::ranges::stable_sort(chain, {}, &Record::attempt);
    const Record& first = chain.front();
    const json::Document steps(first.steps);
    std::vector<repair::Turn> turns = steps.ok() ? repair::readTurns(steps.root()) : std::vector<repair::Turn>();
    for (const Record& later : std::span(chain).subspan(1)) {
        const auto ending = later.truncated ? repair::Ending::TokenCap : repair::Ending::Complete;
        turns.push_back({repair::Source::Call,
                         {},
                         {later.output, ending, {}, later.inputTokens, later.outputTokens, 0, 0, later.model},
                         later.output});
    }
    return {first, recipe, turns};
}

Index buildIndex(const Log& log, const repair::CompiledRecipe& recipe, const std::stop_token& stop,
                 const std::function<void(const Index&)>& partial, const Index* earlier)
{
    Index index = earlier ? *earlier : Index{log, recipe};
    if (earlier && !dropUnfinishedLine(index))
        index = {log, recipe};
    std::vector<Cursor> from = index.cursors;
    for (size_t file = 0; file + 1 < from.size(); ++file)
        from[file].offset = index.ends[file];
    ChunkReader chunks(log, from);
    index.ends = chunks.ends();
    chunks.process(
        stop,
        [&] {
            return [reader = RecordReader(RecordReader::ForChecking), judge = RecordJudge(recipe)](
                       const Chunk& chunk) mutable { return indexChunk(chunk, reader, judge); };
        },
        [&](const Index& piece) {
            append(index, piece);
            if (partial)
                partial(index);
        });
    index.cursors = chunks.cursors();
    index.progress = 1;
    return index;
}

} // namespace mendbench::logs
