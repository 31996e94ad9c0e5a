#include "rules/rules.h"
#include "support/testing.h"

#include <thread>

using namespace mendbench;
using namespace mendbench::testing;

class RulesTest : public QObject {
    Q_OBJECT

    static schema::Judgement judge(const repair::Rule& rule, const std::string& output,
                                   const std::string& schemaText = {})
    {
        return schema::judge(output, rules::compile({.schema = schemaText, .rules = {rule}}).contract());
    }

private slots:
    void marksEachPlaceThatBreaksARule()
    {
        const std::string output = R"({"trips": [{"start": 1, "end": 2}, {"start": 5, "end": 4}]})";
        const auto judgement = judge({"/trips/*/end", "end >= start", "it must not be before start"}, output);
        COMPARE_TEXT(judgement.headline(), "semantic: /trips/1/end is 4; it must not be before start");
        COMPARE_TEXT(judgement.problems[0].span.in(output), "4");
    }

    void addsMoneyWithoutRoundingErrors()
    {
        const repair::Rule rule{"", R"(sum(lines, "price") === total)", "the lines must add up"};
        QVERIFY(judge(rule, R"({"lines": [{"price": 0.1}, {"price": 0.2}], "total": 0.3})").valid());
        COMPARE_TEXT(judge(rule, R"({"lines": [], "total": 1})").headline(),
                     "semantic: the output breaks a rule: the lines must add up");
    }

    void waitsForTheRightShape()
    {
        QCOMPARE(judge({"", "a.b"}, "{}", R"({"required": ["a"]})").verdict, schema::Verdict::Shape);
    }

    void aFaultyRuleIsAnErrorInTheRule()
    {
        VERIFY_CONTAINS(judge({"", "nothing.here"}, "{}").error, "rule 1 is at fault: ReferenceError");
        VERIFY_CONTAINS(judge({"", "value.absent"}, "{}").error, "undefined");
        VERIFY_CONTAINS(judge({"", "(() => { for (;;); })()"}, "{}").error, "limit of 1 second");
        VERIFY_CONTAINS(judge({"", "(function f() { return f() + 1; })()"}, "{}").error, "RangeError");
        QVERIFY(judge({"", "true"}, "{}").valid());
    }

    void hasNoInputOrOutput()
    {
        QVERIFY(judge({"", "[typeof XMLHttpRequest, typeof require, typeof Qt, typeof console].every(kind => kind === "
                           "'undefined')"},
                      "1")
                    .valid());
    }

    void runsOnOtherThreads()
    {
        schema::Verdict verdict = schema::Verdict::Valid;
        std::thread([&] { verdict = judge({"/*", "value > 0"}, "[1, 0]").verdict; }).join();
        QCOMPARE(verdict, schema::Verdict::Semantic);
    }

    void readsAFileOfRules()
    {
        QCOMPARE(rules::parseRules(R"([{"place": "/a", "expression": "value > 1"}])"),
                 (std::vector<repair::Rule>{{"/a", "value > 1"}}));
        for (const char* faulty : {"[", R"([{"expression": "1 +"}])", R"([{"expresion": "true"}])", "{}"})
            QVERIFY_THROWS_EXCEPTION(std::runtime_error, rules::parseRules(faulty));
    }
};

QTEST_GUILESS_MAIN(RulesTest)
#include "rules_test.moc"
