#include "protocol/server_errors.h"

namespace mendbench::protocol {
namespace {

using namespace json;

bool mentions(std::string_view body, std::initializer_list<std::string_view> signs)
{
    const std::string start = lowerAscii(body.substr(0, 8000));
    return std::ranges::any_of(signs, [&](std::string_view sign) { return start.contains(sign); });
}

} // namespace

Json errorIn(std::string_view body)
{
    const Json parsed = parseJson(body);
    const Json& root = parsed.is_array() ? at(parsed, {"0"}) : parsed;
    const Json& holder = at(root, {"choices", "0"}).contains("error") ? at(root, {"choices", "0"}) : root;
    return holder.contains("error") ? holder["error"] : holder;
}

long impliedStatus(const std::string& body)
{
    const Json error = errorIn(body);
    for (const char* key : {"code", "status", "status_code"}) {
        const Json code = at(error, {key}).is_string() ? parseJson(textAt(error, {key})) : at(error, {key});
        if (code.is_number_integer() && code >= 400 && code < 600)
            return code.get<long>();
    }
    if (mentions(body, {"rate_limit", "rate limit", "resource_exhausted", "too many requests"}))
        return 429;
    return mentions(body, {"overload", "unavailable", "server_error", "api_error", "timeout", "try again"}) ? 503 : 400;
}

ServerFault explainStatus(long status, const std::string& body, std::string_view url)
{
    if (status / 100 == 3)
        return {"the server redirects to another address, and redirects are not followed; use that address if you "
                "trust it"};
    if (status == 401 || status == 403)
        return {"the server refused the key; check that one is set, and that it is for this server and model"};
    if (status == 402 || mentions(body, {"insufficient_quota", "credit_balance_exhausted", "spend_limit",
                                         "usage_limit_exceeded", "credit balance is too low"}))
        return {"the account's quota or credit is spent; add credit or raise its limit"};
    if (status == 429 && mentions(body, {"perday", "per day", "per-day"}))
        return {"the day's quota is spent; wait until it is renewed, or raise it"};
    if (status == 413 || mentions(body, {"context_length_exceeded", "prompt is too long", "maximum context length",
                                         "exceed_context_size", "exceeds the context length"}))
        return {.message = "the prompt does not fit the model's context; use a larger context, a lower token cap or a "
                           "shorter output",
                .overflow = true};
    if (status == 404)
        return {.message = concat("nothing was found at ", url, "; check the address and the model's name"),
                .mayBeConstraint = mentions(body, {"requested parameters"})};
    if (status == 429)
        return {"the server is rate-limiting; wait, or make fewer calls at once", true, true};
    // Local servers answer a schema that they cannot turn into a grammar with 500.
    if (status == 408 || status == 409 || status >= 500)
        return {.message = "the server is failing or overloaded; try again later",
                .temporary = true,
                .mayBeConstraint = mentions(body, {"schema", "grammar", "format"})};
    return {.message = "the server refused the request; check the model's settings", .mayBeConstraint = true};
}

std::string serverMessage(std::string_view body)
{
    const Json error = errorIn(body);
    std::string message = error.is_string() ? error.get<std::string>() : textAt(error, {"message"});
    // OpenRouter wraps what the provider behind it said.
    if (const Json& raw = at(error, {"metadata", "raw"}); !raw.is_null())
        message += ": " + serverMessage(raw.is_string() ? raw.get<std::string>() : dump(raw));
    return json::shortened(json::trimmed(message.empty() ? body : message), 400);
}

std::optional<repair::Reply> rejectedGeneration(std::string_view body)
{
    const Json error = errorIn(body);
    if (at(error, {"failed_generation"}).is_string())
        return repair::Reply{textAt(error, {"failed_generation"}), repair::Ending::Unfinished};
    if (at(error, {"metadata", "reasons"}).is_array() || at(error, {"code"}) == "content_filter")
        return repair::Reply{.ending = repair::Ending::Refusal};
    if (mentions(serverMessage(body), {"token repeat limit"}))
        return repair::Reply{.ending = repair::Ending::Unfinished};
    return std::nullopt;
}

} // namespace mendbench::protocol
