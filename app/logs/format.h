#pragma once

#include "logs/path.h"

#include <array>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>

namespace mendbench::logs {

/// Where a kind of record keeps each thing. resources/log-formats.json describes those that have no message shape.
struct Format {
    std::string name;
    /// All of these must exist in a record.
    Paths when;
    /// Calls are found by their shapes; the paths below only override what is found.
    bool findsCalls = false;
    /// A request that names no format did ask for none.
    bool tellsChatApart = false;
    /// A record may follow other text on its line, and a line may have none.
    bool isText = false;

    /// The outputs are the tool calls' arguments, or else the text parts joined.
    Paths calls;
    Paths text;
    Paths stop;
    /// `calls` is a user's path with "*"; any other path with one then gives an item for each output.
    bool spreads = false;

    Paths input;
    Paths system;
    Paths expected;
    Paths tool;
    Paths id;
    Paths model;
    Paths time;
    Paths schema;
    Paths error;
    Paths attempt;
    Paths steps;
    Paths chat;
    Paths inputTokens;
    Paths outputTokens;

    /// Whether a record's key holds its output, or is by itself one of the things above.
    bool reads(std::string_view key) const;
};

const std::vector<Format>& knownFormats();
const Format* recogniseFormat(const json::Value& record, PathWalker& walker);

/// What the user may point at a field of a log that is in no known format.
constexpr std::array<std::string_view, 15> roles = {"output",  "input", "system",  "expected",     "id",
                                                    "model",   "time",  "records", "schema",       "tool",
                                                    "attempt", "stop",  "error",   "input_tokens", "output_tokens"};
/// From role to path. An empty path means "none".
using Mapping = std::map<std::string, std::string>;

/// The paths of the fields in some records, a few levels deep, in order of first appearance.
std::vector<std::string> fieldPaths(std::span<const json::OwnedDocument> samples);
/// Fills in the roles that `given` lacks, by the fields' names. It gives no output if none, or more than one, is
/// likely.
Mapping guessMapping(std::span<const json::OwnedDocument> samples, Mapping given);
Format formatFor(const Mapping& mapping);
/// Nothing unless the samples are of a known format or hold messages.
std::optional<Format> recogniseLog(std::span<const json::OwnedDocument> samples, const Mapping& mapping);
/// For a log whose calls are found by their shapes.
Format formatForCalls(const Mapping& mapping);
/// A line of Mendbench's own export, whose findings are no fields of the case.
bool isOwnExport(const json::Value& record);

} // namespace mendbench::logs
