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
        const auto greedy = rules::compile({.rules = {{"", "true"}, {"", "Array(2e8).fill(0).length > 0"}}});
        VERIFY_CONTAINS(schema::judge("{}", greedy.contract()).error, "rule 2 is at fault");
        QVERIFY(judge({"", "true"}, "{}").valid());
    }

    void aRuleWorksOrIsAnError_data()
    {
        QTest::addColumn<QString>("expression");
        // "valid", "semantic", or part of the error.
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* expression, const char* expected) {
            QTest::newRow(expression) << expression << expected;
        };
        row(R"(!/(?<!\d)\d{4}(?!\d)/.test(s))", "semantic");
        row(R"(/^\p{Lu}+ /u.test(s) && /^pin/i.test(s) && /^1/m.test('a\n1'))", "valid");
        row(R"(s.match(/(?<code>\d+)/).groups.code === '1234' && s.search(/\d/) === 7)", "valid");
        row(R"(s.match(/\d/g).length === 4 && s.match('x') === null && s.match(/P/))", "valid");
        row(R"(s.split(/\s+/).join() === 'PIN,😀,1234' && 'ab'.split(/(?:)/).length === 2 && 'a-b'.split('-')[1] === 'b')",
            "valid");
        row(R"(s.replace(/(\d)(\d)/g, '$2$1').endsWith('2143') && s.replace(/\d+/, n => n * 2).endsWith('2468'))",
            "valid");
        row(R"(/^a\/[/]\\\/$/.test('a//\\/') && new RegExp('^a/b$').test('a/b'))", "valid");
        row("lines.every(n => { return n = true; })", "assigns");
        row("!/(/.test(s)", "cannot be used");
        row("!new RegExp('[').test(s)", "SyntaxError");
        row("!/^(a+)+$/.test('a'.repeat(60) + '!')", "too many steps");
        row("v => v.length < 2", "gave a function");
        row("lines.filter(n => n > 500)", "gave a list");
        row("s.length < 2 || 'too long'", "gave text");
        row("s.indexOf('x')", "gave a number");
        row("s = 'open'", "assigns");
        row("lines.every(n => n = true)", "assigns");
        row("/a=b/.test('a=b') && s !== '=' && (() => { let n = 1; return n >= 1; })()", "valid");
        row("a === b", "semantic");
        row("a === twin && String(b) === '1234567890123456781' && new Set([a, b, twin]).size === 2", "valid");
        row("a < b", "too many digits");
        row("a === 1234567890123456780", "more digits");
        row("sum(lines) === 9.99 && sum(Array(1000).fill(0.1)) === 100 && sum([]) === 0 && sum([1e15, 1]) === "
            "1000000000000001",
            "valid");
        row("!(sum(lines, 'cost') > 5)", "not a number");
        row("(() => { const all = []; for (;;) all.push(Array(1e6).fill(1)); })()", "the limit of");
    }

    void aRuleWorksOrIsAnError()
    {
        QFETCH(QString, expression);
        QFETCH(QString, expected);
        const auto judgement = judge({"", expression.toStdString()}, R"({"s": "PIN 😀 1234", "lines": [109.99, -100],
            "a": 1234567890123456780, "b": 1234567890123456781, "twin": 1234567890123456780})");
        VERIFY_CONTAINS(judgement.error.empty() ? std::string(verdictName(judgement.verdict)) : judgement.error,
                        expected);
    }

    void aPlaceThatCannotExistIsAnError()
    {
        const std::string schema = R"({"properties": {"hours": {"type": "integer"}, "more": {}, "a.b": {},
            "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}}},
            "$defs": {"line": {"properties": {"price": {}}, "additionalProperties": false}}})";
        for (const char* place : {"$.hours", "/Hours", "/hours/0", "/lines/price", "/lines/*/cost", "/lines[*]",
                                  "lines.price", "/lines.price", "/lines/"})
            VERIFY_CONTAINS(judge({place, "true"}, "{}", schema).error, "nothing can be at");
        for (const char* place :
             {"", "/", "hours", "/a.b", "/lines/0/price", "/*/*/price", "/more/deep/er", "/comment"})
            QVERIFY2(judge({place, "true"}, "{}", schema).valid(), place);
    }

    void countsTheValuesThatEachRuleMetAndNoneSeesAnothersChanges()
    {
        const auto recipe =
            rules::compile({.rules = {{"", "value.sort()[0] === 1"}, {"/*", "root[0] === 2"}, {"/9", "false"}}});
        const auto judgement = schema::judge("[2, 1]", recipe.contract());
        QVERIFY(judgement.valid());
        QCOMPARE(judgement.valuesMet, (std::vector<size_t>{1, 2, 0}));
    }

    void aLogGetsTheSameVerdictsAsItsOutputsAlone()
    {
        const Sandbox folder;
        const QString rules =
            folder.write("r.json", R"([{"expression": "true"}, {"place": "/*", "expression": "value.toFixed() > 0"}])");
        QStringList alone;
        std::string log;
        for (const char* output : {"[1]", "[1, 0]", "[", "[null]", "[1]", "[]", "[0, 2]"}) {
            alone << runCli({"check", "-", "--rules", rules, "--json"}, output).out.section(',', 1);
            log += json::concat(R"({"output": )", json::quote(output), "}\n");
        }
        const QString together =
            runCli({"check", "--log", folder.write("l.jsonl", log), "--rules", rules, "--json"}).out;
        for (int line = 0; line < alone.size(); ++line)
            COMPARE_TEXT(together.section('\n', line, line).section(',', 1).section("TypeError", 0, 0),
                         alone[line].trimmed().section("TypeError", 0, 0));
    }

    void readsAVeryLongList()
    {
        QVERIFY(judge({"", "value.length === 700000"},
                      "[" + json::joined(std::vector<std::string>(700'000, "1"), ",") + "]")
                    .valid());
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
