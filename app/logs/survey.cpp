#include "logs/survey.h"

#include "logs/calls/embedded.h"
#include "logs/calls/names.h"
#include "json/pointer.h"

#include <atomic>
#include <utility>

namespace mendbench::logs {
namespace {

using namespace json;

constexpr size_t longestValue = 200;
/// A field with more values says little as a breakdown, and is kept only if it is asked for.
constexpr size_t mostValuesUnasked = 60;

bool isBuiltIn(std::string_view field)
{
    return isOneOf(field, {modelField, toolField, stopField, promptField});
}

void collectScalars(const Value& object, const std::string& prefix, int depth, PathWalker& walker,
                    std::vector<std::string>& paths)
{
    constexpr size_t mostPaths = 300;
    for (const auto [key, member] : object.members()) {
        const std::string path = childPointer(prefix, key.text());
        const Value& value = walker.entered(member);
        if (value.isObject() && depth > 1)
            collectScalars(value, path, depth - 1, walker, paths);
        else if (!value.isObject() && !value.isNull() && value.text() != hiddenKey && paths.size() < mostPaths &&
                 !key.text().contains('=') && std::ranges::count(paths, path.substr(1)) == 0)
            paths.push_back(path.substr(1));
    }
}

/// Reads fields from records. Each thread needs its own.
class FieldReader {
public:
    explicit FieldReader(const std::vector<std::string>& fields)
        : m_fields(fields)
    {
        for (const std::string& field : fields) {
            // People write a nested field with dots as often as with slashes.
            std::string slashed = field;
            std::ranges::replace(slashed, '.', '/');
            m_paths.push_back({Path(field), Path(slashed), Path("fields/" + field)});
        }
    }

    void startRecord(const Record& record)
    {
        m_walker.forget();
        m_messages = repair::messagesOf(record.input);
    }

    const std::vector<repair::Message>& messages() const { return m_messages; }

    std::string_view valueOf(size_t number, const Record& record, const Value* root)
    {
        const std::string& field = m_fields[number];
        if (field == promptField)
            return !m_messages.empty() && isOneOf(m_messages[0].role, {"system", "developer"}) ? m_messages[0].content
                                                                                               : std::string_view();
        if (isBuiltIn(field))
            return field == modelField ? record.model : field == toolField ? record.tool : record.stopReason;
        const Value* value = root ? m_walker.find(*root, m_paths[number]) : nullptr;
        const std::string_view text = value ? unquoted(value->text()) : "";
        return text.size() > longestValue ? m_shortened = shortened(text, longestValue) : text;
    }

private:
    std::vector<std::string> m_fields;
    std::vector<Paths> m_paths;
    PathWalker m_walker;
    std::vector<repair::Message> m_messages;
    std::string m_shortened;
};

/// Gives each distinct value of a column its code.
class Coder {
public:
    explicit Coder(Column column = {})
        : m_column(std::move(column))
    {
        for (size_t code = 0; code < m_column.values.size(); ++code)
            m_codes.emplace(m_column.values[code], code);
    }

    Column::Code codeOf(std::string_view value)
    {
        if (value == m_column.values[m_last])
            return m_last;
        if (const auto known = m_codes.find(value); known != m_codes.end())
            return m_last = known->second;
        if (m_column.values.size() >= Column::overflow || m_bytes + value.size() > mostBytes)
            return Column::overflow;
        m_bytes += value.size();
        m_column.values.emplace_back(value);
        return m_last = m_codes.emplace(value, m_column.values.size() - 1).first->second;
    }

    Column& column() { return m_column; }

private:
    static constexpr size_t mostBytes = size_t{16} << 20;

    Column m_column;
    std::map<std::string, Column::Code, std::less<>> m_codes;
    Column::Code m_last = 0;
    size_t m_bytes = 0;
};

/// Stands for a reply together with the message that it answered. White space does not count, since a library may
/// write the reply out again.
uint64_t exchangeKey(std::string_view asked, std::string reply)
{
    std::erase_if(reply, isSpace);
    return std::hash<std::string_view>()(asked) * 31 + std::hash<std::string>()(reply);
}

/// How a row may join a chain; 0 stands for none.
struct Links {
    uint64_t own = 0;
    /// The exchange that its request shows to the model.
    uint64_t shown = 0;
    size_t tool = 0;
};

Links linksOf(const Record& record, const std::vector<repair::Message>& messages)
{
    Links links{.tool = std::hash<std::string>()(record.tool)};
    if (messages.empty() || !record.error.empty())
        return links;
    links.own = exchangeKey(messages.back().content, record.output);
    for (size_t at = 1; at + 1 < messages.size(); ++at) {
        if (messages[at].role == "assistant")
            links.shown = exchangeKey(messages[at - 1].content, messages[at].content);
    }
    return links;
}

struct SurveyedChunk {
    std::vector<Coder> columns;
    std::vector<Links> links;
};

/// Links rows to the recent ones whose exchange they show.
class Linker {
public:
    void add(const Links& links, uint32_t row, Survey& survey)
    {
        constexpr size_t mostRecent = 20'000;
        for (const auto* known : {&m_recent, &m_older}) {
            const auto found = links.shown == 0 ? known->end() : known->find(links.shown ^ links.tool);
            if (found != known->end())
                survey.follows.emplace(row, found->second);
        }
        if (links.own != 0)
            m_recent[links.own ^ links.tool] = row;
        if (m_recent.size() > mostRecent)
            m_older = std::exchange(m_recent, {});
    }

private:
    std::unordered_map<uint64_t, uint32_t> m_recent;
    std::unordered_map<uint64_t, uint32_t> m_older;
};

/// Links the rows that share an id, in the order of their attempt numbers.
void linkNumberedRows(const Index& index, Survey& survey)
{
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < index.rows.size(); ++row) {
        if (index.rows[row].attempt > 0 && index.rows[row].verdict != schema::Verdict::Error)
            rows.push_back(row);
    }
    std::ranges::stable_sort(rows, {}, [&](uint32_t row) { return std::pair(index.id(row), index.rows[row].attempt); });
    for (size_t i = 1; i < rows.size(); ++i) {
        if (index.id(rows[i]) == index.id(rows[i - 1]))
            survey.follows[rows[i]] = rows[i - 1];
    }
}

std::vector<Column> columnsToRead(const Log& log, const std::vector<std::string>& wanted)
{
    constexpr size_t mostUnasked = 40;
    std::vector<Column> columns;
    columns.reserve(wanted.size() + mostUnasked);
    for (const std::string& field : wanted)
        columns.push_back({.field = field, .wanted = true});
    // An id, a time or a count changes with every call, and explains no failure.
    for (const std::string& field : fieldsOf(log)) {
        const auto fact = meaningOf(lastToken(field)).fact;
        const bool mayExplain = isBuiltIn(field) || !fact || *fact == Fact::TokenCap || *fact == Fact::Setting;
        if (mayExplain && columns.size() < wanted.size() + mostUnasked && std::ranges::count(wanted, field) == 0)
            columns.push_back({.field = field, .wanted = isBuiltIn(field)});
    }
    return columns;
}

} // namespace

std::string Column::label(Code code) const
{
    if (code == overflow)
        return "other values";
    return code == 0 ? "not logged" : field == promptField ? "version " + std::to_string(code) : values[code];
}

const Column* Survey::find(std::string_view field) const
{
    const auto found = std::ranges::find(columns, field, &Column::field);
    return found == columns.end() ? nullptr : &*found;
}

std::vector<std::string> fieldsOf(const Log& log)
{
    constexpr size_t mostFiles = 20;
    constexpr int deepest = 4;
    std::vector<std::string> fields{std::string(modelField), std::string(promptField), std::string(toolField),
                                    std::string(stopField)};
    RecordReader reader;
    for (const auto& file : std::span(log).first(std::min(log.size(), mostFiles))) {
        Format format = file->format();
        format.isText = false;
        for (const std::string& sample : file->samples()) {
            for (const Record& record : reader.read(sample, 1, format)) {
                PathWalker walker;
                if (const Document others(record.fields); others.ok())
                    collectScalars(others.root(), "", deepest, walker, fields);
            }
        }
    }
    return fields;
}

Survey surveyOf(const Index& index, const std::vector<std::string>& wanted, const std::stop_token& stop,
                const Survey* earlier)
{
    constexpr size_t rowsReadAgain = 200;
    Survey survey = earlier ? *earlier : Survey{.columns = columnsToRead(index.log, wanted)};
    // The last rows are read again: one may have been half written, and a new row may be a retry of another.
    size_t row = std::min(survey.rows, index.rows.size());
    for (row -= std::min(row, rowsReadAgain); row > 0 && index.rows[row].part > 0;)
        --row;
    std::vector<Cursor> from(index.log.size());
    for (size_t file = 0; row > 0 && file <= index.rows[row].file; ++file)
        from[file] = {file < index.rows[row].file ? index.ends[file] : index.rows[row].offset};
    std::vector<Coder> coders;
    std::vector<std::string> fields;
    for (Column& column : std::exchange(survey.columns, {})) {
        column.codes.resize(row);
        column.codes.reserve(index.rows.size());
        fields.push_back(column.field);
        coders.emplace_back(std::move(column));
    }
    std::vector<std::atomic<bool>> dropped(fields.size());
    const auto makeWorker = [&] {
        return [&, reader = RecordReader(RecordReader::WithInput),
                values = FieldReader(fields)](const Chunk& chunk) mutable {
            SurveyedChunk piece{std::vector<Coder>(fields.size())};
            chunk.forEachRecord(reader, [&](const Record& record, const Location&) {
                values.startRecord(record);
                piece.links.push_back(linksOf(record, values.messages()));
                for (size_t i = 0; i < fields.size(); ++i) {
                    if (Coder& coder = piece.columns[i]; !dropped[i])
                        coder.column().codes.push_back(coder.codeOf(values.valueOf(i, record, reader.lastRead())));
                }
            });
            return piece;
        };
    };
    Linker linker;
    ChunkReader(index.log, from, index.ends).process(stop, makeWorker, [&](SurveyedChunk piece) {
        for (const Links& links : piece.links)
            linker.add(links, row++, survey);
        for (size_t i = 0; i < fields.size(); ++i) {
            if (dropped[i])
                continue;
            const Column& part = piece.columns[i].column();
            std::vector<Column::Code> codes(part.values.size());
            std::ranges::transform(part.values, codes.begin(),
                                   [&](const std::string& value) { return coders[i].codeOf(value); });
            Column& whole = coders[i].column();
            for (const Column::Code code : part.codes)
                whole.codes.push_back(code == Column::overflow ? code : codes[code]);
            if (!whole.wanted && whole.values.size() > mostValuesUnasked) {
                dropped[i] = true;
                coders[i] = Coder();
            }
        }
    });
    for (size_t i = 0; i < fields.size(); ++i) {
        if (!dropped[i])
            survey.columns.push_back(std::move(coders[i].column()));
    }
    survey.rows = std::min(row, index.rows.size());
    survey.end = index.ends;
    linkNumberedRows(index, survey);
    return survey;
}

std::string valueAt(const Index& index, size_t row, const std::string& field)
{
    const Record record = index.record(row);
    const OwnedDocument raw(index.rawRecord(row));
    FieldReader reader({field});
    reader.startRecord(record);
    return std::string(reader.valueOf(0, record, raw.ok() ? &raw.root() : nullptr));
}

std::vector<uint32_t> chainOf(const Index& index, const Survey* survey, uint32_t row)
{
    constexpr size_t longestChain = 100;
    Survey numbered;
    if (!survey && index.rows[row].attempt > 0)
        linkNumberedRows(index, numbered);
    const auto& follows = (survey ? *survey : numbered).follows;
    const auto isRetry = [&](const auto& link) {
        const bool known = std::max(link.first, link.second) < index.rows.size(); // the log may have shrunk
        return known && (index.rows[link.first].attempt > 0 || index.rows[link.second].fails());
    };
    std::vector<uint32_t> chain{row};
    for (auto link = follows.find(row); link != follows.end() && isRetry(*link) && chain.size() < longestChain;
         link = follows.find(link->second))
        chain.insert(chain.begin(), link->second);
    while (chain.size() < longestChain) {
        const auto next = std::ranges::find_if(
            follows, [&](const auto& link) { return link.second == chain.back() && isRetry(link); });
        if (next == follows.end())
            break;
        chain.push_back(next->first);
    }
    return chain;
}

} // namespace mendbench::logs
