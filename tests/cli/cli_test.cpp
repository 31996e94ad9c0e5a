#include "store/history.h"
#include "store/workspace.h"
#include "support/model_server.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;

class CliTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;
    QString m_schema = m_sandbox.write("schema.json", store::defaultSchema());
    QString m_log = m_sandbox.write("log.jsonl", json::concat(R"({"id": 7, "output": )", ticket("bug"), "}\n",
                                                              R"({"output": )", ticket("urgent"), "}\n"));

private slots:
    void checksOneOutput()
    {
        const Finished failed = runCli({"check", "-", "--schema", m_schema, "--json"}, "\xEF\xBB\xBF" + ticket("é"));
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.out, R"("verdict":"semantic","cut_off":false,"problems":[{"pointer":"/category")");
        VERIFY_CONTAINS(failed.out, R"("line":1,"column":14,"start":13,"end":17)");
        QCOMPARE(runCli({"check", "-"}, "[]").out, "valid\n");
    }

    void checksALogAndGatesOnItsRate()
    {
        const QStringList check{"check", "--log", m_log, "--schema", m_schema};
        QVERIFY(runCli(check + QStringList{"--json"}).out.startsWith(R"({"id":7,"verdict":"valid")"));
        VERIFY_CONTAINS(runCli(check + QStringList{"--summary"}).out, R"(1  semantic  /category: enum  1 × "urgent")");
        QCOMPARE(runCli(check + QStringList{"--min-valid", "50%"}).status, 0);
        QCOMPARE(runCli(check + QStringList{"--min-valid", "0.51"}).status, 1);
    }

    void appliesRules()
    {
        const QString rules = m_sandbox.write(
            "rules.json", R"([{"place": "/*", "expression": "value > 0", "message": "it must be positive"}])");
        QCOMPARE(runCli({"check", "-", "--rules", rules}, "[1, 0]").out, "semantic: /1 is 0; it must be positive\n");
    }

    void aWrongCallNamesItsCause()
    {
        const std::map<QString, QStringList> calls{
            {"No such file", {"check", "absent.json"}},
            {"nothing to read", {"check"}},
            {"--ceiling", {"repair", "-", "--ceiling", "11"}},
            {"needs --base-url", {"repair", "-", "--model", "m"}},
            {"neither a file", {"repair", "-", "--prompt", "terse"}},
            {"line 1, column 10", {"check", "-", "--schema", m_sandbox.write("bad.json", R"({"type": 1})")}},
            {"limit of 16 MB", {"check", m_sandbox.write("huge.txt", std::string((16 << 20) + 1, ' '))}}};
        for (const auto& [cause, arguments] : calls) {
            const Finished refused = runCli(arguments);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, cause);
        }
    }

    void takesASchemaOutOfWhatHoldsItOrSaysHow()
    {
        const QString api = m_sandbox.write(
            "api.yaml", "openapi: 3.1.0  # comments go\ncomponents:\n  schemas:\n"
                        "    Days: &days {type: integer, enum: [1, 2]}\n    Copy: {<<: *days, minimum: 2}\n"
                        "    Tides:\n      properties:\n        days: {$ref: '#/components/schemas/Days'}\n");
        VERIFY_CONTAINS(runCli({"check", "-", "--schema", api}).err,
                        "choose one of Days, Copy, Tides, with --schema-part");
        QCOMPARE(runCli({"check", "-", "--schema", api, "--schema-part", "Copy"}, "3").status, 1);
        const ModelServer server{{R"({"days": 2})"}};
        runCli(QStringList{"repair", "-", "--schema", api, "--schema-part", "Tides", "--prompt", "concise"} +
                   server.options(),
               R"({"days": "soon"})");
        VERIFY_CONTAINS(server.received().at(0).prompt,
                        R"("components":{"schemas":{"Days":{"type":"integer","enum":[1,2]}}}})");

        const QString example = m_sandbox.write("example.json", R"({"days": 3})");
        VERIFY_CONTAINS(runCli({"check", "-", "--schema", example}).err, "mendbench-cli infer");
        const QString inferred = m_sandbox.write("inferred.json", runCli({"infer", example}).out.toStdString());
        QCOMPARE(runCli({"check", "-", "--schema", inferred}, R"({"days": "soon"})").status, 1);
        const QString gemini = m_sandbox.write(
            "gemini.json",
            R"({"generationConfig": {"responseSchema": {"type": "ARRAY", "items": {"type": "STRING"}}}})");
        QCOMPARE(runCli({"check", "-", "--schema", gemini}, "[1]").status, 1);
    }

    void saysWhatItDidNotCheck()
    {
        const auto notes = [&](const std::string& schema) {
            return runCli({"check", "-", "--schema", m_sandbox.write("lax.json", schema)}, "1").err;
        };
        VERIFY_CONTAINS(runCli({"check", "--log", m_log}).err, "no schema for 2 records");
        VERIFY_CONTAINS(notes(R"({"format": "phone"})"), "warning");
        VERIFY_CONTAINS(notes(R"({"type": "object", "days": {"type": "integer"}})"), "belongs under");
        VERIFY_CONTAINS(notes(R"({"$schema": "https://json-schema.org/draft/2020-12/schema"})"), "checks nothing");
        for (const char* example :
             {R"({"title": "Salt", "description": "A book"})", R"({"items": [{"name": "Salt"}]})"})
            VERIFY_CONTAINS(notes(example), "not a JSON Schema");
        const QString rules = m_sandbox.write("idle.json", R"([{"place": "/absent", "expression": "false"}])");
        VERIFY_CONTAINS(runCli({"check", "--log", m_log, "--rules", rules, "--json"}).err, "rule 1 met 0 values");
    }

    void aWorkspaceFollowsItsSchemaFileAndChecksItsKeptOutputs()
    {
        const QString path = m_sandbox.path("ci/w.mendbench.json");
        store::Workspace workspace = workspaceWith(R"({"a": 1})");
        const std::string schema = R"({"required": ["a"]})";
        workspace.openSchema(m_sandbox.write("ci/schema.json", schema), schema);
        store::WorkspaceFile(path).save(workspace);
        QCOMPARE(runCli({"check", "--workspace", path}).status, 0);
        m_sandbox.write("ci/schema.json", R"({"required": ["b"]})");
        QCOMPARE(runCli({"check", "--workspace", path}).status, 1);
        workspace.recipe.schema = R"({"type": "object"})";
        workspace.keptCases = {{.id = "bad", .output = "nope"}};
        store::WorkspaceFile(path).save(workspace);
        VERIFY_CONTAINS(runCli({"check", "--workspace", path}).err, "schema differs");
        m_sandbox.write("ci/schema.json", R"({"required": ["a"]})");
        QVERIFY(runCli({"check", "--workspace", path}).out.startsWith("bad: syntax"));
        VERIFY_CONTAINS(runCli({"repair", "--workspace", path}).out, "bad: failed");
    }

    void aReceivedFileStaysInItsCheckoutUntilItIsTrusted()
    {
        m_sandbox.write("private/s.json", "{}");
        m_sandbox.write("repo/.git/config.json", "{}");
        m_sandbox.write("repo/common.json", "{}");
        m_sandbox.write("repo/sub/outputs/a.txt", "1");
        QVERIFY(QFile::link(m_sandbox.path("private/s.json"), m_sandbox.path("repo/sub/outputs/link.json")));
        const auto check = [&](const std::string& fields, const QStringList& more = {}) {
            const QString path = m_sandbox.write(
                "repo/sub/w.json", json::concat(R"({"mendbench_workspace": 1, "output": "1", )", fields, "}"));
            return runCli(QStringList{"check", "--workspace", path} + more);
        };
        const auto referring = [](const std::string& file) {
            return json::concat(R"("schema_file": "s.json", "schema": {"$ref": ")", file, "\"}");
        };
        QCOMPARE(check(referring("../common.json")).status, 0);
        for (const std::string& fields :
             {referring("../../private/s.json"), referring("../.git/config.json"), referring("outputs/link.json"),
              std::string(R"("schema": "{}", "logs": ["../../private"])"),
              std::string(R"("schema": "{}", "logs": ["outputs"])"),
              std::string(R"("schema": "{}", "schema_file": "../../private/s.json")")}) {
            VERIFY_CONTAINS(check(fields).err, "--trust");
            QVERIFY(!check(fields, {"--trust"}).err.contains("error"));
        }
    }

    void aReportNeverReplacesWhatIsRead()
    {
        const ModelServer server{{ticket("bug")}};
        const QString member = m_sandbox.write("folder/a.json", ticket("urgent"));
        for (const QString& target : {member, m_schema}) {
            const std::string before = system::readTextFile(target);
            VERIFY_CONTAINS(runCli(QStringList{"compare", "--log", m_sandbox.path("folder"), "--schema", m_schema,
                                               "--report", target} +
                                   server.options())
                                .err,
                            "not written over");
            COMPARE_TEXT(system::readTextFile(target), before);
        }
        QCOMPARE(server.count(), 0U);
    }

    void noControlCharacterReachesTheTerminal()
    {
        const QString log = m_sandbox.write("sly.jsonl", R"({"id": "a\u009b31m\u202e", "output": "[\u007f"})");
        QVERIFY(runCli({"check", "--log", log}).out.startsWith(R"(a\u009B31m\u202E: syntax)"));
    }

    void printsOnlyJsonThatPasses()
    {
        QCOMPARE(runCli({"repair", "-"}, "```json\n[1,]\n```").out, "[1]\n");
        const Finished declined = runCli({"repair", "-"}, "[1, 2");
        QVERIFY(declined.status == 1 && declined.out.isEmpty() && declined.err.contains("cut off"));
    }

    void repairsWithAWorkspaceAndKeepsTheRunButNotTheKey()
    {
        const ModelServer server{{ticket("bug", "Rewritten")}};
        store::Workspace workspace{.logs = {m_log}};
        workspace.usePrompt({"mine", "Mine: {{output}}"});
        store::WorkspaceFile(m_sandbox.path("w.json")).save(workspace);
        qputenv("TEST_KEY", "sk-0123456789abcdef");
        const Finished done =
            runCli(QStringList{"repair", "--workspace", m_sandbox.path("w.json"), "--api-key-env", "TEST_KEY"} +
                   server.options());
        QCOMPARE(done.out, "7: valid\n2: review\n");
        QCOMPARE(done.status, 1);
        COMPARE_TEXT(server.received().at(0).prompt, "Mine: " + ticket("urgent"));
        QCOMPARE(store::History().runs().at(0).outcome, "review");
        QVERIFY(!m_sandbox.everything().contains("sk-0123456789abcdef"));
    }

    void saysWhatWasChosenAndPassesItOnlyIfAsked()
    {
        const ModelServer server{{ticket("bug")}};
        const QStringList repair = QStringList{"repair", "-", "--schema", m_schema, "--no-history"} + server.options();
        const Finished strict = runCli(repair, ticket("urgent"));
        QCOMPARE(strict.status, 1);
        COMPARE_TEXT(strict.out, ticket("bug") + "\n");
        VERIFY_CONTAINS(strict.err, R"(The repair chose "bug" for "urgent" at /category)");
        QCOMPARE(runCli(repair + QStringList{"--accept", "usable"}, ticket("urgent")).status, 0);
        QCOMPARE(runCli({"repair", "-", "--accept", "usable"}, "[1, 2").status, 1);
    }

    void aLogResumesWithinItsBudgetButOneOutputIsAskedAfresh()
    {
        const ModelServer server{{ticket("question")}};
        const QString log = m_sandbox.write("two.jsonl", json::concat(R"({"output": )", ticket("qeustion"), "}\n",
                                                                      R"({"output": )", ticket("questoin"), "}\n"));
        const QStringList repair = QStringList{"repair", "--schema", m_schema} + server.options();
        const Finished cut = runCli(repair + QStringList{"--log", log, "--budget-calls", "1"});
        VERIFY_CONTAINS(cut.out, "the budget is spent");
        QVERIFY(cut.status != 0 && server.count() == 1);
        QCOMPARE(runCli(repair + QStringList{"--log", log}).out, "1: repaired\n2: repaired\n");
        QCOMPARE(server.count(), 2U);
        QCOMPARE(runCli(repair + QStringList{"-"}, ticket("qeustion")).status, 0);
        QCOMPARE(server.count(), 3U);
    }

    void thePromptAndTheHistoryGetTheInput()
    {
        const ModelServer server{{ticket("question")}};
        runCli(QStringList{"repair", "-", "--schema", m_schema, "--input", m_sandbox.write("asked.txt", "Why?"),
                           "--prompt", m_sandbox.write("prompt.txt", "{{input}} {{output}}")} +
                   server.options(),
               ticket("qeustion"));
        COMPARE_TEXT(server.received().at(0).prompt, "Why? " + ticket("qeustion"));
        store::History history;
        COMPARE_TEXT(history.loadRun(history.runs("Why?").at(0).id).subject.input, "Why?");
    }

    void comparesAndWritesReports()
    {
        const ModelServer server{{ticket("question")}};
        const QString log = m_sandbox.write("slips.jsonl", json::concat(R"({"output": )", ticket("bug"), "}\n",
                                                                        R"({"output": )", ticket("qeustion"), "}\n"));
        const QStringList compare = QStringList{"compare",  "--log",   log,        "--schema",        m_schema,
                                                "--prompt", "concise", "--prompt", "classic:no-local"} +
                                    server.options();
        VERIFY_CONTAINS(runCli(compare + QStringList{"--estimate"}).out, "At most 4 calls");
        QCOMPARE(runCli(compare + QStringList{"--report", m_sandbox.path("r.pdf")}).status, 2);
        VERIFY_CONTAINS(runCli(compare + QStringList{"--report", m_sandbox.path("none/r.html")}).err,
                        "its folder does not exist");
        QCOMPARE(server.count(), 0U);
        QCOMPARE(runCli(compare + QStringList{"--min-faithful", "1", "--report", m_sandbox.path("r.csv")}).status, 0);
        VERIFY_CONTAINS(system::readTextFile(m_sandbox.path("r.csv")),
                        R"("2","classic, no local mending","1","semantic","semantic > valid","repaired")");
        QCOMPARE(runCli(compare + QStringList{"--min-faithful", "0.9", "--ceiling", "0"}).status, 1);
        runCli(compare + QStringList{"--temperature", "0.5", "--report", m_sandbox.path("r.html")});
        VERIFY_CONTAINS(system::readTextFile(m_sandbox.path("r.html")), "scripted, temperature 0.5");
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
