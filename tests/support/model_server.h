#pragma once

#include "providers/endpoint.h"

#include <QStringList>

#include <functional>
#include <map>
#include <memory>

namespace mendbench::testing {

/// What the server does for one request.
struct Answer {
    std::string text;
    int status = 200;
    /// In Chat Completions' words. Empty breaks the stream off.
    std::string finish = "stop";
    /// If not empty, it is sent in place of a well-formed body.
    std::string body;
    std::map<std::string, std::string> headers;
    bool usage = true;
    /// Sends the text, and then waits until the client or the server goes.
    bool stall = false;
    bool endless = false;
    bool byteByByte = false;
    int delayMilliseconds = 0;
};

struct Received {
    std::string path;
    std::string body;
    /// The last message.
    std::string prompt;
    std::string headers;
    int clientPort = 0;
};

/// A real HTTP server on the loopback address that speaks both protocols. Each reply counts 100 tokens in and 10 out.
class ModelServer {
public:
    using Script = std::function<Answer(size_t number, const std::string& prompt)>;

    explicit ModelServer(Script script);
    /// The last answer repeats for ever.
    ModelServer(std::initializer_list<Answer> answers);
    ~ModelServer();

    /// Answers the question about its version as Ollama does. That question is never among those received.
    void poseAsOllama();
    providers::Endpoint endpoint(providers::Api api = providers::Api::OpenAi) const;
    /// The command line's options for this server.
    QStringList options() const;
    std::vector<Received> received() const;
    size_t count() const { return received().size(); }

    static std::string stream(const Answer& answer, providers::Api api);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace mendbench::testing
