#include "providers/http_model.h"

#include "providers/faults.h"
#include "providers/reply_decoder.h"
#include "runner/parallel.h"
#include "json/tree.h"

#include <QRandomGenerator>
#include <QUrl>

namespace mendbench::providers {
namespace {

using namespace json;
using repair::Ending;
using repair::Reply;
using Clock = std::chrono::steady_clock;

constexpr std::string_view hiddenKey = "[key hidden]";
/// Local servers take any word as a key, and such a word may well occur in an answer.
constexpr size_t shortestRealKey = 12;

std::string replaced(const std::string& text, std::string_view from, std::string_view to)
{
    return QByteArray::fromStdString(text).replace(QByteArrayView(from), QByteArrayView(to)).toStdString();
}

std::string shellQuoted(const std::string& text)
{
    return concat("'", replaced(text, "'", R"('\'')"), "'");
}

/// OpenAI's strict mode refuses a schema unless every object is closed and requires all its keys.
bool suitsStrictMode(const Json& schema)
{
    if (at(schema, {"properties"}).is_object() && !at(schema, {"type"}).is_object() &&
        (at(schema, {"additionalProperties"}) != false ||
         at(schema, {"required"}).size() != at(schema, {"properties"}).size()))
        return false;
    for (const char* keyword : {"allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas"}) {
        if (schema.contains(keyword))
            return false;
    }
    return !schema.is_structured() || std::ranges::all_of(schema, suitsStrictMode);
}

} // namespace

HttpModel::HttpModel(Endpoint endpoint, const std::string& key)
    : m_endpoint(std::move(endpoint))
    , m_key(json::trimmed(key))
{
}

std::string HttpModel::settingsFault() const
{
    if (std::ranges::any_of(m_key, [](char c) { return json::isControl(c) || !json::isAscii(c); }))
        return "the key holds a line break or another character that no key has";
    return checkEndpoint(m_endpoint);
}

std::string HttpModel::body(const repair::Request& request) const
{
    const bool anthropic = m_endpoint.api == Api::Anthropic;
    Json body{{"messages", Json::array()}, {"stream", true}};
    for (const auto& [role, content] : request.messages) {
        if (anthropic && role == "system")
            body["system"] = content;
        else
            body["messages"].push_back({{"role", role}, {"content", content}});
    }
    if (!anthropic)
        body["stream_options"] = {{"include_usage", true}};

    const Json schema = m_endpoint.jsonMode == JsonMode::Schema ? parseJson(request.constraint) : Json();
    if (schema.is_object() && anthropic) {
        body["output_config"] = {{"format", {{"type", "json_schema"}, {"schema", schema}}}};
    } else if (schema.is_object()) {
        const bool strict = at(schema, {"type"}) == "object" && suitsStrictMode(schema);
        body["response_format"] = {{"type", "json_schema"},
                                   {"json_schema", {{"name", "repair"}, {"strict", strict}, {"schema", schema}}}};
    } else if (m_endpoint.jsonMode != JsonMode::Off && !anthropic &&
               json::lowerAscii(request.transcript()).find("json") != std::string::npos) {
        body["response_format"] = {{"type", "json_object"}};
    }
    body.merge_patch(parseJson(requestSettings(m_endpoint))); // an extra field that is null removes ours
    return dump(body);
}

std::vector<std::string> HttpModel::headers(std::string_view key) const
{
    const bool anthropic = m_endpoint.api == Api::Anthropic;
    std::vector<std::string> lines{"Content-Type: application/json"};
    if (anthropic)
        lines.emplace_back("anthropic-version: 2023-06-01");
    if (!m_key.empty())
        lines.push_back(concat(anthropic                 ? "x-api-key: "
                               : isAzureHost(m_endpoint) ? "api-key: "
                                                         : "Authorization: Bearer ",
                               key));
    return lines;
}

std::string HttpModel::fingerprint(const repair::Request& request) const
{
    return concat(m_endpoint.localModel.empty() ? routeUrl(m_endpoint, "chat") : m_endpoint.localModel, "\n",
                  body(request));
}

std::string HttpModel::hideKey(std::string text, bool isAnswer) const
{
    if (m_key.size() < (isAnswer ? shortestRealKey : 4))
        return text;
    for (const std::string& spelling :
         {m_key, replaced(m_key, "/", "\\/"), QUrl::toPercentEncoding(QString::fromStdString(m_key)).toStdString()})
        text = replaced(text, spelling, hiddenKey);
    return text;
}

void HttpModel::describeExchange(Reply& reply, const HttpRequest& request, const HttpResponse& response) const
{
    reply.request =
        hideKey(concat("POST ", request.url, "\n", json::joined(headers(hiddenKey), "\n"), "\n\n", request.body), true);
    const std::string variable = keyVariableFor(m_endpoint);
    const bool plainName =
        !variable.empty() && std::ranges::all_of(variable, [](char c) { return json::isWordByte(c); });
    reply.curl = "curl -N " + shellQuoted(request.url);
    for (const std::string& header : headers(concat("$", plainName ? variable : "API_KEY")))
        reply.curl += concat(" \\\n  -H \"", header, "\"");
    reply.curl += " \\\n  --data-raw " + shellQuoted(hideKey(request.body, true));
    // A key that was streamed in pieces cannot be cut out of the raw events.
    const bool echoed = response.succeeded() && reply.text.find(hiddenKey) != std::string::npos;
    if (response.status != 0)
        reply.response = concat("HTTP ", std::to_string(response.status), "\n\n",
                                echoed ? "[withheld: the reply repeats the key]" : response.body);
}

Reply HttpModel::attempt(const HttpRequest& request, const repair::Listener& listener, const std::stop_token& stop,
                         HttpResponse& response)
{
    ReplyDecoder decoder(m_endpoint.api);
    size_t shown = 0;
    const auto start = Clock::now();
    response = m_client.send(request, stop, [&](std::string_view bytes) {
        const bool more = decoder.feed(bytes);
        // Whatever may be the start of the key waits until the next piece shows that it is not.
        const std::string_view fresh = std::string_view(decoder.text()).substr(shown);
        size_t held =
            m_key.size() < shortestRealKey || fresh.ends_with(m_key) ? 0 : std::min(fresh.size(), m_key.size());
        while (held > 0 && !m_key.starts_with(fresh.substr(fresh.size() - held)))
            --held;
        if (listener.moreText && fresh.size() > held)
            listener.moreText(hideKey(std::string(fresh.substr(0, fresh.size() - held)), true));
        shown += fresh.size() - held;
        return more;
    });
    response.body = hideKey(std::move(response.body));
    Reply reply = decoder.finish();
    reply.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    reply.text = hideKey(std::move(reply.text), true);
    reply.model = reply.model.empty() ? name() : hideKey(reply.model, true);
    if (!decoder.errorBody().empty())
        reply.error =
            concat("the server failed in the middle of the reply (", serverMessage(hideKey(decoder.errorBody())), ")");
    else if (reply.ending == Ending::Failed && response.headers["content-type"].starts_with("text/html"))
        reply.error = concat(request.url, " answered with a web page, not a model's reply; check the address");
    return reply;
}

Reply HttpModel::complete(const repair::Request& request, const repair::Listener& listener, const std::stop_token& stop)
{
    constexpr double longestWait = 120;
    constexpr int outagesBeforeGivingUp = 3;
    if (const std::string fault = settingsFault(); !fault.empty())
        return Reply::failure(fault);
    const HttpRequest http{routeUrl(m_endpoint, "chat"), headers(m_key), body(request), m_endpoint.timeoutSeconds};
    Clock::time_point resume;
    for (int retries = 0; runner::sleepUntil(std::max(resume, m_notBefore.load()), stop); ++retries) {
        HttpResponse response;
        Reply reply = attempt(http, listener, stop, response);
        if (stop.stop_requested() && !reply.isAttempt())
            break;
        describeExchange(reply, http, response);
        const bool transportFailed =
            response.failure != HttpResponse::None && response.failure != HttpResponse::Aborted;
        if (reply.isAttempt() || (response.succeeded() && !transportFailed)) {
            m_outages = 0;
            return reply;
        }

        const ServerFault fault = explainFault(response, http);
        const double backOff =
            std::min(m_firstBackOff * (1 << retries), 8.0) * (0.75 + QRandomGenerator::global()->bounded(0.25));
        const double wait = fault.waitSeconds.value_or(backOff);
        reply.error = hideKey(fault.message);
        // Once several calls in a row have found the server down, the rest of a long log does not wait for it.
        if (!fault.temporary || retries == maxRetries || wait > longestWait ||
            (m_outages >= outagesBeforeGivingUp && !fault.rateLimit)) {
            m_outages += fault.temporary && !fault.rateLimit ? 1 : 0;
            return reply;
        }
        resume = Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(wait));
        if (fault.rateLimit)
            m_notBefore = std::max(resume, m_notBefore.load());
        if (listener.notice) {
            const char* cause = fault.rateLimit        ? "Rate limited"
                                : response.status == 0 ? "No answer from the server"
                                                       : "The server is failing";
            listener.notice(QString("%1; retry %2 of %3 in %4 s")
                                .arg(cause)
                                .arg(retries + 1)
                                .arg(maxRetries)
                                .arg(wait, 0, 'f', 1)
                                .toStdString());
        }
    }
    return {.ending = Ending::Stopped};
}

std::vector<std::string> HttpModel::listModels(const std::stop_token& stop)
{
    constexpr int mostPages = 50;
    if (const std::string fault = settingsFault(); !fault.empty())
        throw std::runtime_error(fault);
    const std::string url = routeUrl(m_endpoint, "models");
    std::vector<std::string> names;
    HttpRequest request{url, headers(m_key), {}, 15};
    for (int page = 0; page < mostPages; ++page) {
        HttpResponse response = m_client.send(request, stop);
        response.body = hideKey(std::move(response.body));
        if (!response.succeeded() || response.failure != HttpResponse::None)
            throw std::runtime_error(hideKey(explainFault(response, request).message));
        const Json list = parseJson(response.body);
        if (!list.contains("data"))
            throw std::runtime_error(url + " did not answer with a list of models; check the address");
        for (const Json& entry : at(list, {"data"}))
            names.push_back(textAt(entry, {"id"}));
        if (at(list, {"has_more"}) != true)
            break;
        const QByteArray last = QUrl::toPercentEncoding(QString::fromStdString(textAt(list, {"last_id"})));
        request.url = concat(url, url.find('?') == std::string::npos ? "?" : "&", "after_id=", last.toStdString());
    }
    std::erase(names, "");
    std::ranges::sort(names);
    return names;
}

} // namespace mendbench::providers
