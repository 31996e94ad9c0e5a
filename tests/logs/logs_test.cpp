#include "logs/export.h"
#include "logs/times.h"
#include "logs/view.h"
#include "repair/run_json.h"
#include "support/testing.h"

#include <QDir>
#include <QStringEncoder>

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::logs;
using json::concat;
using schema::Verdict;

namespace {

/// Each record as "id=output", or "!error".
QString read(const QString& path, const Mapping& mapping = {})
{
    QStringList records;
    for (RecordStream stream(openLog({path}, mapping)); const auto record = stream.next();)
        records << toQString(record->error.empty() ? concat(record->id, "=", record->output) : "!" + record->error);
    return records.join(" | ");
}

std::string line(const std::string& id, const std::string& output, const std::string& more = {})
{
    return concat(R"({"id": ")", id, R"(", "output": )", json::quote(output), more, "}\n");
}

IndexPtr indexOf(const QString& path)
{
    return std::make_shared<const Index>(buildIndex(openLog({path}), repair::CompiledRecipe(ticketRecipe()), {}));
}

} // namespace

class LogsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void anAnswersKeysAreNotTakenForTheLogsFields()
    {
        std::vector<json::OwnedDocument> samples;
        samples.emplace_back(
            R"({"output": "1", "expected": {"model": "T"}, "accept": {"date": "May"}, "meta": {"finish": "stop"}})");
        for (int more = 0; more < 5; ++more)
            samples.emplace_back(
                R"({"output": "1", "expected": {"model": "T"}, "accept": {}, "meta": {"finish": "stop"}})");
        QVERIFY(logs::guessMapping(samples, {}) ==
                (logs::Mapping{{"output", "output"}, {"expected", "expected"}, {"stop", "meta/finish"}}));
    }

    void readsEveryKnownFormat()
    {
        const QString folder = sharedPath("data/logs");
        if (folder.isEmpty())
            QSKIP("The public test data is absent.");
        for (const QFileInfo& file : QDir(folder).entryInfoList({"*-*"})) {
            const IndexPtr index = indexOf(file.filePath());
            QStringList found;
            for (size_t row = 0; row < index->rows.size(); ++row) {
                const Record record = index->record(row);
                QVERIFY2(!record.model.empty() && record.inputTokens && record.outputTokens && !record.unreadableTime,
                         qPrintable(file.fileName()));
                found << toQString(verdictName(index->rows[row].verdict)) + (record.truncated ? "!" : "");
            }
            QCOMPARE(file.fileName() + found.join(' '), file.fileName() + "valid syntax shape semantic syntax! valid");
        }
    }

    void readsFilesAsPeopleSaveThem_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray lines = "{\"id\": \"a\", \"output\": \"[1, 2]\"}\n{\"id\": \"b\", \"output\": \"é\"}";
        const auto row = [](const char* name, const QByteArray& bytes) { QTest::newRow(name) << name << bytes; };
        row("plain.jsonl", lines);
        row("windows.jsonl", "\xEF\xBB\xBF" + QByteArray(lines).replace("\n", "\r\n\r\n"));
        row("utf16.jsonl", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(lines)));
        row("mac.jsonl", QByteArray(lines).replace("\n", "\r"));
        row("list.json", "[\n" + QByteArray(lines).replace("\n", ",\n") + "\n]");
        row("wrapped.json", "{\n\"data\": [" + QByteArray(lines).replace("\n", ",\n") + "]}");
        row("indented.json", QByteArray(lines).replace("{", "{\n  ").replace("}", "\n}"));
        row("python.jsonl", QByteArray(lines).replace("}", ", \"score\": NaN}"));
        row("renamed.jsonl", QByteArray(lines).replace("output", "Completion"));
        row("own.jsonl", QByteArray(lines).replace("\"output", "\"expected_answer\": \"[]\", \"raw_answer"));
        row("quiz.jsonl", QByteArray(lines).replace("\"output", "\"choices\": [\"x\"], \"response"));
        row("plain.csv", "id,output\na,\"[1, 2]\"\nb,é\n");
        row("titled.csv",
            "\xEF\xBB\xBFsep=;\r\nYesterday's outputs;;\r\n;;\r\n ID ;Output;\r\na;[1, 2];\r\n;;\r\nb;é;\r\n");
        row("totalled.csv", "```csv\nid,tokens,output\n-,(count),\na,1,\"[1, 2]\"\nb,2,é\nTotal,3,\n```\n");
        row("pandas.csv", ",id,output\n0,a,\"[1, 2]\"\n1,b,é\n");
        row("tabs.txt", "id\tresponse\na\t[1, 2]\nb\té");
    }

    void readsFilesAsPeopleSaveThem()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        const QString path = m_sandbox.write(name, bytes.toStdString());
        QCOMPARE(read(path), "a=[1, 2] | b=é");
        QCOMPARE(runProgram("gzip", {path}).status, 0);
        QCOMPARE(read(path + ".gz"), "a=[1, 2] | b=é");
    }

    void readsAFolder()
    {
        m_sandbox.write("folder/10.txt", "b");
        m_sandbox.write("folder/9.txt", "a");
        QCOMPARE(read(m_sandbox.path("folder")), "9.txt=a | 10.txt=b");
    }

    void dropsNothingSilently()
    {
        const std::string text =
            concat("oops}\n", line("a", "1"), R"({"id": "b", "error": {"message": "Timed out"}})", "\n",
                   R"({"choices": [{"message": {"content": "2"}}, {"message": {"content": "3"}}], "id": "c"})", "\n",
                   R"({"output": {"n": NaN}})", "\n", R"({"id": "d", "outp)");
        QCOMPARE(
            read(m_sandbox.write("faults.jsonl", text)),
            R"(!line 1: the record is not JSON: "oops}" | a=1 | !line 3: the request failed: Timed out | c#1=2 | c#2=3 | 5={"n": NaN} | !line 6: the record is cut off; it may still be being written)");
        VERIFY_CONTAINS(read(m_sandbox.write("faults.csv", "id,output\na,\"1\n2\"\nb,{1,2}\nc,\"open")),
                        "!line 4: the row has 3 cells but the header has 2; a cell may lack its quotes | !line 5: the "
                        "table ends inside");
        VERIFY_CONTAINS(read(m_sandbox.write("latin.csv", "id,output\na,\xE9\n")), "not UTF-8");
    }

    void asksWhenTheOutputIsUnclear()
    {
        const QString path =
            m_sandbox.write("two.jsonl", R"({"response": "{}", "completion": "[]", "call": {"raw": 7}})");
        QVERIFY_THROWS_EXCEPTION(UnknownFormat, read(path));
        QVERIFY_THROWS_EXCEPTION(UnknownFormat, read(path, {{"output", "absent"}}));
        QCOMPARE(read(path, {{"output", "call.raw"}}), "1=7");
    }

    void readsTimesInTheUsualSpellings()
    {
        for (const char* text : {"1768471200", "1768471200000", "2026-01-15T10:00:00.123Z", "2026-01-15 11:30:00+01:30",
                                 "2026-01-15T05:00:00-0500", "15.01.2026 10:00", "1/15/2026 10:00 AM",
                                 "Thu, 15 Jan 2026 10:00:00 GMT", "Jan 15, 2026 10:00"})
            QCOMPARE(QString(text) + toQString(repair::isoTime(parseTime(text).value_or(0))),
                     QString(text) + "2026-01-15T10:00:00Z");
        QVERIFY(!parseTime("01/02/2026") && !parseTime("soon"));
    }

    void groupsFiltersAndSortsAcrossChunks()
    {
        std::string text;
        for (int i = 0; i < 9000; ++i)
            text += line("r" + std::to_string(i),
                         i % 3 == 0   ? ticket(i % 2 == 0 ? "urgent" : "Bug")
                         : i % 9 == 1 ? "{\"a"
                                      : ticket("bug"),
                         concat(R"(, "model": "m)", std::to_string(i % 2), "\""));
        const IndexPtr index = indexOf(m_sandbox.write("long.jsonl", text));
        const Group& top = index->tally.groups()[index->tally.largestFirst()[0]];
        COMPARE_TEXT(concat(top.title(), ": ", top.commonestValues()),
                     R"(/category: enum: 1500 × "Bug", 1500 × "urgent")");
        QCOMPARE(index->tally.cutOff(), 1000U);
        QCOMPARE(index->mendable, 1500U);
        const View view = makeView(Findings(index, std::make_shared<const Survey>(surveyOf(*index, {}, {}))),
                                   {.group = {{Verdict::Semantic, top.title()}},
                                    .values = {{"model", "m0"}},
                                    .text = "URGENT",
                                    .sortKey = SortKey::Id,
                                    .descending = true},
                                   {}, {});
        QCOMPARE(view.rows.size(), 1500U);
        COMPARE_TEXT(index->record(view.rows[0]).id, "r8994");
        QCOMPARE(index->rows[view.rows[0]].line, 8995U);
    }

    void followsALogThatGrowsOrIsCut()
    {
        const std::string second = line("b", ticket("bug"));
        const QString path = m_sandbox.write("growing.jsonl", line("a", "1") + second.substr(0, 20));
        const IndexPtr before = indexOf(path);
        QCOMPARE(before->tally.count(Verdict::Error), 1U);
        m_sandbox.append("growing.jsonl", second.substr(20));
        QVERIFY(!before->log[0]->wasRewritten(before->ends[0]));
        const Index after = buildIndex(before->log, before->recipe, {}, {}, before.get());
        QVERIFY(after.rows.size() == 2 && after.tally.count(Verdict::Error) == 0 && after.id(1) == "b");
        QVERIFY(QFile::resize(path, 5));
        QVERIFY(after.log[0]->wasRewritten(after.ends[0]));
        VERIFY_CONTAINS(after.record(1).error, "has changed");
    }

    void retryChainsAndExportedRunsOpenAsSteps()
    {
        const IndexPtr chain = indexOf(m_sandbox.write("chain.jsonl", line("a", ticket("bug"), R"(, "attempt": 2)") +
                                                                          line("b", "1", R"(, "attempt": 1)") +
                                                                          line("a", ticket("x"), R"(, "attempt": 1)")));
        const repair::Run run = chain->run(chainOf(*chain, nullptr, 0));
        QVERIFY(run.original() == ticket("x") && run.result().outcome == repair::Outcome::Review);
        const repair::Run again =
            indexOf(m_sandbox.write("runs.jsonl", resultLine(run, run.result(), ExportFormat::Jsonl)))
                ->run(std::array{0U});
        QVERIFY(again.original() == run.original() && again.turns().at(0).output == ticket("bug"));
    }

    void aCaseGoesWholeThroughEveryExport()
    {
        const IndexPtr index = indexOf(
            m_sandbox.write("whole.jsonl", line("a", ticket("x"),
                                                R"(, "input": "Export, \"please\"", "expected": {"category": "bug"},)"
                                                R"( "tool": "file", "model": "m", "tenant": {"id": 7})")));
        const repair::Run run = index->run(std::array{0U});
        COMPARE_TEXT(run.subject().fields, R"({"tenant":{"id":7}})");
        for (const ExportFormat format : {ExportFormat::Jsonl, ExportFormat::Csv}) {
            for (const std::string& text :
                 {recordsHeader(format) + recordLine(index->record(0), run.steps()[0].judgement, format),
                  resultsHeader(format) + resultLine(run, run.result(), format)}) {
                const Record back =
                    indexOf(m_sandbox.write(format == ExportFormat::Csv ? "back.csv" : "back.jsonl", text))->record(0);
                COMPARE_TEXT(json::concat(back.id, "|", back.input, "|", back.tool, "|", back.model),
                             R"(a|Export, "please"|file|m)");
                VERIFY_CONTAINS(back.expected, "bug");
                VERIFY_CONTAINS(back.fields, "tenant");
            }
        }
    }

    void aTableWithTabsMayOrMayNotBeQuoted()
    {
        const auto outputsOf = [&](const std::string& rows) {
            const IndexPtr index = indexOf(m_sandbox.write("t.tsv", "id\toutput\n" + rows));
            std::vector<std::string> outputs;
            outputs.reserve(index->rows.size());
            for (size_t row = 0; row < index->rows.size(); ++row)
                outputs.push_back(index->record(row).output);
            return json::joined(outputs, "|");
        };
        COMPARE_TEXT(outputsOf("1\t\"Bug\" it is\n2\t[]\n3\tsay \"bug\"\n"), R"("Bug" it is|[]|say "bug")");
        COMPARE_TEXT(outputsOf("1\t\"open\n2\t[]\n3\tshut\"\n"), R"("open|[]|shut")");
        COMPARE_TEXT(outputsOf("1\t\"bug\"\n2\t{\"a\": 1}"), R"("bug"|{"a": 1})");
        COMPARE_TEXT(outputsOf("1\t\"[1,\n2]\"\n2\t{\"a\": 1}\n"), "[1,\n2]|{\"a\": 1}");
        COMPARE_TEXT(outputsOf("1\t\"[]\"\n2\t\"{\"\"a\"\": 1}\""), R"([]|{"a": 1})");
    }

    void aWrappedListMayHaveARecordOnEachLine()
    {
        const std::string record = json::concat(R"({"output": )", json::quote(ticket("bug")), "}");
        for (const char* start : {"{\"results\":[\n", "{\"results\": [", "{\n\"results\": [\n"}) {
            for (const char* end : {"]}", "\n]}\n"}) {
                const IndexPtr index = indexOf(
                    m_sandbox.write("wrapped.json", json::concat(start, record, ",\n", record, ",\n", record, end)));
                QVERIFY2(index->rows.size() == 3 && index->tally.count(Verdict::Valid) == 3, start);
            }
        }
    }

    void aStarGivesARecordForEachItem()
    {
        const QString path = m_sandbox.write(
            "tries.jsonl",
            R"({"tries": [{"raw": "{}", "by": "a", "why": "stop"}, {"raw": "[", "by": "b", "why": "length"}]})");
        const Log log = openLog({path}, {{"output", "tries/*/raw"}, {"model", "tries/*/by"}, {"stop", "tries/*/why"}});
        const Index index = buildIndex(log, {}, {});
        QCOMPARE(index.rows.size(), 2U);
        QVERIFY(index.record(1).output == "[" && index.record(1).model == "b" && index.record(1).truncated &&
                !index.record(0).truncated);
    }

    void aFolderHidesNoFileHoweverManyItHas()
    {
        for (int number = 0; number < 150; ++number) {
            m_sandbox.write(QString("many/%1.jsonl").arg(number), line("a", "1"));
            m_sandbox.write(QString("many/%1.csv").arg(number), "output\n1\n");
        }
        m_sandbox.write("many/reply.txt", "{");
        m_sandbox.write("many/prices.csv", "fruit,cost\npear,2\n");
        m_sandbox.write("many/README.md", "Notes");
        const Finished checked =
            runProgram("/bin/sh", {"-c", R"(ulimit -n 100; exec "$0" check --summary --json --log "$1")", cliPath(),
                                   m_sandbox.path("many")});
        VERIFY_CONTAINS(checked.out, R"("records":302,"valid":300,"syntax":1,"shape":0,"semantic":0,"error":1)");
    }

    void csvIsSafeInASpreadsheet()
    {
        COMPARE_TEXT(csvRow({"=1+1", " @x", "-5", "a\"b"}), "\"'=1+1\",\"' @x\",\"-5\",\"a\"\"b\"\r\n");
    }
};

QTEST_GUILESS_MAIN(LogsTest)
#include "logs_test.moc"
