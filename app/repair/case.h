#pragma once

#include "repair/model.h"
#include "json/writer.h"

namespace mendbench::repair {

/// One model call. Only the output is required; the rest is empty where it is unknown.
struct Case {
    std::string id;
    /// What the model was asked: plain text, or a JSON list of chat messages.
    std::string input;
    std::string output;
    /// The schema or tool definition that came with it.
    std::string schema;
    /// The name of the tool that the output calls.
    std::string tool;
    std::string stopReason;
    /// The server did not finish the output, as at a token cap or a content filter.
    bool truncated = false;
    /// The request asked for no JSON.
    bool isChat = false;
    /// The right answer, as JSON or text.
    std::string expected;
    std::string model;
    /// In seconds since 1970.
    std::optional<int64_t> time;
    /// The other fields of its record, as one JSON object.
    std::string fields;
    /// If not empty, there is no output, and this says why.
    std::string error;

    bool operator==(const Case&) const = default;
};

/// Empty if the input is plain text.
std::vector<Message> messagesOf(std::string_view input);
/// The input for a reader: as it is, or a paragraph for each message.
std::string inputText(std::string_view input);

/// A list or object is written as JSON, so that it reads back as it was logged. An empty text is left out.
void writeTextOrJson(json::Writer& writer, std::string_view key, const std::string& text);
/// Writes what is known of a case, other than its id, time, schema and output, into an open object. The keys are those
/// of the plainest log.
void writeContext(json::Writer& writer, const Case& subject);

} // namespace mendbench::repair
