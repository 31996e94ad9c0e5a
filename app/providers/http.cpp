#include "providers/http.h"

#include "providers/curl.h"
#include "json/text.h"

#include <QRegularExpression>
#include <QUrl>

#include <array>

namespace mendbench::providers {
namespace {

struct Transfer {
    CURL* easy;
    const HttpClient::Receiver& receiver;
    HttpResponse response;

    static size_t onHeader(char* data, size_t /*size*/, size_t count, void* self)
    {
        const std::string_view line(data, count);
        if (const size_t colon = line.find(':'); colon != std::string_view::npos)
            static_cast<Transfer*>(self)->response.headers[json::lowerAscii(line.substr(0, colon))] =
                json::trimmed(line.substr(colon + 1));
        return count;
    }

    static size_t onBody(char* data, size_t /*size*/, size_t count, void* self)
    {
        auto& [easy, receiver, response] = *static_cast<Transfer*>(self);
        curl().easyGetinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
        const bool streamed = receiver && response.succeeded();
        const size_t room = (streamed ? size_t{256} << 10 : size_t{16} << 20) - response.body.size();
        response.body.append(data, std::min(count, room));
        return (streamed ? receiver({data, count}) : count <= room) ? count : 0;
    }
};

HttpResponse::Failure failureOf(CURLcode code)
{
    switch (code) {
    case CURLE_OK:
        return HttpResponse::None;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return HttpResponse::Unreachable;
    case CURLE_OPERATION_TIMEDOUT:
        return HttpResponse::TimedOut;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CACERT_BADFILE:
        return HttpResponse::Untrusted;
    case CURLE_WRITE_ERROR:
    case CURLE_ABORTED_BY_CALLBACK:
        return HttpResponse::Aborted;
    default:
        return HttpResponse::Broken;
    }
}

bool isOnThisMachine(const std::string& url)
{
    // QUrl writes each address in its one standard form.
    static const QRegularExpression loopback(R"(^((.+\.)?localhost\.?|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|::1?)$)");
    return loopback.match(QUrl(QString::fromStdString(url)).host()).hasMatch();
}

} // namespace

/// The multi handle keeps the open connection, and can be woken from another thread.
struct HttpClient::Connection {
    std::unique_ptr<CURLM, decltype(Curl::multiCleanup)> multi{curl().multiInit(), curl().multiCleanup};
    std::unique_ptr<CURL, decltype(Curl::easyCleanup)> easy{curl().easyInit(), curl().easyCleanup};

    CURLcode perform(const std::stop_token& stop) const
    {
        const std::stop_callback wake(stop, [this] { curl().multiWakeup(multi.get()); });
        curl().multiAddHandle(multi.get(), easy.get());
        for (int running = 1;
             !stop.stop_requested() && curl().multiPerform(multi.get(), &running) == CURLM_OK && running > 0;)
            curl().multiPoll(multi.get(), nullptr, 0, 1000, nullptr);
        int left = 0;
        const CURLMsg* done = curl().multiInfoRead(multi.get(), &left);
        const CURLcode code = done ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
        curl().multiRemoveHandle(multi.get(), easy.get());
        return code;
    }
};

HttpClient::HttpClient()
{
    curl();
}

HttpClient::~HttpClient() = default;

HttpResponse HttpClient::send(const HttpRequest& request, const std::stop_token& stop, const Receiver& receiver)
{
    std::unique_lock lock(m_mutex);
    if (m_idle.empty())
        m_idle.push_back(std::make_unique<Connection>());
    std::unique_ptr<Connection> connection = std::move(m_idle.back());
    m_idle.pop_back();
    lock.unlock();

    std::unique_ptr<curl_slist, decltype(Curl::slistFreeAll)> headers(curl().slistAppend(nullptr, "Expect:"),
                                                                      curl().slistFreeAll);
    for (const std::string& header : request.headers)
        curl().slistAppend(headers.get(), header.c_str());
    CURL* easy = connection->easy.get();
    Transfer transfer{easy, receiver, {}};
    std::array<char, CURL_ERROR_SIZE> detail{};
    curl().easySetopt(easy, CURLOPT_URL, request.url.c_str());
    curl().easySetopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl().easySetopt(easy, CURLOPT_USERAGENT, "Mendbench");
    curl().easySetopt(easy, CURLOPT_HTTPHEADER, headers.get());
    curl().easySetopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl().easySetopt(easy, CURLOPT_CONNECTTIMEOUT, 10L);
    curl().easySetopt(easy, CURLOPT_TIMEOUT, static_cast<long>(request.timeoutSeconds));
    curl().easySetopt(easy, CURLOPT_ERRORBUFFER, detail.data());
    curl().easySetopt(easy, CURLOPT_HEADERFUNCTION, &Transfer::onHeader);
    curl().easySetopt(easy, CURLOPT_HEADERDATA, &transfer);
    curl().easySetopt(easy, CURLOPT_WRITEFUNCTION, &Transfer::onBody);
    curl().easySetopt(easy, CURLOPT_WRITEDATA, &transfer);
    if (isOnThisMachine(request.url))
        curl().easySetopt(easy, CURLOPT_PROXY, "");
    if (!request.body.empty()) {
        curl().easySetopt(easy, CURLOPT_POSTFIELDS, request.body.c_str());
        curl().easySetopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    }

    const CURLcode code = connection->perform(stop);
    HttpResponse& response = transfer.response;
    long sent = 0;
    curl().easyGetinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
    curl().easyGetinfo(easy, CURLINFO_REQUEST_SIZE, &sent);
    response.failure = code == CURLE_OPERATION_TIMEDOUT && sent == 0 ? HttpResponse::Unreachable : failureOf(code);
    response.detail = detail[0] != '\0' ? detail.data() : curl().easyStrerror(code);
    curl().easyReset(easy);
    lock.lock();
    m_idle.push_back(std::move(connection));
    return std::move(response);
}

double secondsUntilHttpDate(const std::string& date)
{
    const time_t then = curl().getdate(date.c_str(), nullptr);
    return then < 0 ? -1 : std::max(0.0, std::difftime(then, std::time(nullptr)));
}

} // namespace mendbench::providers
