#include "compare/improve.h"
#include "compare/rerun.h"
#include "providers/http_model.h"
#include "support/model_server.h"
#include "support/testing.h"
#include "json/tree.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::compare;
using json::concat;

namespace {

ImprovePlan planOf(size_t count)
{
    std::vector<repair::Case> cases;
    for (size_t number = 0; number < count; ++number) {
        const std::string name = concat("item-", std::to_string(number), "!");
        cases.push_back({.id = name, .output = ticket("urgent", name), .expected = ticket("bug", name)});
    }
    cases.push_back(cases[0]);
    cases.push_back({.output = ticket("bug"), .expected = ticket("bug")});
    const repair::Recipe recipe{.schema = store::defaultSchema(), .prompt = {"poor", "Fix {{output}}"}, .ceiling = 1};
    ImprovePlan plan{
        .title = "tickets", .current = {"poor", repair::CompiledRecipe(recipe), "scripted"}, .withExamples = false};
    plan.split(std::move(cases));
    return plan;
}

std::string nameIn(const std::string& prompt)
{
    const size_t start = prompt.rfind("item-");
    return prompt.substr(start, prompt.find('!', start) + 1 - start);
}

/// As a writer, it gives the templates in turn. As a repairer, it is right when `isRight(prompt)`.
ModelServer::Script scripted(std::vector<std::string> templates, std::function<bool(const std::string&)> isRight)
{
    return [templates = std::move(templates), isRight = std::move(isRight),
            next = std::make_shared<size_t>()](size_t, const std::string& prompt) {
        if (prompt.contains("<template>"))
            return Answer{json::dump({{"template", templates[(*next)++ % templates.size()]}})};
        return Answer{ticket(isRight(prompt) ? "bug" : "feature", nameIn(prompt))};
    };
}

Improvement improve(const ImprovePlan& plan, const ModelServer& server, runner::Budget budget = {})
{
    const auto model = std::make_shared<providers::HttpModel>(server.endpoint(), "");
    return Improver{model, model, {}, {.budget = budget}}.run(plan, {});
}

bool saysBug(const std::string& prompt)
{
    return prompt.starts_with("It is a bug");
}

} // namespace

class ImproveTest : public QObject {
    Q_OBJECT

private slots:
    void aRealGainIsReportedOnHeldOutCasesAlone()
    {
        const ImprovePlan plan = planOf(24);
        QCOMPARE(plan.tuning.size() + plan.heldOut.size(), 24U);
        const ModelServer server(
            scripted({"Try {{output}}", "{{nonsense}}", "It is a bug: {{output}}", "Try again {{output}}"}, saysBug));
        const Improvement found = improve(plan, server);
        COMPARE_TEXT(found.status,
                     "Better: on the held-out cases, \"rewrite 3\" has 12 of 12 right and the current prompt "
                     "0 of 12. It wins 12 cases and loses 0 (p < 0.001).");
        QVERIFY(found.isBetter && found.candidates[2].tried == 0 && !found.candidates[2].fate.empty());
        COMPARE_TEXT(found.candidates[4].fate, "dropped after round 1");
        QCOMPARE(found.candidates[4].tried, 4U);
        // The last 24 calls are the test, and no earlier one saw its cases.
        const std::vector<Received> calls = server.received();
        for (const Received& call : std::span(calls).first(calls.size() - 24)) {
            for (const repair::Case& subject : plan.heldOut)
                QVERIFY(!call.prompt.contains(subject.id));
        }
        QVERIFY(std::cmp_less_equal(calls.size(),
                                    toQString(plan.describe()).section("At most ", 1).section(' ', 0, 0).toInt()));
    }

    void aGainOnTheTuningCasesAloneIsNoBetter()
    {
        const ImprovePlan plan = planOf(24);
        const auto knowsTuning = [&](const std::string& prompt) {
            return saysBug(prompt) && std::ranges::count(plan.tuning, nameIn(prompt), &repair::Case::id) > 0;
        };
        const Improvement found = improve(plan, ModelServer(scripted({"It is a bug: {{output}}"}, knowsTuning)));
        QVERIFY(!found.isBetter && found.winner == 1U);
        VERIFY_CONTAINS(found.status, "No better: on the held-out cases");
        COMPARE_TEXT(found.candidates[2].fate, "it is the same as rewrite 1");
    }

    void nothingIsTestedUnlessItWonInTuning()
    {
        const Improvement found = improve(planOf(12), ModelServer(scripted({"Try {{output}}"}, saysBug)));
        QVERIFY(!found.heldOut);
        COMPARE_TEXT(found.status, "No better: no candidate beat the current prompt on the tuning cases.");
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, planOf(7));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, improve(planOf(12), ModelServer{{.status = 404}}));
    }

    void anExampleNeverScoresThePromptThatHoldsIt()
    {
        ImprovePlan plan = planOf(24);
        plan.rewrites = 0;
        plan.withExamples = true;
        const Improvement found = improve(
            plan, ModelServer(scripted({}, [](const std::string& prompt) { return prompt.starts_with("Wrong: "); })));
        QVERIFY(found.isBetter);
        QCOMPARE(found.candidates[1].tried, 10U);
        VERIFY_CONTAINS(found.candidates[1].prompt.text,
                        concat(R"(Right: {"category":"bug","summary":")", plan.tuning[0].id));
    }

    void aWriterThatCopiesLeavesThePromptWithItsMissingFacts()
    {
        const auto seesError = [](const std::string& prompt) { return prompt.contains("expected one of"); };
        const Improvement found =
            improve(planOf(24), ModelServer(scripted({"<template>Fix {{output}}\n</template>"}, seesError)));
        COMPARE_TEXT(found.candidates[1].fate, "it is the same as current");
        VERIFY_CONTAINS(found.status, "Better: on the held-out cases, \"with the facts\" has 12 of 12");
    }

    void choicesWithNoAnswersCostNoRewrites()
    {
        ImprovePlan plan = planOf(12);
        for (repair::Case& subject : plan.tuning)
            subject.expected.clear();
        const ModelServer server(scripted({"Try {{output}}"}, saysBug));
        VERIFY_CONTAINS(improve(plan, server).status, "Nothing to go by");
        QCOMPARE(server.count(), plan.tuning.size());
    }

    void costsAreOfTheCasesThatHaveAnAnswer()
    {
        ImprovePlan plan = planOf(8);
        plan.tuning[0].expected.clear();
        const ModelServer server(scripted({}, [](const std::string&) { return true; }));
        Comparison comparison({"tickets", plan.tuning, {plan.current}});
        runner::Runner calls({});
        runComparison(comparison, {.models = {std::make_shared<providers::HttpModel>(server.endpoint(), "")}}, calls,
                      {});
        const std::vector<std::string> row = summaryTable(comparison, 1)[1];
        QVERIFY(row[1].ends_with(" of 3"));
        COMPARE_TEXT(row[7], "1.00");
    }

    void theBudgetHoldsAndLeavesSomeForTheTest()
    {
        for (const int64_t calls : {1, 14, 30, 45}) {
            const ModelServer server(scripted({"It is a bug: {{output}}", "Try {{output}}"}, saysBug));
            const Improvement found = improve(planOf(24), server, {.calls = calls});
            QVERIFY(std::cmp_less_equal(server.count(), calls));
            QCOMPARE(found.heldOut.has_value(), calls > 14);
        }
    }

    void aRerunTellsCuresFromSecondTriesAndFromHarm()
    {
        RerunPlan plan{.recipe = repair::CompiledRecipe(ticketRecipe()), .system = "{{system}} Use bug."};
        for (const auto& [name, category] : {std::pair("cured", "urgent"), {"lucky", "urgent"}, {"harmed", "bug"}})
            plan.cases.push_back(
                {.id = name,
                 .input = concat(R"([{"role": "system", "content": "Sort."}, {"role": "user", "content": ")", name,
                                 R"("}])"),
                 .output = ticket(category)});
        // With one call at a time, each case's changed request comes before its control.
        const ModelServer server([](size_t number, const std::string& prompt) {
            const bool isChanged = number % 2 == 0;
            return Answer{ticket(prompt == "lucky" || (prompt == "cured") == isChanged ? "bug" : "urgent")};
        });
        providers::HttpModel model(server.endpoint(), "");
        runner::Runner calls({.parallel = 1});
        std::vector<RerunCase> done;
        rerun(plan, model, {}, calls, [&](RerunCase one) { done.push_back(std::move(one)); }, {});
        VERIFY_CONTAINS(server.received()[0].body,
                        R"([{"role":"system","content":"Sort. Use bug."},{"role":"user","content":"cured"}])");
        VERIFY_CONTAINS(server.received()[1].body, R"("content":"Sort."})");
        COMPARE_TEXT(describeRerun(done),
                     "2 of 2 that failed now pass. 1 of 1 that passed now fail. Against the unchanged request, the new "
                     "prompt wins 1 case and loses 1, which may be chance (p = 1.000).");
    }
};

QTEST_MAIN(ImproveTest)
#include "improve_test.moc"
