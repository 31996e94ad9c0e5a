#pragma once

#include "providers/endpoint.h"
#include "json/tree.h"

/// Calls to Ollama go to its own route. Its Chat Completions route cuts a long prompt unseen, and cannot turn off the
/// penalty on repeated tokens, which makes a model miscopy values from its prompt.
namespace mendbench::providers {

/// A prompt no longer than this, and its reply, fit the smallest context that a server has by default.
constexpr size_t longestSafePrompt = 2048;

/// The address of "chat" or "version" on the server's own routes, were it Ollama; empty if it cannot be.
std::string ollamaUrl(const Endpoint& endpoint, std::string_view route);
/// The context to ask for: room for so many tokens, in steps, since each new size loads the model again.
int contextFor(size_t tokens);
/// A Chat Completions body in Ollama's own form. A `context` of 0 leaves that to the server.
json::Json ollamaBody(const json::Json& chat, int context);

} // namespace mendbench::providers
