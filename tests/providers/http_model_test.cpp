#include "protocol/constraint.h"
#include "protocol/reply_decoder.h"
#include "providers/http_model.h"
#include "providers/local_server.h"
#include "support/model_server.h"
#include "support/testing.h"
#include "system/platform.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::providers;
using repair::Ending;
using repair::Reply;

namespace {

constexpr const char* secret = "sk-test/0123456789abcdef";

Reply call(const Endpoint& endpoint, const repair::Listener& listener = {}, const std::stop_token& stop = {})
{
    HttpModel model(endpoint, secret);
    model.setFirstBackOff(0.001);
    return model.complete({{{"user", "Fix this JSON"}}, R"({"type":"object"})"}, listener, stop);
}

void addProtocols()
{
    QTest::addColumn<Api>("api");
    QTest::newRow("Chat Completions") << Api::OpenAi;
    QTest::newRow("Anthropic") << Api::Anthropic;
}

} // namespace

class HttpModelTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void decodesAStreamSplitAtEveryByte_data() { addProtocols(); }
    void decodesAStreamSplitAtEveryByte()
    {
        QFETCH(Api, api);
        const Answer answer{.text = "{\"a\": \"خطا 🙂\"}", .byteByByte = true};
        for (const char* lineEnd : {"\n", "\r\n", "\r"}) {
            const std::string body = toQString(ModelServer::stream(answer, api)).replace("\n", lineEnd).toStdString();
            for (size_t cut = 0; cut <= body.size(); ++cut) {
                protocol::ReplyDecoder decoder(api);
                QVERIFY(decoder.feed(body.substr(0, cut)) && decoder.feed(body.substr(cut)));
                COMPARE_TEXT(decoder.finish().text, answer.text);
            }
        }
        const ModelServer server{answer};
        std::string streamed;
        const Reply reply = call(server.endpoint(api), {[&](std::string_view more) { streamed += more; }});
        QVERIFY(reply.text == answer.text && streamed == answer.text && reply.inputTokens == 100 &&
                reply.outputTokens == 10);
        VERIFY_CONTAINS(server.received()[0].headers,
                        json::concat(api == Api::OpenAi ? "Authorization: Bearer " : "x-api-key: ", secret));
    }

    void tellsEndingsApart_data() { addProtocols(); }
    void tellsEndingsApart()
    {
        QFETCH(Api, api);
        const ModelServer server{{"{", 200, "length"},
                                 {"No", 200, "content_filter"},
                                 {"{", 200, ""},
                                 {.body = "data: {\"error\": {\"message\": \"Bad field\"}}\n\n"},
                                 {.text = "1", .usage = false}};
        QCOMPARE(call(server.endpoint(api)).ending, Ending::TokenCap);
        QCOMPARE(call(server.endpoint(api)).ending, Ending::Refusal);
        VERIFY_CONTAINS(call(server.endpoint(api)).error, "broke off");
        VERIFY_CONTAINS(call(server.endpoint(api)).error, "Bad field");
        const Reply uncounted = call(server.endpoint(api));
        QVERIFY(uncounted.isAttempt() && !uncounted.inputTokens && !uncounted.outputTokens);
    }

    void onlyAKnownReasonShowsThatAReplyIsWhole()
    {
        const std::map<std::string, Ending> endings{
            {"eos", Ending::Complete},          {"STOP", Ending::Complete},
            {"model_length", Ending::TokenCap}, {"content_filter: RECITATION", Ending::Refusal},
            {"new_word", Ending::Unfinished},   {"aborted", Ending::Failed}};
        for (const auto& [reason, ending] : endings)
            QCOMPARE(call(ModelServer{{"[1", 200, reason}}.endpoint()).ending, ending);
        COMPARE_TEXT(call(ModelServer{{"", 200, "insufficient_system_resource"}, {"1"}}.endpoint()).text, "1");
    }

    void aGenerationThatTheServerRejectsIsAnAttempt()
    {
        const ModelServer server{
            {.status = 400, .body = R"({"error": {"code": "json_validate_failed", "failed_generation": "[1"}})"},
            {.status = 403, .body = R"({"error": {"metadata": {"reasons": ["violence"]}}})"}};
        const Reply rejected = call(server.endpoint());
        QVERIFY(rejected.isAttempt() && rejected.text == "[1");
        QCOMPARE(call(server.endpoint()).ending, Ending::Refusal);
    }

    void countsThinkingAndPricesCachedInput()
    {
        const Reply reply =
            call(ModelServer{{.body = R"({"choices": [{"message": {"content": "1"}}], "usage": {"prompt_tokens": 1000,
            "completion_tokens": 20, "total_tokens": 1900, "prompt_tokens_details": {"cached_tokens": 800}}})"}}
                     .endpoint());
        QCOMPARE(reply.outputTokens, 900);
        const Endpoint priced{.inputPrice = 10, .outputPrice = 20, .cachedInputPrice = 1};
        QCOMPARE(priced.pricing().cost(reply.inputTokens, reply.outputTokens, reply.cachedInputTokens).value_or(0),
                 0.0208);
        QCOMPARE(call(ModelServer{{"1"}}.endpoint(Api::Anthropic)).cachedInputTokens, 30);
    }

    void aLongPromptIsNeverCutUnseen()
    {
        const repair::Request request{{{"user", json::joined(std::vector<std::string>(3000, "word"), " ")}}};
        ModelServer ollama{{.status = 400, .body = R"({"error": "the input length exceeds the context length"})"},
                           {.body =
                                "{\"message\": {\"content\": \"[1\"}}\n"
                                R"({"message": {"content": "]"}, "done_reason": "stop", "prompt_eval_count": 3020})"}};
        ollama.poseAsOllama();
        Endpoint endpoint = ollama.endpoint();
        endpoint.maxTokens = 9;
        const Reply whole = HttpModel(endpoint, {}).complete(request, {}, {});
        QVERIFY(whole.ending == Ending::Complete && whole.text == "[1]" && whole.inputTokens == 3020);
        COMPARE_TEXT(ollama.received().at(0).path, "/api/chat");
        VERIFY_CONTAINS(
            ollama.received()[0].body,
            R"({"truncate":false,"shift":false,"options":{"temperature":1,"top_p":1,"repeat_penalty":1,"num_ctx":16384,"num_predict":9})");
        VERIFY_CONTAINS(ollama.received().at(1).body, R"("num_ctx":32768)");

        const ModelServer other{
            {.body = R"({"choices": [{"message": {"content": "1"}}], "usage": {"prompt_tokens": 2048}})"}};
        VERIFY_CONTAINS(HttpModel(other.endpoint(), {}).complete(request, {}, {}).error, "cut the prompt");
    }

    void ollamaMayRepeatWhatItsPromptHolds()
    {
        ModelServer ollama{{.body = R"({"message": {"content": "1"}, "done_reason": "stop"})"}};
        ollama.poseAsOllama();
        Endpoint endpoint = ollama.endpoint();
        COMPARE_TEXT(call(endpoint).text, "1");
        COMPARE_TEXT(ollama.received().at(0).path, "/api/chat");
        // Naming a context would load the model again.
        VERIFY_CONTAINS(ollama.received()[0].body, R"("options":{"temperature":1,"top_p":1,"repeat_penalty":1})");

        endpoint.extraFields = R"({"repeat_penalty": 1.05})";
        call(endpoint);
        VERIFY_CONTAINS(ollama.received().at(1).body, R"("repeat_penalty":1.05)");
    }

    void thisMachineIsReachedWithoutAProxy()
    {
        const ModelServer proxy{{"proxy"}};
        qunsetenv("no_proxy");
        qunsetenv("NO_PROXY");
        qputenv("http_proxy", originOf(proxy.endpoint().baseUrl).c_str());
        COMPARE_TEXT(call(ModelServer{{"direct"}}.endpoint()).text, "direct");
        qunsetenv("http_proxy");
    }

    void aKeyAmongTheExtraFieldsIsSentButNeverShown()
    {
        const ModelServer server{{"Bad key 9876543210fedcba", 401}};
        qputenv("SECOND_KEY", "0011223344556677");
        Endpoint endpoint = server.endpoint();
        endpoint.extraFields =
            R"({"api_key": "9876543210fedcba", "via": {"pass": "${SECOND_KEY}"}, "prompt_cache_key": "tickets"})";
        const Reply reply = call(endpoint);
        const QString shown =
            toQString(json::concat(reply.error, reply.request, reply.curl, reply.response, requestSettings(endpoint)));
        for (const char* key : {"9876543210fedcba", "0011223344556677"}) {
            VERIFY_CONTAINS(server.received().at(0).body, key);
            QVERIFY(!shown.contains(key));
        }
        VERIFY_CONTAINS(reply.request,
                        R"("api_key":"${API_KEY}","via":{"pass":"${SECOND_KEY}"},"prompt_cache_key":"tickets")");
    }

    void readsRepliesThatAreNotStreamed()
    {
        const ModelServer server{
            {.body =
                 R"({"choices": [{"message": {"content": [{"type": "text", "text": "1"}], "reasoning": "hm"}, "finish_reason": null}]})"},
            {.body =
                 R"({"choices": [{"message": {"content": null, "tool_calls": [{"function": {"arguments": "[2"}}]}, "finish_reason": "tool_calls"}]})"},
            {.body =
                 R"({"content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "3"}], "stop_reason": "end_turn"})"}};
        COMPARE_TEXT(call(server.endpoint()).text, "1");
        COMPARE_TEXT(call(server.endpoint()).text, "[2");
        COMPARE_TEXT(call(server.endpoint(Api::Anthropic)).text, "3");
    }

    void retriesOnlyWhatWaitingCanCure_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("advice");
        QTest::addColumn<size_t>("requests");
        QTest::newRow("key") << 401 << R"({"error": {"message": "Bad key"}})" << "refused the key" << size_t{1};
        QTest::newRow("quota") << 429 << R"({"error": {"type": "insufficient_quota"}})" << "add credit" << size_t{1};
        QTest::newRow("credit") << 402 << "pay" << "add credit" << size_t{1};
        QTest::newRow("context") << 400 << R"({"error": {"message": "prompt is too long"}})" << "context" << size_t{1};
        QTest::newRow("model") << 404 << R"([{"error": {"message": "No such model"}}])" << "No such model" << size_t{1};
        QTest::newRow("rate") << 429 << R"({"error": "slow down"})" << "rate-limiting" << size_t{4};
        QTest::newRow("rate in a 200") << 200 << R"({"error": {"code": 429}})" << "rate-limiting" << size_t{4};
        QTest::newRow("overload in a stream") << 200 << "data: {\"error\": {\"type\": \"overloaded_error\"}}\n\n"
                                              << "overloaded" << size_t{4};
        QTest::newRow("daily quota")
            << 429 << R"([{"error": {"details": [{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}]}}])"
            << "day's quota" << size_t{1};
        QTest::newRow("long delay") << 429 << R"([{"error": {"details": [{"retryDelay": "600s"}]}}])" << "rate-limiting"
                                    << size_t{1};
        QTest::newRow("wrapped reason")
            << 400
            << R"({"error": {"message": "Provider error", "metadata": {"raw": "{\"error\": {\"message\": \"No oneOf\"}}"}}})"
            << "Provider error: No oneOf" << size_t{1};
        QTest::newRow("overloaded") << 529 << "<html>" << "overloaded" << size_t{4};
    }

    void retriesOnlyWhatWaitingCanCure()
    {
        QFETCH(int, status);
        QFETCH(QString, body);
        QFETCH(QString, advice);
        QFETCH(size_t, requests);
        for (const Api api : {Api::OpenAi, Api::Anthropic}) {
            const ModelServer server{{.status = status, .body = body.toStdString()}};
            VERIFY_CONTAINS(call(server.endpoint(api)).error, advice);
            QCOMPARE(server.count(), requests);
        }
    }

    void waitsAsLongAsTheServerAsks()
    {
        const ModelServer server{{.status = 429, .headers = {{"Retry-After", "9"}, {"retry-after-ms", "100"}}},
                                 {"1"},
                                 {.status = 429, .headers = {{"Retry-After", "3600"}}}};
        std::string notice;
        COMPARE_TEXT(call(server.endpoint(), {{}, [&](const std::string& text) { notice = text; }}).text, "1");
        COMPARE_TEXT(notice, "Rate limited; retry 1 of 3 in 0.1 s");
        QCOMPARE(call(server.endpoint()).ending, Ending::Failed);
        QCOMPARE(server.count(), 3U);
    }

    void aStallEndsByStopOrTimeOut_data() { addProtocols(); }
    void aStallEndsByStopOrTimeOut()
    {
        QFETCH(Api, api);
        const ModelServer server{{.text = "{", .stall = true}};
        std::stop_source stop;
        QCOMPARE(call(server.endpoint(api), {[&](std::string_view) { stop.request_stop(); }}, stop.get_token()).ending,
                 Ending::Stopped);
        Endpoint impatient = server.endpoint(api);
        impatient.timeoutSeconds = 1;
        VERIFY_CONTAINS(call(impatient).error, "time-out of 1 s");
    }

    void anEndlessReplyIsRefused()
    {
        VERIFY_CONTAINS(call(ModelServer{{.endless = true}}.endpoint()).error, "limit of 16 MB");
    }

    void namesAnUnreachableServer()
    {
        const std::string address = "http://127.0.0.1:" + std::to_string(system::freeLoopbackPort());
        VERIFY_CONTAINS(call({.baseUrl = address}).error, "could not reach " + address);
    }

    void neverShowsTheKeyOrSendsItElsewhere()
    {
        const ModelServer elsewhere{{"1"}};
        const ModelServer server{{json::concat("Bad key ", secret), 401},
                                 {json::concat("You sent ", secret, ".")},
                                 {.status = 307, .headers = {{"Location", elsewhere.endpoint().baseUrl}}}};
        for (int i = 0; i < 3; ++i) {
            std::string streamed;
            const Reply reply = call(server.endpoint(), {[&](std::string_view more) { streamed += more; }});
            const std::string everything =
                json::concat(streamed, reply.text, reply.error, reply.request, reply.curl, reply.response);
            QVERIFY2(!everything.contains("0123456789"), everything.c_str());
        }
        QCOMPARE(elsewhere.count(), 0U);
        COMPARE_TEXT(keyVariableFor({.baseUrl = "https://api.openai.com/v1"}), "OPENAI_API_KEY");
        for (const char* other : {"http://api.openai.com/v1", "https://api.openai.com.example.org/v1",
                                  "https://other.openai.azure.com/openai/v1"})
            COMPARE_TEXT(keyVariableFor({.baseUrl = other}), "");
        VERIFY_CONTAINS(checkEndpoint({.baseUrl = "https://example.org/v1?key=abc"}), "holds a key");
    }

    void sendsOnlyTheSettingsThatWereMade()
    {
        const ModelServer server{{"1"}};
        Endpoint endpoint = server.endpoint();
        call(endpoint);
        COMPARE_TEXT(
            server.received()[0].body,
            R"({"messages":[{"role":"user","content":"Fix this JSON"}],"stream":true,"stream_options":{"include_usage":true},"model":"scripted"})");
        endpoint.maxTokens = 50;
        endpoint.jsonMode = JsonMode::Schema;
        endpoint.extraFields = R"({"seed": 7, "stream_options": null})";
        call(endpoint);
        VERIFY_CONTAINS(server.received()[1].body,
                        R"("schema":{"type":"object"}}},"model":"scripted","max_tokens":50,"seed":7})");
        QVERIFY(!toQString(server.received()[1].body).contains("stream_options"));
        COMPARE_TEXT(requestSettings({.baseUrl = "https://api.openai.com/v1", .model = "m", .maxTokens = 5}),
                     R"({"model":"m","max_completion_tokens":5})");
        COMPARE_TEXT(routeUrl({.baseUrl = "https://r.openai.azure.com/openai/deployments/d?api-version=1"}, "chat"),
                     "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1");
    }

    void reducesAConstraintToWhatEachServerTakes()
    {
        const auto sent = [](const Endpoint& endpoint, std::string_view schema) {
            return json::dump(protocol::constraintFields(serverOf(endpoint), schema));
        };
        const std::string_view schema =
            R"({"type":"object","required":["a"],"properties":{"a":{"type":"string","pattern":"\\S"},"b":{"type":"integer","minimum":1}}})";
        VERIFY_CONTAINS(
            sent({.baseUrl = "https://api.openai.com/v1"}, schema),
            R"("strict":true,"schema":{"type":"object","required":["a","b"],"properties":{"a":{"type":"string"},"b":{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}]}},"additionalProperties":false})");
        VERIFY_CONTAINS(
            sent({.api = Api::Anthropic}, schema),
            R"({"type":"object","required":["a"],"properties":{"a":{"type":"string"},"b":{"type":"integer"}},"additionalProperties":false})");
        VERIFY_CONTAINS(sent({.baseUrl = "http://127.0.0.1:11434/v1"}, schema), R"("strict":false)");
        VERIFY_CONTAINS(sent({.baseUrl = "https://api.openai.com/v1"}, R"({"type":"object"})"), R"("strict":false)");
        COMPARE_TEXT(sent({.api = Api::Anthropic}, R"({"type":"object"})"), "null");
    }

    void aRefusedConstraintIsDroppedAndRemembered_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::addColumn<bool>("takesOthers");
        QTest::newRow("none is taken") << 400 << "response_format is not supported" << false;
        QTest::newRow("this one is not") << 500 << "invalid JSON schema in format" << true;
    }

    void aRefusedConstraintIsDroppedAndRemembered()
    {
        QFETCH(int, status);
        QFETCH(QString, message);
        QFETCH(bool, takesOthers);
        const ModelServer server{{message.toStdString(), status}, {"1"}};
        HttpModel model(server.endpoint(), {});
        repair::Request request{.messages = {{"user", "Fix"}},
                                .constraint = R"({"type":"integer"})",
                                .wantsConstraint = true,
                                .statedForm = "As a number"};
        for (int time = 0; time < 2; ++time) {
            const Reply reply = model.complete(request, {}, {});
            QVERIFY(reply.text == "1" && reply.constraint.empty());
        }
        QCOMPARE(server.count(), 3U);
        COMPARE_TEXT(server.received()[2].prompt, "Fix\n\nAs a number");
        request.constraint = R"({"type":"number"})";
        QCOMPARE(!model.complete(request, {}, {}).constraint.empty(), takesOthers);
    }

    void aRequestMayRaiseTheCapAndNameAnotherModel()
    {
        const ModelServer server{{"1"}};
        Endpoint endpoint = server.endpoint();
        endpoint.maxTokens = 50;
        HttpModel(endpoint, {})
            .complete({.messages = {{"user", "Hi"}}, .leastTokenCap = 300, .model = "large"}, {}, {});
        VERIFY_CONTAINS(server.received()[0].body, R"("model":"large","max_tokens":300)");
    }

    void listsModelsPageByPageOverOneConnection()
    {
        const ModelServer server{{.body = R"({"data": [{"id": "b"}], "has_more": true, "last_id": "b"})"},
                                 {.body = R"({"data": [{"id": "a"}]})"}};
        QCOMPARE(HttpModel(server.endpoint(Api::Anthropic), {}).listModels({}), (std::vector<std::string>{"a", "b"}));
        COMPARE_TEXT(server.received()[1].path, "/v1/models?after_id=b");
        QCOMPARE(server.received()[0].clientPort, server.received()[1].clientPort);
    }

    void startsAndStopsALocalServer()
    {
        const QByteArray path = qgetenv("PATH");
        const Endpoint endpoint{.localModel = m_sandbox.write("tiny.gguf", "").toStdString(), .context = 20000};
        qputenv("PATH", m_sandbox.path().toUtf8());
        VERIFY_CONTAINS(LocalServer(endpoint).status(), "Install llama.cpp");

        const QString program =
            m_sandbox.write("llama-server", system::readTextFile(sourcePath("tests/providers/stand_in_server.py")));
        QFile::setPermissions(program, QFile::ReadOwner | QFile::ExeOwner);
        qputenv("PATH", m_sandbox.path().toUtf8() + ':' + path);
        std::shared_ptr<repair::Model> model;
        {
            const LocalServer server(endpoint);
            QCOMPARE(server.state(), LocalServer::State::Loading);
            QTRY_COMPARE_WITH_TIMEOUT(server.state(), LocalServer::State::Ready, 30'000);
            model = server.model();
            COMPARE_TEXT(model->complete({{{"user", "Hello"}}}, {}, {}).text, "tiny 20000 1");
        }
        VERIFY_CONTAINS(model->complete({{{"user", "Hello"}}}, {}, {}).error, "was stopped");
    }
};

QTEST_GUILESS_MAIN(HttpModelTest)
#include "http_model_test.moc"
