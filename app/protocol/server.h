#pragma once

#include <string>

/// What goes to a model's server and what comes back, whoever carries it.
namespace mendbench::protocol {

/// No endpoint is set to `Ollama`; see providers/ollama.h.
enum class Api { OpenAi, Anthropic, Ollama };
/// The server's own means of holding a reply to JSON.
enum class JsonMode {
    /// A constraint goes with the prompts that rely on one.
    Auto,
    Json,
    /// One goes with every prompt.
    Schema,
    Off
};

/// Anthropic's protocol needs a token cap.
constexpr int anthropicDefaultCap = 8192;

/// All that tells which fields a server takes.
struct Server {
    Api api = Api::OpenAi;
    /// In lower case.
    std::string host;

    bool isAzure() const { return host.ends_with(".azure.com"); }
    /// OpenAI's reasoning models refuse max_tokens, and Ollama ignores its successor.
    const char* tokenCapField() const
    {
        return api != Api::Anthropic && (host.ends_with("api.openai.com") || isAzure()) ? "max_completion_tokens"
                                                                                        : "max_tokens";
    }
};

} // namespace mendbench::protocol
