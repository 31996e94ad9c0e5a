#include "logs/export.h"

#include "logs/times.h"
#include "repair/run_json.h"

namespace mendbench::logs {
namespace {

using namespace json;

void writeId(Writer& writer, const Record& record)
{
    if (record.numericId)
        writer.rawField("id", record.id);
    else
        writer.field("id", record.id);
}

void writeOrigin(Writer& writer, const Record& record)
{
    if (!record.model.empty())
        writer.field("model", record.model);
    if (record.time)
        writer.field("time", isoTime(*record.time));
    if (const Document schema(record.schema); schema.ok())
        writer.rawField("schema", compact(schema.root()));
}

} // namespace

std::string cellOf(repair::Tokens count)
{
    return count ? std::to_string(*count) : "";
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
                      "cut_off", "problem", "error", "output"});
}

std::string recordLine(const Record& record, const schema::Judgement& judgement, ExportFormat format)
{
    if (format == ExportFormat::Csv) {
        return csvRow({record.id, std::to_string(record.line), record.model, record.time ? isoTime(*record.time) : "",
                       cellOf(record.inputTokens), cellOf(record.outputTokens), record.stopReason,
                       std::string(verdictName(judgement.verdict)), judgement.cutOff ? "true" : "false",
                       judgement.problems.empty() ? "" : judgement.headline(), judgement.error, record.output});
    }
    std::string line;
    Writer writer(line);
    writer.line([&] {
        writeId(writer, record);
        writeOrigin(writer, record);
        writer.field("input_tokens", record.inputTokens).field("output_tokens", record.outputTokens);
        if (!record.stopReason.empty())
            writer.field("finish_reason", record.stopReason);
        if (record.attempt)
            writer.field("attempt", record.attempt);
        writer.field("output", record.error.empty() ? std::optional(record.output) : std::nullopt);
        repair::writeJudgement(writer, judgement);
    });
    return line;
}

std::string resultsHeader(ExportFormat format)
{
    return format == ExportFormat::Csv ? csvHeader({"id", "outcome", "attempts", "calls", "input_tokens",
                                                    "output_tokens", "error", "original", "output"})
                                       : "";
}

std::string resultLine(const Record& record, const repair::Run& run, const repair::Result& result, ExportFormat format)
{
    if (format == ExportFormat::Csv) {
        std::vector<std::string> attempts;
        for (const repair::Step& step : std::span(run.steps()).first(result.step + 1))
            attempts.push_back(concat(sourceName(step.source), ": ", verdictName(step.judgement.verdict)));
        return csvRow({record.id, std::string(outcomeName(result.outcome)), joined(attempts, " > "),
                       std::to_string(result.calls), cellOf(result.inputTokens), cellOf(result.outputTokens),
                       result.error, record.output, run.steps()[result.step].output});
    }
    std::string line;
    Writer writer(line);
    writer.line([&] {
        writeId(writer, record);
        repair::writeRun(writer, run, result);
        writeOrigin(writer, record);
    });
    return line;
}

void appendVerdictLine(std::string& out, const Record& record, const schema::Judgement& judgement)
{
    Writer writer(out);
    writer.line([&] {
        writeId(writer, record);
        repair::writeJudgement(writer, judgement);
    });
}

} // namespace mendbench::logs
