#include "support/window.h"
#include "ui/logs/logs_page.h"
#include "ui/repair/repair_page.h"
#include "ui/repair/step_strip.h"

#include <QAbstractButton>
#include <QApplication>
#include <QMessageBox>
#include <QTabBar>
#include <QTableView>

#include <random>

using namespace mendbench;
using namespace mendbench::testing;

namespace {

const std::vector<std::string>& awkwardOutputs()
{
    static const std::vector<std::string> outputs{"",
                                                  " \n",
                                                  "still nothing",
                                                  R"({"x":1})",
                                                  "[",
                                                  "null",
                                                  "```json\n" + ticket("urgent", "خطا 😀") + "\n```",
                                                  ticket("bug"),
                                                  ticket("qeustion"),
                                                  R"({"category": "bug", "summary": "Export st)",
                                                  R"({"category": "bug", "category": 1, "": {"a/b": []}})",
                                                  std::string(300, '[')};
    return outputs;
}

/// Uses the window at random, with real key and mouse events.
class RandomUser {
public:
    RandomUser(Window& window, unsigned seed)
        : m_window(window)
        , m_random(seed)
    {
        QObject::connect(&m_answering, &QTimer::timeout, [this] { answerDialog(); });
        m_answering.start(5);
    }

    void openRecord(int row)
    {
        m_window.press({"Ctrl+2"});
        auto* table = m_window.find<QTableView>("records");
        if (!QTest::qWaitFor([&] { return m_window.find<ui::LogsPage>({})->controller().isIdle(); }, 30'000) ||
            table->model()->rowCount() == 0)
            return;
        const QModelIndex cell = table->model()->index(row % table->model()->rowCount(), 1);
        table->scrollTo(cell);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(cell).center());
        QTest::keyClick(table, Qt::Key_Return);
    }

    void act()
    {
        static const QStringList shortcuts{
            "Ctrl+R", "Ctrl+T", "Ctrl+Shift+R", "Ctrl+]",       "Ctrl+[",       "Ctrl+Z", "Ctrl+Y",
            "Ctrl+1", "Ctrl+1", "Ctrl+3",       "Ctrl+Shift+V", "Ctrl+Shift+C", "F5",     "Esc",
            "Left",   "Right",  "Down",         "Ctrl+4",       "Ctrl+Shift+E", "A",      "W",
            "R",      "C",      "Ctrl+Return",  "Ctrl+5",       "Ctrl+Shift+D"};
        const size_t kind = below(10);
        if (kind == 0)
            openRecord(static_cast<int>(below(1000)));
        else if (kind <= 2)
            m_window.press({shortcuts[static_cast<int>(below(shortcuts.size()))]});
        else if (kind == 3)
            m_window.paste(m_window->findChild<QWidget*>("input") && below(4) == 0 ? "input" : "original",
                           awkwardOutputs()[below(awkwardOutputs().size())]);
        else if (kind == 4)
            m_window.clickStep(below(m_window.find<ui::StepStrip>("steps")->chips().size()));
        else
            useAControl();
        QCoreApplication::processEvents();
        // Some actions land while the last one is still being judged.
        if (below(2) == 0)
            m_window.settle();
    }

private:
    size_t below(size_t end) { return m_random() % std::max<size_t>(end, 1); }

    void useAControl()
    {
        QList<QWidget*> controls = m_window->findChild<ui::RepairPage*>()->findChildren<QWidget*>();
        controls.removeIf([](const QWidget* widget) {
            const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QTabBar") ||
                                   widget->inherits("QTreeView") || widget->inherits("QPlainTextEdit");
            return !isControl || !widget->isVisible() || widget->objectName() == "chooseModel";
        });
        if (controls.isEmpty())
            return m_window.press({"Ctrl+1"});
        QWidget* control = controls[static_cast<int>(below(controls.size()))];
        auto* area = qobject_cast<QAbstractScrollArea*>(control);
        QWidget* surface = area ? area->viewport() : control;
        const QPoint point(static_cast<int>(below(surface->width())),
                           static_cast<int>(below(std::min(surface->height(), 60))));
        QTest::mouseClick(surface, Qt::LeftButton, {}, point);
        if (area)
            QTest::keyClick(area, std::array{Qt::Key_Space, Qt::Key_Backspace, Qt::Key_Return}.at(below(3)));
    }

    void answerDialog()
    {
        if (QWidget* popup = QApplication::activePopupWidget())
            popup->close();
        else if (const auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            question->buttons()[static_cast<int>(below(question->buttons().size()))]->click();
        else if (QWidget* dialog = QApplication::activeModalWidget())
            dialog->close();
    }

    Window& m_window;
    std::mt19937 m_random;
    QTimer m_answering;
};

std::string attempt(const std::string& id, int number, const std::string& output)
{
    return json::concat(R"({"id": )", json::quote(id), R"(, "attempt": )", std::to_string(number), R"(, "output": )",
                        json::quote(output), "}\n");
}

} // namespace

/// Run it under AddressSanitizer too; MENDBENCH_SEEDS asks for more rounds.
class RandomUseTest : public QObject {
    Q_OBJECT

private slots:
    void aChainThatStartsEmptyShowsEveryStep()
    {
        const Sandbox sandbox;
        Window window({sandbox.write("chain.jsonl", attempt("a", 1, "") + attempt("a", 2, "still nothing") +
                                                        attempt("a", 3, R"({"x":1})"))});
        RandomUser user(window, 0);
        for (int row = 0; row < 3; ++row) {
            user.openRecord(row);
            window.settle();
            QCOMPARE(window.steps(), "Original: Syntax, Call 1: Syntax, Call 2: Shape");
        }
    }

    void theWindowShowsTheRunWhateverIsDone_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= std::max(3, qEnvironmentVariableIntValue("MENDBENCH_SEEDS")); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void theWindowShowsTheRunWhateverIsDone()
    {
        QFETCH(int, seed);
        const Sandbox sandbox;
        const std::vector<std::string>& outputs = awkwardOutputs();
        std::string log = "not a record\n";
        for (size_t chain = 0; chain < outputs.size(); ++chain) {
            for (int number = 0; number <= static_cast<int>(chain + seed) % 4; ++number)
                log += attempt(std::to_string(chain), number + 1,
                               outputs[(chain + size_t{1} * number * seed) % outputs.size()]);
        }
        const ModelServer server([&](size_t number, const std::string&) {
            return Answer{outputs[(number * 5 + seed) % outputs.size()], number % 7 == 6 ? 400 : 200};
        });
        Window window({sandbox.write("awkward.jsonl", log)});
        window.use(server);
        RandomUser user(window, seed);
        for (int action = 0; action < 300; ++action) {
            user.act();
            if (action % 10 != 0)
                continue;
            window.settle();
            const repair::Run& run = window->findChild<ui::RepairPage*>()->controller().analysis()->run;
            COMPARE_TEXT(run.original(), window->session().repairDesk().workspace().subject.output);
            QVERIFY(window.find<ui::StepStrip>("steps")->chips().size() >= run.steps().size());
        }
    }
};

QTEST_MAIN(RandomUseTest)
#include "random_use_test.moc"
