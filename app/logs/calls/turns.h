#pragma once

#include "json/value.h"

#include <optional>

/// Reads chat messages in the dialects that tools share: OpenAI's two, Anthropic's, Gemini's, Bedrock's, LangChain's,
/// pydantic-ai's, OpenTelemetry's and OpenInference's.
namespace mendbench::logs {

enum class Speaker : uint8_t { System, User, Assistant, Tool };
std::string_view speakerName(Speaker speaker);

struct ToolCall {
    std::string name;
    std::string arguments;
    /// Which call of a stream this piece belongs to.
    std::string index;
};

/// What one message says. Reasoning is left out.
struct Speech {
    Speaker speaker = Speaker::Assistant;
    /// Nothing if the log holds no text, which differs from an empty one.
    std::optional<std::string> text;
    std::vector<ToolCall> calls;

    bool isEmpty() const { return calls.empty() && (!text || text->empty()); }
    /// The text, or else the calls' arguments.
    std::string words() const;
    /// Adds the next piece of a stream.
    void append(const Speech& piece);
};

/// A message, found inside whatever wraps it.
struct MessageNode {
    const json::Value* body;
    Speaker speaker;
};

std::optional<MessageNode> asMessage(const json::Value& value);
/// Whether a key of a message is one that readSpeech() takes.
bool holdsSpeech(std::string_view key);
Speech readSpeech(const MessageNode& message);
/// A piece of a streamed reply, if `event` is one.
std::optional<Speech> readStreamPiece(const json::Value& event);
/// Empty unless the items are tool calls.
std::vector<ToolCall> readToolCalls(const json::Value& list);

/// Appends a message to a conversation. One that mixes speakers gives a speech for each.
void appendSpeeches(std::vector<Speech>& conversation, const MessageNode& message);
/// As a JSON list of `role` and `content`.
std::string conversationJson(const std::vector<Speech>& conversation);

/// An output that a log holds as parsed JSON keeps its own text, unless that is indented for the file around it.
std::string outputText(const json::Value& value);

} // namespace mendbench::logs
