#include "support/window.h"
#include "ui/charts/chart.h"
#include "ui/compare/compare_page.h"
#include "ui/repair/detail_tabs.h"
#include "ui/review/review_page.h"
#include "ui/side/side_panel.h"

#include <QComboBox>
#include <QTableView>
#include <QToolButton>

using namespace mendbench;
using namespace mendbench::testing;
using json::concat;

namespace {

/// It picks "bug", unless the prompt starts with "Feature". As a writer it proposes such a prompt.
Answer pick(size_t /*number*/, const std::string& prompt)
{
    if (prompt.contains("<template>"))
        return {R"({"template": "Feature: {{output}}"})"};
    const size_t start = prompt.rfind("item-");
    return {ticket(prompt.starts_with("Feature") ? "feature" : "bug",
                   prompt.substr(start, prompt.find('!', start) + 1 - start))};
}

} // namespace

/// From a log through review to taught fixes, test sets and a better prompt.
class ReviewTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

    /// Each group has a wrong category of its own.
    QString writeLog(int groups, int each, const std::string& expected = {}) const
    {
        std::string log;
        for (int number = 0; number < groups * each; ++number) {
            const std::string name = concat("item-", std::to_string(number), "!");
            log += concat(R"({"id": "t)", std::to_string(number), R"(", "input": "A bug in )", name, R"(", "output": )",
                          ticket("odd" + std::to_string(number % groups), name),
                          expected.empty() ? "" : R"(, "expected": )" + ticket(expected, name), "}\n");
        }
        return m_sandbox->write("log.jsonl", log);
    }
    static QString titleOf(const Window& window) { return window.find<QLabel>("reviewTitle")->text(); }
    static void prepare(Window& window, const ModelServer& server)
    {
        window.use(server);
        window.useConcise();
    }
    static void repairAndReview(Window& window, const ModelServer& server)
    {
        prepare(window, server);
        window.click("repairRecords");
        window.click("startBatch");
        window.click("reviewBatch");
        QTRY_VERIFY(!window.find<ui::ReviewPage>({})->isEmpty());
    }
    static void compare(Window& window)
    {
        window.press({"Ctrl+3"});
        window.clickTab("compareTabs", ui::ComparePage::SetUp);
        window.click("startComparison");
        QTRY_VERIFY(window.find("newComparison")->isVisible());
    }

private slots:
    void init() { m_sandbox.emplace(); }

    void aReviewBecomesAFixAndTurnsASetGreen()
    {
        const ModelServer server(pick);
        const QString path = m_sandbox->path("w.mendbench.json");
        store::WorkspaceFile(path).save({});
        Window window({path, writeLog(1, 3)});
        repairAndReview(window, server);
        COMPARE_TEXT(window.rows("reviewQueue").join('\n'), R"(3 × | /category "odd0" to "bug")");
        const ui::CodeEditor* input = window.editor("reviewInput");
        COMPARE_TEXT(input->marks().at(0).span.in(input->text()), "bug");
        window.press({"A"});
        window.press({"Ctrl+D"});
        window.type("setName", "odd ones", true);
        window.choose("model", "Manual");
        window.press({"Ctrl+5"});
        window.click("runSet");
        QTRY_VERIFY(window.banner("testStatus").startsWith("The set fails · 0 of 3 cases pass"));
        window.click("keepBaseline");

        window.press({"Ctrl+4"});
        window.press({"W"});
        window.press({"Ctrl+2"});
        QTRY_COMPARE(window.find<QToolButton>("showCallssaved")->text().simplified(), "3 Calls saved");
        window.press({"Ctrl+5"});
        VERIFY_CONTAINS(window.banner("testStatus"), "the recipe has changed since");
        window.press({"Ctrl+R"});
        QTRY_COMPARE(window.banner("testStatus"), "The set passes · 3 of 3 cases pass; 3 better");
        VERIFY_CONTAINS(window.rows("testCases")[0], "Better | t0 | Repaired, right | Failed");
        QCOMPARE(server.count(), 3U);
        window.press({"Ctrl+S"});
        QCOMPARE(runCli({"test", "--workspace", path}).status, 0);
    }

    void aHundredReviewsTakeTenKeys()
    {
        const ModelServer server(pick);
        Window window({writeLog(10, 10)});
        repairAndReview(window, server);
        COMPARE_TEXT(titleOf(window), "log.jsonl · 100 cases in 10 items · 100 open");
        for (const char* key : {"A", "W", "R", "A", "A", "W", "R", "A", "A", "A"})
            window.press({key});
        QVERIFY(titleOf(window).endsWith("all decided"));
        QCOMPARE(window->session().recipe().fixes.size(), 2U);
        for (int undone = 0; undone < 5; ++undone)
            window.press({"Ctrl+Z"});
        QVERIFY(titleOf(window).endsWith("50 open") && window->session().recipe().fixes.size() == 1);
        VERIFY_CONTAINS(window.rows("reviewChanges")[0], "odd5");
    }

    void aChangeThatWasRejectedOnceIsNotTaught()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 3)});
        repairAndReview(window, server);
        window.press({"Shift+R"});
        window.press({"W"});
        VERIFY_CONTAINS(window.banner("correctionFault"), R"(it was rejected for the case "t0")");
        QVERIFY(titleOf(window).endsWith("2 open") && window->session().recipe().fixes.empty());
    }

    void aCorrectionIsCheckedCarriedOverAndTaught()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 3)});
        repairAndReview(window, server);
        window.press({"N"});
        QTest::keyClicks(window->focusWidget(), "ask support\r");
        window.press({"Shift+R"});
        window.press({"C"});
        QTest::keyClicks(window->focusWidget(), "featur");
        VERIFY_CONTAINS(window.banner("correctionFault"), "/category");
        window.press({"Ctrl+Return"});
        QVERIFY(titleOf(window).endsWith("2 open"));
        window.press({"E"});
        window.press({"Ctrl+Return"});
        QVERIFY(titleOf(window).endsWith("all decided"));
        window.press({"W"});
        COMPARE_TEXT(window->session().recipe().fixes.at(0).describe(), R"(/category: "odd0" to "feature")");
        std::multiset<std::string> decided;
        for (const auto& [key, decision] : window->session().decisions().all())
            decided.insert(concat(decision.id, decision.expected.substr(0, 21), decision.note));
        COMPARE_TEXT(json::joined({decided.begin(), decided.end()}, "|"),
                     R"(t0ask support|t1{"category":"feature"ask support|t2{"category":"feature"ask support)");
    }

    void decisionsAreOnDiskAtOnceAndComeBackWithTheLog()
    {
        const ModelServer server(pick);
        const QString log = writeLog(1, 2);
        std::optional<Window> window(std::in_place, QStringList{log});
        repairAndReview(*window, server);
        window->press({"W"});
        QTRY_VERIFY(m_sandbox->everything().contains(R"("from": "odd0")"));
        window.reset();
        window.emplace(QStringList{log});
        QCOMPARE((*window)->session().decisions().all().size(), 2U);
        QTRY_COMPARE(window->find<QToolButton>("showCallssaved")->text().simplified(), "2 Calls saved");
    }

    void fixesAreEditedInTheSidePanel()
    {
        Window window;
        window.pasteOutput(ticket("urgent"));
        window.clickTab("side", ui::SidePanel::Fixes);
        window.click("addFix");
        window.type("fixPlace", "/category");
        window.type("fixFrom", "urgent");
        window.type("fixTo", "bug");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Local: Valid");
        window.clickTab("details", ui::DetailTabs::Expected);
        window.paste("expected", ticket("bug", "Other words"));
        QTRY_VERIFY(window.banner("status").contains("1 field differs"));
        window.click("differencesIgnore");
        QTRY_VERIFY(window.banner("status").contains("it is the expected answer"));
        window.click("removeFix");
        QTRY_VERIFY(window.banner("status").contains("needs a model"));
    }

    void keptOutputsMoveToTheirSetOnSaving()
    {
        const QString path = m_sandbox->path("w.mendbench.json");
        store::WorkspaceFile(path).save({.subject = {.output = "[2]"}, .keptCases = {{.id = "old", .output = "[1]"}}});
        Window window({path});
        window.press({"Ctrl+5"});
        VERIFY_CONTAINS(window.rows("testCases").join(' '), "old");
        window.press({"Ctrl+S"});
        QVERIFY(store::WorkspaceFile(path).load().keptCases.empty() && window.rows("testCases").size() == 1);
        QVERIFY(window->session().saveAs(m_sandbox->path("copy.mendbench.json")));
        VERIFY_CONTAINS(system::readTextFile(m_sandbox->path("copy.kept.cases.jsonl")), R"("id":"old")");
    }

    void reviewingAComparisonGivesItRightRates()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 4)});
        prepare(window, server);
        compare(window);
        window.click("reviewComparison");
        QTRY_VERIFY(titleOf(window).contains("4 cases in 1 item"));
        window.press({"Shift+A"});
        window.press({"Ctrl+3"});
        QTRY_VERIFY(window.rows("summary")[0].startsWith("concise | 100.0% (21–100) of 1 | 100.0% (51–100)"));
        window.clickTab("compareTabs", ui::ComparePage::Cases);
        window.choose("caseFilter", "Right");
        QCOMPARE(window.find<QTableView>("cases")->model()->rowCount(), 1);
        VERIFY_CONTAINS(window.find<QLabel>("cellProblem")->text(), "odd0");
    }

    void eachPromptThatRanIsAVersion()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 2, "feature")});
        prepare(window, server);
        window.clickTab("side", ui::SidePanel::Prompt);
        window.paste("promptTemplate", "Fix {{output}}");
        compare(window);
        window.press({"Ctrl+Shift+D"});
        window.paste("promptTemplate", "Feature: {{output}}");
        VERIFY_CONTAINS(window.banner("compareStatus"), R"(the prompt "concise 2" has changed since)");
        window.press({"Ctrl+Return"});
        QTRY_COMPARE(window.find<QLabel>("pinnedStatus")->text(), "2 of 2 pass");
        compare(window);
        window.clickTab("compareTabs", ui::ComparePage::Past);
        QTRY_COMPARE(window.rows("pastComparisons").size(), 2);
        VERIFY_CONTAINS(window.find<ui::Chart>("rate-over-time")->toSvg(), "concise 2, change 1");

        window.click("showVersions");
        QTRY_VERIFY(window.rows("promptVersions").value(0).startsWith("concise 2 v2, in use"));
        window.clickRow("promptVersions", 1);
        VERIFY_CONTAINS(window.rows("versionResults")[0], "0 of 2 right, 2 usable");
        window.type("versionNote", "too vague");
        window.click("restoreVersion");
        COMPARE_TEXT(window.editor("promptTemplate")->text(), "Fix {{output}}");
        VERIFY_CONTAINS(runCli({"prompts"}).out, "too vague");
    }

    void theSetUpIsRemembered()
    {
        const ModelServer server(pick);
        std::optional<Window> window(std::in_place);
        window->use(server);
        window->press({"Ctrl+3"});
        window->clickTab("compareTabs", ui::ComparePage::SetUp);
        window->click("addVariant");
        window->choose("variantPrompt3", "blind");
        window->type("callBudget", "7");
        window.reset();
        window.emplace();
        window->press({"Ctrl+3"});
        QCOMPARE(window->find<QComboBox>("variantPrompt3")->currentText(), "blind");
        QVERIFY((*window)->session().budget().calls == 7);
    }

    void anImprovementWaitsForAClick()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 16, "feature")});
        prepare(window, server);
        window.clickTab("side", ui::SidePanel::Prompt);
        window.click("improvePrompt");
        window.click("improveStart");
        QTRY_VERIFY(
            window.banner("improveStatus").startsWith("Better: on the held-out cases, \"rewrite 1\" has 8 of 8"));
        COMPARE_TEXT(window->session().recipe().prompt.name, "concise");
        window.click("adoptPrompt");
        COMPARE_TEXT(window->session().recipe().prompt.text, "Feature: {{output}}");
        window.click("openHeldOut");
        QTRY_VERIFY(window.banner("compareStatus").contains("held out"));
    }

    void aNewSystemPromptIsTriedAtTheSource()
    {
        const ModelServer server(pick);
        Window window({writeLog(1, 2)});
        window.use(server);
        window.press({"Ctrl+3"});
        window.clickTab("compareTabs", ui::ComparePage::AtTheSource);
        window.paste("rerunSystem", "Use only the listed categories.");
        QTRY_COMPARE(window.find<QLabel>("rerunEstimate")->text(), "2 cases, 4 calls.");
        window.click("rerunStart");
        QTRY_VERIFY(window.banner("rerunStatus").startsWith("2 of 2 that failed now pass"));
        COMPARE_TEXT(window.rows("rerunCases")[0], "Fixed | t0 | semantic | valid");
    }
};

QTEST_MAIN(ReviewTest)
#include "review_test.moc"
