#include "logs/calls/names.h"
#include "logs/record.h"
#include "logs/spool.h"

#include <QScopeGuard>

#include <csv.h>

#include <utility>

namespace mendbench::logs {
namespace {

using namespace json;
using Cells = std::vector<std::string>;

class CsvParser {
public:
    using RowHandler = std::function<void(const Cells&, size_t line)>;

    CsvParser(char separator, RowHandler handler, bool quoting = true)
        : m_handler(std::move(handler))
    {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, separator);
        csv_set_quote(&m_parser, quoting ? '"' : '\0');
        csv_set_blk_size(&m_parser, 1 << 16);
        csv_set_space_func(&m_parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    }
    ~CsvParser() { csv_free(&m_parser); }
    CsvParser(const CsvParser&) = delete;
    CsvParser& operator=(const CsvParser&) = delete;

    /// Returns false if a cell has outgrown the limit on records.
    bool feedLine(std::string_view line)
    {
        if (m_line == 1 && line.starts_with("\xEF\xBB\xBF"))
            line.remove_prefix(3);
        if (m_rowLine == 0 && !isBlank(line))
            m_rowLine = m_line;
        csv_parse(&m_parser, line.data(), line.size(), &CsvParser::onCell, &CsvParser::onRow, this);
        m_line += line.ends_with('\n') ? 1 : 0;
        deliver();
        return csv_get_buffer_size(&m_parser) <= maxRecordBytes;
    }

    /// Returns false if the file ends inside quotes.
    bool finish()
    {
        csv_set_opts(&m_parser, CSV_STRICT | CSV_STRICT_FINI);
        const bool closed = csv_fini(&m_parser, &CsvParser::onCell, &CsvParser::onRow, this) == 0;
        deliver();
        return closed;
    }

    size_t rowLine() const { return m_rowLine; }

private:
    static void onCell(void* data, size_t size, void* self)
    {
        static_cast<CsvParser*>(self)->m_cells.emplace_back(size > 0 ? static_cast<const char*>(data) : "", size);
    }

    static void onRow(int /*terminator*/, void* self)
    {
        auto& parser = *static_cast<CsvParser*>(self);
        parser.m_rows.push_back(std::exchange(parser.m_cells, {}));
    }

    /// The handler may throw, so it is not called from inside libcsv.
    void deliver()
    {
        for (Cells& cells : m_rows) {
            while (!cells.empty() && isBlank(cells.back()))
                cells.pop_back();
            if (!cells.empty())
                m_handler(cells, m_rowLine > 0 ? m_rowLine : m_line);
        }
        m_rowLine = m_rows.empty() ? m_rowLine : 0;
        m_rows.clear();
    }

    csv_parser m_parser{};
    RowHandler m_handler;
    Cells m_cells;
    std::vector<Cells> m_rows;
    size_t m_line = 1;
    size_t m_rowLine = 0;
};

struct Layout {
    char separator = ',';
    size_t headerRow = 0;
    size_t score = 0;
};

/// The header is the early row that looks most like one: it names the output, and has the most names.
Layout findLayout(const QByteArray& head, const Mapping& mapping)
{
    constexpr size_t latestHeader = 20;
    const std::string wanted = mapping.contains("output") ? lowerAscii(mapping.at("output")) : "";
    Layout best;
    for (const char separator : {',', ';', '\t', '|'}) {
        size_t row = 0;
        CsvParser parser(separator, [&](const Cells& cells, size_t) {
            const auto isName = [](const std::string& cell) {
                return !isBlank(cell) && cell.size() < 80 && cell.find_first_of("{\"\n") == std::string::npos;
            };
            const auto isOutput = [&](const std::string& cell) {
                return lowerAscii(trimmed(cell)) == wanted ? !wanted.empty() : isUsualOutputName(trimmed(cell));
            };
            const bool onlyNames =
                std::ranges::all_of(cells, [&](const std::string& cell) { return isName(cell) || isBlank(cell); });
            const size_t score = std::ranges::count_if(cells, isName) + (onlyNames ? 1000 : 0) +
                                 (onlyNames && std::ranges::any_of(cells, isOutput) ? 1000 : 0);
            if (row < latestHeader && score > best.score)
                best = {separator, row, score};
            ++row;
        });
        parser.feedLine({head.constData(), static_cast<size_t>(head.size())});
        parser.finish();
    }
    return best;
}

/// Tables with tabs or bars are often written with no quoting, and a cell may then start with a quote of its own. A
/// table is taken as such if no cell needed its quotes, and some quote is one that quoting would not have left.
bool usesQuoting(QFile& source, char separator)
{
    if (isOneOf(separator, ",;"))
        return true;
    enum { CellStart, Bare, Quoted, AfterQuote } state = CellStart;
    bool stray = false;
    bool escaped = false;
    bool hasBreak = false;
    bool hasSeparator = false;
    const auto rewind = qScopeGuard([&] { source.seek(0); });
    for (QByteArray block; !(block = source.atEnd() && state == AfterQuote ? "\n" : source.read(1 << 20)).isEmpty();) {
        for (const char c : block) {
            const bool endsCell = c == separator || c == '\n' || c == '\r';
            if (state == Quoted) {
                hasBreak |= c == '\n';
                hasSeparator |= c == separator;
                state = c == '"' ? AfterQuote : Quoted;
            } else if (c == '"' && state != Bare) {
                escaped = state == AfterQuote;
                hasBreak &= escaped;
                hasSeparator &= escaped;
                state = Quoted;
            } else if (state == AfterQuote && endsCell && (escaped || hasBreak != hasSeparator)) {
                return true;
            } else {
                // A quoted cell with both breaks and separators has most likely swallowed rows.
                stray |= c == '"' || (state == AfterQuote && (!endsCell || hasBreak));
                state = endsCell ? CellStart : Bare;
            }
        }
    }
    return !stray && state != Quoted;
}

/// A row that people add to a table and that is no record: its totals, its units, a rule of dashes, or a Markdown fence
/// round it.
bool isDecoration(const Cells& cells, size_t columns)
{
    const auto allFrom = [&](size_t first, auto test) {
        return std::all_of(cells.begin() + first, cells.end(),
                           [&](std::string_view cell) { return isBlank(cell) || test(trimmed(cell)); });
    };
    const auto isFigure = [](std::string_view cell) {
        return cell.find_first_not_of("0123456789.,' -") == std::string_view::npos;
    };
    const auto isUnit = [](std::string_view cell) {
        return (cell.size() < 20 && cell.starts_with('(') && cell.ends_with(')')) ||
               cell.find_first_not_of('-') == std::string_view::npos;
    };
    const std::string first = lowerAscii(trimmed(cells[0]));
    return columns > 1 && ((cells.size() == 1 && first == "```") || (allFrom(0, isUnit) && cells.size() > 1) ||
                           (isOneOf(first, {"total", "totals", "total:", "grand total"}) && allFrom(1, isFigure)));
}

/// Leaves bytes that are not UTF-8 in place, so that the record is reported rather than quietly changed.
void appendCell(std::string& out, std::string_view cell)
{
    for (size_t at = 0; at < cell.size(); at += characterAt(cell, at).size) {
        if (!characterAt(cell, at).valid)
            return void(out += "\"\xFF\"");
    }
    appendQuoted(out, cell);
}

} // namespace

void spoolTable(QFile& source, const Mapping& mapping, Spool& spool)
{
    const Layout layout = findLayout(source.peek(1 << 16), mapping);
    const bool quoting = usesQuoting(source, layout.separator);
    Cells header;
    size_t row = 0;
    CsvParser parser(
        layout.separator,
        [&](const Cells& cells, size_t line) {
            if (row++ <= layout.headerRow) {
                header = cells;
                return;
            }
            // Joined files repeat the header.
            if (cells == header || isDecoration(cells, header.size()))
                return;
            if (cells.size() > header.size())
                return spool.addError(line,
                                      concat("the row has ", counted(cells.size(), "cell"), " but the header has ",
                                             std::to_string(header.size()), "; a cell may lack its quotes"));
            std::string record;
            for (size_t i = 0; i < header.size(); ++i)
                appendCell(record += concat(i == 0 ? "{" : ",", quote(trimmed(header[i])), ":"),
                           i < cells.size() ? cells[i] : "");
            spool.addRecord(line, record += '}');
        },
        quoting);
    for (QByteArray line; !spool.stopped() && !(line = source.readLine()).isEmpty();) {
        if (!parser.feedLine({line.constData(), static_cast<size_t>(line.size())}))
            return spool.addError(parser.rowLine(),
                                  "a cell is larger than the limit of 64 MB, so the rest of the table was not read");
    }
    if (!parser.finish())
        spool.addError(parser.rowLine(), "the table ends inside a quoted cell; it looks cut off");
}

} // namespace mendbench::logs
