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
        const Request request = nextRequest(run);
        prompts << toQString(request.transcript());
        run.accept(request, {.text = replies[i], .inputTokens = 100, .outputTokens = 10});
    }
    return prompts;
}

Recipe recipeWith(const std::string& prompt = "concise", int ceiling = 2)
{
    return {.schema = store::defaultSchema(),
            .prompt = findBuiltInPrompt(prompt) ? *findBuiltInPrompt(prompt) : Prompt{"mine", prompt},
            .ceiling = ceiling};
}

std::string firstPrompt(const std::string& output, const Recipe& recipe)
{
    return nextRequest(runOf(output, recipe)).transcript();
}

} // namespace

class RunTest : public QObject {
    Q_OBJECT

private slots:
    void stopsAtTheCeilingAndGoesOnWhenItIsRaised()
    {
        Run run = runOf(ticket("a"), recipeWith());
        const QStringList prompts = answer(run, {ticket("b"), ticket("c"), ticket("bug")});
        QCOMPARE(prompts.size(), 2);
        QVERIFY(prompts[1].contains(toQString(ticket("b"))) && !prompts[1].contains(toQString(ticket("a"))));
        VERIFY_CONTAINS(run.result().error, R"(failed after 2 retries: semantic: /category is "c")");
        Run raised(run.subject(), CompiledRecipe(recipeWith("concise", 3)), run.turns());
        QCOMPARE(answer(raised, {"```\n" + ticket("bug") + "\n```"}).size(), 1);
        QCOMPARE(raised.result().outcome, Outcome::Review);
        QCOMPARE(raised.result().inputTokens, 300);
        QCOMPARE(raised.result(1).outcome, Outcome::Failed);
        QCOMPARE(raised.result(1).inputTokens, 100);
    }

    void aServerFailureIsNoAttemptAndUnknownUsageIsNotZero()
    {
        Run run = runOf(ticket("a"), recipeWith("concise", 1));
        run.accept(nextRequest(run), Reply::failure("down"));
        QCOMPARE(run.result().outcome, Outcome::Error);
        QVERIFY(run.needsCall());
        run.accept(nextRequest(run), {ticket("bug")});
        QCOMPARE(run.result().calls, 1);
        QVERIFY(!run.result().inputTokens);
    }

    void promptsSayWhatTheirNamesPromise()
    {
        const auto second = [](const char* name) {
            Run run = runOf(ticket("first"), recipeWith(name));
            return answer(run, {ticket("second"), "{}"})[1];
        };
        VERIFY_CONTAINS(second("classic"), "Error: semantic: invalid category\n");
        QVERIFY(!second("blind").contains("semantic"));
        VERIFY_CONTAINS(second("history"), R"(/category is "first")");
    }

    void anOutputStaysText()
    {
        const std::string output = ticket("{{schema}}", "<b>&</b>");
        COMPARE_TEXT(firstPrompt(output, recipeWith("{{output}}|{{#problems}}{{path}}={{found}}{{/problems}}")),
                     output + R"(|/category="{{schema}}")");
    }

    void groupsAlikeProblems()
    {
        Recipe recipe = recipeWith("{{error}}{{#focus}}{{output}}{{/focus}}");
        recipe.schema = R"({"items": {"properties": {"price": {"type": "number"}}}})";
        COMPARE_TEXT(
            firstPrompt("[" + json::joined(std::vector<std::string>(340, R"({"price": "x"})"), ",") + "]", recipe),
            R"(semantic: /0/price is "x"; expected a number, or the key may be left out (/*/price, 340 times))");
    }

    void aTemplateHasTheInputAndASystemMessage()
    {
        const CompiledRecipe recipe(
            recipeWith("{{#system}}Be exact.{{/system}}\n{{#input}}Asked: {{input}}\n{{/input}}{{output}}"));
        const Request request = nextRequest({{.input = "Say {{hi}}", .output = "[]"}, recipe});
        QCOMPARE(request.messages.size(), 2U);
        COMPARE_TEXT(request.transcript(), "[system]\nBe exact.\n\n[user]\nAsked: Say {{hi}}\n[]");
        COMPARE_TEXT(nextRequest({{.output = "[]"}, recipe}).messages.back().content, "[]");
        const Case chat{.input = R"([{"role": "user", "content": [{"type": "text", "text": "Hello"}]}])",
                        .output = "[]"};
        COMPARE_TEXT(nextRequest({chat, recipe}).messages.back().content, "Asked: Hello\n[]");
        QVERIFY(!checkTemplate("{{output}}{{#system}}Late{{/system}}").empty());
    }

    void aPortableRecipeNeedsNoFiles()
    {
        Recipe portable;
        {
            const Sandbox folder;
            folder.write("parts/cat.json", R"({"$ref": "../names.json#/$defs/name"})");
            folder.write("names.json", R"({"$defs": {"name": {"enum": ["bug"]}}})");
            portable =
                CompiledRecipe({.schema = R"({"items": {"$ref": "parts/cat.json"}})"}, {{folder.path().toStdString()}})
                    .portable();
        }
        QCOMPARE(runOf(R"(["bug"])", portable).result().outcome, Outcome::Valid);
        QCOMPARE(runOf(R"(["cat"])", portable).result().outcome, Outcome::Failed);
    }

    void marksFaultsInATemplate()
    {
        const std::string text = "{{output}} {{eror}}";
        COMPARE_TEXT(checkTemplate(text).at(0).span.in(text), "{{eror}}");
        VERIFY_CONTAINS(checkTemplate(text)[0].message, R"(did you mean "error"?)");
        QVERIFY(!checkTemplate("{{#problems}}{{output}}").at(0).warning);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, firstPrompt("[]", recipeWith(text)));
        for (const Prompt& prompt : builtInPrompts())
            QVERIFY(checkTemplate(prompt.text).empty());
    }

    void aFocusedReplyChangesOnlyTheValueAtFault()
    {
        for (const std::string& reply :
             {std::string(R"({"/category": "bug"})"), std::string(R"("bug")"), "Sure: " + ticket("bug", "drifted")}) {
            Run run = runOf(ticket("urgent"), recipeWith("focused"));
            QVERIFY(!answer(run, {reply})[0].contains("additionalProperties"));
            COMPARE_TEXT(run.steps().back().output, ticket("bug"));
        }
        COMPARE_TEXT(firstPrompt("{", recipeWith("focused")), firstPrompt("{", recipeWith()));
    }

    void aReplyThatLosesTheDataIsNotWhatIsRepairedNext()
    {
        const std::vector<Reply> losses{{""},
                                        {"I cannot help with that."},
                                        {R"({"error": "Sorry, no."})"},
                                        {"{}"},
                                        {R"({"category": "bug", "summary": "Exp)", Ending::TokenCap}};
        for (const Reply& loss : losses) {
            Run run = runOf(ticket("urgent"), recipeWith());
            run.accept(nextRequest(run), loss);
            COMPARE_TEXT(nextRequest(run).transcript(), firstPrompt(ticket("urgent"), recipeWith()));
            QCOMPARE(nextRequest(run).attempt, 2);
        }
    }

    void anUnfinishedReplyIsNeitherClosedNorSplicedIn()
    {
        for (const Ending ending : {Ending::TokenCap, Ending::Refusal, Ending::Unfinished}) {
            for (const auto& [prompt, reply] :
                 {std::pair("concise", R"({"n": 12)"), {"focused", "12"}, {"focused", R"({"/n": 12)"}}) {
                Recipe recipe = recipeWith(prompt, 1);
                recipe.schema = R"({"properties": {"n": {"type": "integer"}}})";
                Run run = runOf(R"({"n": "lots"})", recipe);
                run.accept(nextRequest(run), {reply, ending});
                QCOMPARE(run.result().outcome, Outcome::Failed);
            }
        }
    }

    void restoringAValueValidatesAgain()
    {
        Run run = runOf(R"({"category": "bug", "title": "Export stops at page 3"})", recipeWith());
        answer(run, {ticket("bug", "Export works")});
        QCOMPARE(run.result().outcome, Outcome::Review);
        run.restore(run.result().changes[0]);
        QCOMPARE(run.result().outcome, Outcome::Repaired);
        COMPARE_TEXT(run.steps()[run.lastStep()].output, ticket("bug"));
    }
};

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
