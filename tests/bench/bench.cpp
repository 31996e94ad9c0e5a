// Times each feature beside a plain baseline, in one run, and prints a Markdown table.
// Usage: mendbench-bench [SEED [PART...]], with parts among start, logs, typing, diff, huge and calls.
// With no display it draws off screen.

#include "support/window.h"
#include "ui/compare/compare_page.h"
#include "ui/logs/logs_page.h"
#include "ui/repair/diff_view.h"
#include "ui/repair/repair_page.h"
#include "json/diff.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QScrollBar>
#include <QTableView>

#include <fstream>
#include <malloc.h>
#include <print>
#include <random>

using namespace mendbench;
using namespace mendbench::testing;
using json::concat;

namespace {

using Action = std::function<void()>;

double milliseconds(const Action& action)
{
    QElapsedTimer clock;
    clock.start();
    action();
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

double median(int rounds, const std::function<double()>& measure)
{
    std::vector<double> times(rounds);
    std::ranges::generate(times, measure);
    std::ranges::sort(times);
    return times[rounds / 2];
}

double medianTime(int rounds, const Action& action)
{
    return median(rounds, [&] { return milliseconds(action); });
}

/// Runs the event loop until something is so, and returns the longest that one turn of it took.
double spinUntil(const std::function<bool()>& done)
{
    double stall = 0;
    for (; !done(); QThread::usleep(200))
        stall = std::max(stall, milliseconds([] { QCoreApplication::processEvents(); }));
    return stall;
}

double spinFor(int duration)
{
    return spinUntil([deadline = QDeadlineTimer(duration)] { return deadline.hasExpired(); });
}

void report(const QString& work, double time, const QString& baselineName = {}, double baseline = 0, double stall = 0)
{
    const auto shown = [](double value) {
        return value > 0 ? QString::number(value, 'f', value < 20 ? 1 : 0) + " ms" : QString();
    };
    const QString against = baseline > 0 ? QString("%1 × %2 (%3)")
                                               .arg(time / baseline, 0, 'f', time < baseline / 10 ? 3 : 2)
                                               .arg(baselineName, shown(baseline))
                                         : QString();
    std::println("| {} | {} | {} | {} |", qPrintable(work), qPrintable(shown(time)), qPrintable(against),
                 qPrintable(shown(stall)));
    std::fflush(stdout);
}

std::string sentence(std::mt19937& random)
{
    constexpr std::array words = {"login",  "export", "timeout",   "invoice", "after", "when",
                                  "cannot", "naïve",  "\"draft\"", "خطا",     "ભૂલ"};
    std::vector<std::string> chosen(6 + random() % 18);
    std::ranges::generate(chosen, [&] { return words[random() % words.size()]; });
    return json::joined(chosen, " ");
}

std::string outputOfSize(std::mt19937& random, size_t size, bool indented)
{
    std::string text = "[";
    while (text.size() < size)
        text += concat(R"({"id": )", std::to_string(random()), R"(, "note": )", json::quote(sentence(random)), "}, ");
    const json::OwnedDocument document(text + "null]");
    return indented ? json::pretty(document.root()) : std::string(document.text());
}

/// A fifth of the records fail, in five ways.
QString writeLog(const Sandbox& sandbox, std::mt19937& random, int records)
{
    const QString path = sandbox.path(QString("log-%1.jsonl").arg(records));
    system::writeFile(path, [&](const system::Sink& write) {
        for (int i = 0; i < records; ++i) {
            const std::string good = ticket("bug", sentence(random));
            const std::array faulty{"```json\n" + good + "\n```", good.substr(0, 30),
                                    good.substr(0, good.size() - 1) + ",}", ticket("urgent", sentence(random)),
                                    std::string("{}")};
            const size_t kind = random() % 25;
            write(concat(R"({"id": "r)", std::to_string(i), R"(", "model": "m)", std::to_string(random() % 3),
                         R"(", "output": )", json::quote(kind < faulty.size() ? faulty[kind] : good), "}\n"));
        }
    });
    return path;
}

double megabytesOf(const char* statusField)
{
    return toQString(system::readTextFile("/proc/self/status")).section(statusField, 1).section("kB", 0, 0).toDouble() /
           1024;
}

double privateMegabytes()
{
    return megabytesOf("RssAnon:");
}

void timeLog(const Sandbox& sandbox, std::mt19937& random, int records)
{
    const QString log = writeLog(sandbox, random, records);
    const QString size = ui::number(records) + " records";
    const auto timeCheck = [&](const char* mode) {
        return medianTime(3, [&] {
            QProcess check;
            check.setStandardOutputFile(QProcess::nullDevice());
            check.start(cliPath(), {"check", "--log", log, "--schema",
                                    sandbox.write("schema.json", store::defaultSchema()), mode});
            check.waitForFinished(-1);
        });
    };
    const double summary = timeCheck("--summary");
    report("`check --summary`, " + size, summary);
    report("`check --json`, " + size, timeCheck("--json"), "the summary", summary);

    Window window;
    window->session().reset();
    const ui::LogController& logs = window->logsPage().controller();
    spinFor(100);
    double stall = 0;
    const auto timeUntilIdle = [&](const Action& start) {
        return milliseconds([&] {
            stall = milliseconds(start);
            stall = std::max(stall, spinUntil([&] { return logs.isIdle(); }));
        });
    };
    const double firstRows = milliseconds([&] {
        stall = milliseconds([&] { window.drop(log); });
        stall = std::max(stall, spinUntil([&] { return logs.view() != nullptr; }));
    });
    const auto timeUntil = [&](const std::function<bool()>& done) {
        return milliseconds([&] { stall = std::max(stall, spinUntil(done)); });
    };
    const double judged = firstRows + timeUntil([&] { return logs.view()->index->progress >= 1; });
    const double opening = judged + timeUntil([&] { return logs.isIdle(); });
    report("First rows in the window, " + size, firstRows);
    report("All judged in the window, " + size, judged, "the summary", summary);
    report(QString("With their fields ranked, %1 (%2 MB private)").arg(size).arg(privateMegabytes(), 0, 'f', 0),
           opening, "the summary", summary, stall);
    const double again = timeUntilIdle([&] { window->session().setSchema({}, store::defaultSchema() + " "); });
    report(QString("Judged again after a schema edit, %1 (%2 MB private)").arg(size).arg(privateMegabytes(), 0, 'f', 0),
           again, "the summary", summary, stall);
    for (const auto& [name, query] :
         std::map<QString, logs::Query>{{"Sorting by model", {.sortKey = logs::SortKey::Model}},
                                        {"Searching the text", {.text = "naïve after"}}}) {
        const double time = timeUntilIdle([&, &wanted = query] { window->logsPage().controller().setQuery(wanted); });
        report(name + ", " + size, time, {}, 0, stall);
    }
    window->logsPage().controller().setQuery({});
    spinUntil([&] { return logs.isIdle(); });
    report("Exporting, " + size, milliseconds([&] {
               window->logsPage().exportRecords(sandbox.path("export.jsonl"));
               stall = spinUntil([&] { return window.banner("message").startsWith("Exported"); });
           }),
           "the summary", summary);
    QScrollBar* bar = window.find<QTableView>("records")->verticalScrollBar();
    report("Scrolling to a random row, " + size, medianTime(21, [&] {
               bar->setValue(static_cast<int>(random() % bar->maximum()));
               QCoreApplication::processEvents();
           }));
}

double timeKeystrokes(QPlainTextEdit& editor, const Action& afterEach)
{
    QTextCursor cursor = editor.textCursor();
    cursor.setPosition(
        static_cast<int>(editor.toPlainText().indexOf("login", editor.document()->characterCount() / 2)));
    editor.setTextCursor(cursor);
    editor.setFocus();
    spinFor(600);
    return median(11, [&] {
        const double time = milliseconds([&] {
            QTest::keyClick(&editor, 'x');
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        });
        afterEach();
        return time;
    });
}

void timeTyping(std::mt19937& random, const QString& size, size_t bytes, bool indented)
{
    const std::string text = outputOfSize(random, bytes, indented);
    const QString input = size + (indented ? " indented" : " on one line");
    Window window;
    window->session().reset({{.schema = R"({"items": {"type": ["object", "null"], "required": ["id"]}})"}});
    const ui::RunController& controller = window->repairPage().controller();
    const double pasting = milliseconds([&] { window->repairPage().openOutput(text); });
    std::vector<double> marking;
    double stall = 0;
    const double typing = timeKeystrokes(*window.editor("original"), [&] {
        marking.push_back(
            milliseconds([&] { stall = std::max(stall, spinUntil([&] { return controller.isFresh(); })); }));
        stall = std::max(stall, spinFor(80));
    });
    QPlainTextEdit bare;
    bare.setFont(ui::codeFont());
    bare.resize(window.editor("original")->size());
    bare.show();
    report("Pasting " + input, pasting, "a bare QPlainTextEdit",
           milliseconds([&] { bare.setPlainText(toQString(text)); }), pasting);
    report("Keystroke to repaint, " + input, typing, "a bare QPlainTextEdit",
           timeKeystrokes(bare, [] { spinFor(80); }));
    std::ranges::sort(marking);
    report("Keystroke to fresh marks, " + input, typing + marking[marking.size() / 2], {}, 0, stall);
}

void timeComparing(std::mt19937& random, const QString& size, size_t bytes, bool indented)
{
    const std::string before = outputOfSize(random, bytes, indented);
    const std::string alike = toQString(before).replace("login login login", "login").toStdString();
    for (const auto& [kind, after] :
         std::map<QString, std::string>{{"alike", alike}, {"unrelated", outputOfSize(random, bytes, indented)}}) {
        const double time = medianTime(3, [&, &other = after] {
            json::diffWords(before, other, false);
            repair::listChanges(before, other, {});
        });
        ui::DiffView view({});
        view.show();
        spinFor(100);
        view.compare(before, after);
        const auto* shown = view.findChild<ui::CodeEditor*>("diffAfter");
        const double stall = spinUntil([shown] { return !shown->text().empty(); });
        report(QString("Diff and Changes, %1 %2, %3").arg(size, indented ? "indented" : "on one line", kind), time, {},
               0, std::max(stall, spinFor(500)));
    }
}

/// From opening a fenced output until its diff is shown. The peak of memory is the whole program's.
void timeHugeOutput(const Sandbox& sandbox, std::mt19937& random, size_t megabytes, bool indented)
{
    const QString path = sandbox.write(
        "huge.txt",
        concat("```json\n", outputOfSize(random, megabytes * (indented ? 890'000 : 1'000'000), indented), "\n```"));
    Window window;
    window->session().reset({{.schema = R"({"items": {"type": ["object", "null"], "required": ["id"]}})"}});
    spinFor(200);
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // forgets the peak so far
    double stall = 0;
    const double time = milliseconds([&] {
        stall = milliseconds([&] { window.drop(path); });
        stall = std::max(stall, spinUntil([&] { return window.editor("diffAfter")->text().starts_with("```"); }));
    });
    spinFor(1500);
    report(QString("Opening and mending %1 MB %2 (%3 MB at the peak)")
               .arg(megabytes)
               .arg(indented ? "indented" : "on one line")
               .arg(megabytesOf("VmHWM:"), 0, 'f', 0),
           time, {}, 0, stall);
}

void timeCalls(const Sandbox& sandbox)
{
    constexpr int calls = 1000;
    constexpr int parallel = 16;
    const ModelServer server{{.text = ticket("bug"), .delayMilliseconds = 50}};
    std::string log;
    for (int i = 0; i < calls; ++i)
        log += concat(R"({"output": )", json::quote(ticket(std::to_string(i))), "}\n");
    Window window({sandbox.write("failures.jsonl", log)});
    window.use(server);
    const ui::ComparePage& page = window->comparePage();
    window.click("removeVariant2");
    window.type("caseSample", QString::number(calls));
    window.type("parallel", QString::number(parallel));
    spinUntil([&] { return page.canRun(); });
    double stall = 0;
    const double time = milliseconds([&] {
        stall = milliseconds([&] { window.click("startComparison"); });
        stall = std::max(stall, spinUntil([&] { return server.count() > 0; }));
        stall = std::max(stall, spinUntil([&] { return !page.canStop(); }));
    });
    report(ui::number(static_cast<qint64>(server.count())) + " calls of 50 ms, 16 at a time, on the Compare page", time,
           "the ideal", 50.0 * calls / parallel, stall);
}

void timeStart()
{
    const auto timeOf = [](const char* program) {
        return medianTime(15, [program] { runProgram(QApplication::applicationDirPath() + "/tests/" + program, {}); });
    };
    report("Start to first paint", timeOf("paint_mendbench"), "an empty Qt window", timeOf("paint_empty"));
}

} // namespace

int main(int argc, char** argv)
{
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    mallopt(M_MMAP_THRESHOLD, 2 << 20); // as the window's own main() does
    const QApplication application(argc, argv);
    const QStringList parts = QApplication::arguments().mid(2);
    const auto wanted = [&](const char* part) { return parts.isEmpty() || parts.contains(part); };

    const Sandbox sandbox;
    std::mt19937 random(QApplication::arguments().value(1).toUInt());
    std::println("| Work | Time | Ratio | Longest stall |\n|---|---|---|---|");
    if (wanted("start"))
        timeStart();
    for (const size_t megabytes : wanted("huge") ? std::vector<size_t>{1, 15} : std::vector<size_t>()) {
        timeHugeOutput(sandbox, random, megabytes, false);
        timeHugeOutput(sandbox, random, megabytes, true);
    }
    if (wanted("logs")) {
        timeLog(sandbox, random, 100'000);
        timeLog(sandbox, random, 1'000'000);
    }
    for (const bool indented : wanted("typing") ? std::vector{true, false} : std::vector<bool>()) {
        timeTyping(random, "20 KB", 20'000, indented);
        timeTyping(random, "1 MB", 1'000'000, indented);
    }
    for (const bool indented : wanted("diff") ? std::vector{true, false} : std::vector<bool>()) {
        timeComparing(random, "100 KB", 100'000, indented);
        timeComparing(random, "1 MB", 1'000'000, indented);
    }
    if (wanted("calls"))
        timeCalls(sandbox);
    return 0;
}
