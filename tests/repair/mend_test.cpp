#include "repair/mend.h"
#include "schema/infer.h"
#include "support/random_json.h"
#include "support/testing.h"

#include <set>

using namespace mendbench;
using namespace mendbench::testing;
using json::concat;

namespace {

/// Compact JSON, "review" or "declined".
std::string mended(const std::string& text, const schema::Contract& contract)
{
    const repair::Mending mending = repair::mend(text, contract);
    const std::string result = mending.changed() ? mending.text : text;
    if (!schema::judge(result, contract).valid())
        return "declined";
    return mending.doubts.empty() ? json::compact(json::Document(result).root()) : "review";
}

schema::Contract contractLike(const std::string& sample)
{
    const json::Document document(sample);
    return contractOf(schema::inferSchema({&document.root()}));
}

/// Spoils a document in one to three of the ways that models do.
std::string spoiled(const std::string& valid)
{
    const json::Document document(valid);
    std::vector<json::Edit> edits;
    std::string before;
    std::string after;
    for (const size_t way : std::set{pick(9), pick(9), pick(9)}) {
        const json::Value& node = (&document.root())[pick(document.root().after() - &document.root())];
        const json::Span span = node.span();
        if (way == 0 || way == 1) {
            before.insert(0, way == 0 ? "```json\n" : "Here it is [1]:\n");
            after += way == 0 ? "\n```" : "\nAnything else?";
        } else if (way == 2 && node.size() > 0) {
            edits.push_back({{span.end - 1, span.end - 1}, ","});
        } else if (way == 3 && json::byteAt(valid, span.end) == ',') {
            edits.push_back({{span.end, span.end + 1}, "\n"});
        } else if (way == 4 && node.isKey()) {
            edits.push_back({span, std::string(node.text())});
        } else if (way == 5 && node.isString()) {
            edits.push_back({span, concat("'", valid.substr(span.start + 1, span.size() - 2), "'")});
        } else if (way == 6) {
            edits.push_back({{span.start, span.start}, "/* note */ "});
        } else if (way == 7 && node.isString()) {
            edits.push_back({span, toQString(span.in(valid)).replace("\\n", "\n").toStdString()});
        } else if (way == 8 && node.isString()) {
            edits.push_back({span, toQString(span.in(valid)).replace("\\\"", "\"").toStdString()});
        }
    }
    return concat(before, json::applyEdits(valid, edits), after);
}

} // namespace

class MendTest : public QObject {
    Q_OBJECT

private slots:
    /// The schema is the one that the expected value implies.
    void recovers_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* text, const char* expected) {
            QTest::newRow(name) << text << expected;
        };
        row("tilde fence", "~~~json\n{\"a\": 1}\n~~~", R"({"a":1})");
        row("brackets in prose", "Slot {x} of [0, 1) is: {\"a\": 1} (see [2]).", R"({"a":1})");
        row("list in prose", "The pages are: [3, 7, 12].", "[3,7,12]");
        row("reasoning", "<think>{\"a\": 0}</think>{\"a\": 1}", R"({"a":1})");
        row("tags", "<tool_call>{\"a\": \"</tool_call>\"}</tool_call>", R"({"a":"</tool_call>"})");
        row("schema echoed", "Schema: {\"type\": \"object\"}\nAnswer: {\"a\": 1}", R"({"a":1})");
        row("template first", "Form: {\"a\": <number>}\n{\"a\": 1}", R"({"a":1})");
        row("repeated", "{\"a\": 1}\n{\"a\": 1.0}", R"({"a":1})");
        row("commas", "{,\"a\": [1 2,] \"b\": 3,,}", R"({"a":[1,2],"b":3})");
        row("semicolons", "{\"a\": 1; \"b\" = 2}", R"({"a":1,"b":2})");
        row("no opening brace", "\"a\": 1, \"b\": {\"c\": 2}}", R"({"a":1,"b":{"c":2}})");
        row("last brace", R"({"a": {"b": "c"})", R"({"a":{"b":"c"}})");
        row("brace in a list", R"([{"a": {"x": 1}, {"a": {"x": 2}}])", R"([{"a":{"x":1}},{"a":{"x":2}}])");
        row("bracket before a key", R"({"a": [1, 2, "b": 3})", R"({"a":[1,2],"b":3})");
        row("early brace", R"({"a": 1}, "b": 2})", R"({"a":1,"b":2})");
        row("swapped closers", R"({"a": [{"b": 1]}})", R"({"a":[{"b":1}]})");
        row("early bracket", R"([{"x": 1}], {"x": 2}])", R"([{"x":1},{"x":2}])");
        row("bracket before a fence", "```\n[1, 2\n```", "[1,2]");
        row("square reasoning tags", R"([THINK]{"a": 0}[/THINK]{"a": 1})", R"({"a":1})");
        row("triple quotes", "{\"a\": \"\"\"x \"y\"\nz\"\"\"}", R"({"a":"x \"y\"\nz"})");
        row("escaped layout", R"({\n  "a": 1\n})", R"({"a":1})");
        row("in quotes but not escaped", R"("{"a": 1}")", R"({"a":1})");
        row("Python in a string", R"("{'a': 1}")", R"({"a":1})");
        row("regex with a tab", R"({"a": "^\d+\t$"})", R"({"a":"^\\d+\\t$"})");
        row("doubled", R"({{"a": {{"b": 1}}}})", R"({"a":{"b":1}})");
        row("closing quote", "{\"a\": \"x,\n \"b\": 2}", R"({"a":"x","b":2})");
        row("last closing quote", "{\n \"a\": \"x y\n}", R"({"a":"x y"})");
        row("opening quotes", R"({a": x y", "b: 2})", R"({"a":"x y","b":2})");
        row("Python", "{'a': (1, 2), 'b': None, 'c': 'caf\\xe9', 'd': \"it's\"}",
            R"({"a":[1,2],"b":null,"c":"café","d":"it's"})");
        row("wide", "｛“a”：［１，‘x’］｝", R"({"a":[1,"x"]})");
        row("stray smart quote", "{\"a\": \"x”, \"b\": 2}", R"({"a":"x","b":2})");
        row("comments", "{/* x */\"a\": \"//y\", // it's \"z\"\n\"b\": 2 # w\n}", R"({"a":"//y","b":2})");
        row("inner quotes", R"({"a": "say "hi", "bye" or {"k": "v"} now", "b": 2})",
            R"({"a":"say \"hi\", \"bye\" or {\"k\": \"v\"} now","b":2})");
        row("quote before a hash", "{\"a\": \"split \"#! : x\" and \" #! \" so.\",\n\"b\": 2}",
            R"({"a":"split \"#! : x\" and \" #! \" so.","b":2})");
        row("Chinese quotes", R"({"a": "他说"你好"。"})", R"({"a":"他说\"你好\"。"})");
        row("LaTeX in a fence", "```\n{\"a\": \"\\frac{1}{2} \\times \\beta\\nNext $\\nu \\ne \\theta$\"}\n```",
            R"({"a":"\\frac{1}{2} \\times \\beta\nNext $\\nu \\ne \\theta$"})");
        row("line break after a label", R"({"a": "Option C:\nnone\ttotal",})", R"({"a":"Option C:\nnone\ttotal"})");
        row("path", R"({"a": "C:\new\temp\user", "b": "D:\Docs\"})", R"({"a":"C:\\new\\temp\\user","b":"D:\\Docs\\"})");
        row("share", R"({"a": "\\nas\team\Notes"})", R"({"a":"\\\\nas\\team\\Notes"})");
        row("regex", R"({"a": "\b\d+\.\w\b"})", R"({"a":"\\b\\d+\\.\\w\\b"})");
        row("numbers", "{\"a\": +.5, \"b\": 1_000, \"c\": 0x1F, \"d\": −۴۲, \"e\": 1,250,000, \"f\": 07}",
            R"({"a":0.5,"b":1000,"c":31,"d":-42,"e":1250000,"f":7})");
        row("zeros kept in text", R"({"zip": 01234, "on": 2026-03-09})", R"({"zip":"01234","on":"2026-03-09"})");
        row("escaped", R"({\"a\": \"x\\ny\"})", R"({"a":"x\ny"})");
        row("string of JSON", R"({"a": "[\"1\"]"})", R"({"a":[1]})");
        row("types and case", R"({"A": "3", "b": 4, "c": "True"})", R"({"a":3,"b":"4","c":true})");
        row("wrapper", R"({"result": [{"a": 1}]})", R"({"a":1})");
        row("LaTeX beside a type fix", R"({"a": "\frac12", "b": "3"})", R"({"a":"\\frac12","b":3})");
    }

    void recovers()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        COMPARE_TEXT(mended(text.toStdString(), contractLike(expected.toStdString())), expected);
    }

    void declines_data()
    {
        QTest::addColumn<QString>("text");
        for (const char* text : {R"({"a": 1}{"a": 2})",
                                 "{\"a\": 1}\nNo, rather:\n{\"a\": ",
                                 "[1, 2, ...]",
                                 "[1, 2, // ...\n]",
                                 R"({"a": 0755})",
                                 R"({"a": 45 * 60})",
                                 R"({"a": NaN})",
                                 R"({"a": 1, "a": 2})",
                                 R"({"a": "x" + y + "z"})",
                                 R"({"a": "x" or "y"})",
                                 R"({"a": "x" (roughly)})",
                                 R"({"a": undefined})",
                                 R"({"a": })",
                                 "[1,,2]",
                                 R"({"a": 1,5})",
                                 R"({"a": 1,500})",
                                 "[1 000]",
                                 R"({"a": "x")",
                                 R"({"a": 12)",
                                 R"(x "a": [1, 2, 3]})",
                                 "{\"a\": 12\n",
                                 "See [1, 2, 3] for sources.",
                                 R"({"a": "x', "b": 1})",
                                 "[[1]], [[2]]",
                                 "See [1].",
                                 "<think>{\"a\": 1}",
                                 R"({{"a": 1}, {"a": 2}})",
                                 "{\"a\": {\"b\": 1, \"c\": 2}\n```",
                                 R"({"a": 1, ...})",
                                 R"({"a": (5)})",
                                 ""})
            QTest::newRow(text) << text;
    }

    void declines()
    {
        QFETCH(QString, text);
        COMPARE_TEXT(mended(text.toStdString(), {}), "declined");
    }

    void doesNotGuessAValue()
    {
        COMPARE_TEXT(mended(R"({"a": "Bug"})", contractOf(R"({"properties": {"a": {"enum": ["bug", "BUG"]}}})")),
                     "declined");
        COMPARE_TEXT(mended("{\"a\": 12\n", contractLike(R"({"a": 1})")), "declined");
        COMPARE_TEXT(mended(R"({"a": "3 kg"})", contractLike(R"({"a": 1})")), "declined");
        COMPARE_TEXT(mended(R"({"a": {"kg": 3}})", contractLike(R"({"a": 1})")), "declined");
        VERIFY_CONTAINS(repair::mend(R"({"a": "x")", contractLike(R"({"a": "x"})"), true).declined, "token cap");
    }

    void namesEachFixAndKeepsTheRest()
    {
        const std::string text = "Here:\n{ \"category\" :\t'Bug', \"summary\":\"\\u0041\" ,}";
        const repair::Mending mending = repair::mend(text, ticketContract());
        COMPARE_TEXT(mending.text, "{ \"category\" :\t\"bug\", \"summary\":\"\\u0041\" }");
        QStringList fixes;
        for (const repair::Fix& fix : mending.fixes)
            fixes << toQString(concat(fix.name, ": ", fix.before.in(text), " > ", fix.after.in(mending.text)));
        QCOMPARE(fixes, (QStringList{"Removed prose: Here: > ", R"(Replaced single quotes: 'Bug' > "bug")",
                                     "Removed a trailing comma: , > ",
                                     R"(Matched the letter case of a listed value: 'Bug' > "bug")"}));
    }

    void hintsAtALostBackslashInValidText()
    {
        const std::string text = R"({"a": "\frac{1}{2}\nok"})";
        QVERIFY(!repair::mend(text, {}).changed());
        COMPARE_TEXT(schema::judge(text, {}).hints.at(0).in(text), R"(\frac)");
    }

    void validTextIsUntouched()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            return text = randomDocument(), !repair::mend(text, contractLike(text)).changed();
        }));
    }

    void findsTheAnswerAfterManyStrayBrackets()
    {
        std::string prose;
        for (int i = 0; i < 20'000; ++i)
            prose += "see [b ";
        COMPARE_TEXT(mended(prose + "\n{\"a\": \"" + std::string(999, 'x') + "\"}", {}),
                     "{\"a\":\"" + std::string(999, 'x') + "\"}");
    }

    void mendingTwiceChangesNothingMore()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            const std::string valid = randomDocument();
            const repair::Mending once = repair::mend(text = spoiled(valid), contractLike(valid));
            return !once.changed() || !repair::mend(once.text, contractLike(valid)).changed();
        }));
    }

    void aSpoiledDocumentComesBackEqualOrIsDeclined()
    {
        int cases = 0;
        int recovered = 0;
        QVERIFY(holdsForAll([&](std::string& text) {
            const std::string valid = randomDocument();
            const std::string expected = json::compact(json::Document(valid).root());
            text = spoiled(valid);
            const std::string result = mended(text, pick(2) == 0 ? contractLike(valid) : schema::Contract());
            ++cases;
            recovered += result == expected ? 1 : 0;
            return result == expected || result == "declined" || result == "review" || json::Document(text).ok();
        }));
        QVERIFY(recovered > cases * 8 / 10);
    }

    void aDocumentCutShortIsNeverAcceptedAsAnother()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            const std::string valid = randomDocument();
            text = concat(pick(2) == 0 ? "" : "Here:\n```json\n", valid.substr(0, pick(valid.size())));
            const std::string result = mended(text, contractLike(valid));
            // Only the last closing braces, of objects that the schema shows to be whole, may be supplied.
            const bool onlyBracesLost =
                text.ends_with(valid.substr(0, valid.find_last_not_of('}') + 1)) || text.ends_with('}');
            return mended(text, {}) == "declined" &&
                   (result == "declined" || (onlyBracesLost && result == json::compact(json::Document(valid).root())));
        }));
    }
};

QTEST_GUILESS_MAIN(MendTest)
#include "mend_test.moc"
