#include "providers/faults.h"

#include "providers/endpoint.h"
#include "json/tree.h"

#include <QByteArray>

#include <charconv>

namespace mendbench::providers {
namespace {

using namespace json;
using namespace protocol;

std::optional<double> requestedWait(const HttpResponse& response)
{
    for (const auto& [name, scale] : {std::pair("retry-after-ms", 0.001), std::pair("retry-after", 1.0)}) {
        const auto header = response.headers.find(name);
        if (header == response.headers.end())
            continue;
        const std::string& text = header->second;
        double seconds = -1;
        if (std::from_chars(text.data(), text.data() + text.size(), seconds).ptr != text.data() + text.size())
            seconds = secondsUntilHttpDate(text);
        if (seconds >= 0)
            return seconds * scale;
    }
    // Gemini sends no header, but a detail such as {"retryDelay": "6s"}.
    const Json error = errorIn(response.body);
    for (const Json& detail : at(error, {"details"})) {
        if (const std::string delay = textAt(detail, {"retryDelay"}); delay.ends_with('s'))
            return std::max(0.0, QByteArray::fromStdString(delay).chopped(1).toDouble());
    }
    return std::nullopt;
}

ServerFault explainTransport(const HttpResponse& response, const HttpRequest& request)
{
    const std::string server = originOf(request.url);
    switch (response.failure) {
    case HttpResponse::Unreachable:
        return {concat("could not reach ", server, "; check that the server is running and the address is right (",
                       response.detail, ")"),
                true};
    case HttpResponse::TimedOut:
        return {concat(server, " did not finish within the time-out of ", std::to_string(request.timeoutSeconds),
                       " s; raise the time-out, or set a token cap")};
    case HttpResponse::Untrusted:
        return {concat("no secure connection to ", server, " could be made (", response.detail, ")")};
    default:
        return {concat("the connection to ", server, " broke (", response.detail, ")"), response.status == 0};
    }
}

} // namespace

ServerFault explainFault(const HttpResponse& response, const HttpRequest& request, bool errorInBody)
{
    if (response.status == 0 || (response.succeeded() && !errorInBody))
        return explainTransport(response, request);
    ServerFault fault = explainStatus(response.succeeded() ? impliedStatus(response.body) : response.status,
                                      response.body, request.url);
    const std::string said = serverMessage(response.body);
    fault.message +=
        concat(response.succeeded() ? " (in the middle of the reply" : " (HTTP " + std::to_string(response.status),
               said.empty() ? "" : ": ", said, ")");
    fault.waitSeconds = requestedWait(response);
    if (const auto advice = response.headers.find("x-should-retry"); advice != response.headers.end())
        fault.temporary = advice->second == "true" || (fault.temporary && advice->second != "false");
    return fault;
}

} // namespace mendbench::providers
