#include "support/model_server.h"

#include "json/text.h"

#include <httplib.h>
#include <nlohmann/json.hpp>

namespace mendbench::testing {
namespace {

using json::concat;
using providers::Api;
using namespace std::chrono_literals;

std::string event(const std::string& data)
{
    return concat("data: ", data, "\n\n");
}

std::string textEvent(std::string_view text, Api api)
{
    return event(
        api == Api::OpenAi
            ? concat(R"({"model":"scripted","choices":[{"index":0,"delta":{"content":)", json::quote(text), "}}]}")
            : concat(R"({"type":"content_block_delta","delta":{"type":"text_delta","text":)", json::quote(text), "}}"));
}

} // namespace

struct ModelServer::State {
    httplib::Server server;
    Script script;
    std::mutex mutex;
    std::vector<Received> received;
    std::atomic<bool> closing = false;
    std::atomic<bool> isOllama = false;
    int socket = -1;
    int port = 0;
    std::thread thread;

    Answer record(const httplib::Request& request)
    {
        std::string headers;
        for (const auto& [name, value] : request.headers)
            headers += concat(name, ": ", value, "\n");
        const std::string prompt =
            request.body.empty() ? ""
                                 : nlohmann::json::parse(request.body)["messages"].back()["content"].get<std::string>();
        const std::scoped_lock lock(mutex);
        received.push_back({request.target, request.body, prompt, headers, request.remote_port});
        return script(received.size() - 1, prompt);
    }

    void answer(const httplib::Request& request, httplib::Response& response)
    {
        const Answer answer = record(request);
        const Api api = request.path.ends_with("/messages") ? Api::Anthropic : Api::OpenAi;
        std::this_thread::sleep_for(std::chrono::milliseconds(answer.delayMilliseconds));
        response.status = answer.status;
        for (const auto& [name, value] : answer.headers)
            response.set_header(name, value);
        const std::string error = concat(R"({"error":{"message":)", json::quote(answer.text), "}}");
        const std::string body = !answer.body.empty()   ? answer.body
                                 : answer.status == 200 ? stream(answer, api)
                                                        : error;
        if (!answer.stall && !answer.endless && !answer.byteByByte)
            return response.set_content(body, "text/event-stream");
        response.set_chunked_content_provider("text/event-stream", [=, this](size_t, httplib::DataSink& sink) {
            const size_t piece = answer.byteByByte ? 1 : body.size();
            for (size_t at = 0; at < body.size(); at += piece)
                sink.write(body.data() + at, piece);
            const std::string more = answer.endless ? textEvent(std::string(50'000, 'x'), api) : ": still here\n\n";
            while ((answer.stall || answer.endless) && !closing && sink.write(more.data(), more.size()))
                std::this_thread::sleep_for(answer.stall ? 10ms : 0ms);
            sink.done();
            return true;
        });
    }
};

std::string ModelServer::stream(const Answer& answer, Api api)
{
    std::string body = ": keep-alive\n\n";
    if (api == Api::Anthropic)
        body += "event: message_start\n" +
                event(concat(R"({"type":"message_start","message":{"model":"scripted","content":[])",
                             answer.usage ? R"(,"usage":{"input_tokens":70,"cache_read_input_tokens":30}}})" : "}}"));
    for (size_t at = 0, end = 0; at < answer.text.size(); at = end) {
        for (end = at + 7; json::isContinuationByte(json::byteAt(answer.text, end));)
            ++end;
        body += textEvent(std::string_view(answer.text).substr(at, end - at), api);
    }
    if (answer.finish.empty() || answer.stall || answer.endless)
        return body;
    if (api == Api::Anthropic) {
        const std::string reason = answer.finish == "stop"     ? "end_turn"
                                   : answer.finish == "length" ? "max_tokens"
                                                               : "refusal";
        return body +
               event(concat(R"({"type":"message_delta","delta":{"stop_reason":")", reason,
                            answer.usage ? R"("},"usage":{"output_tokens":10}})" : R"("}})")) +
               event(R"({"type":"message_stop"})");
    }
    body += event(concat(R"({"choices":[{"index":0,"delta":{},"finish_reason":")", answer.finish, R"("}]})"));
    return body +
           (answer.usage ? event(R"({"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":10}})") : "") +
           event("[DONE]");
}

ModelServer::ModelServer(Script script)
    : m_state(std::make_unique<State>())
{
    httplib::Server& server = m_state->server;
    const auto handler = [this](const httplib::Request& request, httplib::Response& response) {
        m_state->answer(request, response);
    };
    m_state->script = std::move(script);
    server.new_task_queue = [] { return new httplib::ThreadPool(20); };
    server.set_keep_alive_max_count(10'000)
        .set_keep_alive_timeout(1)
        .set_tcp_nodelay(true)
        .Post(".*", handler)
        .Get("/api/version",
             [this](const httplib::Request&, httplib::Response& response) {
                 response.status = m_state->isOllama ? 200 : 404;
                 response.set_content(m_state->isOllama ? R"({"version": "0.24.0"})" : "", "application/json");
             })
        .Get(".*", handler);
    // httplib queues only five connections, and a client whose connection is dropped waits a second.
    server.set_socket_options([this](int socket) { m_state->socket = socket; });
    m_state->port = server.bind_to_any_port("127.0.0.1");
    listen(m_state->socket, SOMAXCONN);
    m_state->thread = std::thread([&server] { server.listen_after_bind(); });
    while (!server.is_running())
        std::this_thread::yield();
}

ModelServer::ModelServer(std::initializer_list<Answer> answers)
    : ModelServer([list = std::vector(answers)](size_t number, const std::string&) {
        return list[std::min(number, list.size() - 1)];
    })
{
}

ModelServer::~ModelServer()
{
    m_state->closing = true;
    m_state->server.stop();
    m_state->thread.join();
}

void ModelServer::poseAsOllama()
{
    m_state->isOllama = true;
}

providers::Endpoint ModelServer::endpoint(Api api) const
{
    return {"test", api, concat("http://127.0.0.1:", std::to_string(m_state->port), "/v1"), "scripted"};
}

QStringList ModelServer::options() const
{
    return {"--base-url", QString::fromStdString(endpoint().baseUrl), "--model", "scripted"};
}

std::vector<Received> ModelServer::received() const
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->received;
}

} // namespace mendbench::testing
