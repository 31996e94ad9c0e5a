#include "support/window.h"
#include "ui/compare/compare_page.h"
#include "ui/repair/detail_tabs.h"
#include "ui/repair/repair_page.h"

#include <QTableView>

using namespace mendbench;
using namespace mendbench::testing;

/// Whatever is opened to be looked at leaves the user's workspace alone.
class LoanTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

    static store::Workspace ownWork()
    {
        return {.recipe = {.schema = "{}", .rules = {{"", "true", "mine"}}, .ceiling = 5},
                .subject = {.output = "[1]"}};
    }

    QString saveOwnWork() const
    {
        const QString path = m_sandbox->path("w.mendbench.json");
        store::WorkspaceFile(path).save(ownWork());
        return path;
    }

    static void borrow(Window& window, const QString& what)
    {
        if (what == "example") {
            window.openExample("A wrong enum value");
        } else if (what == "run") {
            window->session().history()->saveRun("past", runOf(ticket("urgent")));
            window.press({"Ctrl+H"});
            window.click("openRun");
        } else {
            window.press({"Ctrl+3"});
            QTRY_VERIFY(window.rows("summary").size() > 2);
            window.clickTab("compareTabs", ui::ComparePage::Cases);
            auto* grid = window.find<QTableView>("cases");
            QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                              grid->visualRect(grid->model()->index(0, 0)).center());
            window.click("openCell");
        }
        QTRY_VERIFY(window.find("loan")->isVisible());
        window.settle();
    }

private slots:
    void init() { m_sandbox.emplace(); }

    void nothingDoneToALoanReachesTheWorkspace_data()
    {
        QTest::addColumn<QString>("what");
        QTest::addColumn<QString>("way");
        for (const char* what : {"example", "run", "cell"}) {
            for (const char* way : {"discard", "Ctrl+2", "Ctrl+S", "quit"})
                QTest::addRow("%s, %s", what, way) << what << way;
        }
    }

    void nothingDoneToALoanReachesTheWorkspace()
    {
        QFETCH(QString, what);
        QFETCH(QString, way);
        const QString path = saveOwnWork();
        std::optional<Window> window(std::in_place, QStringList{path});
        borrow(*window, what);
        QVERIFY((*window)->session().recipe().schema != "{}" && (*window)->session().recipe().rules.empty());
        window->clickStep(0);
        QTest::keyClicks(window->editor("original"), " ");
        window->type("ceiling", "1", true);
        if (way == "quit") {
            window.emplace();
        } else if (way == "discard") {
            Window::answerNextQuestion("Discard");
            window->click("leaveLoan");
            QVERIFY(!window->find("loan")->isVisible() && !(*window)->models().usesRecording());
            COMPARE_TEXT(window->editor("original")->text(), "[1]");
        } else {
            window->press({way});
        }
        QVERIFY((*window)->session().own().workspace() == ownWork() && !(*window)->isWindowModified());
        QVERIFY(store::WorkspaceFile(path).load() == ownWork());
    }

    void adoptingARecipeCanBeUndone()
    {
        Window window({saveOwnWork()});
        borrow(window, "run");
        window.click("adoptRecipe");
        QVERIFY(!window.find("adoptRecipe")->isVisible());
        window.click("leaveLoan");
        QVERIFY(window->session().recipe() == ticketRecipe());
        COMPARE_TEXT(window.editor("original")->text(), "[1]");
        window.press(QKeySequence::Undo);
        QVERIFY(window->session().workspace() == ownWork());
    }

    void editsToALoanAreNotLostUnasked()
    {
        Window window({saveOwnWork()});
        borrow(window, "example");
        window.pasteOutput("[2]");
        Window::answerNextQuestion("Cancel");
        window.click("leaveLoan");
        COMPARE_TEXT(window.editor("original")->text(), "[2]");
        Window::answerNextQuestion("Keep Edits");
        window.click("leaveLoan");
        const store::Workspace& own = window->session().workspace();
        QVERIFY(own.recipe == ownWork().recipe && own.subject.output == "[1]");
        COMPARE_TEXT(own.keptCases.at(0).output, "[2]");
    }

    void aRecordBringsItsInputWhichCanBeEditedAndSent()
    {
        const ModelServer server{{ticket("bug")}};
        store::Workspace workspace{
            .logs = {m_sandbox->write(
                "log.jsonl",
                json::concat(R"({"input": [{"role": "user", "content": "It stops"}], "tenant": "north", "output": )",
                             ticket("urgent"), "}\n"))}};
        workspace.usePrompt({"mine", "{{#system}}Be exact.{{/system}}{{input}} {{output}}"});
        store::WorkspaceFile(m_sandbox->path("w.mendbench.json")).save(workspace);
        Window window({m_sandbox->path("w.mendbench.json")});
        window.use(server);
        window.press({"Ctrl+2"});
        QTRY_COMPARE(window.find<QTableView>("records")->model()->rowCount(), 1);
        window.find("records")->setFocus();
        window.press({"N"});
        window.press({"Return"});
        window.settle();
        window.clickTab("details", ui::DetailTabs::Input);
        COMPARE_TEXT(window.editor("inputMessages")->text(), "It stops");
        QCOMPARE(window.rows("caseFields"), QStringList{"tenant | north"});
        window.click("editInput");
        window.paste("input", "It hangs");
        window.settle();
        window.press({"Ctrl+R"});
        window.settle();
        COMPARE_TEXT(server.received().at(0).prompt, "It hangs " + ticket("urgent"));
        VERIFY_CONTAINS(server.received()[0].body, R"({"role":"system","content":"Be exact."})");
    }
};

QTEST_MAIN(LoanTest)
#include "loan_test.moc"
