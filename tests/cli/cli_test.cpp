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
        VERIFY_CONTAINS(strict.err, R"(The model chose "bug" for "urgent" at /category)");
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
