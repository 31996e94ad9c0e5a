#pragma once

#include "logs/format.h"

#include <functional>

/// Finds the records in a document that holds many: an export, a batch of spans, a HAR file or a data frame.
namespace mendbench::logs {

/// Gets each record's JSON, and the value in the document where it starts.
using RecordSink = std::function<void(const std::string& json, const json::Value& start)>;

/// Returns false, having done nothing, if the document is one record. The mapping's "records", a path such as
/// "results/*", overrides the search.
bool forEachNestedRecord(const json::Value& document, const Mapping& mapping, const RecordSink& sink);
bool holdsRecords(const json::Value& document, const Mapping& mapping = {});
/// Whether it is, or holds, what can only be a model call or a known export.
bool holdsCalls(const json::Value& document);

} // namespace mendbench::logs
