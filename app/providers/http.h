#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

namespace mendbench::providers {

struct HttpRequest {
    std::string url;
    std::vector<std::string> headers;
    /// A request with a body is a POST.
    std::string body;
    int timeoutSeconds = 30;
};

struct HttpResponse {
    enum Failure { None, Unreachable, Broken, TimedOut, Untrusted, Aborted };

    Failure failure = None;
    std::string detail;
    /// 0 if no answer came.
    long status = 0;
    /// By lower-case name.
    std::map<std::string, std::string> headers;
    /// The start of the body: 256 KB of one that went to a receiver, or else 16 MB.
    std::string body;

    bool succeeded() const { return status / 100 == 2; }
};

/// Makes requests from any number of threads and reuses connections. It never follows a redirect, so a key cannot
/// follow one, and reaches this machine without any proxy.
class HttpClient {
public:
    /// Gets the body of a successful response as it comes, and returns false to abort.
    using Receiver = std::function<bool(std::string_view)>;

    HttpClient();
    ~HttpClient();

    /// Returns at once when `stop` is requested.
    HttpResponse send(const HttpRequest& request, const std::stop_token& stop, const Receiver& receiver = {});

private:
    struct Connection;

    std::mutex m_mutex;
    std::vector<std::unique_ptr<Connection>> m_idle;
};

/// Seconds until an HTTP date, or a negative number if it is none.
double secondsUntilHttpDate(const std::string& date);

} // namespace mendbench::providers
