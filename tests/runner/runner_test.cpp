#include "providers/http_model.h"
#include "runner/runner.h"
#include "runner/sample.h"
#include "store/history.h"
#include "support/model_server.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::runner;

namespace {

/// Runs every output against the server, and returns how each ended.
QString runAll(const ModelServer& server, const Settings& settings, const std::vector<std::string>& outputs)
{
    providers::HttpModel model(server.endpoint(), "");
    Runner runner(settings);
    QStringList endings;
    runner.runAll(
        countTo(outputs.size()),
        [&](size_t number) {
            Task task{runOf(outputs[number]), &model, {}, std::to_string(number)};
            return runner.advance(task, {}) == Halt::Finished ? outcomeName(task.run.result().outcome) : "unfinished";
        },
        [&](std::string_view ending) { endings << toQString(ending); }, {});
    return endings.join(' ');
}

} // namespace

class RunnerTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void paysOnceForARequestUnlessToldToAskAfresh()
    {
        const ModelServer server{{.text = ticket("question"), .delayMilliseconds = 20}};
        store::History history(m_sandbox.path("once.sqlite"));
        const std::vector<std::string> twins(2, ticket("qeustion"));
        QCOMPARE(runAll(server, {&history}, twins), "repaired repaired");
        QCOMPARE(server.count(), 1U);
        QCOMPARE(history.runs().size(), 1U);
        runAll(server, {.archive = &history, .cacheLabel = "again"}, twins);
        QCOMPARE(server.count(), 2U);
        runAll(server, {.archive = &history, .reuseReplies = false}, twins);
        QCOMPARE(server.count(), 4U);
    }

    void aSpentBudgetStillGivesWhatIsFree()
    {
        const ModelServer server{{ticket("question")}};
        QCOMPARE(runAll(server, {.budget = {.calls = 1}, .parallel = 1},
                        {ticket("qeustion"), ticket("questoin"), ticket("bug")}),
                 "repaired unfinished valid");
        QCOMPARE(server.count(), 1U);
    }

    void aServerFailureIsNotCached()
    {
        const ModelServer server{{"No", 400}, {ticket("question")}};
        store::History history(m_sandbox.path("failure.sqlite"));
        QCOMPARE(runAll(server, {&history}, {ticket("qeustion")}), "error");
        QCOMPARE(runAll(server, {&history}, {ticket("qeustion")}), "repaired");
    }

    void aBrokenHistoryWarnsOnceAndLosesNoReply()
    {
        const ModelServer server{{ticket("question")}};
        store::History history(m_sandbox.write("broken.sqlite", std::string(5000, 'x')));
        int warnings = 0;
        QCOMPARE(runAll(server, {.archive = &history, .warn = [&](const std::string&) { ++warnings; }},
                        {ticket("qeustion"), ticket("questoin")}),
                 "repaired repaired");
        QCOMPARE(warnings, 1);
    }

    void aSampleFavoursNoItem()
    {
        std::array<int, 10> chosen{};
        for (unsigned seed = 0; seed < 3000; ++seed) {
            Sample<size_t> sample(3, seed);
            for (size_t item = 0; item < chosen.size(); ++item)
                sample.offer(item);
            for (const size_t item : sample.take())
                ++chosen.at(item);
        }
        QVERIFY(std::ranges::min(chosen) > 800 && std::ranges::max(chosen) < 1000);
    }
};

QTEST_GUILESS_MAIN(RunnerTest)
#include "runner_test.moc"
