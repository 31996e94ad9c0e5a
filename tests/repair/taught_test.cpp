#include "repair/review.h"
#include "repair/stored_form.h"
#include "rules/rules.h"
#include "support/random_json.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::repair;
using json::concat;

namespace {

constexpr std::string_view orderSchema = R"({"type": "object", "additionalProperties": false, "required": ["buyer"],
    "properties": {"buyer": {"type": "string"}, "paid": {"type": "string"},
        "lines": {"type": "array", "items": {"properties": {"size": {"enum": ["S", "L"]}}}}}})";

Run orderRun(std::string output, std::string_view fixes, std::vector<Rule> rules = {})
{
    Recipe recipe = ticketRecipe();
    recipe.schema = orderSchema;
    recipe.rules = std::move(rules);
    recipe.fixes = parseFixes(fixes);
    return runOf(std::move(output), std::move(recipe));
}

std::string endOf(const Run& run)
{
    const Result result = run.result();
    std::string text = concat(outcomeName(result.outcome), " ", run.steps()[result.step].output);
    for (const Change& change : result.changes)
        text += change.kind == ChangeKind::Form ? "" : concat(" ", changeKindName(change.kind), change.pointer);
    return text;
}

Proposal proposalOf(Run run, std::string reply)
{
    run.accept(nextRequest(run), {.text = std::move(reply)});
    return Proposal::of(run, maxCeiling).value();
}

Proposal ticketProposal(const std::string& from, const std::string& to, const std::string& summary)
{
    return proposalOf(runOf(ticket(from, summary)), ticket(to, summary));
}

std::string differences(std::string_view expected, std::string_view output,
                        const std::vector<std::string>& ignored = {})
{
    std::vector<std::string> lines;
    for (const Difference& difference : differencesFrom(expected, json::Document(output).root(), ignored))
        lines.push_back(difference.describe());
    return json::joined(lines, "; ");
}

} // namespace

/// Taught fixes, expected answers and review decisions.
class TaughtTest : public QObject {
    Q_OBJECT

private slots:
    void aFixAppliesAtItsPlaceInEveryItem()
    {
        const char* fix = R"([{"place": "/lines/*/size", "from": "huge", "to": "L"}])";
        COMPARE_TEXT(
            endOf(orderRun(R"({'buyer': 'huge', 'lines': [{'size': 'huge'}, {'size': 'S'}, {'size': 'huge'}]})", fix)),
            R"(repaired {"buyer": "huge", "lines": [{"size": "L"}, {"size": "S"}, {"size": "L"}]} taught/lines/0/size taught/lines/2/size)");
        QCOMPARE(orderRun(R"({"buyer": "A", "lines": [{"size": "hugest"}]})", fix).result().outcome, Outcome::Failed);
    }

    void aKeyIsRenamedUnlessItsNewNameIsTaken()
    {
        const char* fix = R"([{"place": "", "from_key": "client", "to_key": "buyer"}])";
        COMPARE_TEXT(endOf(orderRun(R"({"client": "A"})", fix)), R"(repaired {"buyer": "A"} taught/buyer)");
        QCOMPARE(orderRun(R"({"client": "A", "buyer": "B"})", fix).result().outcome, Outcome::Failed);
    }

    void aValueThatBreaksNothingStays()
    {
        const char* fix = R"([{"place": "/paid", "from": "yes", "to": "card"}])";
        COMPARE_TEXT(endOf(orderRun(R"({"buyer": "A", "paid": "yes",})", fix)),
                     R"(repaired {"buyer": "A", "paid": "yes"})");
        COMPARE_TEXT(endOf(orderRun(R"({"buyer": "A", "paid": "yes"})", fix, {{"", "paid != 'yes'", "say how"}})),
                     R"(repaired {"buyer": "A", "paid": "card"} taught/paid)");
    }

    void fixesThatUndoEachOtherEnd()
    {
        QCOMPARE(orderRun(R"({"buyer": 1})",
                          R"([{"place": "/buyer", "from": 1, "to": [2]}, {"place": "/buyer", "from": [2], "to": 1}])")
                     .result()
                     .outcome,
                 Outcome::Failed);
    }

    void aTaughtValueExcusesNoOtherChange()
    {
        Run run =
            orderRun(R"({"lines": [{"size": "huge"}]})", R"([{"place": "/lines/*/size", "from": "huge", "to": "L"}])");
        run.accept(nextRequest(run), {.text = R"({"buyer": "A", "lines": [{"size": "S"}]})"});
        VERIFY_CONTAINS(endOf(run), "invented/buyer not_asked_for/lines/0/size");
    }

    void aFaultyFixIsRefusedByName()
    {
        for (const char* text :
             {"{}", "[1,]", R"([{"place": "a", "from": 1, "to": 2}])", R"([{"place": "/a", "from": 1}])",
              R"([{"place": "", "from_key": 1, "to_key": "a"}])", R"([{"place": "", "from": 1, "to": 1.0}])"})
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, parseFixes(text));
        const Recipe recipe{.fixes = {{"/a", "null", R"({"b":[1]})"}, {"", R"("x")", R"("y")", true}},
                            .ignored = {"/c"}};
        QVERIFY(recipeFrom(toJson(recipe)) == recipe);
    }

    void anAnswerIsComparedFieldByField()
    {
        COMPARE_TEXT(differences(R"({"a": 1, "b": [1, {"c": null}]})", R"({"b": [1.0, {}], "a": 1e0, "d": null})"), "");
        COMPARE_TEXT(
            differences(R"({"a": "Oslo", "b": [1], "c": 2})", R"({"a": "oslo", "b": [1, 2], "d": true})"),
            R"(/a: expected "Oslo", found "oslo"; /b/1: expected nothing, found 2; /c: expected 2, found nothing; /d: expected nothing, found true)");
        const char* lenient = R"({"a": {"$any": ["LA", {"x": {"$ignore": true}}, null]}})";
        for (const char* output : {R"({"a": "LA"})", R"({"a": {"x": 5}})", "{}"})
            COMPARE_TEXT(differences(lenient, output), "");
        COMPARE_TEXT(differences(R"({"a": {"$any": [1, 2]}})", R"({"a": 3})"), "/a: expected 1 or 2, found 3");
        COMPARE_TEXT(
            differences(R"([{"n": 1, "why": "x"}, {"n": 2}])", R"([{"n": 1}, {"n": 2, "why": "y"}])", {"/*/why"}), "");
    }

    void anAnswerIsReadAsLogsWriteIt()
    {
        COMPARE_TEXT(differences("{'ok': True}", R"({"ok": true})"), "");
        COMPARE_TEXT(differences("B", R"({"reasoning": "so", "answer": "B"})", {"/reasoning"}), "");
        COMPARE_TEXT(differences("4", R"({"answer": "4"})"), "");
        COMPARE_TEXT(differences("B", R"({"answer": "C"})"), R"(/answer: expected "B", found "C")");
    }

    void anyOutputIsItsOwnAnswer()
    {
        QVERIFY(holdsForAll([](std::string& shown) {
            shown = randomDocument();
            const json::Document output(shown);
            return isRight(pretty(output.root()), &output.root(), {}) == true &&
                   isRight(concat("[0,0,", shown, "]"), &output.root(), {}) == false;
        }));
    }

    void onlyAJudgedRunIsRightOrWrong()
    {
        const auto right = [](Case subject) {
            return Run(std::move(subject), rules::compile(ticketRecipe())).result().right;
        };
        QVERIFY(right({.output = ticket("Bug"), .expected = ticket("bug")}) == true);
        QVERIFY(right({.output = "nope", .expected = ticket("bug")}) == false);
        QVERIFY(!right({.output = ticket("bug")}) && !right({.expected = ticket("bug"), .error = "an outage"}));
    }

    void alikeChangesAreOneItemAndOneLesson()
    {
        const auto items = groupAlike({ticketProposal("odd", "question", "1"), ticketProposal("urgent", "bug", "2"),
                                       ticketProposal("urgent", "bug", "3"), ticketProposal("urgent", "bug", "3"),
                                       ticketProposal("urgent", "feature", "4")});
        QCOMPARE(items.size(), 3U);
        QCOMPARE(items[0].proposals.size(), 2U);
        COMPARE_TEXT(items[0].title, R"(/category "urgent" to "bug")");
        COMPARE_TEXT(serialise(lessonsOf(items[0].proposals[0], {}, {})),
                     R"([{"place":"/category","from":"urgent","to":"bug"}])");
        COMPARE_TEXT(serialise(lessonsOf(proposalOf(orderRun(R"({"zzz": "A"})", "[]"), R"({"buyer": "A"})"), {}, {})),
                     R"([{"place":"","from_key":"zzz","to_key":"buyer"}])");
        QVERIFY(lessonsOf(proposalOf(orderRun("{}", "[]"), R"({"buyer": "A"})"), {}, {}).empty());
    }

    void aCorrectionCarriesOverOnlyIfItStaysWithTheChange()
    {
        const std::vector alike{ticketProposal("urgent", "bug", "1"), ticketProposal("urgent", "bug", "2")};
        Decisions decisions;
        decisions.set(corrected(alike[0], ticket("bug", "another summary"), alike, decisions));
        QCOMPARE(rulingOn(alike[1], decisions), Ruling::Open);
        decisions.set(corrected(alike[0], ticket("feature", "1"), alike, decisions));
        COMPARE_TEXT(decisions.expectedOf(alike[1].subject), R"({"category":"feature","summary":"2"})");
        COMPARE_TEXT(lessonsOf(alike[1], decisions, {}).at(0).to, R"("feature")");
        decisions.set(rejected({alike.data(), 1}, decisions));
        QCOMPARE(rulingOn(alike[0], decisions), Ruling::Rejected);
        QVERIFY(decisionsFrom(toJson(decisions)) == decisions);
        QVERIFY(decisions.expectedOf({.input = "another question", .output = alike[1].subject.output}).empty());
    }

    void everyCopyOfTheDecisionsKeepsItsOwn()
    {
        QVERIFY(holdsForAll([](std::string&) {
            std::vector<std::pair<Decisions, Decisions::ByCase>> copies(1);
            for (int step = 0; step < 30; ++step) {
                auto [decisions, plain] = copies.back();
                const std::string key = std::to_string(pick(12));
                const Decision decision{.note = pick(3) == 0 ? "" : std::to_string(step)};
                decisions.set({{key, decision}});
                plain[key] = decision;
                std::erase_if(plain, [](const auto& entry) { return entry.second.isEmpty(); });
                copies.emplace_back(decisions, plain);
            }
            return std::ranges::all_of(copies, [](const auto& copy) { return copy.first.all() == copy.second; });
        }));
    }

    void supportIsAWholeWordOrNumber()
    {
        const std::string input = "Debug it: a BUG on line 125, since 12 May; urgent. Q1 took 1.5 of 2.1, or 6mm.";
        const auto marked = [&](const char* before, const char* after) {
            std::string text;
            for (const Support& support :
                 supportIn(input, {.before = before, .after = after}, json::Document(after).root()))
                text += concat(support.ofNewValue ? "+" : "-", support.span.in(input));
            return text;
        };
        COMPARE_TEXT(marked("", R"(["bug", 12])"), "+BUG+12");
        COMPARE_TEXT(marked("", "[1, 5, 6, 2.1]"), "+6+2.1");
        COMPARE_TEXT(marked(R"("urgent")", R"("feature")"), "-urgent");
    }
};

QTEST_MAIN(TaughtTest)
#include "taught_test.moc"
