#pragma once

#include "protocol/server.h"
#include "runner/budget.h"

#include <optional>
#include <span>
#include <string>

namespace mendbench::providers {

using protocol::Api;
using protocol::JsonMode;

/// A model on a server, and how to call it. It never holds a key.
struct Endpoint {
    /// The user's name for it.
    std::string label;
    Api api = Api::OpenAi;
    std::string baseUrl;
    std::string model;
    /// If set, Mendbench serves this GGUF file or Hugging Face name itself, and `baseUrl` is unused.
    std::string localModel;
    /// The environment variable that holds the key.
    std::string keyVariable;
    std::optional<double> temperature;
    std::optional<int> maxTokens;
    int timeoutSeconds = 300;
    JsonMode jsonMode = JsonMode::Auto;
    /// A JSON object that is merged into each request.
    std::string extraFields;
    /// For a million tokens.
    std::optional<double> inputPrice;
    std::optional<double> outputPrice;
    std::optional<double> cachedInputPrice;
    /// In tokens, for the servers that take one: Ollama, and that of `localModel`.
    std::optional<int> context;
    /// Of the prices.
    std::string currency{runner::defaultCurrency};

    runner::Pricing pricing() const { return {inputPrice, outputPrice, maxTokens, cachedInputPrice, currency}; }
    bool operator==(const Endpoint&) const = default;
};

struct Preset {
    std::string_view name;
    Api api;
    std::string_view baseUrl;
    /// Read unasked, but only for the vendor's own address.
    std::string_view keyVariable;
};
std::span<const Preset> presets();

/// What is wrong with the settings and how to put it right; empty if nothing is.
std::string checkEndpoint(const Endpoint& endpoint);
/// "https://host:port": what a key is tied to.
std::string originOf(const std::string& baseUrl);
/// The variable that the key is read from: the one that was named, or the vendor's usual one. May be empty.
std::string keyVariableFor(const Endpoint& endpoint);
std::string keyFromEnvironment(const Endpoint& endpoint);

/// The part of a request's body that is the same for every prompt, as a JSON object. A key among the extra fields is
/// written as "${NAME}", unless `withKeys`.
std::string requestSettings(const Endpoint& endpoint, bool withKeys = false);

/// "gpt-4o-mini, temperature 0, token cap 200", for a report. It names no address.
std::string describeSettings(const Endpoint& endpoint);
protocol::Server serverOf(const Endpoint& endpoint);
/// The address of "chat" or "models" on the server.
std::string routeUrl(const Endpoint& endpoint, std::string_view route);

} // namespace mendbench::providers
