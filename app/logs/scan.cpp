#include "logs/scan.h"

#include "repair/mend.h"
#include "system/files.h"
#include "json/pointer.h"

#include <utility>

namespace mendbench::logs {
namespace {

uint32_t countLines(std::string_view bytes)
{
    uint32_t count = 0;
    for (size_t at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1))
        ++count;
    return count;
}

/// What the validators of a Python type had against a logged run's original. They cannot be run here. Such a problem
/// has no place in a schema, so its rule stands for that.
std::vector<schema::Problem> loggedObjections(const Record& record, const json::Document& output)
{
    const json::Document steps(record.steps);
    const json::Value* logged = steps.ok() ? json::resolve(steps.root(), "/0/problems") : nullptr;
    std::vector<schema::Problem> problems;
    for (const json::Value& problem : logged ? logged->items() : json::Value::Children<false>{}) {
        const auto text = [&](std::string_view key) {
            return std::string(problem.find(key) ? problem.find(key)->text() : "");
        };
        const json::Value* value = json::resolve(output.root(), text("pointer"));
        if (value && !text("rule").empty() && text("rule") == text("schema_location"))
            problems.push_back({.layer = schema::Verdict::Semantic,
                                .check = schema::Check::Rule,
                                .rule = text("rule"),
                                .path = json::placeOf(text("pointer")),
                                .span = value->span(),
                                .pointer = text("pointer"),
                                .message = text("message"),
                                .position = json::PositionFinder(output.text()).at(value->span().start)});
    }
    return problems;
}

} // namespace

Record readRecord(const Log& log, const Location& location)
{
    const LogFile& file = *log[location.file];
    RecordReader reader;
    std::string line(location.size, '\0');
    try {
        if (file.read(location.offset, line.data(), line.size()) == line.size()) {
            if (const auto records = file.records(line, location.line, reader); location.part < records.size())
                return records[location.part];
        }
        return reader.fail(location.line, changedLog)[0];
    } catch (const system::FileError& error) {
        return reader.fail(location.line, error.what())[0];
    }
}

ChunkReader::ChunkReader(Log log, std::vector<Cursor> from, std::vector<uint64_t> ends)
    : m_log(std::move(log))
    , m_cursors(std::move(from))
    , m_ends(std::move(ends))
{
    m_cursors.resize(m_log.size());
    for (size_t i = 0; i < m_log.size(); ++i) {
        if (m_ends.size() == i)
            m_ends.push_back(m_log[i]->size());
        m_total += m_ends[i] - std::min(m_ends[i], m_cursors[i].offset);
    }
}

std::optional<Chunk> ChunkReader::next()
{
    constexpr size_t blockSize = 256 << 10;
    for (; m_file < m_log.size(); ++m_file) {
        Cursor& cursor = m_cursors[m_file];
        Chunk chunk{m_log[m_file].get(), static_cast<uint16_t>(m_file), cursor};
        std::string& bytes = chunk.bytes;
        uint64_t offset = cursor.offset;
        bool whole = false;
        while (!whole && offset < m_ends[m_file]) {
            const bool overlong = bytes.size() > maxRecordBytes + blockSize;
            const size_t kept = overlong ? bytes.size() - blockSize : bytes.size();
            const size_t wanted = std::min<uint64_t>(blockSize, m_ends[m_file] - offset);
            // Unlike resize(), this does not first fill the room with zeros.
            bytes.resize_and_overwrite(kept + wanted, [&](char*, size_t) { return kept + wanted; });
            bytes.resize(kept + chunk.file->read(offset, bytes.data() + kept, wanted));
            const std::string_view fresh = std::string_view(bytes).substr(kept);
            if (fresh.empty())
                break; // the file has shrunk
            const size_t lineEnd = overlong ? fresh.find('\n') : fresh.rfind('\n');
            whole = lineEnd != std::string_view::npos;
            offset += whole ? lineEnd + 1 : fresh.size();
            bytes.resize(whole ? kept + lineEnd + 1 : bytes.size());
        }
        if (bytes.empty())
            continue;
        m_done += offset - cursor.offset;
        chunk.progress = static_cast<double>(m_done) / static_cast<double>(m_total);
        if (whole)
            cursor = {offset, cursor.line + countLines(bytes)};
        else
            ++m_file;
        return chunk;
    }
    std::string lines = m_moreLines ? m_moreLines() : "";
    if (lines.empty())
        return std::nullopt;
    Cursor& cursor = m_cursors.back();
    const Cursor start = std::exchange(cursor, {cursor.offset + lines.size(), cursor.line + countLines(lines)});
    return Chunk{m_log.back().get(), static_cast<uint16_t>(m_log.size() - 1), start, std::move(lines), 1};
}

std::optional<Record> RecordStream::next()
{
    while (m_taken == m_pending.size()) {
        const auto chunk = m_chunks.next();
        if (!chunk)
            return std::nullopt;
        m_pending.clear();
        m_taken = 0;
        m_from = std::exchange(m_to, chunk->progress);
        chunk->forEachRecord(m_reader, [this](const Record& record, auto...) { m_pending.push_back(record); });
    }
    return std::move(m_pending[m_taken++]);
}

double RecordStream::progress() const
{
    return m_from +
           (m_to - m_from) * static_cast<double>(m_taken) / static_cast<double>(std::max<size_t>(m_pending.size(), 1));
}

void RecordJudge::prepareFor(const Chunk& chunk, RecordReader& reader)
{
    const auto& rules = m_recipe.contract().rules;
    if (!rules)
        return;
    std::vector<std::string> outputs;
    chunk.forEachRecord(reader, [&](const Record& record, auto...) { outputs.push_back(record.output); });
    const auto prepared = rules->preparedFor(std::move(outputs));
    m_contract.rules = prepared ? prepared : rules;
}

const schema::Contract& RecordJudge::contractFor(const Record& record)
{
    const schema::SchemaPtr& shared = m_recipe.contract().schema;
    const bool same =
        m_recipe.usesOwnSchema(record) ? m_contract.schema->text() == record.schema : m_contract.schema == shared;
    if (!same || !m_contract.schema->tools().empty())
        m_contract.schema = m_recipe.contractFor(record).schema;
    return m_contract;
}

const schema::Judgement& RecordJudge::judge(const Record& record, schema::Detail detail)
{
    if (!record.error.empty())
        return m_adjusted = {.verdict = schema::Verdict::Error, .error = record.error};
    if (repair::isChatTurn(record, *contractFor(record).schema))
        return m_adjusted = {.verdict = schema::Verdict::Text};
    const schema::Judgement& judgement = m_validator.judge(record.output, m_contract, detail, record.outputEncoding);
    if (judgement.valid() && !record.steps.empty()) {
        if (auto problems = loggedObjections(record, document()); !problems.empty()) {
            const size_t count = problems.size();
            return m_adjusted = {
                       .verdict = schema::Verdict::Semantic, .problems = std::move(problems), .problemCount = count};
        }
    }
    if (!record.truncated || judgement.verdict != schema::Verdict::Syntax)
        return judgement;
    m_adjusted = judgement;
    m_adjusted.cutOff = true;
    return m_adjusted;
}

std::optional<bool> RecordJudge::isRight(std::string_view expected, const schema::Judgement& judgement) const
{
    if (expected.empty() || !(judgement.valid() || isFailure(judgement.verdict)))
        return std::nullopt;
    return repair::isRight(expected, judgement.valid() ? &document().root() : nullptr, m_recipe->ignored);
}

RecordJudge::Rescue RecordJudge::rescueOf(const Record& record)
{
    const schema::Contract& contract = m_contract;
    if (!contract.schema->undeclaredTool().empty())
        return Rescue::None;
    const repair::Mending mending =
        repair::mend(m_validator, *contract.schema, record.truncated, {m_recipe->fixes, contract.rules.get()});
    const bool passes = mending.changed() && mending.doubts.empty() &&
                        (contract.rules ? m_validator.judge(mending.text, contract, schema::Detail::Groups).valid()
                                        : mending.passesSchema);
    return !passes ? Rescue::None : mending.wasTaught() ? Rescue::TaughtFix : Rescue::Mending;
}

std::optional<schema::Problem> RecordJudge::leftByMending(const Record& record)
{
    m_validator.judge(record.output, m_contract, schema::Detail::Groups);
    const repair::Mending mending = repair::mend(m_validator, *m_contract.schema, record.truncated);
    if (!mending.changed())
        return std::nullopt;
    const auto& problems = m_validator.judge(mending.text, m_contract, schema::Detail::Groups).problems;
    return problems.empty() ? std::nullopt : std::optional(problems[0]);
}

} // namespace mendbench::logs
