#include "logs/doubts.h"
#include "logs/export.h"
#include "logs/index.h"
#include "support/testing.h"

#include <QDir>

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::logs;
using json::concat;
using json::quote;

namespace {

constexpr std::string_view messages = R"([{"role": "system", "content": "Sort"}, {"role": "user", "content": "Hi"}])";
constexpr std::string_view completion =
    R"({"id": "c", "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "[1]"}}]})";
constexpr std::string_view tools =
    R"([{"type": "function", "function": {"name": "find", "parameters": {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}}},)"
    R"( {"type": "function", "function": {"name": "pay", "parameters": {"type": "object", "properties": {"sum": {"type": "number"}}, "required": ["sum"]}}},)"
    R"( {"type": "function", "function": {"name": "ping"}}])";

std::string callOf(std::string_view name, std::string_view arguments)
{
    return concat(R"({"role": "assistant", "tool_calls": [{"function": {"name": ")", name, R"(", "arguments": )",
                  quote(arguments), "}}]}");
}

std::string chunk(std::string_view id, std::string_view text, std::string_view finish = "null")
{
    return concat(R"({"id": ")", id, R"(", "choices": [{"index": 0, "delta": {"content": )", quote(text),
                  R"(}, "finish_reason": )", finish, "}]}");
}

/// Each record as "last input message>output", with "!" if it was left unfinished, or as its error.
QString callsIn(const QString& path, const Mapping& mapping = {})
{
    QStringList records;
    for (RecordStream stream(openLog({path}, mapping)); const auto record = stream.next();) {
        const auto asked = repair::messagesOf(record->input);
        records << toQString(!record->error.empty() ? record->error
                                                    : concat(asked.empty() ? record->input : asked.back().content, ">",
                                                             record->output, record->truncated ? "!" : ""));
    }
    return records.join(" | ");
}

QString verdictsOf(const Index& index)
{
    QStringList verdicts;
    for (const Row& row : index.rows)
        verdicts << toQString(verdictName(row.verdict));
    return verdicts.join(' ');
}

const repair::CompiledRecipe byOwnSchemas(repair::Recipe{.ownSchemas = true});

} // namespace

/// Model calls are found by their shapes, wherever a tool has put them.
class CallsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void findsACallUnderAnyWrapper_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const std::string& text) {
            QTest::newRow(name) << name << QByteArray::fromStdString(text);
        };
        const std::string request = concat(R"({"model": "m", "messages": )", messages, "}");
        const std::string pair = concat(R"({"request": )", request, R"(, "response": )", completion, "}");
        const auto cell = [](const std::string& text) {
            return '"' + toQString(text).replace('"', "\"\"").toStdString() + '"';
        };
        row("wrapped.jsonl", concat(R"({"job": {"sent": )", request, R"(, "got": {"body": )", completion, "}}}"));
        row("strings.jsonl", concat(R"({"a": )", quote(request), R"(, "output": )", quote(completion), "}"));
        row("prefixed.log", concat("[2026-01-15 10:00:00] INFO started\n[2026-01-15 10:00:01] INFO llm: ", pair, "\n"));
        row("two-lines.jsonl", concat(R"({"request_id": 1, "body": )", request, "}\n", R"({"level": "debug"})", "\n",
                                      R"({"request_id": 1, "body": )", completion, "}"));
        row("cells.csv", concat("in,out\n", cell(request), ",", cell(std::string(completion))));
        row("python.csv", concat("in,out\n", cell(toQString(request).replace('"', '\'').toStdString()), ",",
                                 cell(toQString(completion).replace('"', '\'').toStdString())));
        row("nested.json", concat(R"({"meta": {"x": [1]}, "batches": [{"calls": [)", pair, "]}]}"));
        row("by-id.json", concat(R"({"r1": )", pair, R"(, "r2": {"level": "info"}, "note": "x"})"));
        row("history.json",
            R"([{"type": "human", "data": {"content": "Hi"}}, {"type": "ai", "data": {"content": "[1]"}}])");
        row("transcript.jsonl",
            R"({"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "[1]"}]})");
        row("anthropic.jsonl",
            concat(
                R"({"input": )", request,
                R"(, "out": {"role": "assistant", "stop_reason": "end_turn", "content": [{"type": "thinking", "thinking": "So"}, {"type": "text", "text": "[1]"}]}})"));
        row("gemini.jsonl",
            R"({"contents": [{"parts": [{"text": "Hi"}]}], "r": {"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [{"text": "So", "thought": true}, {"text": "[1]"}]}}]}})");
        row("bedrock.jsonl",
            R"({"input": {"messages": [{"role": "user", "content": [{"text": "Hi"}]}]}, "output": {"output": {"message": {"role": "assistant", "content": [{"text": "[1]"}]}}, "stopReason": "end_turn"}})");
        row("responses.jsonl",
            R"({"input": "Hi", "object": "response", "status": "completed", "output": [{"type": "reasoning", "summary": []}, {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "[1]"}]}]})");
        row("no-role.jsonl", R"({"prompt": "Hi", "result": {"text": "[1]", "finishReason": "stop"}})");
        row("attributes.jsonl",
            R"({"span_id": "s", "attributes": {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "Hi", "llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "[1]"}})");
        row("chain.jsonl", concat(R"({"run_type": "chain", "outputs": )", completion, "}\n",
                                  R"({"run_type": "llm", "inputs": )", request, R"(, "outputs": )", completion, "}"));
        row("events.har", concat(R"({"log": {"entries": [{"request": {"postData": {"text": )", quote(request),
                                 R"(}}, "response": {"content": {"text": )",
                                 quote(concat("data: ", chunk("c", "[1"), "\n\ndata: ", chunk("c", "]", R"("stop")"),
                                              "\n\ndata: [DONE]\n\n")),
                                 R"(}}}, {"request": {"url": "/logo"}, "response": {"status": 404}}]}})"));
        row("columns.json", R"({"prompt": {"0": "Hi"}, "response": {"0": "[1]"}})");
        row("split.json", R"({"columns": ["prompt", "response"], "index": [0], "data": [["Hi", "[1]"]]})");
    }

    void findsACallUnderAnyWrapper()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, text);
        QCOMPARE(callsIn(m_sandbox.write(name, text.toStdString())), "Hi>[1]");
    }

    void readsWhatRealLibrariesWrote()
    {
        const QString folder = sharedPath("data/captures");
        if (folder.isEmpty())
            QSKIP("The public test data is absent.");
        const json::OwnedDocument expected(system::readTextFile(folder + "/expected.json"));
        const repair::CompiledRecipe given(
            repair::Recipe{.schema = system::readTextFile(folder + "/ticket.schema.json")});
        for (const auto [name, entry] : expected.root().members()) {
            const QString path = folder + '/' + toQString(name.text());
            if (entry.find("may_refuse_as")) {
                VERIFY_CONTAINS(runCli({"check", "--log", path}).err, "convert it with: ");
                continue;
            }
            const Index index =
                buildIndex(openLog({path}), entry.find("needs_schema")->isTrue() ? given : byOwnSchemas, {});
            QVERIFY2(index.rows.size() == entry.find("records")->size(), qPrintable(path));
            size_t row = 0;
            for (const json::Value& wanted : entry.find("records")->items()) {
                // A library that raises at the token cap may keep the partial reply all the same.
                const std::string_view verdict =
                    wanted.find("case")->text() == "cut" ? "syntax" : wanted.find("verdict")->text();
                COMPARE_TEXT(concat(name.text(), verdictName(index.rows[row].verdict)), concat(name.text(), verdict));
                if (const json::Value* input = wanted.find("input_contains"); input->isString())
                    VERIFY_CONTAINS(index.record(row).input, input->text());
                ++row;
            }
        }
    }

    void joinsStreamsThatInterleaveOrBreakOff()
    {
        const std::string text = json::joined(
            {chunk("a", "[1"), chunk("b", "[2"), chunk("a", "]", R"("stop")"),
             R"({"id": "a", "object": "chat.completion.chunk", "choices": [], "usage": {"completion_tokens": 3}})",
             chunk("b", ",")},
            "\n");
        const QString path = m_sandbox.write("chunks.jsonl", text);
        QCOMPARE(callsIn(path), ">[1] | >[2,!");
        QCOMPARE(buildIndex(openLog({path}), {}, {}).rows[0].outputTokens, 3);
    }

    void pairsNoRequestWithAReplyThatMayBeAnothers()
    {
        const std::string request = concat(R"({"messages": )", messages, "}\n");
        const std::string reply = concat(completion, "\n");
        QCOMPARE(callsIn(m_sandbox.write("busy.jsonl", concat(request, request, reply, reply, request, reply))),
                 ">[1] | >[1] | Hi>[1]");
    }

    void aModelsOwnJsonSaysNothingAboutTheCall()
    {
        const Record record =
            buildIndex(
                openLog({m_sandbox.write(
                    "own.jsonl",
                    R"({"span_id": "s", "attributes": {"llm.model_name": "m", "output.value": "{\"model\": \"Fiesta\", \"finish_reason\": \"length\"}"}})")}),
                {}, {})
                .record(0);
        QVERIFY(record.model == "m" && !record.truncated && record.output.starts_with(R"({"model": "Fiesta")"));
    }

    void countsLinesThatAreNoCalls()
    {
        const Index index = buildIndex(openLog({m_sandbox.write("mixed.jsonl", "Listening on port 80\n"
                                                                               R"({"message": "started"})"
                                                                               "\n"
                                                                               R"({"prompt": "Hi", "response": "[1]"})"
                                                                               "\n"
                                                                               R"({"prompt": "Hi", "error": "429"})")}),
                                       {}, {});
        QCOMPARE(verdictsOf(index), "valid error");
        QCOMPARE(index.passedOver, 2U);
    }

    void judgesEachCallByItsOwnTool()
    {
        std::string logged;
        std::string bare;
        for (const std::string& reply :
             {callOf("find", R"({"id": 1})"), callOf("pay", R"({"id": 1})"), callOf("ping", "{}"), callOf("wipe", "{}"),
              std::string(R"({"role": "assistant", "content": "Done."})"),
              concat(R"({"role": "assistant", "content": )", quote(R"({"name": "pay", "arguments": {"sum": 1}})"),
                     "}")}) {
            logged += concat(R"({"request": {"messages": )", messages, R"(, "tools": )", tools, R"(}, "reply": )",
                             reply, "}\n");
            bare += concat(R"({"reply": )", reply, "}\n");
        }
        const Index own = buildIndex(openLog({m_sandbox.write("logged.jsonl", logged)}), byOwnSchemas, {});
        QCOMPARE(verdictsOf(own), "valid shape valid shape text shape");
        QVERIFY(own.rows[3].cause == Cause::UndeclaredTool && !own.rows[3].mendable && own.rows[5].mendable);
        const repair::CompiledRecipe pasted(repair::Recipe{.schema = std::string(tools)});
        QCOMPARE(verdictsOf(buildIndex(openLog({m_sandbox.write("bare.jsonl", bare)}), pasted, {})), verdictsOf(own));
    }

    void aChatTurnFailsNothingEvenAfterAnExport()
    {
        const auto line = [](std::string_view asked, std::string_view more, std::string_view said) {
            return concat(R"({"messages": [{"role": "user", "content": ")", asked, R"("}])", more,
                          R"(, "reply": {"role": "assistant", "content": ")", said, "\"}}\n");
        };
        const std::string chat =
            line("Hi", "", "Hello") + line("Hi", R"(, "response_format": {"type": "json_object"})", "[]");
        const Index index =
            buildIndex(openLog({m_sandbox.write("chat.jsonl", chat + line("In JSON", "", "No"))}), {}, {});
        QCOMPARE(verdictsOf(index), "text valid syntax");
        QCOMPARE(index.tally.validShare(), 0.5);
        const std::string exported =
            recordLine(index.record(0), {.verdict = schema::Verdict::Text}, ExportFormat::Jsonl);
        QCOMPARE(verdictsOf(buildIndex(openLog({m_sandbox.write("back.jsonl", exported)}), {}, {})), "text");
        for (const char* command : {"check", "repair"})
            QCOMPARE(runCli({command, "--log", m_sandbox.write("passing.jsonl", chat)}).status, 0);
    }

    void stopsAtAGuessThatLooksWrong()
    {
        const auto doubtOf = [&](const std::string& line) {
            try {
                questionGuesses(openLog({m_sandbox.write("guess.jsonl", line)}),
                                repair::CompiledRecipe(ticketRecipe()));
                return std::string();
            } catch (const UnknownFormat& unknown) {
                return unknown.cause;
            }
        };
        VERIFY_CONTAINS(doubtOf(R"({"text": "Please sort this", "said": "{}"})"), "may be a prompt");
        VERIFY_CONTAINS(doubtOf(R"({"output": {"text": "No", "tokens": 3}})"), R"(hold the output, under "text")");
        VERIFY_CONTAINS(doubtOf(R"({"result": {"passed": true}})"), "none of the schema's keys");
        COMPARE_TEXT(doubtOf(concat(R"({"response": )", quote(ticket("urgent")), "}")), "");
        COMPARE_TEXT(doubtOf(R"({"output": "No"})"), "");
    }

    void takesRecordsFromANamedList()
    {
        const QString path =
            m_sandbox.write("lists.json", R"({"old": [{"said": "1"}, {"said": "2"}], "new": [{"said": "3"}]})");
        QCOMPARE(callsIn(path, {{"records", "new"}, {"output", "said"}}), ">3");
    }

    void aFolderOfResponsesIsItsFiles()
    {
        m_sandbox.write("responses/a.json", completion);
        m_sandbox.write("responses/b.json", "[2]");
        QCOMPARE(callsIn(m_sandbox.path("responses")), ">[1] | >[2]");
    }

    void keysInALogGoNoFurther()
    {
        const Index index = buildIndex(
            openLog({m_sandbox.write(
                "keys.jsonl",
                concat(
                    R"({"api_key": "sk-1", "url": "https://a.example/?key=sk-2&x=1", "headers": [{"name": "Authorization", "value": "Bearer sk-3"}], "team": "blue", "response": )",
                    completion, "}"))}),
            {}, {});
        for (const std::string& text : {recordLine(index.record(0), {}, ExportFormat::Jsonl), index.rawRecord(0)})
            QVERIFY2(!text.contains("sk-") && text.contains("blue"), text.c_str());
    }
};

QTEST_GUILESS_MAIN(CallsTest)
#include "calls_test.moc"
