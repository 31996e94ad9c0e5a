#include "support/window.h"
#include "ui/compare/compare_page.h"
#include "ui/logs/logs_page.h"
#include "ui/repair/repair_page.h"

using namespace mendbench;
using namespace mendbench::testing;

/// Switching pages, editing the schema, starting afresh and closing the window, each in the middle of every long job.
class InterruptionTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

    QString writeLog(int records) const
    {
        std::string text;
        for (int i = 0; i < records; ++i)
            text += json::concat(R"({"output": )", json::quote(ticket("urgent", std::to_string(i))), "}\n");
        return m_sandbox->write("log.jsonl", text);
    }

    static ui::LogController& logs(const Window& window) { return window.find<ui::LogsPage>({})->controller(); }

    static bool waitFor(const std::function<bool()>& done) { return QTest::qWaitFor(done, 60'000); }

    /// Returns whether the job is under way.
    bool start(const QString& job, Window& window, const ModelServer& server) const
    {
        const auto called = [&] { return server.count() > 0; };
        const bool isLong = job == "reading" || job == "searching" || job == "exporting";
        if (job == "judging") {
            window.paste("original", "[" + json::joined(std::vector(3000, ticket("urgent")), ",") + ",]");
            return !window->repairPage().controller().isFresh();
        }
        if (job == "calling") {
            window.pasteOutput(ticket("urgent"));
            window.press({"Ctrl+R"});
            return waitFor(called);
        }
        window.drop(writeLog(isLong ? 20'000 : 20));
        if (job == "reading")
            return logs(window).isReading();
        if (!waitFor([&] { return logs(window).isIdle(); }))
            return false;
        if (job == "searching") {
            window.type("search", "7");
            return !logs(window).isIdle();
        }
        if (job == "exporting") {
            window->logsPage().exportRecords(m_sandbox->path("records.csv"));
            return window->logsPage().canStop();
        }
        if (job == "comparing") {
            window.press({"Ctrl+3"});

            window.click("startComparison");
        } else {
            window.click("repairRecords");
            window.click("startBatch");
        }
        return waitFor(called);
    }

private slots:
    void init() { m_sandbox.emplace(); }

    void survives_data()
    {
        QTest::addColumn<QString>("job");
        QTest::addColumn<QString>("interruption");
        for (const char* job : {"judging", "calling", "reading", "searching", "exporting", "batch", "comparing"}) {
            for (const char* interruption : {"pages and schema", "new workspace", "close"})
                QTest::addRow("%s, %s", job, interruption) << job << interruption;
        }
    }

    void survives()
    {
        QFETCH(QString, job);
        QFETCH(QString, interruption);
        const ModelServer server{{.text = "{", .stall = true}};
        std::optional<Window> window(std::in_place);
        window->use(server);
        QVERIFY(start(job, *window, server));

        if (interruption == "pages and schema") {
            for (const char* keys : {"Ctrl+3", "Ctrl+1", "Ctrl+2"})
                window->press({keys});
            window->click("showJson");
            window->paste("schema", "{}");
            QVERIFY(waitFor([&] {
                return logs(*window).isIdle() && (*window)->findChild<ui::RepairPage*>()->controller().isFresh();
            }));
            if (const ui::ViewPtr& view = logs(*window).view())
                QCOMPARE(view->index->tally.count(schema::Verdict::Valid), view->index->rows.size());
            else
                QVERIFY(window->steps().contains("Valid"));
        } else if (interruption == "new workspace") {
            Window::answerNextQuestion("Discard");
            window->press(QKeySequence::New);
            window->settle();
            QCOMPARE(window->steps(), "(Original: empty)");
        }
        QVERIFY((*window)->close());
        window.reset();
        // A job that outlived its window would go on to the next call.
        QVERIFY(server.count() <= 4);
    }
};

QTEST_MAIN(InterruptionTest)
#include "interruption_test.moc"
