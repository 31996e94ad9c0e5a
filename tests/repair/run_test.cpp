#include "repair/run.h"
#include "rules/rules.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::repair;

namespace {

/// Answers each request with the next reply, and returns the prompts.
QStringList answer(Run& run, const std::vector<std::string>& replies)
{
    QStringList prompts;
    for (size_t i = 0; i < replies.size() && run.needsCall(); ++i) {
        const Request request = run.nextRequest();
        prompts << toQString(request.prompt);
        run.accept(request, {.text = replies[i], .inputTokens = 100, .outputTokens = 10});
    }
    return prompts;
}

Setup setupWith(const std::string& prompt = "concise", int ceiling = 2)
{
    return {ticketContract(), findBuiltInPrompt(prompt) ? findBuiltInPrompt(prompt)->text : prompt, ceiling};
}

} // namespace

class RunTest : public QObject {
    Q_OBJECT

private slots:
    void aFinishedCutIsOneChange()
    {
        const auto changes =
            listChanges(R"({"category": "bug", "summary": "Export st)", ticket("bug"), ticketContract());
        QCOMPARE(changes.size(), 1U);
        QVERIFY(changes[0].kind == ChangeKind::Invented && changes[0].pointer == "/summary");
    }

    void aLongValueIsShownFromWhereItChanged()
    {
        const std::string start(500, 'x');
        const auto changes =
            listChanges(ticket("bug", start + " old"), ticket("bug", start + " new"), ticketContract());
        QVERIFY(changes.at(0).before.starts_with("…x") && changes[0].before.ends_with("x old\""));
        QVERIFY(changes[0].after.ends_with("x new\""));
    }

    void stopsAtTheCeilingAndGoesOnWhenItIsRaised()
    {
        Run run(ticket("a"), setupWith());
        const QStringList prompts = answer(run, {ticket("b"), ticket("c"), ticket("bug")});
        QCOMPARE(prompts.size(), 2);
        QVERIFY(prompts[1].contains(toQString(ticket("b"))) && !prompts[1].contains(toQString(ticket("a"))));
        VERIFY_CONTAINS(run.result().error, R"(failed after 2 retries: semantic: /category is "c")");
        Run raised(run.original(), setupWith("concise", 3), false, run.turns());
        QCOMPARE(answer(raised, {"```\n" + ticket("bug") + "\n```"}).size(), 1);
        QCOMPARE(raised.result().outcome, Outcome::Repaired);
        QCOMPARE(raised.result().inputTokens, 300);
        QCOMPARE(raised.result(1).outcome, Outcome::Failed);
        QCOMPARE(raised.result(1).inputTokens, 100);
    }

    void aServerFailureIsNoAttemptAndUnknownUsageIsNotZero()
    {
        Run run(ticket("a"), setupWith("concise", 1));
        run.accept(run.nextRequest(), Reply::failure("down"));
        QCOMPARE(run.result().outcome, Outcome::Error);
        QVERIFY(run.needsCall());
        run.accept(run.nextRequest(), {ticket("bug")});
        QCOMPARE(run.result().calls, 1);
        QVERIFY(!run.result().inputTokens);
    }

    void promptsSayWhatTheirNamesPromise()
    {
        const auto second = [](const char* name) {
            Run run(ticket("first"), setupWith(name));
            return answer(run, {ticket("second"), "{}"})[1];
        };
        VERIFY_CONTAINS(second("classic"), "Error: semantic: invalid category\n");
        QVERIFY(!second("blind").contains("semantic"));
        VERIFY_CONTAINS(second("history"), R"(/category is "first")");
    }

    void anOutputStaysText()
    {
        const std::string output = ticket("{{schema}}", "<b>&</b>");
        COMPARE_TEXT(
            Run(output, setupWith("{{output}}|{{#problems}}{{path}}={{found}}{{/problems}}")).nextRequest().prompt,
            output + R"(|/category="{{schema}}")");
    }

    void groupsAlikeProblems()
    {
        const Run run("[" + json::joined(std::vector<std::string>(340, R"({"price": "x"})"), ",") + "]",
                      {contractOf(R"({"items": {"properties": {"price": {"type": "number"}}}})"),
                       "{{error}}{{#focus}}{{output}}{{/focus}}"});
        COMPARE_TEXT(run.nextRequest().prompt, R"(semantic: /0/price is "x"; expected a number (/*/price, 340 times))");
    }

    void marksFaultsInATemplate()
    {
        const std::string text = "{{output}} {{eror}}";
        COMPARE_TEXT(checkTemplate(text).at(0).span.in(text), "{{eror}}");
        VERIFY_CONTAINS(checkTemplate(text)[0].message, R"(did you mean "error"?)");
        QVERIFY(!checkTemplate("{{#problems}}{{output}}").at(0).warning);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, Run("[]", setupWith(text)).nextRequest());
        for (const Prompt& prompt : builtInPrompts())
            QVERIFY(checkTemplate(prompt.text).empty());
    }

    void aFocusedReplyChangesOnlyTheValueAtFault()
    {
        for (const std::string& reply :
             {std::string(R"({"/category": "bug"})"), std::string(R"("bug")"), "Sure: " + ticket("bug", "drifted")}) {
            Run run(ticket("urgent"), setupWith("focused"));
            QVERIFY(!answer(run, {reply})[0].contains("additionalProperties"));
            COMPARE_TEXT(run.steps().back().output, ticket("bug"));
        }
        COMPARE_TEXT(Run("{", setupWith("focused")).nextRequest().prompt, Run("{", setupWith()).nextRequest().prompt);
    }

    void judgesEachChange_data()
    {
        for (const char* name : {"original", "final", "changes"})
            QTest::addColumn<QString>(name);
        const auto row = [](const char* name, const char* original, const char* final, const char* changes) {
            QTest::newRow(name) << original << final << changes;
        };
        row("asked", R"({"n": -1, "s": "a"})", R"({"s": "a", "n": 1})", "asked_for /n");
        row("rewritten", R"({"n": -1, "s": "a"})", R"({"n": 1, "s": "A"})", "not_asked_for /s, asked_for /n");
        row("dropped", R"({"n": -1, "s": "a"})", R"({"n": 1})", "not_asked_for /s, asked_for /n");
        row("added", R"({"n": -1})", R"({"n": 1, "s": "a"})", "invented /s, asked_for /n");
        row("blank", R"({"n": null})", R"({"n": 1})", "invented /n");
        row("quotes", R"({"n": "3"})", R"({"n": 3.0})", "form /n");
        row("extra key", R"({"n": 1, "x": 2})", R"({"n": 1})", "asked_for /x");
        row("moved", R"({"count": 4})", R"({"n": 4})", "form /n");
        row("misspelt and wrong", R"({"n": 1, "lists": [1], "N_": 0})", R"({"n": 1, "list": [1]})",
            "asked_for /N_, form /list");
        row("wrapped in a list", R"({"n": 1, "list": 7})", R"({"n": 1, "list": [7]})", "form /list/0");
        row("bad item dropped", R"({"n": 1, "list": [1, "x", 3]})", R"({"n": 1, "list": [1, 3]})", "asked_for /list/1");
        row("good item dropped", R"({"n": -1, "list": [1, 2, 3]})", R"({"n": 1, "list": [1, 3]})",
            "not_asked_for /list/1, asked_for /n");
        row("reordered", R"({"n": -1, "list": [1, 2]})", R"({"n": 1, "list": [2, 1]})",
            "not_asked_for /list/0, not_asked_for /list/1, asked_for /n");
        row("unparsed and rewritten", "{n: 1, s: 'a'}", R"({"n": 2, "s": "a"})",
            "not_asked_for /n, form /n, form /s, form /s");
        row("list closed", R"({"n": 1, "list": [1, 2)", R"({"n": 1, "list": [1, 2]})", "invented /list/1");
        row("expression", R"({"n": 45 * 60})", R"({"n": 2700})", "invented /n");
        row("elision", R"({"n": 1, "list": [1, ...]})", R"({"n": 1, "list": [1]})",
            "invented /list/1, asked_for /list/1");
        row("two answers", "{\"n\": 1}\n{\"n\": 2}", R"({"n": 1})", "not_asked_for , form ");
        row("LaTeX lost", R"({"n": 1, "s": "\frac \alpha"})", R"({"n": 1, "s": "\frac \\alpha"})",
            "not_asked_for /s, form /s, form /s");
        row("unclear quotes", R"({"n": 1, "s": "say "hi"})", R"({"n": 1, "s": "say \"hi\""})", "form ");
    }

    void judgesEachChange()
    {
        QFETCH(QString, original);
        QFETCH(QString, final);
        QFETCH(QString, changes);
        const auto contract = contractOf(
            R"({"properties": {"n": {"type": "integer", "minimum": 0}, "s": {"type": "string"}, "list": {"type": "array", "items": {"type": "integer"}}},
                                             "required": ["n"], "additionalProperties": false})");
        QStringList found;
        for (const Change& change : listChanges(original.toStdString(), final.toStdString(), contract))
            found << toQString(json::concat(changeKindName(change.kind), " ", change.pointer));
        QCOMPARE(found.join(", "), changes);
    }

    void aRuleAsksOnlyForTheValuesThatItNames()
    {
        const schema::Contract contract{schema::Contract::anySchema(),
                                        rules::ScriptRules::make({{"", "end >= start"}})};
        const auto changes =
            listChanges(R"({"start": 5, "end": 4, "note": "a"})", R"({"start": 5, "end": 6, "note": "b"})", contract);
        QVERIFY(changes.at(0).pointer == "/note" && !changes[0].faithful() && changes.at(1).faithful());
    }

    void restoringAValueValidatesAgain()
    {
        Run run(ticket("urgent"), setupWith());
        answer(run, {ticket("bug", "Export works")});
        QCOMPARE(run.result().outcome, Outcome::Review);
        run.restore(run.result().changes[0]);
        QCOMPARE(run.result().outcome, Outcome::Repaired);
        COMPARE_TEXT(run.steps()[run.lastStep()].output, ticket("bug"));
    }
};

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
