#include "logs/export.h"

#include "repair/run_json.h"

namespace mendbench::logs {
namespace {

using namespace json;
using repair::isoTime;

std::string timeCell(const repair::Case& subject)
{
    return subject.time ? isoTime(*subject.time) : "";
}

} // namespace

std::string cellOf(repair::Tokens count)
{
    return count ? std::to_string(*count) : "";
}

std::string cellOf(std::optional<bool> right)
{
    return !right ? "" : *right ? "true" : "false";
}

std::string csvRow(const std::vector<std::string>& cells)
{
    std::string row;
    for (const std::string& cell : cells) {
        const std::string_view start = trimmed(cell);
        const bool formula =
            isOneOf(byteAt(cell, 0), "\t\r") || (isOneOf(byteAt(start, 0), "=+-@") && !isNumber(start));
        row += concat(&cell == cells.data() ? "" : ",", formula ? "\"'" : "\"");
        for (const char c : cell)
            row.append(c == '"' ? 2 : 1, c);
        row += '"';
    }
    return row + "\r\n";
}

std::string csvHeader(const std::vector<std::string>& names)
{
    return "\xEF\xBB\xBF" + csvRow(names);
}

std::string recordsHeader(ExportFormat format)
{
    if (format == ExportFormat::Jsonl)
        return {};
    return csvHeader({"id", "line", "model", "time", "input_tokens", "output_tokens", "finish_reason", "verdict",
                      "cut_off", "problem", "error", "output", "input", "expected", "tool", "fields"});
}

std::string recordLine(const Record& record, const schema::Judgement& judgement, ExportFormat format)
{
    if (format == ExportFormat::Csv) {
        return csvRow({record.id, std::to_string(record.line), record.model, timeCell(record),
                       cellOf(record.inputTokens), cellOf(record.outputTokens), record.stopReason,
                       std::string(verdictName(judgement.verdict)), judgement.cutOff ? "true" : "false",
                       judgement.problems.empty() ? "" : judgement.headline(), judgement.error, record.output,
                       record.input, record.expected, record.tool, record.fields});
    }
    std::string line;
    line.reserve(2 * (record.output.size() + record.input.size()) + 256);
    Writer writer(line);
    writer.line([&] {
        repair::writeId(writer, record, record.numericId);
        repair::writeOrigin(writer, record);
        writer.field("input_tokens", record.inputTokens).field("output_tokens", record.outputTokens);
        if (record.attempt)
            writer.field("attempt", record.attempt);
        writer.field("output", record.error.empty() ? std::optional(record.output) : std::nullopt);
        repair::writeJudgement(writer, judgement);
    });
    return line;
}

void exportRecords(const Index& index, std::span<const uint32_t> rows, ExportFormat format,
                   const std::function<void(std::string_view)>& write, const std::stop_token& stop)
{
    constexpr size_t batchBytes = 256 << 10;
    const auto nextBatch = [&] {
        size_t count = 0;
        for (size_t bytes = 0; count < rows.size() && bytes < batchBytes; ++count)
            bytes += index.rows[rows[count]].size;
        return count > 0 ? std::optional(std::exchange(rows, rows.subspan(count)).first(count)) : std::nullopt;
    };
    const auto makeWorker = [&] {
        return
            [&, judge = RecordJudge(index.recipe), reader = RowReader(index)](std::span<const uint32_t> batch) mutable {
                std::string lines;
                lines.reserve(2 * batchBytes);
                for (const uint32_t row : batch) {
                    const Record& record = reader.read(row);
                    lines += recordLine(record, judge.judge(record, schema::Detail::Full), format);
                }
                return lines;
            };
    };
    write(recordsHeader(format));
    runner::forEachInOrder(runner::coreCount(), 4 * runner::coreCount(), stop, nextBatch, makeWorker, write);
    if (stop.stop_requested())
        throw std::runtime_error("the export was stopped");
}

std::string resultsHeader(ExportFormat format)
{
    return format == ExportFormat::Csv
               ? csvHeader({"id", "outcome", "attempts", "calls", "input_tokens", "output_tokens", "error", "original",
                            "output", "input", "expected", "tool", "fields", "model", "time", "right"})
               : "";
}

std::string resultLine(const repair::Run& run, const repair::Result& result, ExportFormat format, bool numericId)
{
    const repair::Case& record = run.subject();
    if (format == ExportFormat::Csv) {
        std::vector<std::string> attempts;
        for (const repair::Step& step : std::span(run.steps()).first(result.step + 1))
            attempts.push_back(concat(sourceName(step.source), ": ", verdictName(step.judgement.verdict)));
        return csvRow({record.id, std::string(outcomeName(result.outcome)), joined(attempts, " > "),
                       std::to_string(result.calls), cellOf(result.inputTokens), cellOf(result.outputTokens),
                       result.error, record.output, run.steps()[result.step].output, record.input, record.expected,
                       record.tool, record.fields, record.model, timeCell(record), cellOf(result.right)});
    }
    return repair::runLine(run, result, numericId);
}

void appendVerdictLine(std::string& out, const Record& record, const schema::Judgement& judgement, bool withInput,
                       std::optional<bool> right, const std::vector<repair::Difference>& differences)
{
    Writer writer(out);
    writer.line([&] {
        repair::writeId(writer, record, record.numericId);
        repair::writeJudgement(writer, judgement);
        if (right)
            writer.field("right", right);
        repair::writeDifferences(writer, differences);
        if (!record.tool.empty())
            writer.field("tool", record.tool);
        if (withInput && record.input.empty())
            writer.rawField("input", "null");
        else if (withInput)
            repair::writeTextOrJson(writer, "input", record.input);
    });
}

} // namespace mendbench::logs
