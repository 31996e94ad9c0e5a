#include "rules/rules.h"
#include "schema/plain_form.h"
#include "support/random_json.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::repair;
using json::concat;

namespace {

constexpr std::string_view orderSchema =
    R"({"type": "object", "additionalProperties": false, "required": ["customer", "lines"],
    "properties": {"customer": {"type": "string", "description": "The buyer."}, "gift": {"type": "boolean", "default": false},
        "total": {"type": "number"}, "note": {"type": "string"}, "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}}},
    "$defs": {"line": {"type": "object", "required": ["item", "count"],
        "properties": {"item": {"type": "string"}, "count": {"type": "integer", "minimum": 1}}}}})";
constexpr const char* order = "Rowan Ltd wants two lamps and a dozen cables.";

Run orderRun(std::string output, std::string input = order, Recipe recipe = {})
{
    recipe.schema = orderSchema;
    return {{.input = std::move(input), .output = std::move(output)}, rules::compile(std::move(recipe))};
}

Request answer(Run& run, std::string text, Ending ending = Ending::Complete)
{
    const Request request = nextRequest(run);
    run.accept(request, {.text = std::move(text), .ending = ending, .constraint = request.constraint});
    return request;
}

const std::string& outputOf(const Run& run)
{
    return run.steps().back().output;
}

} // namespace

/// The default prompt: the cheapest cure first.
class QuestionsTest : public QObject {
    Q_OBJECT

private slots:
    void asksOnceAboutEveryFaultAtItsSmallestPlace()
    {
        Run run = orderRun(
            R"({"lines": [{"item": "lamp", "count": 2}, {"item": "cable", "count": "lots"}], "gift": "perhaps", "note": "Unrelated"})");
        const Request request =
            answer(run, R"({"count": 12, "gift": null, "customer": "Rowan Ltd", "note": "Changed"})");
        COMPARE_TEXT(request.messages[0].content,
                     "Extract minified JSON, null if unknown.\n"
                     R"("count" (integer /* >= 1 */), beside {"item": "cable"}, was "lots")"
                     "\n"
                     R"("gift" (boolean), default false, was "perhaps")"
                     "\n"
                     R"("customer": buyer)");
        COMPARE_TEXT(request.messages[1].content, order);
        COMPARE_TEXT(
            outputOf(run),
            R"({"lines": [{"item": "lamp", "count": 2}, {"item": "cable", "count": 12}], "note": "Unrelated", "customer": "Rowan Ltd"})");
        QCOMPARE(run.result().outcome, Outcome::Review);
        QVERIFY(judge(R"({"count": null, "gift": true, "customer": "A"})", contractOf(request.constraint)).valid());
        QVERIFY(!judge(R"({"count": 0, "gift": true, "customer": "A"})", contractOf(request.constraint)).valid());
    }

    void noReplyChangesWhatWasNotAskedAbout()
    {
        const std::string start = R"({"customer": "Rowan", "note": "Keep", "lines": [{"item": "lamp", "count": )";
        for (const char* reply : {"", "No.", "7", "[]", R"({"count": {"a": 1}})", R"({"customer": "X", "lines": []})",
                                  R"({"count": 3, "count": 4})", R"({"count": 3)"}) {
            Run run = orderRun(start + R"("lots"}]})");
            answer(run, reply, Ending::TokenCap);
            QVERIFY2(outputOf(run).starts_with(start) && !run.steps().back().judgement.valid(), reply);
        }
    }

    void everyRunEndsWithinItsCeilingAndReplaysAlike()
    {
        QVERIFY(holdsForAll([](std::string& shown) {
            std::string output = R"({"customer": "A", "gift": true, "lines": [{"item": "lamp", "count": 2}]})";
            constexpr std::array places = {"/customer", "/gift", "/lines", "/lines/0", "/lines/0/count", "/stray"};
            for (size_t faults = 1 + pick(3); faults > 0; --faults) {
                const char* place = places[pick(places.size())];
                output = pick(4) == 0 ? json::withoutValue(output, place)
                                      : json::withValue(output, place,
                                                        pick(2) == 0 ? randomDocument() : json::quote(randomText()));
            }
            shown = output;
            Run run = orderRun(output, pick(2) == 0 ? order : "", {.ceiling = 3});
            while (run.needsCall())
                answer(run,
                       pick(2) == 0 ? randomDocument() : R"({"count": 1, "gift": null, "customer": "B", "lines": []})");
            const Run again(run.subject(), run.recipe(), run.turns());
            return run.result().calls <= 3 && again.result().outcome == run.result().outcome &&
                   outputOf(again) == outputOf(run);
        }));
    }

    void whatTheInputDoesNotTellIsNotInvented()
    {
        Run run = orderRun(R"({"lines": []})");
        answer(run, R"({"customer": null})");
        QVERIFY(!run.needsCall());
        VERIFY_CONTAINS(run.result().error, "no further call was made, since the input does not tell /customer");
        QVERIFY(!Run(run.subject(), run.recipe(), run.turns()).needsCall());
    }

    void spendsNothingWhereOnlyInventionCouldPass()
    {
        for (const char* output :
             {"", "I cannot help.", R"({"customer": "Row)", R"({"lines": []})", R"({"customer": null, "lines": []})"}) {
            const Run run = orderRun(output, "");
            QVERIFY2(!run.needsCall() && run.result().error.ends_with("give the case its input"), output);
        }
        QVERIFY(orderRun(R"({"customer": "A", "lines": [], "gift": "perhaps"})", "").needsCall());
    }

    void aStrayKeyCostsNoCallUnlessAFieldMayWantIt()
    {
        const Run dropped = orderRun(R"({"customer": "A", "lines": [], "mood": "calm"})");
        QVERIFY(outputOf(dropped) == R"({"customer": "A", "lines": []})" && !dropped.needsCall());
        for (const char* output : {R"({"lines": [], "end_customer": "Rowan Ltd"})",
                                   R"({"lines": [], "customer": {"firm": "Rowan Ltd", "vat": "1"}})"}) {
            const Run settled = orderRun(output);
            COMPARE_TEXT(outputOf(settled), R"({"lines": [], "customer": "Rowan Ltd"})");
            QCOMPARE(settled.result().outcome, Outcome::Review);
        }
        QVERIFY(orderRun(R"({"lines": [], "end_customer": "Someone else"})").needsCall());
        QCOMPARE(orderRun(dropped.original(), order, {.ceiling = 0}).result().outcome, Outcome::Failed);
    }

    void anOptionalValueIsAddedOnlyInTheInputsWords()
    {
        Run run = orderRun(R"({"lines": [], "zzz": 1})");
        const Request request = answer(run, R"({"customer": "Rowan Ltd", "total": 14, "note": "two lamps"})");
        VERIFY_CONTAINS(request.messages[0].content, R"("total" (number))");
        COMPARE_TEXT(outputOf(run), R"({"lines": [], "customer": "Rowan Ltd", "note": "two lamps"})");
    }

    void aShortListWithNothingRightIsAskedForWhole()
    {
        Recipe recipe;
        recipe.schema =
            R"({"required": ["goods"], "properties": {"goods": {"type": "array", "items": {"enum": ["lamps", "cables", "plugs"]}}}})";
        const auto requestFor = [&](std::string output) {
            return nextRequest({{.input = order, .output = std::move(output)}, rules::compile(recipe)});
        };
        const Request list = requestFor(R"({"goods": ["lights and wires"]})");
        VERIFY_CONTAINS(list.messages[0].content, R"("goods" ()");
        // The input names some of the choices, so it does tell.
        QVERIFY(!list.constraint.contains("null"));
        VERIFY_CONTAINS(requestFor(R"({"goods": ["lamps", "wires"]})").messages[0].content, R"("goods_item" ()");
    }

    void theChoicesThatTheInputMentionsStandApart()
    {
        Recipe recipe;
        recipe.schema = R"({"required": ["goods"], "properties": {"goods": {"type": "array",
            "items": {"enum": ["plugs", "Lamp", "cable ties", "Cabling", "Lt", "2000", "Кабели"]}}}})";
        const auto requestFor = [&](std::string input) {
            return nextRequest({{.input = std::move(input), .output = "{}"}, rules::compile(recipe)});
        };
        const Request request = requestFor(concat(order, " Also 20001 кабель."));
        VERIFY_CONTAINS(request.messages[0].content,
                        R"("goods" (["Lamp", "Cabling", "Кабели"], other options: plugs/cable ties/Lt/2000))");
        VERIFY_CONTAINS(request.constraint, R"(["plugs","Lamp","cable ties","Cabling","Lt","2000","Кабели"])");
        VERIFY_CONTAINS(requestFor("Send something bright.").messages[0].content, R"("goods" (("plugs" | "Lamp" | )");
    }

    void aStepThatSavesACallCountsOnlyWhereCallsAreAllowed()
    {
        const std::string output = R"({"customer": "Rowan Ltd", "lines": [], "weather": "fine"})";
        QCOMPARE(orderRun(output).result(1).step, size_t{1});
        QCOMPARE(orderRun(output).result(0).outcome, Outcome::Failed);
        QCOMPARE(orderRun(output, order, {.ceiling = 0}).result().outcome, Outcome::Failed);
    }

    void aLongStrayValueIsMovedNotWrittenAgain()
    {
        const std::string text = json::quote(std::string(300, 'x'));
        Run run = orderRun(concat(R"({"client": )", text, R"(, "lines": []})"));
        VERIFY_CONTAINS(answer(run, R"({"key_for_client": "customer"})").transcript(),
                        R"("key_for_client" ("customer"))");
        COMPARE_TEXT(outputOf(run), concat(R"({"customer": )", text, R"(, "lines": []})"));
    }

    void asksAboutTheFieldsOfABrokenRule()
    {
        Run run = orderRun(R"({"customer": "A", "total": 9, "lines": [{"item": "lamp", "count": 2}]})", order,
                           {.rules = {{"", R"(total === sum(lines, "count"))", "it must be the sum"}}});
        VERIFY_CONTAINS(
            answer(run, R"({"total": 2})").transcript(),
            R"("total" (number), beside {"lines": [{"item": "lamp", "count": 2}]}, was 9, but it must be the sum)");
        QCOMPARE(run.result().outcome, Outcome::Review);
    }

    void eachCallDoesSomethingDifferent()
    {
        const std::string faulty = R"({"customer": "A", "lines": [], "gift": "perhaps"})";
        Run run = orderRun(faulty, order, {.ceiling = 10});
        std::vector<Approach> approaches;
        while (run.needsCall())
            approaches.push_back(answer(run, faulty).approach);
        QCOMPARE(approaches, (std::vector{Approach::Ask, Approach::Again, Approach::Rewrite}));
        VERIFY_CONTAINS(run.result().error, "every cure has been tried");

        Run stronger = orderRun(faulty, order, {.laterModel = "large"});
        COMPARE_TEXT(answer(stronger, "No.").model, "");
        QVERIFY(nextRequest(stronger).model == "large" && nextRequest(stronger).approach == Approach::Ask);
        QCOMPARE(nextRequest(orderRun(R"({"customer": NaN, "lines": []})")).approach, Approach::Rewrite);
    }

    void aCutOffOutputIsAskedForAgainWithMoreRoom()
    {
        Run run = orderRun(R"({"customer": ")" + std::string(2000, 'x'),
                           R"([{"role": "system", "content": "Take orders"}, {"role": "user", "content": "Lamps"}])");
        const Request first = nextRequest(run);
        QVERIFY(first.approach == Approach::Again && first.wantsConstraint && first.leastTokenCap > 1000);
        QVERIFY(first.transcript().starts_with(
            "[system]\nTake orders\n\n[user]\nLamps\n\n[user]\nAnswer in JSON: {customer: string"));
        run.accept(first, {.text = "{", .ending = Ending::TokenCap, .outputTokens = 1500});
        QCOMPARE(nextRequest(run).leastTokenCap, 3000);
    }

    void aLongInputIsCutAndThenSentWhole()
    {
        std::string input;
        for (int line = 0; line < 400; ++line)
            input += line == 250 ? "The buyer is Rowan Ltd.\n"
                                 : concat("Shelf ", std::to_string(line), " was dusted on a quiet afternoon.\n");
        Run run = orderRun(R"({"lines": []})", input);
        const std::string first = answer(run, R"({"customer": null})").transcript();
        QVERIFY(first.contains("Rowan Ltd") && first.size() < input.size() / 10);
        VERIFY_CONTAINS(nextRequest(run).transcript(), input);
    }

    void withoutAConstraintTheFormIsStated()
    {
        const Request request = nextRequest(orderRun(R"({"lines": []})"));
        QVERIFY(request.unconstrained().transcript().ends_with(R"(Reply with only this JSON: {"customer": …})"));
    }

    void writesTheSchemaAsTypeScript()
    {
        const Run run = orderRun("[]", "", {.prompt = {"own", "{{types}} {{output}}"}});
        COMPARE_TEXT(
            nextRequest(run).transcript(),
            "{customer: string /* The buyer. */, gift?: boolean /* default false */, total?: number, note?: string, "
            "lines: {item: string, count: number /* integer, >= 1 */}[]} []");
        const schema::Schema endless(R"({"properties": {"next": {"$ref": "#"}, "a b": {"enum": [1, null]}}})");
        VERIFY_CONTAINS(schema::typeScriptOf(schema::plainForm(endless.root())), R"("a b"?: 1 | null)");
    }

    void anErrorSaysWhenAKeyMayBeLeftOut()
    {
        const Run run = orderRun(R"({"customer": 1, "lines": [], "gift": "perhaps"})", "", {.mendLocally = false});
        const auto& problems = run.steps()[0].judgement.problems;
        QVERIFY(!problems[0].message.ends_with("left out") &&
                problems[1].message.ends_with("or the key may be left out"));
    }
};

QTEST_GUILESS_MAIN(QuestionsTest)
#include "questions_test.moc"
