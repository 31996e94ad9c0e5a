#include "compare/execution.h"
#include "compare/figures.h"
#include "compare/reports.h"
#include "providers/http_model.h"
#include "store/history.h"
#include "store/saved_comparison.h"
#include "support/model_server.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::compare;
using runner::Budget;
using runner::Halt;

namespace {

/// The "quick" prompt is answered rightly at once, and any other on its second call.
Answer twoSpeeds(size_t /*number*/, const std::string& prompt)
{
    const bool right = prompt.starts_with("quick") || prompt.contains("halfway");
    return {ticket(right ? "question" : "halfway", prompt.substr(prompt.find("item-"), 6))};
}

/// Ten cases, of which two are valid.
Plan planWith(const std::string& secondPrompt = "slow")
{
    Plan plan{.title = "<b>tickets</b>"};
    for (int i = 0; i < 10; ++i)
        plan.cases.push_back(
            {.id = std::to_string(i), .output = ticket(i < 2 ? "bug" : "qeustion", "item-" + std::to_string(i))});
    for (const std::string& name : {std::string("quick"), secondPrompt}) {
        const repair::Recipe recipe{
            .schema = store::defaultSchema(), .prompt = {name, name + " {{output}}"}, .ceiling = 3};
        plan.variants.push_back({name, repair::CompiledRecipe(recipe), "scripted", {1, 10, 20}});
    }
    plan.variants.push_back(baseline(plan.variants[0].recipe));
    return plan;
}

Halt run(Comparison& comparison, const ModelServer& server, runner::Archive* cache = nullptr, Budget budget = {},
         const std::stop_token& stop = {})
{
    const auto model = std::make_shared<providers::HttpModel>(server.endpoint(), "");
    return runComparison(comparison, {{model, model, nullptr}, {cache, budget}}, stop);
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void statisticsMatchKnownValues()
    {
        // The intervals are Newcombe's (1998) examples; the tests are sums of binomial terms.
        const auto interval = [](double successes, double cases) {
            return QString::asprintf("%.4f %.4f", wilson(successes, cases).low, wilson(successes, cases).high);
        };
        QCOMPARE(interval(81, 263), "0.2553 0.3662");
        QCOMPARE(interval(0, 20), "0.0000 0.1611");
        QCOMPARE(interval(1, 29), "0.0061 0.1718");
        QCOMPARE(signTest(9, 1), 22.0 / 1024);
        QCOMPARE(signTest(0, 5), 0.0625);
        QCOMPARE(signTest(0, 0), 1.0);
        QVERIFY(std::abs(signTest(1050, 950) - 0.0268) < 0.0001);
        QCOMPARE(percentile({5, 1, 3, 2, 4}, 0.5), 3.0);
    }

    void saysWhenNothingWasRepairedOrTheCasesAreTooFew()
    {
        const ModelServer server(twoSpeeds);
        Plan plan = planWith();
        plan.cases = {plan.cases.begin() + 4, plan.cases.begin() + 7};
        Comparison comparison(plan);
        QCOMPARE(run(comparison, server), Halt::Finished);
        VERIFY_CONTAINS(describeLead(comparison, 0), "No variant has made a faithful repair");
        VERIFY_CONTAINS(describeLead(comparison, 1),
                        "too few cases to tell (p = 0.250); 2 times as many cases with the same split would do");
        comparison.setCell(0, nullptr);
        VERIFY_CONTAINS(describeLead(comparison, 1), "So far:");
    }

    void answersAcceptedAfterwardsProveNoLead()
    {
        const ModelServer server(twoSpeeds);
        Comparison comparison(planWith());
        QCOMPARE(run(comparison, server), Halt::Finished);
        repair::Decisions decisions;
        for (size_t number = 2; number < 10; ++number) {
            const repair::Run accepted = comparison.finishedRun(comparison.cellNumber(number, 0, 0));
            decisions.set(
                {{repair::Decisions::keyOf(accepted.subject()), {.expected = accepted.steps().back().output}}});
        }
        VERIFY_CONTAINS(describeLead(comparison.judgedBy(decisions, {}), 1),
                        "loses on 0. That proves no lead: 8 answers were given in review since");
    }

    void oneRunGivesEveryCeiling()
    {
        const ModelServer server(twoSpeeds);
        Comparison comparison(planWith());
        QCOMPARE(estimate(comparison).calls, 48);
        QCOMPARE(run(comparison, server), Halt::Finished);
        VERIFY_CONTAINS(variantLine(comparison, 1), R"("calls":[0,8,16,16],"input_tokens":[0,800,1600,1600])");
        VERIFY_CONTAINS(variantLine(comparison, 1), R"("faithful":[2,2,10,10],"expected":0,"right":null)");
        QCOMPARE(figuresOf(comparison, 1, 2).cost, 0.0032);
        COMPARE_TEXT(describeNextCall(comparison, 1, 1), "A second call: +80.0 points for +100% tokens");
        COMPARE_TEXT(describeLead(comparison, 1),
                     R"("quick" beats "slow" on 8 cases and loses on 0. The lead is real (p = 0.008).)");
        VERIFY_CONTAINS(describeLead(comparison, 2), "same cases");

        QCOMPARE(flowOf(comparison, 1, 1)[3][3], 8U);
        QVERIFY(variantsDisagree(comparison, 5, 1) && !variantsDisagree(comparison, 5, 2));
        COMPARE_TEXT(variantLine(store::parseComparison(store::serialise(comparison), "stored"), 1),
                     variantLine(comparison, 1));
        QVERIFY(!toQString(htmlReport(comparison, 2)).contains("<b>"));
    }

    void resumesWithoutPayingTwice()
    {
        store::History history(m_sandbox.path("resume.sqlite"));
        const ModelServer server(twoSpeeds);
        Comparison interrupted(planWith());
        QCOMPARE(run(interrupted, server, &history, {.calls = 7}), Halt::BudgetSpent);
        QCOMPARE(server.count(), 7U);
        Comparison restarted(planWith());
        QCOMPARE(run(restarted, server, &history), Halt::Finished);
        QCOMPARE(server.count(), 24U);

        Comparison edited(planWith("other"));
        run(edited, server, &history);
        QCOMPARE(server.count(), 24U + 16);
        QCOMPARE(figuresOf(edited, 0, 3).cachedCalls, 8U);
        QCOMPARE(figuresOf(edited, 0, 3).inputTokens, 800);

        Plan repeated = planWith();
        repeated.repeats = 2;
        Comparison twice(repeated);
        run(twice, server, &history);
        QCOMPARE(server.count(), 24U + 16 + 24);
    }

    void neverPassesABudget()
    {
        for (const Budget budget : {Budget{.tokens = 1000}, Budget{.money = 0.002}}) {
            const ModelServer server(twoSpeeds);
            Comparison comparison(planWith());
            QCOMPARE(run(comparison, server, nullptr, budget), Halt::BudgetSpent);
            QVERIFY(server.count() >= 5 && server.count() <= (budget.tokens ? 1000 / 110 : 10));
        }
        Plan uncapped = planWith();
        uncapped.variants[0].pricing.tokenCap.reset();
        const ModelServer server(twoSpeeds);
        Comparison refused(uncapped);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, run(refused, server, nullptr, {.tokens = 1000}));
        QCOMPARE(server.count(), 0U);
    }

    void errorsCountInNeitherRate()
    {
        const ModelServer server([](size_t number, const std::string& prompt) {
            return !prompt.contains("item-9") ? twoSpeeds(number, prompt) : Answer{"No", 400};
        });
        Comparison comparison(planWith());
        run(comparison, server);
        QCOMPARE(figuresOf(comparison, 0, 3).errors, 1U);
        QCOMPARE(figuresOf(comparison, 0, 3).faithfulRate.value, 1.0);
    }

    void anExportedRunNamesItsRecordAndCarriesANote()
    {
        const repair::Run run({.id = "call-7", .output = "[1,]", .model = "small", .time = 1'772'359'200}, {});
        const std::string page = htmlOfRun(run, "Is <this> a bug?");
        VERIFY_CONTAINS(page, "Record call-7 · small · 2026-03-01T10:00:00Z");
        VERIFY_CONTAINS(page, "<blockquote>Is &lt;this&gt; a bug?</blockquote>");
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
