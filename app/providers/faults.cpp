#include "providers/faults.h"

#include "providers/endpoint.h"
#include "json/tree.h"

#include <charconv>

namespace mendbench::providers {
namespace {

using namespace json;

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

ServerFault explainStatus(const HttpResponse& response, const HttpRequest& request)
{
    const long status = response.status;
    const std::string body = json::lowerAscii(response.body.substr(0, 8000));
    const auto mentions = [&](std::initializer_list<std::string_view> signs) {
        return std::ranges::any_of(signs, [&](std::string_view sign) { return body.find(sign) != std::string::npos; });
    };
    if (status / 100 == 3)
        return {"the server redirects to another address, and redirects are not followed; use that address if you "
                "trust it"};
    if (status == 401 || status == 403)
        return {"the server refused the key; check that one is set, and that it is for this server and model"};
    if (status == 402 || mentions({"insufficient_quota", "credit_balance_exhausted", "spend_limit",
                                   "usage_limit_exceeded", "credit balance is too low"}))
        return {"the account's quota or credit is spent; add credit or raise its limit"};
    if (status == 413 ||
        mentions({"context_length_exceeded", "prompt is too long", "maximum context length", "exceed_context_size"}))
        return {
            "the prompt does not fit the model's context; use a larger context, a lower token cap or a shorter output"};
    if (status == 404)
        return {concat("nothing was found at ", request.url, "; check the address and the model's name")};
    if (status == 429)
        return {"the server is rate-limiting; wait, or make fewer calls at once", true, true};
    if (status == 408 || status == 409 || status >= 500)
        return {"the server is failing or overloaded; try again later", true};
    return {"the server refused the request; check the model's settings"};
}

} // namespace

std::string serverMessage(std::string_view body)
{
    const Json parsed = parseJson(body);
    const Json& root = parsed.is_array() ? at(parsed, {"0"}) : parsed;
    const std::string message =
        textAt(root, {"error", "message"}) + textAt(root, {"error"}) + textAt(root, {"message"});
    return json::shortened(json::trimmed(message.empty() ? body : message), 400);
}

ServerFault explainFault(const HttpResponse& response, const HttpRequest& request)
{
    if (response.status == 0 || response.succeeded())
        return explainTransport(response, request);
    ServerFault fault = explainStatus(response, request);
    const std::string said = serverMessage(response.body);
    fault.message += concat(" (HTTP ", std::to_string(response.status), said.empty() ? "" : ": ", said, ")");
    fault.waitSeconds = requestedWait(response);
    if (const auto advice = response.headers.find("x-should-retry"); advice != response.headers.end())
        fault.temporary = advice->second == "true" || (fault.temporary && advice->second != "false");
    return fault;
}

} // namespace mendbench::providers
