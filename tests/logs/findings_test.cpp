#include "logs/view.h"
#include "support/testing.h"

#include <random>

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::logs;
using json::concat;
using json::quote;

namespace {

constexpr std::string_view noteSchema =
    R"({"type": "object", "properties": {"kind": {"enum": ["a", "b"]}, "text": {"type": "string"}, "tags": {"type": "array", "items": {"type": "object", "properties": {"id": {"type": "integer"}}}}}, "required": ["kind"], "additionalProperties": false})";

std::string repeated(int times, std::string_view output, std::string_view more = {})
{
    std::string lines;
    while (times-- > 0)
        lines += concat(R"({"output": )", quote(output), more, "}\n");
    return lines;
}

} // namespace

/// What a log says about why its records fail, since when, and what to change.
class FindingsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    Findings findingsOf(const std::string& log, const std::vector<std::string>& fields = {}) const
    {
        const repair::CompiledRecipe recipe(repair::Recipe{.schema = std::string(noteSchema)});
        const auto index =
            std::make_shared<const Index>(buildIndex(openLog({m_sandbox.write("log.jsonl", log)}), recipe, {}));
        return Findings(index, std::make_shared<const Survey>(surveyOf(*index, fields, {})));
    }

    /// Valid nine times in ten, and under the second prompt, from `changeAt`, only `validAfter` in ten.
    static std::string logWithChange(unsigned seed, int changeAt, unsigned validAfter)
    {
        std::mt19937 random(seed);
        std::string log;
        for (int row = 0; row < 600; ++row) {
            const bool valid = random() % 10 < (row < changeAt ? 9 : validAfter);
            log += repeated(1, valid ? R"({"kind": "a"})" : "{}",
                            concat(R"(, "input": "x", "system": ")", row < changeAt ? "Sort" : "Sort well",
                                   R"(", "model": "m)", std::to_string(row % 2), R"(", "meta": {"zone": )",
                                   std::to_string(random() % 3), R"(}, "user": "u)", std::to_string(row), "\""));
        }
        return log;
    }

private slots:
    void namesEachCauseAndItsCheapestCure_data()
    {
        QTest::addColumn<QString>("log");
        QTest::addColumn<QString>("found");
        const auto row = [](const char* name, const std::string& log, const char* found) {
            QTest::newRow(name) << toQString(log) << found;
        };
        row("nulls at two paths",
            repeated(2, R"({"kind": "a", "text": null})") + repeated(1, R"({"kind": "a", "tags": [{"id": null}]})"),
            "3 null in optional keys: mending");
        row("a new value", repeated(3, R"({"kind": "zebra"})"),
            R"(3 values that are not among those allowed: schema If these outputs are right, change the schema: Allow "zebra" at /kind)");
        row("many values", repeated(1, R"({"kind": "zebra"})") + repeated(1, R"({"kind": "yak"})"),
            "2 values that are not among those allowed: model");
        row("the cap", repeated(2, R"({"kind": "a", "te)", R"(, "output_tokens": 256)"),
            "2 outputs that are cut off: token_cap Raise the token cap to about 520");
        row("an echo", repeated(1, noteSchema), "1 the model echoes the schema: example");
        row("the prompt", repeated(2, R"({"kind": "urgent"})", R"(, "system": "Say a, b or urgent.", "input": "x")"),
            R"(2 values that are not among those allowed: prompt The prompt asks for "urgent")");
        row("no input", repeated(1, "I cannot help."), "1 a refusal or prose, with no JSON: input");
        row("an input", repeated(1, "I cannot help.", R"(, "input": "x")"),
            "1 a refusal or prose, with no JSON: model");
    }

    void namesEachCauseAndItsCheapestCure()
    {
        QFETCH(QString, log);
        QFETCH(QString, found);
        const std::vector<Advice> all = findingsOf(log.toStdString()).index->advice;
        QCOMPARE(all.size(), 1U);
        VERIFY_CONTAINS(concat(std::to_string(all[0].records), " ", causeName(all[0].cause), ": ",
                               cureName(all[0].cure), " ", all[0].text),
                        found);
    }

    void adviceIsAboutTheRowsInScope()
    {
        const Findings findings = findingsOf(repeated(9, R"(Here: {"kind": "a"})", R"(, "model": "tidy")") +
                                             repeated(2, R"(Here: {"kind": "zebra"})", R"(, "model": "astray")"));
        const View whole = makeView(findings, {}, {}, {});
        QVERIFY(whole.advice.at(0).cure == Cure::Mending);
        // With no valid record, the model with most failures comes first.
        COMPARE_TEXT(makeView(findings, {.breakdown = {"model"}}, {}, {}).slices.at(0).labels.at(0), "tidy");

        const Advice some = makeView(findings, {.values = {{"model", "astray"}}}, {}, {}).advice.at(0);
        QVERIFY(some.records == 2 && some.cure == Cure::NeedsModel);
        VERIFY_CONTAINS(some.text, "With their syntax mended, 2 still fail: values that are not among those allowed.");
        COMPARE_TEXT(some.examples.at(0).first, R"(/kind: "zebra")");
    }

    void aLooseningLetsItsRecordsPass()
    {
        const std::array<std::string, 2> outputs{R"({"kind": "a", "text": null})",
                                                 R"({"kind": "a", "tags": [{"id": null}]})"};
        const Advice advice = findingsOf(repeated(2, outputs[0]) + repeated(1, outputs[1])).index->advice.at(0);
        const schema::Contract loose = contractOf(advice.loosening.value_or(schema::Loosening{{}, "false"}).text);
        QVERIFY(judge(outputs[0], loose).valid() && judge(outputs[1], loose).valid() && !judge("{}", loose).valid());
    }

    void marksARealChangeAndWhatCameWithIt()
    {
        for (unsigned seed = 1; seed <= 10; ++seed) {
            const Findings findings = findingsOf(logWithChange(seed, 400, 5));
            QCOMPARE(findings.shifts.size(), 1U);
            QVERIFY(std::abs(static_cast<int>(findings.shifts[0].row) - 400) < 40);
            COMPARE_TEXT(json::joined(findings.shifts[0].changes, "; "), "system prompt: version 1 to version 2");
            QVERIFY(findings.fields[0].field == promptField && findings.fields[0].matters);
        }
    }

    void marksNothingInASteadyLog()
    {
        for (unsigned seed = 1; seed <= 40; ++seed)
            QVERIFY(findingsOf(logWithChange(seed, 400, 9)).shifts.empty());
    }

    void crossesFiltersAndSortsByAnyField()
    {
        const Findings findings = findingsOf(logWithChange(1, 400, 5), {"user"});
        const View crossed = makeView(findings, {.breakdown = {"model", std::string(promptField)}}, {}, {});
        QCOMPARE(crossed.slices.size(), 4U);
        QVERIFY(crossed.slices[0].labels[1] == "version 2" && crossed.slices[0].verdicts.total() == 100);
        QVERIFY(findings.survey->find("meta/zone"));
        QCOMPARE(makeView(findings, {.values = {{"user", "u7"}}}, {}, {}).rows, std::vector<uint32_t>{7});
        QCOMPARE(
            makeView(findings, {.sortKey = SortKey::Field, .sortField = "user", .descending = true}, {}, {}).rows[0],
            99U);
    }

    void aRequestThatShowsAFailedReplyIsItsRetry()
    {
        const auto call = [](std::string_view earlier, std::string_view output) {
            const std::string shown = earlier.empty() ? ""
                                                      : concat(R"(, {"role": "assistant", "content": )", quote(earlier),
                                                               R"(}, {"role": "user", "content": "Again"})");
            return repeated(1, output, concat(R"(, "input": [{"role": "user", "content": "Hi"})", shown, "]"));
        };
        const std::string good = R"({"kind": "a"})";
        const Findings findings = findingsOf(call("", "{}") + call("", good) + call("{ }", good) + call(good, "[]"));
        COMPARE_TEXT(findings.retries.describe(),
                     "33% valid at the first try and 67% after retries (1 of 3 tasks retried)");
        QCOMPARE(chainOf(*findings.index, findings.survey.get(), 0), (std::vector<uint32_t>{0, 2}));
        QCOMPARE(chainOf(*findings.index, findings.survey.get(), 3), std::vector<uint32_t>{3});
    }

    void aSurveyGrowsWithItsLog()
    {
        const Findings before = findingsOf(logWithChange(1, 400, 5));
        m_sandbox.append("log.jsonl", repeated(1, "{}", R"(, "model": "new")"));
        const Index grown = buildIndex(before.index->log, before.index->recipe, {}, {}, before.index.get());
        const Survey survey = surveyOf(grown, {}, {}, before.survey.get());
        const Column& models = *survey.find(modelField);
        QVERIFY(models.codes.size() == 601 && models.label(models.codes[600]) == "new" &&
                models.label(models.codes[599]) == "m1");
    }

    void theCommandLineSaysTheSame()
    {
        const QStringList check{"check",    "--summary",
                                "--log",    m_sandbox.write("cli.jsonl", logWithChange(1, 400, 5)),
                                "--schema", m_sandbox.write("s.json", noteSchema)};
        const QString out = runCli(check + QStringList{"--by", "model", "--by", "meta.zone"}).out;
        for (const char* part :
             {"required keys are missing", "with system prompt: version 1 to version 2", "By model and meta.zone"})
            VERIFY_CONTAINS(out, part);
        VERIFY_CONTAINS(runCli(check + QStringList{"--by", "tenant"}).err, "no record has that field");
    }
};

QTEST_GUILESS_MAIN(FindingsTest)
#include "findings_test.moc"
