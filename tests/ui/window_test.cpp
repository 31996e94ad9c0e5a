#include "support/window.h"
#include "ui/dialogs/gallery.h"
#include "ui/dialogs/history_dialog.h"
#include "ui/repair/repair_page.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>

using namespace mendbench;
using namespace mendbench::testing;

class WindowTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void everyExamplePlaysToTheEndOfItsRecording()
    {
        QVERIFY(ui::Gallery::builtInPaths().size() >= 16);
        Window window;
        for (const QString& path : ui::Gallery::builtInPaths()) {
            const store::SavedRun example = ui::Gallery::load(path);
            window->repairPage().openExample(example);
            QVERIFY(repair::findBuiltInPrompt(window->session().recipe().prompt.name)); // an edited one would be a copy
            window.type("ceiling", example.turns.size() > 2 ? "3" : "2");
            window.settle();
            window.press({"Ctrl+R"});
            window.settle();
            const repair::Run& run = window->repairPage().controller().analysis()->run;
            QVERIFY2(run.turns().size() == example.turns.size() && !run.needsCall(), qPrintable(path));
        }
    }

    void aRecordingNeverAnswersAnotherPrompt()
    {
        Window window;
        window.openExample("A wrong enum value");
        window.clickRow("fields", 1);
        window.type("fieldAllowed", "bug, idea", true);
        window.settle();
        window.press({"Ctrl+R"});
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, (Call 1: not sent)");
        VERIFY_CONTAINS(window.banner("status"), "differs from the recorded one");
        QVERIFY(window.find("chooseModel")->isVisible());
    }

    void theKeyboardGoesInReadingOrder()
    {
        Window window;
        window.press({"Ctrl+3"});
        QTRY_VERIFY(window.find("newComparison")->isVisible());
        QTest::keyClick(window.find("newComparison"), Qt::Key_Return);
        QStringList stops;
        for (int i = 0; i < 8; ++i, window.press({"Tab"}))
            stops << window->focusWidget()->objectName();
        QCOMPARE(stops.join(' '), "caseSource caseSample variantPrompt1 variantModel1 variantSchema1 variantLocal1 "
                                  "removeVariant1 variantPrompt2");

        window.press({"Ctrl+K"});
        window.type("command", "edit prompt", true);
        QTRY_COMPARE(window->focusWidget(), window->findChild<QWidget*>("promptTemplate"));
        window.press({"Ctrl+K"});
        window.type("command", "higher ceiling", true);
        QTRY_VERIFY(window.banner("loan").startsWith("A higher ceiling"));
    }

    void readsALongOutputByKeys()
    {
        std::vector<std::string> items(90, R"({"id": 1, "note": "fine"})");
        items[40] = items[80] = R"({"id": "7", "note": "text"})";
        const std::string output = json::concat("[", json::joined(items, ", "), "]");
        Window window;
        window->session().setSchema({}, R"({"items": {"properties": {"id": {"type": "integer"}}}})");
        window.pasteOutput(output);
        const ui::CodeEditor* original = window.editor("original");
        QVERIFY(original->blockCount() > 300);
        for (const char* path : {"/40/id", "/80/id", "/40/id"}) {
            window.press({"F8"});
            COMPARE_TEXT(original->selection().in(output), "\"7\"");
            QTRY_COMPARE(window.find<QLabel>("cursorPath")->text(), path);
        }
        window.click("copyPath");
        QCOMPARE(QApplication::clipboard()->text(), "/40/id");

        const ui::CodeEditor* diff = window.editor("diffAfter");
        QTRY_VERIFY(window.find<QLabel>("changeCount")->text().startsWith("1 of"));
        QVERIFY(diff->blocksInView().size() < 20 && diff->blocksInView().back().number > 300);
        window.press({"Shift+F7"});
        QVERIFY(diff->selection().start > output.size() * 4 / 5);

        const repair::Run* run = &window->repairPage().controller().analysis()->run;
        window.press({"Ctrl+I"});
        QVERIFY(original->blockCount() < 10 && original->text() == output &&
                !window.editor("stepOutput")->isIndented());
        QCOMPARE(&window->repairPage().controller().analysis()->run, run);
    }

    void aMessageMovesNothing()
    {
        Window window;
        window.settle();
        window->grab(); // lays everything out
        QCoreApplication::processEvents();
        const auto place = [&] {
            return QRect(window.find("original")->mapToGlobal(QPoint()), window.find("original")->size());
        };
        const QRect before = place();
        window->session().report("Something went wrong.");
        QCoreApplication::processEvents();
        QVERIFY(window.find("message")->isVisible());
        QCOMPARE(place(), before);
    }

    void presentsTheSchemaTheInputAndTheNextExample()
    {
        Window window;
        window.openExample("A missing key");
        window.press({"F5"});
        window.press({"S"});
        window.press({"I"});
        QVERIFY(window.find("fields")->isVisible() && window.editor("input")->isVisible());
        window.press({"Down"});
        VERIFY_CONTAINS(window.banner("loan"), "An extra key");
        window.press({"Up"});
        VERIFY_CONTAINS(window.banner("loan"), "A missing key");
    }

    void presentsWithArrowKeys()
    {
        Window window;
        window.openExample("Each layer in turn");
        const double usual = window.editor("original")->font().pointSizeF();
        window.press({"F5"});
        for (const char* hidden : {"side", "toolBar", "pasteOutput", "details"})
            QVERIFY2(!window.find(hidden)->isVisible(), hidden);
        QTRY_VERIFY(window.editor("original")->font().pointSizeF() > usual);
        for (int i = 0; i < 3; ++i) {
            window.press({"Right"});
            window.settle();
        }
        QCOMPARE(window.steps(), "Original: Syntax, Local: Shape, Call 1: Semantic, Call 2: Review");
        QVERIFY(window.find("details")->isVisible() && !window.find("runAgain")->isVisible());
        QVERIFY(window->minimumSizeHint().width() <= 1280 && window->minimumSizeHint().height() <= 720);
        window.press({"Esc"});
        QVERIFY(window.find("side")->isVisible() && window.find("runAgain")->isVisible());
    }

    void allThreePagesHaveSomethingToShowAndNamedControls()
    {
        Window window;
        window.press({"Ctrl+2"});
        window.click("openSampleLog");
        QTRY_VERIFY(window.rows("groups").size() > 3);
        // With a log open, the page starts at Set up, and the sample's results are a tab away.
        window.press({"Ctrl+3"});
        QTRY_VERIFY(window.find<QTabWidget>("compareTabs")->isTabEnabled(1));
        QCOMPARE(window.find<QTabWidget>("compareTabs")->currentIndex(), 0);
        window.clickTab("compareTabs", 1);
        QTRY_VERIFY(window.rows("summary").size() > 2);
        window.clickTab("side", 1);
        window.clickTab("side", 2);
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            const bool control = widget->inherits("QAbstractSpinBox") || widget->inherits("QComboBox") ||
                                 widget->inherits("QPlainTextEdit") || widget->inherits("QTreeView") ||
                                 widget->inherits("QTableView");
            QVERIFY2(!control || !widget->accessibleName().isEmpty(), widget->metaObject()->className());
        }
        QVERIFY(window->minimumSizeHint().width() <= 1280 && window->minimumSizeHint().height() <= 720);
    }

    void unsavedEditsComeBack()
    {
        {
            Window first;
            first.pasteOutput("[1, 2");
            QTest::keyClick(first.find("ceiling"), Qt::Key_Up);
        }
        Window second;
        COMPARE_TEXT(second.editor("original")->text(), "[1, 2");
        QVERIFY(second->session().recipe().ceiling == 3 && second->isWindowModified());
    }

    void asksBeforeOverwritingAChangeOnDiskOrDiscardingEdits()
    {
        const QString path = m_sandbox->path("w.mendbench.json");
        store::WorkspaceFile(path).save(workspaceWith("[1]"));
        Window window({path});
        window.pasteOutput("[2]");
        store::WorkspaceFile(path).save(workspaceWith("[3]"));
        Window::answerNextQuestion("Cancel");
        window.press(QKeySequence::Save);
        COMPARE_TEXT(store::WorkspaceFile(path).load().subject.output, "[3]");
        Window::answerNextQuestion("Cancel");
        window.press(QKeySequence::New);
        Window::answerNextQuestion("Overwrite");
        window.press(QKeySequence::Save);
        COMPARE_TEXT(store::WorkspaceFile(path).load().subject.output, "[2]");
        QVERIFY(!window->isWindowModified());
    }

    void setsUpAModelAndKeepsItsKeyOffTheDisk()
    {
        const std::string key = "sk-0123456789abcdef";
        const ModelServer server{{.body = R"({"data": [{"id": "tiny"}]})"}, {ticket("bug")}};
        const ModelServer other{{ticket("bug")}};
        {
            Window window;
            window.press({"Ctrl+M"});
            window.find<QPushButton>("addModel")->menu()->actions().last()->trigger();
            window.type("baseUrl", toQString(server.endpoint().baseUrl));
            window.type("key", toQString(key));
            window.click("listModels");
            QTRY_COMPARE(window.find<QComboBox>("modelName")->currentText(), "tiny");
            window.click("testModel");
            QTRY_VERIFY(window.banner("modelResult").startsWith("It works"));
            window.type("temperature", "hot");
            window.click("saveModels");
            VERIFY_CONTAINS(window.banner("modelResult"), "Temperature must be a number");
            window.type("temperature", "0,5");
            window.click("saveModels");
            window.pasteOutput(ticket("urgent"));
            window.press({"Ctrl+R"});
            window.settle();
            VERIFY_CONTAINS(server.received().at(2).headers, key);
            VERIFY_CONTAINS(server.received()[2].body, R"("temperature":0.5)");

            window.press({"Ctrl+M"});
            window.type("baseUrl", toQString(other.endpoint().baseUrl));
            window.click("saveModels");
            window.click("runAgain");
            window.settle();
            QVERIFY(!other.received().at(0).headers.contains(key));
        }
        QVERIFY(m_sandbox->everything().contains("tiny") && !m_sandbox->everything().contains(key.c_str()));
    }

    void reopensExportsAndDeletesARunFromTheHistory()
    {
        const ModelServer server{{ticket("bug")}};
        QCOMPARE(runCli(QStringList{"repair", "-", "--schema", m_sandbox->write("s.json", store::defaultSchema())} +
                            server.options(),
                        ticket("urgent"))
                     .status,
                 1);
        Window window;
        window.press({"Ctrl+H"});
        window.click("openRun");
        window.settle();
        QCOMPARE(window.steps(), "Original: Semantic, Call 1: Review");
        window.press({"Ctrl+H"});
        QTRY_COMPARE(window.rows("history").size(), 1);
        window.find<ui::HistoryDialog>({})->exportTo(m_sandbox->path("runs.jsonl"));
        QTRY_VERIFY(QFile::exists(m_sandbox->path("runs.jsonl")));
        Window::answerNextQuestion("Delete");
        window.click("deleteRuns");
        QTRY_VERIFY(window.rows("history").isEmpty());
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
