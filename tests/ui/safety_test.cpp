#include "support/window.h"
#include "ui/logs/logs_page.h"
#include "ui/side/side_panel.h"

using namespace mendbench;
using namespace mendbench::testing;

/// Nothing passes unchecked, is lost or leaks, in the window.
class SafetyTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

    static QString runsAndReads(Window& window)
    {
        window.settle();
        return window.steps() + QString(", %1 logs").arg(window->session().workspace().logs.size());
    }

private slots:
    void init() { m_sandbox.emplace(); }

    void aReceivedWorkspaceRunsAndReadsNothingUntilItIsTrusted()
    {
        m_sandbox->write("diary/day.txt", "private");
        const std::string text = R"({"mendbench_workspace": 1, "schema": "{}", "output": "[1]", "logs": ["../diary"],
                                     "rules": [{"place": "/*", "expression": "value > 0"}]})";
        const QString path = m_sandbox->write("theirs/w.mendbench.json", text);
        std::optional<Window> window(std::in_place, QStringList{path});
        VERIFY_CONTAINS(window->banner("trust"), "run 1 rule, which the Rules tab shows, and read outside its folder");
        QCOMPARE(runsAndReads(*window), "Original: Error, 0 logs");
        window->pasteOutput("[1, 2]");
        window.emplace();
        QCOMPARE(runsAndReads(*window), "Original: Error, 0 logs");
        window->press(QKeySequence::Save);
        VERIFY_CONTAINS(system::readTextFile(path), "../diary");
        window.emplace(QStringList{path});
        QCOMPARE(runsAndReads(*window), "Original: Error, 0 logs");

        window->click("trustWorkspace");
        QCOMPARE(runsAndReads(*window), "Original: Valid, 1 logs");
        QVERIFY(!window->find("trust")->isVisible() && !(*window)->isWindowModified());
        window->clickTab("side", ui::SidePanel::Rules);
        QTRY_COMPARE(window->rows("rules"), QStringList{"value > 0 | 2"});
        window.emplace(QStringList{path});
        QCOMPARE(runsAndReads(*window), "Original: Valid, 1 logs");
        m_sandbox->write("theirs/w.mendbench.json", text);
        window.emplace(QStringList{path});
        QCOMPARE(runsAndReads(*window), "Original: Error, 0 logs");
    }

    void aReceivedRunAsksBeforeItsRulesRun()
    {
        const store::SavedRun run{.subject = {.output = "1"}, .recipe = {.rules = {{"", "value > 1"}}}};
        const QString path = m_sandbox->write("run.json", serialise(run));
        Window window;
        Window::answerNextQuestion("Cancel");
        window.drop(path);
        QVERIFY(window->session().recipe().rules.empty());
        Window::answerNextQuestion("Trust and Open");
        window.drop(path);
        window.settle();
        QVERIFY(window.steps().startsWith("Original: Semantic"));
    }

    void aRuleThatTakesAllTheMemoryIsOnlyAnError()
    {
        store::Workspace workspace = workspaceWith("1");
        workspace.recipe = {.rules = {{"", "Array(2e8).fill(0).length > 0"}}};
        store::WorkspaceFile(m_sandbox->path("w.mendbench.json")).save(workspace);
        const Window window({m_sandbox->path("w.mendbench.json")});
        VERIFY_CONTAINS(window.banner("status"), "is at fault");
    }

    void asksWhichSchemaAndOffersToInferOrConvertOne()
    {
        Window window;
        window.pasteOutput(R"({"days": "soon"})");
        window.click("showJson");
        window.paste("schema", R"({"tools": [{"name": "moon", "inputSchema": {"type": "object"}},
                                             {"name": "tides", "inputSchema": {"required": ["port"]}}]})");
        window.settle();
        QCOMPARE(window.steps(), "Original: Error");
        window.choose("schemaPart", "tides");
        window.settle();
        QVERIFY(window.steps().startsWith("Original: Shape"));
        for (const auto& [text, offer] : {std::pair(R"({"days": 3})", "inferFromExample"),
                                          {"properties:\n  days: {type: integer}\n", "convertYaml"}}) {
            window.paste("schema", text);
            window.click(offer);
            window.settle();
            QVERIFY2(window.steps().startsWith("Original: Semantic"), offer);
        }
    }

    void anExportNeverReplacesAMemberOfTheOpenFolder()
    {
        const QString member = m_sandbox->write("logs/a.jsonl", "{\"output\": \"1\"}\n");
        Window window({m_sandbox->path("logs")});
        QTRY_VERIFY(window->logsPage().controller().view());
        window->logsPage().exportRecords(member);
        QTRY_VERIFY(window.banner("message").contains("not written over"));
        COMPARE_TEXT(system::readTextFile(member), "{\"output\": \"1\"}\n");
    }

    void quitAsksIfTheDraftCannotBeSaved()
    {
        Window window;
        QVERIFY(QDir(m_sandbox->path("data/mendbench/drafts")).removeRecursively());
        m_sandbox->write("data/mendbench/drafts", "a file where the folder should be");
        window.pasteOutput("[1]");
        Window::answerNextQuestion("Cancel");
        window.press({"Ctrl+Q"});
        QVERIFY(window->isVisible());
        Window::answerNextQuestion("Discard");
        window.press({"Ctrl+Q"});
        QVERIFY(!window->isVisible());
    }

    void openingAWorkspaceByNameBringsBackItsUnsavedEdits()
    {
        const QString path = m_sandbox->path("w.mendbench.json");
        store::WorkspaceFile(path).save(workspaceWith("[1]"));
        Window({path}).pasteOutput("[2]");
        Window window({path});
        COMPARE_TEXT(window.editor("original")->text(), "[2]");
        QVERIFY(window->isWindowModified());
        Window::answerNextQuestion("Discard");
        window.drop(path);
        window.settle();
        COMPARE_TEXT(window.editor("original")->text(), "[1]");
    }

    void undoShowsWhatItChanges()
    {
        Window window;
        window.pasteOutput("[1]");
        window.click("showJson");
        window.paste("schema", "{}");
        window.clickTab("side", ui::SidePanel::Prompt);
        window.press({"Ctrl+3"});
        window.press(QKeySequence::Undo);
        QVERIFY(window.find("schema")->isVisible());
        window.press(QKeySequence::Undo);
        QVERIFY(window.find("original")->isVisible());
        QVERIFY(window.banner("message").startsWith("Undid"));
    }
};

QTEST_MAIN(SafetyTest)
#include "safety_test.moc"
