#pragma once

#include "repair/outcome_counts.h"
#include "json/writer.h"

/// The JSON that the command line prints and the window exports. Exported runs can be read back as logs.
namespace mendbench::repair {

/// Writes `verdict`, `cut_off`, `problems` and what else applies into an open object.
void writeJudgement(json::Writer& writer, const schema::Judgement& judgement);
/// Writes `differences`, if there are any.
void writeDifferences(json::Writer& writer, const std::vector<Difference>& differences);
/// Writes `outcome`, `output`, `steps` and the rest into an open object.
void writeRun(json::Writer& writer, const Run& run, const Result& result);

/// With `numeric`, the id is a JSON number.
void writeId(json::Writer& writer, const Case& subject, bool numeric);
/// Writes a case's time, schema and context into an open object.
void writeOrigin(json::Writer& writer, const Case& subject);
/// A run with its case, as one line of a log.
std::string runLine(const Run& run, const Result& result, bool numericId = false);
/// Such as "2026-03-01T12:00:00Z".
std::string isoTime(int64_t seconds);

/// Writes `expected`, `right` and `valid_but_wrong`.
void writeRightCounts(json::Writer& writer, const RightCounts& counts);

void writeTurn(json::Writer& writer, const Turn& turn);
/// The turns among the `steps` that writeRun() wrote, or in a list that writeTurn() did.
std::vector<Turn> readTurns(const json::Value& steps);

} // namespace mendbench::repair
