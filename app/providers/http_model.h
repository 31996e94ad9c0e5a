#pragma once

#include "protocol/chat.h"
#include "providers/endpoint.h"
#include "providers/faults.h"
#include "providers/secrets.h"
#include "repair/model.h"

#include <atomic>
#include <chrono>

namespace mendbench::providers {

/// A model behind the Chat Completions or Anthropic Messages protocol. Rate limits, outages and refused constraints are
/// retried here, so they never count as attempts. The key is hidden in everything that comes out.
class HttpModel final : public repair::Model {
public:
    static constexpr int maxRetries = 3;

    HttpModel(Endpoint endpoint, const std::string& key);

    std::string name() const override { return m_endpoint.model.empty() ? m_endpoint.label : m_endpoint.model; }
    repair::Reply complete(const repair::Request& request, const repair::Listener& listener,
                           const std::stop_token& stop) override;
    std::string fingerprint(const repair::Request& request) const override;

    /// The names that the server offers. Throws std::runtime_error with what went wrong.
    std::vector<std::string> listModels(const std::stop_token& stop);
    /// Shortens the waits between retries that the server does not dictate.
    void setFirstBackOff(double seconds) { m_firstBackOff = seconds; }

private:
    /// One request as it is sent.
    struct Call {
        Api api = Api::OpenAi;
        HttpRequest http;
        /// The body with no key in it.
        std::string shownBody;
    };

    std::string settingsFault() const;
    json::Json body(const repair::Request& request, bool withKeys) const;
    std::vector<std::string> headers(std::string_view key) const;
    /// Sends a request as it is, and again after a rate limit or an outage. `fault` is that of the last try.
    repair::Reply send(const repair::Request& request, const repair::Listener& listener, const std::stop_token& stop,
                       std::optional<ServerFault>& fault);
    Call callFor(const repair::Request& request, const std::stop_token& stop);
    bool isOllama(const std::stop_token& stop);
    /// Raises the context that Ollama is asked for. False if it had that room already.
    bool makeRoomFor(size_t tokens);
    void describeExchange(repair::Reply& reply, const Call& call, const HttpResponse& response) const;
    /// Sets `fault` if the server failed in a way that it explains.
    repair::Reply attempt(const Call& call, const repair::Listener& listener, const std::stop_token& stop,
                          std::optional<ServerFault>& fault);

    Endpoint m_endpoint;
    std::string m_key;
    Secrets m_secrets;
    protocol::Chat m_chat;
    HttpClient m_client;
    double m_firstBackOff = 0.5;
    /// After a rate limit, every thread holds off.
    std::atomic<std::chrono::steady_clock::time_point> m_notBefore{};
    std::atomic<int> m_outages = 0;
    std::mutex m_ollamaMutex;
    std::optional<bool> m_isOllama;
    /// 0 until a long prompt comes. From then on every call asks for it, so that the model is not loaded again.
    std::atomic<int> m_context;
};

} // namespace mendbench::providers
