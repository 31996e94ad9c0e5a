#include "compare/figures.h"
#include "store/drafts.h"
#include "store/history.h"
#include "store/model_settings.h"
#include "store/saved_comparison.h"
#include "support/testing.h"

#include <QProcess>

#include <csignal>
#include <iostream>
#include <sys/resource.h>
#include <thread>

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::store;

namespace {

QString sample(const QString& name)
{
    return sourcePath("tests/store/samples/" + name);
}

void saveRun(History& history, const QString& id, size_t size = 10)
{
    repair::Run run({id.toStdString(), {}, ticket("urgent", std::string(size, 'x'))},
                    repair::CompiledRecipe(ticketRecipe()));
    run.accept(nextRequest(run), {ticket("bug", std::string(size, 'x'))});
    history.saveRun(id.toStdString(), run);
}

} // namespace

class StoreTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    /// As the child of survivesBeingKilled(), it saves for ever and prints the number of each finished save.
    void initTestCase()
    {
        const QString folder = qEnvironmentVariable("SAVE_FOR_EVER_IN");
        History history(folder + "/history.sqlite");
        for (int number = qEnvironmentVariableIntValue("FIRST_SAVE"); !folder.isEmpty(); ++number) {
            WorkspaceFile(folder + "/workspace.json")
                .save(workspaceWith(std::to_string(number) + std::string(100'000, ' ')));
            saveRun(history, QString::number(number), 2000);
            std::cerr << std::to_string(number) + '\n';
        }
    }

    void aWorkspaceComesBackWholeAndCanBeMoved()
    {
        Workspace workspace{
            .recipe = {.schemaFiles = {{"cat.json", "{}"}}, .rules = {{"/a", "value > 1", "m"}}, .ceiling = 4},
            .subject = {.input = "Why?", .output = "خطا\n", .truncated = true, .time = 5, .fields = "{}"},
            .keptCases = {{.id = "one", .output = "{", .expected = "{}"}},
            .logs = {m_sandbox.path("one/logs/a.jsonl")},
            .logFields = {{"output", "text"}}};
        workspace.usePrompt({"mine", "a\r\n{{output}}\n"});
        const std::string text = serialise(workspace, m_sandbox.path("one/w.json"));
        QVERIFY(parseWorkspace(text, m_sandbox.path("one/w.json")) == workspace);
        QCOMPARE(parseWorkspace(text, m_sandbox.path("two/w.json")).logs,
                 QStringList{m_sandbox.path("two/logs/a.jsonl")});
    }

    void refusesADamagedOrNewerWorkspace()
    {
        const std::map<std::string, QString> reasons{
            {R"({"mendbench_workspace": 1, "sch)", "cut off"},
            {R"({"mendbench_workspace": 3})", "newer Mendbench"},
            {R"({"mendbench_workspace": 1, "schema": 3})", "damaged"},
            {R"({"mendbench_workspace": 1, "schema": "", "ceiling": 99})", "from 0 to 10"}};
        for (const auto& [text, reason] : reasons) {
            const QString path = m_sandbox.write("bad.json", text);
            const Finished refused = runCli({"check", "-", "--workspace", path});
            VERIFY_CONTAINS(refused.err, reason);
            COMPARE_TEXT(system::readTextFile(path), text);
        }
    }

    void noticesAChangeOnDisk()
    {
        WorkspaceFile file(m_sandbox.path("watched.json"));
        file.save({});
        QVERIFY(!file.changedOnDisk());
        m_sandbox.append("watched.json", " ");
        QVERIFY(file.changedOnDisk());
    }

    void eachWindowHasItsOwnDraft()
    {
        {
            const DraftSlot first;
            const DraftSlot second;
            first.save({workspaceWith("unsaved"), {}, true});
            QVERIFY(!second.load());
            second.save({workspaceWith("saved"), {}, false});
        }
        COMPARE_TEXT(DraftSlot(true).load()->workspace.subject.output, "saved");
        COMPARE_TEXT(DraftSlot().load()->workspace.subject.output, "unsaved");
    }

    void aDraftThatKeepsEndingTheProgramIsSetAside()
    {
        const Sandbox home;
        DraftSlot().save({workspaceWith("heavy"), {}, true});
        for (int start = 0; start < 4; ++start) {
            const DraftSlot slot;
            QVERIFY(slot.load());
            if (start < 2)
                slot.confirmLoaded();
        }
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, DraftSlot().load());
        QVERIFY(!DraftSlot().load());
        const QFileInfoList kept = QDir(home.path("data/mendbench/drafts")).entryInfoList({"*.workspace"});
        COMPARE_TEXT(WorkspaceFile(kept.at(0).filePath()).load().subject.output, "heavy");
    }

    void theHistoryIsPrivateAndShared()
    {
        const QString path = m_sandbox.path("shared.sqlite");
        {
            std::vector<std::jthread> writers;
            writers.reserve(3);
            for (const char* name : {"a", "b", "c"}) {
                writers.emplace_back([&path, name] {
                    History history(path);
                    for (int i = 0; i < 30; ++i)
                        saveRun(history, name + QString::number(i));
                });
            }
        }
        History history(path);
        QCOMPARE(history.runs().size(), 90U);
        history.deleteRuns({"a1"});
        QCOMPARE(history.runs("\"A1").size(), 10U);
        QCOMPARE(history.loadRun("b7").replay().result().outcome, repair::Outcome::Review);
        for (const QString& file : {path, QString(path + "-wal")})
            QCOMPARE(QFile::permissions(file) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
    }

    void opensEveryVersionOneSample()
    {
        Workspace workspace = WorkspaceFile(sample("workspace-1.json")).load();
        const repair::Prompt mine{"mine", "Fix:\n{{output}}"};
        const Workspace whole{.recipe = {.schema = "{\n  \"type\": \"array\"\n}",
                                         .rules = {{"/*", "value > 0", "it must be positive"}},
                                         .prompt = mine,
                                         .ceiling = 3,
                                         .mendLocally = false},
                              .schemaVersions = {{"v1", "{}"}},
                              .prompts = {mine},
                              .subject = {.output = "[1,"},
                              .keptCases = {{.id = "Output 1", .output = "[0]"}},
                              .logs = {sample("logs/today.csv")},
                              .logFields = {{"output", "reply"}}};
        QVERIFY(workspace.withheld.rules);
        trust(workspace);
        QVERIFY(workspace == whole);
        QCOMPARE(parseSavedRun(system::readTextFile(sample("run-1.json")), {}).replay().result().outcome,
                 repair::Outcome::Review);
        QCOMPARE(figuresOf(parseComparison(system::readTextFile(sample("comparison-1.json")), {}), 0, 1).usable, 1U);
        QCOMPARE(loadEndpoints(sample("models-1.json")).at(0).maxTokens, 200);
        const Sandbox home;
        home.write("data/mendbench/drafts/a.json", system::readTextFile(sample("draft-1.json")));
        COMPARE_TEXT(DraftSlot().load()->workspace.subject.output, "[1,");
        History history(home.write("history.sqlite", system::readTextFile(sample("history-1.sqlite"))));
        QCOMPARE(history.loadRun(history.runs().at(0).id).turns.size(), 1U);
        QCOMPARE(history.loadComparison(history.comparisons().at(0).id).doneCount(), 2U);
    }

    void aVersionOneHistoryKeepsItsReferencesAndCachedReplies()
    {
        const Sandbox home;
        home.write("data/mendbench/history.sqlite", system::readTextFile(sample("history-1-with-references.sqlite")));
        History history;
        QCOMPARE(history.runs().at(0).outcome, "review");
        QCOMPARE(history.loadRun(history.runs().at(0).id).replay().result().outcome, repair::Outcome::Review);
        QCOMPARE(figuresOf(history.loadComparison(history.comparisons().at(0).id), 0, 1).usable, 1U);
        // A reply answers only its own prompt, so the error is worded as that version did.
        const std::string wording = "Schema: {{schema}}\n\nThis JSON is wrong:\n{{output}}\n\n"
                                    R"(semantic: /category is "urgent"; expected one of "bug", "idea")"
                                    "\n\nWrite the corrected JSON on one line, with the other values unchanged.";
        // With a budget of no calls, the answer can come only from the cache.
        const Finished cached =
            runCli({"repair", "--log", home.write("log.jsonl", R"({"id":"a","output":"{\"category\": \"urgent\"}"})"),
                    "--schema", home.write("s.json", R"({"properties": {"category": {"enum": ["bug", "idea"]}}})"),
                    "--base-url", "http://127.0.0.1:18434/v1", "--model", "scripted", "--budget-calls", "0", "--prompt",
                    home.write("prompt.txt", wording)});
        QCOMPARE(cached.out, "a: review\n");
    }

    void aRunReopensWithoutTheFilesThatItsSchemaRefersTo()
    {
        History history(m_sandbox.path("references.sqlite"));
        {
            const QTemporaryDir folder;
            system::writeFile(folder.filePath("cat.json"), R"({"type": "integer"})");
            const repair::CompiledRecipe recipe({.schema = R"({"items": {"$ref": "cat.json"}})"},
                                                {{folder.path().toStdString()}});
            history.saveRun("a", {{.output = R"(["5"])"}, recipe});
        }
        QCOMPARE(history.loadRun("a").replay().result().outcome, repair::Outcome::Repaired);
    }

    void aFullDiskLosesNothingThatWasSaved()
    {
        WorkspaceFile file(m_sandbox.path("full.json"));
        History history(m_sandbox.path("full.sqlite"));
        file.save(workspaceWith("kept"));
        saveRun(history, "kept");
        // A limit on file size makes writes fail as a full disk does.
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{100'000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
        for (const size_t size : {100'000, 300'000}) {
            QString cause;
            try {
                file.save(workspaceWith(std::string(size, 'x')));
            } catch (const std::runtime_error& error) {
                cause = error.what();
            }
            QVERIFY2(cause.contains("no room") || cause.contains("too large"), qPrintable(cause));
        }
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, saveRun(history, "lost", 300'000));
        COMPARE_TEXT(file.load().subject.output, "kept");
        QCOMPARE(history.runs().size(), 1U);
    }

    void survivesBeingKilled()
    {
        const Sandbox folder;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SAVE_FOR_EVER_IN", folder.path());
        for (int kill = 0, next = 0; kill < 100; ++kill) {
            QProcess child;
            environment.insert("FIRST_SAVE", QString::number(next));
            environment.insert("TMPDIR", folder.path());
            child.setProcessEnvironment(environment);
            child.setReadChannel(QProcess::StandardError);
            child.start(QCoreApplication::applicationFilePath(), {"noticesAChangeOnDisk"});
            QVERIFY(child.waitForReadyRead());
            QThread::usleep(kill * 97);
            child.kill();
            child.waitForFinished();
            const int reported = child.readAll().trimmed().split('\n').last().toInt();
            QVERIFY(reported >= next);
            QVERIFY(std::stoi(WorkspaceFile(folder.path("workspace.json")).load().subject.output) >= reported);
            History history(folder.path("history.sqlite"));
            QVERIFY(std::ssize(history.runs({}, INT_MAX)) > reported);
            QCOMPARE(history.loadRun(QString::number(reported)).turns.size(), 1U);
            next = reported + 1;
        }
    }
};

QTEST_GUILESS_MAIN(StoreTest)
#include "store_test.moc"
