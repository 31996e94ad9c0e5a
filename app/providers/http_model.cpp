#include "providers/http_model.h"

#include "protocol/reply_decoder.h"
#include "providers/ollama.h"
#include "runner/parallel.h"
#include "json/tree.h"

#include <QRandomGenerator>
#include <QUrl>

namespace mendbench::providers {
namespace {

using namespace json;
using namespace protocol;
using repair::Ending;
using repair::Reply;
using Clock = std::chrono::steady_clock;

std::string shellQuoted(const std::string& text)
{
    return concat("'", QByteArray::fromStdString(text).replace("'", R"('\'')").toStdString(), "'");
}

std::vector<std::string> allKeys(const std::string& key, const Endpoint& endpoint)
{
    std::vector<std::string> keys{key};
    for (const ExtraKey& extra : keysIn(endpoint.extraFields))
        keys.push_back(extra.value);
    return keys;
}

void announceRetry(const repair::Listener& listener, const ServerFault& fault, int retry, double wait)
{
    if (listener.notice)
        listener.notice(QString("%1; retry %2 of %3 in %4 s")
                            .arg(fault.rateLimit ? "Rate limited" : "The server is failing or out of reach")
                            .arg(retry)
                            .arg(HttpModel::maxRetries)
                            .arg(wait, 0, 'f', 1)
                            .toStdString());
}

} // namespace

HttpModel::HttpModel(Endpoint endpoint, const std::string& key)
    : m_endpoint(std::move(endpoint))
    , m_key(json::trimmed(key))
    , m_secrets(allKeys(m_key, m_endpoint))
    , m_chat(serverOf(m_endpoint), m_endpoint.jsonMode)
    , m_context(m_endpoint.context.value_or(0))
{
}

std::string HttpModel::settingsFault() const
{
    if (std::ranges::any_of(m_key, [](char c) { return json::isControl(c) || !json::isAscii(c); }))
        return "the key holds a line break or another character that no key has";
    for (const ExtraKey& key : keysIn(m_endpoint.extraFields)) {
        if (key.value.empty())
            return concat("the extra request fields name the variable ", key.variable, ", which is not set");
    }
    return checkEndpoint(m_endpoint);
}

Json HttpModel::body(const repair::Request& request, bool withKeys) const
{
    const bool anthropic = m_endpoint.api == Api::Anthropic;
    // Cached replies are found by the body's text, so its order of keys must stay.
    Json body{{"messages", nullptr}, {"stream", true}};
    if (!anthropic)
        body["stream_options"] = {{"include_usage", true}};
    body.update(m_chat.body(request));
    Endpoint endpoint = m_endpoint;
    endpoint.model = request.model.empty() ? endpoint.model : request.model;
    // With no cap of the user's, only Anthropic's protocol has one to raise.
    if (request.leastTokenCap && (endpoint.maxTokens || anthropic))
        endpoint.maxTokens = std::max(endpoint.maxTokens.value_or(anthropicDefaultCap), *request.leastTokenCap);
    body.merge_patch(parseJson(requestSettings(endpoint, withKeys))); // an extra field that is null removes ours
    return body;
}

std::vector<std::string> HttpModel::headers(std::string_view key) const
{
    const bool anthropic = m_endpoint.api == Api::Anthropic;
    std::vector<std::string> lines{"Content-Type: application/json"};
    if (anthropic)
        lines.emplace_back("anthropic-version: 2023-06-01");
    if (!m_key.empty())
        lines.push_back(concat(anthropic                        ? "x-api-key: "
                               : serverOf(m_endpoint).isAzure() ? "api-key: "
                                                                : "Authorization: Bearer ",
                               key));
    return lines;
}

std::string HttpModel::fingerprint(const repair::Request& request) const
{
    return concat(m_endpoint.localModel.empty() ? routeUrl(m_endpoint, "chat") : m_endpoint.localModel, "\n",
                  dump(body(m_chat.couldConstrain(request) ? request : request.unconstrained(), false)));
}

Reply HttpModel::complete(const repair::Request& request, const repair::Listener& listener, const std::stop_token& stop)
{
    const bool constrained = m_chat.constrains(request);
    std::optional<ServerFault> fault;
    Reply reply = send(constrained ? request : request.unconstrained(), listener, stop, fault);
    if (!constrained || !fault || !fault->mayBeConstraint) {
        if (constrained && reply.isAttempt())
            m_chat.noteTaken();
        return reply;
    }
    if (listener.notice)
        listener.notice("The server refused the request with its constraint; it goes again without");
    const std::string complaint = fault->message;
    reply = send(request.unconstrained(), listener, stop, fault);
    // Only a reply shows that the constraint was at fault.
    if (reply.isAttempt())
        m_chat.noteRefused(request, complaint);
    return reply;
}

bool HttpModel::isOllama(const std::stop_token& stop)
{
    const std::scoped_lock lock(m_ollamaMutex);
    if (const std::string url = ollamaUrl(m_endpoint, "version"); !m_isOllama && !url.empty()) {
        const HttpResponse response =
            m_client.send({url, headers(m_key), {}, std::min(5, m_endpoint.timeoutSeconds)}, stop);
        // A server that could not be reached is asked again, since it may yet come up.
        if (response.failure != HttpResponse::Unreachable && !stop.stop_requested())
            m_isOllama = response.succeeded() && at(parseJson(response.body), {"version"}).is_string();
    }
    return m_isOllama.value_or(false);
}

bool HttpModel::makeRoomFor(size_t tokens)
{
    const std::scoped_lock lock(m_ollamaMutex);
    const int wanted = contextFor(tokens);
    if (m_endpoint.context || wanted <= m_context)
        return false;
    m_context = wanted;
    return true;
}

HttpModel::Call HttpModel::callFor(const repair::Request& request, const std::stop_token& stop)
{
    if (!isOllama(stop))
        return {m_endpoint.api,
                {routeUrl(m_endpoint, "chat"), headers(m_key), dump(body(request, true)), m_endpoint.timeoutSeconds},
                dump(body(request, false))};
    // JSON takes about a token for three bytes, and the reply repeats most of it.
    if (const size_t size = request.transcript().size(); size > longestSafePrompt || m_context > 0)
        makeRoomFor(std::max<size_t>(2 * size / 3, size / 3 + request.leastTokenCap.value_or(0)));
    const std::string text = dump(ollamaBody(body(request, false), m_context));
    return {Api::Ollama, {ollamaUrl(m_endpoint, "chat"), headers(m_key), text, m_endpoint.timeoutSeconds}, text};
}

void HttpModel::describeExchange(Reply& reply, const Call& call, const HttpResponse& response) const
{
    const std::string shown = m_secrets.hide(call.shownBody, true);
    reply.request = concat("POST ", m_secrets.hide(call.http.url, true), "\n",
                           joined(headers(Secrets::placeholder), "\n"), "\n\n", shown);
    const std::string variable = keyVariableFor(m_endpoint);
    const bool plainName = !variable.empty() && std::ranges::all_of(variable, isWordByte);
    reply.curl = "curl -N " + shellQuoted(m_secrets.hide(call.http.url, true));
    for (const std::string& header : headers(concat("$", plainName ? variable : "API_KEY")))
        reply.curl += concat(" \\\n  -H \"", header, "\"");
    reply.curl += " \\\n  --data-raw " + shellQuoted(shown);
    // A key that was streamed in pieces cannot be cut out of the raw events.
    const bool echoed = response.succeeded() && reply.text.contains(Secrets::placeholder);
    if (response.status != 0)
        reply.response = concat("HTTP ", std::to_string(response.status), "\n\n",
                                echoed ? "[withheld: the reply repeats the key]" : m_secrets.hide(response.body));
}

Reply HttpModel::attempt(const Call& call, const repair::Listener& listener, const std::stop_token& stop,
                         std::optional<ServerFault>& fault)
{
    ReplyDecoder decoder(call.api);
    size_t shown = 0;
    const auto start = Clock::now();
    HttpResponse response = m_client.send(call.http, stop, [&](std::string_view bytes) {
        const bool more = decoder.feed(bytes);
        std::string_view fresh = std::string_view(decoder.text()).substr(shown);
        fresh.remove_suffix(m_secrets.unfinishedKeyIn(fresh));
        if (listener.moreText && !fresh.empty())
            listener.moreText(m_secrets.hide(std::string(fresh), true));
        shown += fresh.size();
        return more;
    });
    Reply reply = decoder.finish();
    const std::string error = response.succeeded() ? decoder.errorBody() : response.body;
    if (auto rejected = rejectedGeneration(error))
        reply = {rejected->text.empty() ? reply.text : rejected->text, rejected->ending};
    reply.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    reply.text = m_secrets.hide(std::move(reply.text), true);
    reply.model = reply.model.empty() ? name() : m_secrets.hide(reply.model, true);
    describeExchange(reply, call, response);
    if (reply.isAttempt())
        return reply;

    const bool transportFailed = response.failure != HttpResponse::None && response.failure != HttpResponse::Aborted;
    if (!response.succeeded() || transportFailed || !error.empty()) {
        response.body = m_secrets.hide(error);
        fault = explainFault(response, call.http, !error.empty());
        reply.error = m_secrets.hide(fault->message);
    } else if (response.headers["content-type"].starts_with("text/html")) {
        reply.error = concat(call.http.url, " answered with a web page, not a model's reply; check the address");
    }
    return reply;
}

Reply HttpModel::send(const repair::Request& request, const repair::Listener& listener, const std::stop_token& stop,
                      std::optional<ServerFault>& fault)
{
    constexpr double longestWait = 120;
    constexpr int outagesBeforeGivingUp = 3;
    if (const std::string fault = settingsFault(); !fault.empty())
        return Reply::failure(fault);
    const std::string prompt = request.transcript();
    Clock::time_point resume;
    for (int retries = 0; runner::sleepUntil(std::max(resume, m_notBefore.load()), stop); ++retries) {
        const Call call = callFor(request, stop);
        fault.reset();
        Reply reply = attempt(call, listener, stop, fault);
        if (stop.stop_requested() && !reply.isAttempt())
            break;
        m_chat.finish(reply, request);
        if (!fault) {
            m_outages = 0;
            return reply;
        }
        // No token is shorter than a byte.
        if (fault->overflow && call.api == Api::Ollama && retries < maxRetries && makeRoomFor(2 * prompt.size()))
            continue;

        const double backOff =
            std::min(m_firstBackOff * (1 << retries), 8.0) * (0.75 + QRandomGenerator::global()->bounded(0.25));
        const double wait = fault->waitSeconds.value_or(backOff);
        // Once several calls in a row have found the server down, the rest of a long log does not wait for it.
        if (!fault->temporary || (fault->mayBeConstraint && !reply.constraint.empty()) || retries == maxRetries ||
            wait > longestWait || (m_outages >= outagesBeforeGivingUp && !fault->rateLimit)) {
            m_outages += fault->temporary && !fault->rateLimit ? 1 : 0;
            return reply;
        }
        resume = Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(wait));
        if (fault->rateLimit)
            m_notBefore = std::max(resume, m_notBefore.load());
        announceRetry(listener, *fault, retries + 1, wait);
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
        response.body = m_secrets.hide(std::move(response.body));
        if (!response.succeeded() || response.failure != HttpResponse::None)
            throw std::runtime_error(m_secrets.hide(explainFault(response, request).message));
        const Json list = parseJson(response.body);
        if (!list.contains("data"))
            throw std::runtime_error(url + " did not answer with a list of models; check the address");
        for (const Json& entry : at(list, {"data"}))
            names.push_back(textAt(entry, {"id"}));
        if (at(list, {"has_more"}) != true)
            break;
        const QByteArray last = QUrl::toPercentEncoding(QString::fromStdString(textAt(list, {"last_id"})));
        request.url = concat(url, !url.contains('?') ? "?" : "&", "after_id=", last.toStdString());
    }
    std::erase(names, "");
    std::ranges::sort(names);
    return names;
}

} // namespace mendbench::providers
