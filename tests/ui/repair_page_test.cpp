#include "support/window.h"
#include "system/platform.h"
#include "ui/repair/detail_tabs.h"

#include <QApplication>
#include <QClipboard>

using namespace mendbench;
using namespace mendbench::testing;
using ui::DetailTabs;

class RepairPageTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void showsAQuestionItsConstraintAndItsAnswer()
    {
        const ModelServer server{{R"({"category": "bug"})"}};
        Window window;
        window->session().reset();
        window.pasteOutput(ticket("urgent"));
        window.clickTab("details", 0);
        window.paste("input", "Nothing comes out after page 3.");
        window.settle();
        window.clickTab("details", 1);
        QVERIFY(window.editor("sentPrompt")->text().ends_with(R"(Reply with only this JSON: {"category": …})"));
        window.use(server);
        window.press({"Ctrl+R"});
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review");
        window.clickTab("details", 1);
        VERIFY_CONTAINS(window.find<QLabel>("promptNote")->text(), "1 value is wrong or missing");
        QVERIFY(window.editor("sentPrompt")->text().ends_with("Nothing comes out after page 3."));
        VERIFY_CONTAINS(window.editor("sentConstraint")->text(), R"("enum":["bug","feature","question"])");
        COMPARE_TEXT(window.editor("rawAnswer")->text(), R"({"category": "bug"})");
    }

    void anOutputForAnotherSchemaIsCalledThat()
    {
        Window window;
        window->session().reset();
        window.pasteOutput("{'name': 'Ann', 'age': 31,}");
        window.settle();
        VERIFY_CONTAINS(window.banner("status"), "None of this output's keys is in the schema");
        window.pasteOutput(ticket("urgent"));
        window.settle();
        VERIFY_CONTAINS(window.banner("status"), "This needs a model");
    }

    void aKeystrokeRepaintsOnlyItsOwnLine()
    {
        struct Painted : QObject {
            QRegion area;
            bool eventFilter(QObject* watched, QEvent* event) override
            {
                if (const auto* widget = qobject_cast<QWidget*>(watched); widget && event->type() == QEvent::Paint)
                    area += static_cast<QPaintEvent*>(event)->region().translated(
                        widget->mapTo(widget->window(), QPoint()));
                return false;
            }
        } painted;
        Window window;
        window.pasteOutput("[\n\"a\",\n\"b\",\n\"c\"\n]");
        ui::CodeEditor* editor = window.editor("original");
        editor->select({3, 3});
        QTest::keyClick(editor, 'x');
        window.settle();
        QTest::qWait(100);
        qApp->installEventFilter(&painted);
        QTest::keyClick(editor, 'x');
        QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);

        QVERIFY(!painted.area.isEmpty());
        QVERIFY(painted.area.boundingRect().height() < 2 * editor->fontMetrics().height());
    }

    void opensOnALocalRepairWithItsDiff()
    {
        const Window window;
        QCOMPARE(window.steps(), "Original: Syntax, Local: Valid");
        QTRY_VERIFY(!window.editor("diffAfter")->marks().empty());
        window.clickRow("fixes", 2);
        COMPARE_TEXT(window.editor("diffAfter")->text(), window.editor("original")->text());
        window.click("copyResult");
        QVERIFY(schema::judge(QApplication::clipboard()->text().toStdString(), ticketContract()).valid());
    }

    void marksProblemsAsTheUserTypes()
    {
        Window window;
        window.pasteOutput(R"({"summary": "خطا 🙂", "category": "urgent")");
        ui::CodeEditor* editor = window.editor("original");
        QCOMPARE(window.steps("problemsLayers"), "Syntax: failed, (Shape: not reached), (Semantic: not reached)");
        QTest::keyClick(editor, '}');
        window.settle();
        QCOMPARE(window.steps("problemsLayers"), "Syntax: passed, Shape: passed, Semantic: failed");
        COMPARE_TEXT(editor->marks().at(0).span.in(editor->text()), R"("urgent")");
        window.clickRow("problems", 0);
        COMPARE_TEXT(editor->selection().in(editor->text()), R"("urgent")");
        QCOMPARE(window.find<QLabel>("rule")->text(), R"("enum": ["bug", "feature", "question"])");
    }

    void appliesOneFixFromItsProblem()
    {
        Window window;
        window.pasteOutput("[True, 1,]");
        window.clickRow("problems", 1);
        window.click("cure");
        COMPARE_TEXT(window.editor("original")->text(), "[True, 1]");
        window.press(QKeySequence::Undo);
        COMPARE_TEXT(window.editor("original")->text(), "[True, 1,]");
    }

    void stepsThroughARunAndFollowsTheCeiling()
    {
        const ModelServer server{{ticket("a")}, {ticket("b")}, {ticket("bug")}};
        Window window;
        window.useConcise();
        window.use(server);
        window.pasteOutput(ticket("urgent"));
        window.clickStep(1);
        window.clickTab("details", DetailTabs::Prompt);
        const std::string preview = window.editor("sentPrompt")->text();
        QCOMPARE(server.count(), 0U);
        window.press({"Ctrl+T"});
        window.settle();
        COMPARE_TEXT(server.received().at(0).prompt, preview);
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Semantic, (Call 2: not sent)");
        window.press({"Ctrl+R"});
        window.settle();
        VERIFY_CONTAINS(window.banner("status"), "Failed after 2 retries: semantic");

        QTest::keyClick(window.find("ceiling"), Qt::Key_Up);
        window.settle();
        window.press({"Ctrl+R"});
        window.settle();
        VERIFY_CONTAINS(window.banner("status"),
                        R"(The repair chose "bug" for "urgent" at /category · 300 tokens in, 30 out)");
        QTest::keyClick(window.find("steps"), Qt::Key_Left);
        COMPARE_TEXT(window.editor("stepOutput")->text(), ticket("b"));
        window.clickTab("details", DetailTabs::Request);
        VERIFY_CONTAINS(window.editor("exchange")->text(), "HTTP 200");

        window.type("ceiling", "1");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Semantic, (Call 2: Semantic), (Call 3: Valid)");
        VERIFY_CONTAINS(window.banner("status"), "Failed after 1 retries");
        QCOMPARE(server.count(), 3U);
    }

    void aSchemaEditJudgesEveryStepAgainWithoutACall()
    {
        const ModelServer server{{ticket("defect")}};
        Window window;
        window.use(server);
        window.pasteOutput(ticket("urgent"));
        window.press({"Ctrl+R"});
        window.settle();
        window.clickRow("problems", 0);
        window.click("loosen");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review, (Call 2: Valid)");
        window.click("showJson");
        window.paste("schema", R"({"type": "objekt"})");
        window.settle();
        QCOMPARE(window.steps(), "Original: Error, (Call 1: Error), (Call 2: Error)");
        QCOMPARE(window.editor("schema")->marks().size(), 1U);
        window.press(QKeySequence::Undo);
        window.press(QKeySequence::Undo);
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Semantic, Call 2: Semantic");
        QCOMPARE(server.count(), 2U);
    }

    void runsAgainWithAnotherPromptAndKeepsTheFirstRun()
    {
        const ModelServer server([](size_t, const std::string& prompt) {
            return Answer{ticket(prompt.starts_with("Please") ? "bug" : "no")};
        });
        Window window;
        window.use(server);
        window.pasteOutput(ticket("urgent"));
        window.press({"Ctrl+R"});
        window.settle();
        window.clickTab("side", 2);
        window.paste("promptTemplate", "Please {{output}}");
        window.clickStep(2);
        window.click("runAgain");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Semantic, Call 2: Review");
        window.choose("takes", "Run 1");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Semantic, Call 2: Semantic");
        QCOMPARE(window->session().history()->runs().size(), 2U);
    }

    void takesAPastedReplyAndRestoresWhatItRewrote()
    {
        Window window;
        window.useConcise();
        window.pasteOutput(ticket("urgent"));
        window.press({"Ctrl+R"});
        window.click("copyPrompt");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), ticket("urgent"));
        window.paste("manualReply", ticket("bug", "Export works"));
        window.click("useReply");
        QTRY_COMPARE(window.steps(), "Original: Semantic, Call 1: Review");
        QCOMPARE(window.rows("changes")[0], R"(Not asked for | /summary | "Export stops at page 3" | "Export works")");
        window.click("restore");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review, Restored: Review");
        COMPARE_TEXT(window.editor("stepOutput")->text(), ticket("bug"));
    }

    void showsAReplyAsItStreamsAndStops()
    {
        const ModelServer server{{.text = "{\"categ", .stall = true}};
        Window window;
        window.use(server);
        window.pasteOutput(ticket("urgent"));
        window.press({"Ctrl+R"});
        QTRY_COMPARE(window.editor("stepOutput")->text(), "{\"categ");
        window.press({"Esc"});
        QCOMPARE(window.steps(), "Original: Semantic, (Call 1: not sent)");
        // Closing the window in the middle of a call must be safe too.
        window.press({"Ctrl+R"});
        QTRY_COMPARE(server.count(), 2U);
    }

    void aFailureKeepsTheUsersText()
    {
        Window window;
        window->models().setEndpoints(
            {{"down", {}, "http://127.0.0.1:" + std::to_string(system::freeLoopbackPort()), "m"}});
        window.choose("model", "down");
        window.pasteOutput(ticket("urgent"));
        window.press({"Ctrl+R"});
        window.settle();
        VERIFY_CONTAINS(window.banner("status"), "Could not reach");
        window.drop(m_sandbox->path("absent.txt"));
        VERIFY_CONTAINS(window.banner("message"), "No such file");
        window.pasteOutput(std::string((16 << 20) + 1, 'x'));
        VERIFY_CONTAINS(window.banner("message"), "16 MB");
        COMPARE_TEXT(window.editor("original")->text(), ticket("urgent"));
    }
};

QTEST_MAIN(RepairPageTest)
#include "repair_page_test.moc"
