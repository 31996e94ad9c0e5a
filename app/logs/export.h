#pragma once

#include "logs/index.h"

namespace mendbench::logs {

enum class ExportFormat { Jsonl, Csv };

/// Empty if the count is unknown.
std::string cellOf(repair::Tokens count);
/// Empty if it is unknown.
std::string cellOf(std::optional<bool> right);
/// A CSV row that is safe to open in a spreadsheet: a cell that would be read as a formula gets a leading apostrophe.
std::string csvRow(const std::vector<std::string>& cells);
/// The same with a byte order mark, which spreadsheets need to read UTF-8.
std::string csvHeader(const std::vector<std::string>& names);

/// What comes before the first line, and the line for a judged record or for its run. JSONL of either can be opened as
/// a log again.
std::string recordsHeader(ExportFormat format);
std::string recordLine(const Record& record, const schema::Judgement& judgement, ExportFormat format);
std::string resultsHeader(ExportFormat format);
std::string resultLine(const repair::Run& run, const repair::Result& result, ExportFormat format,
                       bool numericId = false);

/// Gives `write` the header, and then the lines of some rows, which are judged again on every core. Throws if stopped.
void exportRecords(const Index& index, std::span<const uint32_t> rows, ExportFormat format,
                   const std::function<void(std::string_view)>& write, const std::stop_token& stop);

/// The line of `check --json`.
void appendVerdictLine(std::string& out, const Record& record, const schema::Judgement& judgement,
                       bool withInput = false, std::optional<bool> right = {},
                       const std::vector<repair::Difference>& differences = {});

} // namespace mendbench::logs
