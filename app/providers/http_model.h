#pragma once

#include "providers/endpoint.h"
#include "providers/http.h"
#include "repair/model.h"

#include <atomic>
#include <chrono>

namespace mendbench::providers {

/// A model behind the Chat Completions or Anthropic Messages protocol. Rate limits and outages are retried here, so
/// they never count as attempts. The key is hidden in everything that comes out.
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
    std::string settingsFault() const;
    std::string body(const repair::Request& request) const;
    std::vector<std::string> headers(std::string_view key) const;
    std::string hideKey(std::string text, bool isAnswer = false) const;
    void describeExchange(repair::Reply& reply, const HttpRequest& request, const HttpResponse& response) const;
    repair::Reply attempt(const HttpRequest& request, const repair::Listener& listener, const std::stop_token& stop,
                          HttpResponse& response);

    Endpoint m_endpoint;
    std::string m_key;
    HttpClient m_client;
    double m_firstBackOff = 0.5;
    /// After a rate limit, every thread holds off.
    std::atomic<std::chrono::steady_clock::time_point> m_notBefore{};
    std::atomic<int> m_outages = 0;
};

} // namespace mendbench::providers
