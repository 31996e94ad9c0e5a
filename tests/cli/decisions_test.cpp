#include "store/test_sets.h"
#include "support/model_server.h"
#include "support/testing.h"

#include <QXmlStreamReader>

using namespace mendbench;
using namespace mendbench::testing;
using json::concat;

/// Review, expected answers, baselines and test sets on the command line.
class DecisionsTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;
    QString m_workspace;

    static std::string line(std::string_view id, const std::string& output, const std::string& expected = {})
    {
        return concat(R"({"id": )", json::quote(id), R"(, "output": )", output,
                      expected.empty() ? "" : R"(, "expected": )", expected, "}\n");
    }
    Finished run(const QString& command, const QStringList& more = {}) const
    {
        return runCli(QStringList{command, "--workspace", m_workspace} + more);
    }

private slots:
    void init()
    {
        m_sandbox.emplace();
        m_workspace = m_sandbox->path("tickets.mendbench.json");
        store::WorkspaceFile(m_workspace).save({.recipe = ticketRecipe()});
    }

    void validOutputsThatAreWrongAreCountedAndListed()
    {
        const QStringList log{"--log", m_sandbox->write("log.jsonl", line("a", ticket("bug", "x"), ticket("bug", "y")) +
                                                                         line("b", ticket("bug"), ticket("feature")) +
                                                                         line("c", ticket("bug")))};
        const QStringList lenient = log + QStringList{"--ignore", "summary"};
        VERIFY_CONTAINS(run("check", log + QStringList{"--summary", "--json"}).out,
                        R"("expected":2,"right":0,"valid_but_wrong":2)");
        const Finished listed = run("check", lenient);
        COMPARE_TEXT(listed.out, "b: wrong: /category: expected \"feature\", found \"bug\"\n");
        QCOMPARE(listed.status, 0);
        for (const char* command : {"check", "repair"}) {
            QCOMPARE(run(command, lenient + QStringList{"--min-right", "50%"}).status, 0);
            QCOMPARE(run(command, lenient + QStringList{"--min-right", "51%"}).status, 1);
            QCOMPARE(runCli({command, "-", "--min-right", "1"}, "{}").status, 2);
        }
    }

    void aBaselineFailsOnlyWhatGotWorse()
    {
        const QString before = m_sandbox->write("before.jsonl", line("a", ticket("bug")) + line("b", ticket("odd")) +
                                                                    line("c", ticket("odd")) + line("gone", "1"));
        const QString baseline =
            m_sandbox->write("baseline.jsonl", run("repair", {"--log", before, "--json"}).out.toStdString());
        const auto against = [&](const std::string& log) {
            return run("repair", {"--log", m_sandbox->write("after.jsonl", log), "--baseline", baseline, "--junit",
                                  m_sandbox->path("out.xml")});
        };
        const Finished better =
            against(line("a", ticket("bug")) + line("b", ticket("bug")) + line("c", ticket("odd")) + line("new", "1"));
        QCOMPARE(better.status, 0);
        VERIFY_CONTAINS(better.err, "b: better: was failed; now valid\nnote: only the baseline has gone");
        const Finished worse =
            against(line("a", ticket("odd")) + line("<&\x01>", ticket("bug")) + line("c", ticket("odd")));
        QCOMPARE(worse.status, 1);
        VERIFY_CONTAINS(worse.err, "a: worse: was valid; now failed");
        const std::string report = system::readTextFile(m_sandbox->path("out.xml"));
        VERIFY_CONTAINS(report, R"(tests="3" failures="1" errors="0" skipped="1")");
        QXmlStreamReader xml(toQString(report));
        while (!xml.atEnd())
            xml.readNext();
        QVERIFY(!xml.hasError());
        VERIFY_CONTAINS(against(line("other", "1")).err, "none of these cases' ids");
        VERIFY_CONTAINS(run("repair", {"--log", before, "--baseline", before}).err, "line 1 has no");
    }

    void aReviewBecomesAFixAndATest()
    {
        const ModelServer server([](size_t, const std::string& prompt) {
            return Answer{ticket("bug", !prompt.contains("two") ? "one" : "two")};
        });
        const QString log =
            m_sandbox->write("log.jsonl", line("a", ticket("urgent", "one")) + line("b", ticket("urgent", "two")));
        const QStringList results{
            "--log",
            m_sandbox->write("results.jsonl",
                             run("repair", QStringList{"--log", log, "--json"} + server.options()).out.toStdString())};
        const Finished queue = run("review", results);
        VERIFY_CONTAINS(queue.out, R"(open  2 ×  /category "urgent" to "bug"  (can be taught))");
        QCOMPARE(queue.status, 1);
        QCOMPARE(run("review", results + QStringList{"--accept", "1", "--note", "seen"}).status, 0);
        QCOMPARE(run("keep", {"--in", "urgent", "--log", log}).status, 0);
        VERIFY_CONTAINS(system::readTextFile(m_sandbox->path("tickets.urgent.cases.jsonl")),
                        R"("expected":{"category":"bug","summary":"two"},"note":"seen"})");
        QCOMPARE(run("test").status, 1);
        QCOMPARE(run("review", results + QStringList{"--always", "1"}).status, 0);
        COMPARE_TEXT(run("test", {"--update-baseline"}).out, "urgent: 2 of 2 cases pass; no baseline yet\n");
        const Finished worse = run("test", {"urgent", "--no-local"});
        QCOMPARE(worse.status, 1);
        VERIFY_CONTAINS(worse.out, "urgent: b: worse: was repaired, right; now failed");
        QCOMPARE(server.count(), 2U);
        VERIFY_CONTAINS(runCli({"prompts"}).out, "0 of 2 faithful, 2 usable, 220 tokens");
    }

    void aContradictedFixIsRefusedAndItemsKeepTheirNumbers()
    {
        const ModelServer server([](size_t, const std::string& prompt) {
            const bool isWish = prompt.contains("wish");
            return Answer{isWish ? ticket("feature", "wish") : ticket("bug", "crash")};
        });
        const QString log =
            m_sandbox->write("log.jsonl", line("a", ticket("urgent", "crash")) + line("b", ticket("urgent", "wish")));
        const Finished repaired = run("repair", QStringList{"--log", log, "--json"} + server.options());
        const QStringList results{"--log", m_sandbox->write("results.jsonl", repaired.out.toStdString())};
        VERIFY_CONTAINS(runCli(QStringList{"review"} + results).err, "give it with --schema");
        VERIFY_CONTAINS(run("review", results + QStringList{"--always", "1"}).err, R"(the case "b" has another value)");
        VERIFY_CONTAINS(run("review", results + QStringList{"--accept", "1", "--reject", "1"}).err, "both");
        QCOMPARE(run("review", results + QStringList{"--always", "1", "--reject", "2"}).status, 0);
        VERIFY_CONTAINS(run("review", results).out, R"(1  taught    1 ×  /category "urgent" to "bug")");
        VERIFY_CONTAINS(run("review", results + QStringList{"--always", "2"}).err, "is taught already");
        VERIFY_CONTAINS(run("review", results + QStringList{"--reject", "1"}).err, "removed the taught fix");
        QVERIFY(store::WorkspaceFile(m_workspace).load().recipe.fixes.empty());
    }

    void noReportReplacesATestSet()
    {
        const std::string cases = line("a", ticket("bug")) + line("b", ticket("feature"));
        m_sandbox->write("tickets.core.cases.jsonl", cases);
        const QString other = m_sandbox->write("tickets.other.cases.jsonl", cases);
        VERIFY_CONTAINS(run("test", {"core", "--junit", other}).err, "belongs to a test set");
        QCOMPARE(run("repair", {"--log", m_sandbox->write("log.jsonl", cases), "--junit", other}).status, 2);
        COMPARE_TEXT(system::readTextFile(other), cases);
        QCOMPARE(run("test", {"core", "--update-baseline"}).status, 0);
        m_sandbox->write("tickets.core.cases.jsonl", line("a", ticket("bug")));
        VERIFY_CONTAINS(run("test", {"core"}).out, "1 of the baseline's gone");
    }

    void aSetKeepsItsOtherLinesAsTheyAre()
    {
        const std::string own = R"({"id": "x",  "output": "1", "owner": "qa"})";
        m_sandbox->write("tickets.mine.cases.jsonl", "\xEF\xBB\xBF" + own + "\r\n\r\n" + line("y", R"("2")"));
        const store::TestSets sets(m_workspace, {});
        QCOMPARE(sets.add("mine", {{.id = "x", .input = "[1,\n2]", .output = "", .truncated = true},
                                   {.output = "2", .expected = "[2]"}}),
                 1U);
        const std::vector<repair::Case> cases = sets.cases("mine");
        QCOMPARE(cases.size(), 3U);
        QVERIFY(cases[1].expected == "[2]" && cases[2].id == "x-3" && cases[2].truncated && cases[2].error.empty());
        QCOMPARE(sets.add("mine", {{.input = "[1,\n2]", .output = ""}}), 0U);
        sets.remove("mine", {1, 2});
        QVERIFY(system::readTextFile(sets.pathOf("mine")).starts_with(own) && sets.cases("mine").size() == 1);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, sets.add("../out", cases));
        QVERIFY(QFile::link(sets.pathOf("mine"), sets.pathOf("link")));
        QVERIFY(sets.names() == std::vector<std::string>{"mine"});
    }
};

QTEST_MAIN(DecisionsTest)
#include "decisions_test.moc"
