#pragma once

#include "logs/path.h"

#include <array>
#include <map>
#include <span>
#include <stdexcept>

namespace mendbench::logs {

/// Where a kind of record keeps each thing. resources/log-formats.json describes the known ones.
struct Format {
    std::string name;
    /// All of these must exist in a record.
    Paths when;
    /// For a file that is one document: where its records are, and a time that they share.
    Paths records;
    Paths sharedTime;
    /// Values are wrapped as OTLP does it.
    bool typedValues = false;
    /// Where a record of another known format lies inside this one.
    Paths embeds;

    /// Each choice gives its tool calls' arguments as outputs, or else its text parts joined.
    Paths choices;
    Paths calls;
    Paths text;
    Paths stop;
    /// `calls` is a user's path with "*"; any other path with one then gives an item for each output.
    bool spreads = false;

    Paths input;
    Paths expected;
    Paths tool;
    Paths id;
    Paths model;
    Paths time;
    Paths schema;
    Paths error;
    Paths attempt;
    Paths steps;
    Paths inputTokens;
    Paths cachedTokens;
    Paths outputTokens;
    Paths tokenCap;

    /// Whether a record's key holds its output, or is by itself one of the things above.
    bool reads(std::string_view key) const;
};

const std::vector<Format>& knownFormats();
const Format* recogniseFormat(const json::Value& record, PathWalker& walker);

/// What the user may point at a field of a log that is in no known format.
constexpr std::array<std::string_view, 13> roles = {"output", "input",        "expected",     "id",      "model",
                                                    "time",   "schema",       "tool",         "attempt", "stop",
                                                    "error",  "input_tokens", "output_tokens"};
/// From role to path. An empty path means "none".
using Mapping = std::map<std::string, std::string>;

/// The paths of the fields in some records, a few levels deep, in order of first appearance.
std::vector<std::string> fieldPaths(std::span<const json::OwnedDocument> samples);
/// Fills in the roles that `given` lacks, by the fields' names. It gives no output if none, or more than one, is
/// likely.
Mapping guessMapping(std::span<const json::OwnedDocument> samples, Mapping given);
Format formatFor(const Mapping& mapping);
bool isUsualOutputName(std::string_view name);

} // namespace mendbench::logs
