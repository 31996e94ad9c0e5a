#include "repair/run.h"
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
    void stopsAtTheCeilingAndGoesOnWhenItIsRaised()
    {
        Run run(ticket("a"), setupWith());
        const QStringList prompts = answer(run, {ticket("b"), ticket("c"), ticket("bug")});
        QCOMPARE(prompts.size(), 2);
        QVERIFY(prompts[1].contains(toQString(ticket("b"))) && !prompts[1].contains(toQString(ticket("a"))));
        VERIFY_CONTAINS(run.result().error, R"(failed after 2 retries: semantic: /category is "c")");
        Run raised(run.original(), setupWith("concise", 3), false, run.turns());
        QCOMPARE(answer(raised, {"```\n" + ticket("bug") + "\n```"}).size(), 1);
        QCOMPARE(raised.result().outcome, Outcome::Review);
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

    void restoringAValueValidatesAgain()
    {
        Run run(R"({"category": "bug", "title": "Export stops at page 3"})", setupWith());
        answer(run, {ticket("bug", "Export works")});
        QCOMPARE(run.result().outcome, Outcome::Review);
        run.restore(run.result().changes[0]);
        QCOMPARE(run.result().outcome, Outcome::Repaired);
        COMPARE_TEXT(run.steps()[run.lastStep()].output, ticket("bug"));
    }
};

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
