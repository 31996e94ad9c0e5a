#include "support/window.h"
#include "ui/charts/chart.h"
#include "ui/compare/compare_page.h"
#include "ui/logs/batch_dialog.h"
#include "ui/logs/logs_page.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <QToolButton>
#include <QTreeWidget>

using namespace mendbench;
using namespace mendbench::testing;

/// The Logs page, and the Compare page that takes its cases from it.
class LogsPageTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

    static std::string line(int number, const std::string& output)
    {
        return json::concat(R"({"id": "r)", std::to_string(number), R"(", "model": "m)", std::to_string(number % 2),
                            R"(", "time": )", std::to_string(1768471200 + 60 * number), R"(, "output": )",
                            json::quote(output), "}\n");
    }

    QString writeLog() const
    {
        return m_sandbox->write("log.jsonl",
                                json::concat(line(0, ticket("bug")), line(1, ticket("urgent", "One")),
                                             line(2, "```\n" + ticket("bug") + "\n```"),
                                             line(3, ticket("urgent", "Two")), line(4, "{\"a"), "broken}\n"));
    }

    /// The ids in the table, once the page has caught up.
    static QString shown(const Window& window)
    {
        if (!QTest::qWaitFor([&] { return window.find<ui::LogsPage>({})->controller().isIdle(); }, 30'000))
            return "still busy";
        const QAbstractItemModel* model = window.find<QTableView>("records")->model();
        QStringList ids;
        for (int row = 0; row < model->rowCount(); ++row)
            ids << model->index(row, 1).data().toString();
        return ids.join(' ');
    }

    static Answer corrected(size_t /*number*/, const std::string& prompt)
    {
        return {prompt.starts_with("Schema") ? ticket("bug", prompt.contains("One") ? "One" : "Two") : "No"};
    }

private slots:
    void init() { m_sandbox.emplace(); }

    void filtersByTotalGroupBarAndText()
    {
        Window window;
        window.drop(writeLog());
        auto* table = window.find<QTableView>("records");
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(shown(window), "r0 r1 r2 r3 r4 6");
        QCOMPARE(window.rows("groups")[0], R"(2 | /category: enum | 2 × "urgent")");
        window.clickTab("logFailures", 1);
        window.clickRow("groups", 0);
        QCOMPARE(shown(window), "r1 r3");
        window.type("search", "two");
        QCOMPARE(shown(window), "r3");
        window.click("clearFilter");
        window.click("showCutoff");
        QCOMPARE(shown(window), "r4");
        window.click("showMendable");
        QCOMPARE(shown(window), "r2");
        window.click("clearFilter");
        window.clickTab("logCharts", 1);
        auto* chart = window.find<ui::Chart>("verdicts-by-field");
        shown(window);
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->centreOf(chart->data().places.indexOf("m0")));
        QCOMPARE(shown(window), "r0 r2 r4");
        QCOMPARE(window.find<QAbstractButton>("showSemantic")->text().simplified(), "0 Semantic");
        QTest::mouseClick(table->horizontalHeader()->viewport(), Qt::LeftButton, {}, {10, 5});
        QCOMPARE(shown(window), "r4 r2 r0");
    }

    void walksFailuresAndOpensOne()
    {
        Window window({writeLog()});
        shown(window);
        window.find("records")->setFocus();
        for (const char* key : {"N", "N", "N", "P"})
            window.press({key});
        QTRY_COMPARE(window.editor("recordOutput")->marks().size(), 2U);
        window.press({"Return"});
        window.settle();
        QVERIFY(window.find("steps")->isVisible());
        QCOMPARE(window.steps(), "Original: Syntax, Local: Valid");
    }

    void aSchemaEditShowsWhatFlipped()
    {
        Window window({writeLog()});
        shown(window);
        window.clickRow("fields", 1);
        window.type("fieldAllowed", "urgent", true);
        window.click("showNowvalid");
        QCOMPARE(shown(window), "r1 r3");
        window.click("showNowfailing");
        QCOMPARE(shown(window), "r0");
    }

    void followsALogThatGrowsAndIsReplaced()
    {
        Window window({m_sandbox->write("live.jsonl", line(0, "1"))});
        window.click("follow");
        m_sandbox->append("live.jsonl", line(1, "1"));
        QTRY_COMPARE(shown(window), "r0 r1");
        QVERIFY(QFile::remove(m_sandbox->path("live.jsonl")));
        m_sandbox->append("live.jsonl", line(7, "1"));
        QTRY_COMPARE(shown(window), "r7");
    }

    void followsALogOfRunsUnasked()
    {
        const auto run = [](const std::string& id) {
            return json::concat(R"({"id": ")", id,
                                R"(", "outcome": "valid", "steps": [{"source": "original", "output": "1"}]})", "\n");
        };
        Window window({m_sandbox->write("runs.jsonl", run("a"))});
        QTRY_COMPARE(shown(window), "a");
        m_sandbox->append("runs.jsonl", run("b"));
        QTRY_COMPARE(shown(window), "a b");
    }

    void asksWhichFieldHoldsTheOutput()
    {
        Window window({m_sandbox->write("odd.csv", "ID;said\na;[1]\n")});
        QTRY_VERIFY(window->findChild<QWidget*>("map_output"));
        window.choose("map_output", "said");
        QCOMPARE(window.rows("mappingPreview"), QStringList{"a |  |  | [1] | "});
        window.click("acceptMapping");
        QCOMPARE(shown(window), "a");
    }

    void takesRecordsFromAListClickedInTheTree()
    {
        Window window({m_sandbox->write(
            "odd.jsonl", R"({"run": {"tries": [{"n": "a", "said": "[1]"}, {"n": "b", "said": "[2]"}]}})")});
        QTRY_VERIFY(window->findChild<QWidget*>("recordTree"));
        auto* tree = window.find<QTreeWidget>("recordTree");
        const auto clickField = [&](const char* role, const QString& name) {
            QVERIFY(QTest::qWaitForWindowActive(tree->window()));
            window.find(role)->setFocus();
            QTest::mouseClick(tree->viewport(), Qt::LeftButton, {},
                              tree->visualItemRect(tree->findItems(name, Qt::MatchRecursive).at(0)).center());
            QCoreApplication::processEvents();
        };
        clickField("map_records", "tries");
        clickField("map_output", "said");
        clickField("map_id", "n");
        window.click("acceptMapping");
        QCOMPARE(shown(window), "a b");
    }

    void aCauseFiltersAndItsCureIsPreviewed()
    {
        Window window({writeLog()});
        shown(window);
        VERIFY_CONTAINS(window.rows("causes")[0], "2 | Values that are not among those allowed | Allow in the schema");
        window.clickRow("causes", 0);
        QCOMPARE(shown(window), "r1 r3");
        window.click("previewLoosening");
        QTRY_VERIFY(window.editor("diffAfter")->text().contains("urgent"));
        window.click("applyLoosening");
        QTRY_COMPARE(window.find<QAbstractButton>("showNowvalid")->text().simplified(), "2 Now valid");
    }

    void showsInputsVersionsAndColumnsOfALogWithItsOwnSchemas()
    {
        const auto call = [](const char* system, const char* team) {
            return json::concat(
                R"({"team": ")", team,
                R"(", "request": {"response_format": {"json_schema": {"schema": {"type": "array"}}}, "messages": [{"role": "system", "content": ")",
                system, R"("}, {"role": "user", "content": "Hi"}]}, "reply": {"role": "assistant", "content": "[]"}})",
                "\n");
        };
        Window window({m_sandbox->write("calls.jsonl", call("Sort", "red") + call("Sort well", "blue"))});
        QCOMPARE(shown(window), "1 2");
        QVERIFY(!window->isSidePanelShown());
        window.clickTab("recordTabs", 1);
        QTRY_COMPARE(window.editor("recordInput")->text(), "[system]\nSort\n\n[user]\nHi");
        window.clickTab("recordTabs", 2);
        QTRY_VERIFY(window.editor("rawRecord")->text().contains(R"("team": "red")"));

        QMenu* columns = window.find<QPushButton>("columns")->menu();
        columns->popup({});
        QTest::mouseClick(columns, Qt::LeftButton, {}, columns->actionGeometry(columns->actions().last()).center());
        shown(window);
        const QAbstractItemModel* model = window.find<QTableView>("records")->model();
        QCOMPARE(model->index(1, model->columnCount() - 1).data().toString(), "blue");

        window.clickTab("logCharts", 1);
        window.click("comparePrompts");
        QTRY_VERIFY(window.editor("diffAfter")->text().ends_with("well"));
        window.click("closeVersions");
        window.press({"Ctrl+1"});
        QVERIFY(window->isSidePanelShown());
    }

    void repairsAndExportsAfterSayingTheMostCalls()
    {
        const ModelServer server(corrected);
        Window window({writeLog()});
        window.use(server);
        window.useConcise();
        shown(window);
        window.click("repairRecords");
        VERIFY_CONTAINS(window.find<QLabel>("batchPlan")->text(), "at most 6 calls");
        QCOMPARE(server.count(), 0U);
        window.click("startBatch");
        QTRY_COMPARE(window.find<QLabel>("batchTotals")->text(),
                     "6 of 6 done · 100.0% usable, 40.0% faithful, 1 error · 3 calls");
        QTRY_VERIFY(window.find("exportResults")->isEnabled());
        window.find<ui::BatchDialog>({})->exportTo(m_sandbox->path("results.csv"));
        window->logsPage().exportRecords(m_sandbox->path("records.jsonl"));
        QTRY_VERIFY(QFile::exists(m_sandbox->path("results.csv")) && QFile::exists(m_sandbox->path("records.jsonl")));
        VERIFY_CONTAINS(system::readTextFile(m_sandbox->path("results.csv")),
                        R"("r1","review","original: semantic > call: valid")");
        window.drop(m_sandbox->path("records.jsonl"));
        QCOMPARE(shown(window), "r0 r1 r2 r3 r4 6");
    }

    void aBatchOutlivesItsDialogAndResumes()
    {
        const ModelServer server(corrected);
        Window window({writeLog()});
        window.use(server);
        window.useConcise();
        shown(window);
        window.click("repairRecords");
        window.type("callBudget", "1");
        window.click("startBatch");
        QTRY_VERIFY(window.find<QLabel>("batchTotals")->text().contains("budget is spent"));
        QCOMPARE(server.count(), 1U);
        window.click("closeBatch");
        window.click("showBatch");
        window.type("callBudget", "99");
        window.click("startBatch");
        QTRY_VERIFY(window.find<QLabel>("batchTotals")->text().startsWith("6 of 6 done"));
        QCOMPARE(server.count(), 3U);

        window.clickRow("batchResults", 0);
        QTest::keyClick(window.find("batchResults"), Qt::Key_Return);
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review");
        QVERIFY(window.find("steps")->isVisible() && !QApplication::activeModalWidget());
        for (const QDialog* dialog : window->findChildren<QDialog*>())
            QVERIFY(!dialog->isVisible());
        window.press({"Ctrl+Shift+L"});
        QCOMPARE(window.rows("batchResults").size(), 5);
    }

    void theWindowSamplesAsTheCommandLineDoes()
    {
        std::string log;
        for (int number = 0; number < 60; ++number)
            log += line(number, ticket(number % 3 == 0 ? "bug" : "urgent", std::to_string(number)));
        const QString path = m_sandbox->write("many.jsonl", log);
        const ModelServer server{{ticket("bug")}};
        runCli(QStringList{"compare", "--log", path, "--failures", "--sample", "7", "--prompt", "concise", "--prompt",
                           "classic", "--schema", m_sandbox->write("s.json", store::defaultSchema())} +
               server.options());
        const size_t paidFor = server.count();
        QCOMPARE(paidFor, 14U);
        Window window({path});
        window.use(server);
        window.useConcise();
        shown(window);
        window.press({"Ctrl+3"});
        window.click("newComparison");
        window.type("caseSample", "7", true);
        QTRY_COMPARE(window.find<QLabel>("estimate")->text().left(7), "7 cases");
        window.click("startComparison");
        QTRY_VERIFY(window.find("newComparison")->isVisible());
        QCOMPARE(server.count(), paidFor);
    }

    void offersAnEditedPromptAgainstItsOriginal()
    {
        Window window({writeLog()});
        window.clickTab("side", 2);
        QTest::keyClicks(window.editor("promptTemplate"), "Be brief. ");
        window.press({"Ctrl+3"});
        window.settle();
        QCOMPARE(window.find<QComboBox>("variantPrompt1")->currentText(), "questions 2");
        QCOMPARE(window.find<QComboBox>("variantPrompt2")->currentText(), "questions");
    }

    void comparesVariantsOnTheLogsFailures()
    {
        const ModelServer server(corrected);
        Window window({writeLog()});
        window.use(server);
        window.useConcise();
        shown(window);
        window.press({"Ctrl+3"});
        QTRY_VERIFY(window.find<QLabel>("estimate")->text().startsWith("4 cases. At most 12 calls"));
        window.click("variantLocal2");
        QTRY_VERIFY(window.find<QLabel>("estimate")->text().startsWith("4 cases. At most 14 calls"));
        window.type("callBudget", "2");
        window.click("startComparison");
        QTRY_VERIFY(window.banner("compareStatus").contains("The budget is spent"));
        QCOMPARE(server.count(), 2U);
        window.type("callBudget", "99");
        window.click("resume");
        QTRY_VERIFY(window.find("newComparison")->isVisible() && !window.find("resume")->isVisible());
        VERIFY_CONTAINS(window.rows("summary")[0], "concise | 100.0% (51–100) | 25.0% (5–70) | 0 | 3");
        window.type("ceiling", "0");
        VERIFY_CONTAINS(window.find<QLabel>("nextCall")->text(),
                        "concise. A first call: +0.0 points faithful and +75.0 points usable for +330 tokens");
        window.type("ceiling", "2");

        for (const char* name : {"chart.png", "chart.svg"})
            window.find<ui::Chart>("rate-by-ceiling")->save(m_sandbox->path(name));
        QVERIFY(!QImage(m_sandbox->path("chart.png")).isNull());
        VERIFY_CONTAINS(system::readTextFile(m_sandbox->path("chart.svg")), "Ceiling (repair calls)");

        window.clickTab("compareTabs", ui::ComparePage::Past);
        QTRY_COMPARE(window.rows("pastComparisons").size(), 1);
        window.clickTab("compareTabs", ui::ComparePage::Cases);
        auto* grid = window.find<QTableView>("cases");
        const QAbstractItemModelTester tester(grid->model());
        const auto clickCell = [grid](int column, Qt::KeyboardModifiers keys) {
            QTest::mouseClick(grid->viewport(), Qt::LeftButton, keys,
                              grid->visualRect(grid->model()->index(0, column)).center());
        };
        clickCell(1, {});
        clickCell(2, Qt::ControlModifier);
        window.click("diffCells");
        QTRY_VERIFY(window.editor("diffAfter")->text().ends_with("No"));
        clickCell(1, {});
        window.click("openCell");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review");
    }
};

QTEST_MAIN(LogsPageTest)
#include "logs_page_test.moc"
