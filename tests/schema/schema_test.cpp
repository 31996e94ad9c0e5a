#include "schema/field_editor.h"
#include "schema/infer.h"
#include "schema/loosen.h"
#include "schema/pattern.h"
#include "support/random_json.h"
#include "support/testing.h"

#include <QDir>

#include <ranges>

using namespace mendbench;
using namespace mendbench::testing;
using json::concat;
using schema::Schema;
using schema::Verdict;

class SchemaTest : public QObject {
    Q_OBJECT

    static Verdict verdictOf(const std::string& schemaText, const std::string& output)
    {
        return schema::judge(output, contractOf(schemaText)).verdict;
    }

private slots:
    void aPatternMayRepeatAGroupManyTimes()
    {
        const auto words = [](size_t count) { return json::joined(std::vector<std::string>(count, "wörd"), " "); };
        for (const size_t most : {500, 513, 20'000}) {
            const schema::Pattern limit(json::concat(R"(^(\S+\s+){39,)", std::to_string(most - 1), R"(}\S+$)"));
            COMPARE_TEXT(limit.error(), "");
            for (const size_t count : {size_t{39}, size_t{40}, size_t{72}, most - 1, most, most + 1})
                QCOMPARE(limit.search(words(count)), std::optional(count >= 40 && count <= most));
        }
    }

    void theShortcutForScalarsChangesNoVerdict()
    {
        const auto oneOf = [](const auto& options) { return std::string(options[pick(options.size())]); };
        const auto number = [&] {
            return oneOf(std::array{"0", "1", "2", "-1", "0.5", "1.0", "1.5", "-0.5", "1e0", "1.5e1", "2E-1", "15",
                                    "18446744073709551617", "1e30"});
        };
        const auto leaf = [&] {
            return concat(
                R"("type": )",
                oneOf(std::array{R"("integer")", R"("number")", R"("string")", R"(["boolean", "null", "number"])"}),
                ", \"", oneOf(std::array{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}),
                "\": ", number(), ", \"", oneOf(std::array{"minLength", "maxLength"}), "\": ", std::to_string(pick(4)));
        };
        QVERIFY(holdsForAll([&](std::string& shown) {
            const std::string keyword = oneOf(std::array{"allOf", "anyOf", "oneOf"});
            const std::array leaves{leaf(), leaf()};
            // No shortcut is taken past a "not".
            const auto schemaWith = [&](std::string_view more) {
                return concat(R"({"properties": {"a": {")", keyword, "\": [{", leaves[0], more, "}, {", leaves[1], more,
                              "}]}}}");
            };
            const auto quick = contractOf(schemaWith(""));
            const auto thorough = contractOf(schemaWith(R"(, "not": false)"));
            return std::ranges::all_of(std::views::iota(0, 20), [&](int) {
                const std::string output = concat(
                    R"({"a": )",
                    pick(2) == 0
                        ? number()
                        : oneOf(std::array{"null", "true", R"("")", R"("a")", R"("🙂")", R"("🙂🙂")", R"("abcde")"}),
                    "}");
                shown = concat(schemaWith(""), " ", output);
                return schema::judge(output, quick).verdict == schema::judge(output, thorough).verdict;
            });
        }));
    }

    void refusesMillionsOfFaults()
    {
        std::string zeros = "[";
        for (size_t i = 0; i <= json::maxFaults; ++i)
            zeros += "0,";
        VERIFY_CONTAINS(schema::judge(zeros + "0]", contractOf(R"({"items": {"type": "null"}})")).error,
                        "two million faults");
        std::ranges::replace(zeros, ',', ' ');
        VERIFY_CONTAINS(schema::judge(zeros + "0]", {}).error, "two million faults");
    }

    void boundsSlowPatternsOverAWholeOutput()
    {
        const schema::Contract contract = contractOf(R"({"items": {"pattern": "^(a+)+$"}})");
        const auto listOf = [](size_t count) {
            return "[" + json::joined(std::vector<std::string>(count, "\"aaaaaaaaaaaaaaaaa!\""), ",") + "]";
        };
        QCOMPARE(schema::judge(listOf(20), contract).problemCount, 20U);
        VERIFY_CONTAINS(schema::judge(listOf(2000), contract).error, "takes too long");
    }

    void meetsThePublicSuite()
    {
        const QString suite = sharedPath("data/json-schema-suite");
        if (suite.isEmpty())
            QSKIP("The public test data is absent.");
        const schema::Options options{false, {{}, {{"http://localhost:1234/", suite.toStdString() + "/remotes"}}}};
        size_t count = 0;
        for (const auto& [folder, name] : std::map<QString, std::string>{{"draft4", "draft-04"},
                                                                         {"draft6", "draft-06"},
                                                                         {"draft7", "draft-07"},
                                                                         {"draft2019-09", "draft/2019-09"},
                                                                         {"draft2020-12", "draft/2020-12"}}) {
            for (const QFileInfo& file : QDir(suite + "/tests/" + folder).entryInfoList({"*.json"})) {
                const json::OwnedDocument groups(system::readTextFile(file.filePath()));
                for (const json::Value& group : groups.root().items()) {
                    const json::Value& source = *group.find("schema");
                    const bool declare = source.isObject() && !source.find("$schema");
                    const std::string text =
                        declare ? json::withValue(source.text(), "/$schema",
                                                  json::quote(concat("https://json-schema.org/", name, "/schema")))
                                : std::string(source.text());
                    const schema::Contract contract{std::make_shared<const Schema>(text, options)};
                    for (const json::Value& test : group.find("tests")->items()) {
                        const schema::Judgement judgement = schema::judge(groups.source(*test.find("data")), contract);
                        QVERIFY2(test.find("valid")->isTrue() ? judgement.valid() : !judgement.problems.empty(),
                                 qPrintable(file.filePath() + ": " + toQString(test.find("description")->text())));
                        ++count;
                    }
                }
            }
        }
        QCOMPARE(count, 4942U);
    }

    void marksItsOwnFaults_data()
    {
        for (const char* name : {"text", "marked", "message"})
            QTest::addColumn<QString>(name);
        QTest::newRow("JSON") << R"({"type": "string",})" << "," << "trailing comma";
        QTest::newRow("keyword type") << R"({"required": "name"})" << R"("name")"
                                      << R"("required" must be a list of key names)";
        QTest::newRow("type name") << R"({"items": {"type": "str"}})" << R"("str")" << R"("type" must be "string")";
        QTest::newRow("reference") << R"({"$ref": "#/$defs/Lime", "$defs": {"Line": {}}})" << R"("#/$defs/Lime")"
                                   << R"(did you mean "Line"?)";
        QTest::newRow("web") << R"({"$ref": "https://example.org/a.json"})" << R"("https://example.org/a.json")"
                             << "never fetched";
        QTest::newRow("pattern") << R"({"pattern": "[a"})" << R"("[a")" << "is not a regular expression";
        QTest::newRow("circle") << R"({"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"$ref": "#"}]}}})"
                                << R"("#/$defs/a")" << "refers to itself";
    }

    void marksItsOwnFaults()
    {
        QFETCH(QString, text);
        QFETCH(QString, marked);
        QFETCH(QString, message);
        const Schema schema(text.toStdString());
        VERIFY_CONTAINS(schema.error(), message);
        COMPARE_TEXT(schema.diagnostics()[0].span.in(schema.text()), marked);
        QCOMPARE(verdictOf(schema.text(), "{}"), Verdict::Error);
    }

    void warnsOfAMisspeltKeyword()
    {
        const Schema schema(R"({"requried": ["a"], "x-order": 1, "properties": {"typo": {}}})");
        QVERIFY(schema.ok());
        QCOMPARE(schema.diagnostics().size(), 1U);
        VERIFY_CONTAINS(schema.diagnostics()[0].message, R"(did you mean "required"?)");
    }

    void takesTheSchemaOutOfAWrapper()
    {
        const std::string inner = R"({"type": "object", "required": ["a"]})";
        for (const auto& [before, after] : std::map<std::string, std::string>{
                 {R"({"type": "json_schema", "json_schema": {"name": "n", "schema": )", "}}"},
                 {R"({"type": "function", "function": {"name": "n", "parameters": )", "}}"},
                 {R"([{"name": "n", "input_schema": )", "}]"}}) {
            QVERIFY(!Schema(concat(before, inner, after)).wrapper().empty());
            QCOMPARE(verdictOf(concat(before, inner, after), "{}"), Verdict::Shape);
        }
        QVERIFY(Schema(R"({"properties": {"schema": {}}})").wrapper().empty());
    }

    void findsFilesBesideIt()
    {
        const Sandbox sandbox;
        sandbox.write("parts/age.json", R"({"type": "integer"})");
        const std::string text = R"({"$id": "https://example.org/s/main.json", "items": {"$ref": "parts/age.json"}})";
        const schema::Contract contract{
            std::make_shared<const Schema>(text, schema::Options{true, {sandbox.path().toStdString()}})};
        COMPARE_TEXT(schema::judge("[true]", contract).headline(), "semantic: /0 is true; expected a whole number");
        VERIFY_CONTAINS(contract.schema->promptText(), R"(age.json: {"type":"integer"})");
    }

    void patternsMeanWhatEcmaSays()
    {
        QCOMPARE(verdictOf(R"({"pattern": "^a$"})", R"("a\n")"), Verdict::Semantic);
        QCOMPARE(verdictOf(R"({"pattern": "^\\d$"})", R"("٣")"), Verdict::Semantic);
        QCOMPARE(verdictOf(R"({"pattern": "^[\\w-.]+\\s\\p{Letter}$"})", "\"a-b\u00a0é\""), Verdict::Valid);
        QCOMPARE(verdictOf(R"({"pattern": "^(a|b)*$"})", json::quote(std::string(100'000, 'a'))), Verdict::Valid);
    }

    void endlessWorkIsAnError()
    {
        VERIFY_CONTAINS(
            schema::judge(json::quote(std::string(60, 'a').append("!")), contractOf(R"({"pattern": "^(a+)+$"})")).error,
            "takes too long");
        VERIFY_CONTAINS(schema::judge(json::quote(std::string(500'000, 'a').append("!")),
                                      contractOf(R"({"pattern": "[a-z]+[ab]$"})"))
                            .error,
                        "takes too long");
        std::string definitions = R"("d40": {"minimum": 5})";
        for (int i = 0; i < 40; ++i) {
            const std::string next = concat(R"({"$ref": "#/$defs/d)", std::to_string(i + 1), "\"}");
            definitions += concat(",\"d", std::to_string(i), R"(": {"anyOf": [)", next, ",", next, "]}");
        }
        VERIFY_CONTAINS(
            schema::judge("1", contractOf(concat(R"({"$ref": "#/$defs/d0", "$defs": {)", definitions, "}}"))).error,
            "alternatives multiply");
    }

    void anInferredSchemaAcceptsItsSamples()
    {
        QVERIFY(holdsForAll([](std::string& inferred) {
            const json::OwnedDocument first(randomDocument());
            const json::OwnedDocument second(randomDocument());
            inferred = schema::inferSchema({&first.root(), &second.root()});
            return schema::judge(first.text(), contractOf(inferred)).valid() &&
                   schema::judge(second.text(), contractOf(inferred)).valid();
        }));
    }

    void infersRequiredKeysAndFormats()
    {
        const json::Document samples(R"([{"on": "2026-01-02", "n": 1, "x": null}, {"on": "2026-03-04", "n": 2.5}])");
        const json::OwnedDocument inferred(schema::inferSchema({&samples.root()}));
        COMPARE_TEXT(
            compact(*inferred.root().find("items")),
            R"({"type":"object","properties":{"on":{"type":"string","format":"date"},"n":{"type":"number"},"x":{}},"required":["on","n"],"additionalProperties":false})");
    }

    void looseningAllowsTheOutput()
    {
        const std::string text =
            R"({"properties": {"a": {"enum": [1]}, "b": {"const": "x"}, "c": {"type": "string"}, "d": {"maximum": 3}, "e": {"maxLength": 1}, "f": {"format": "date"}},
                                     "required": ["a"], "additionalProperties": false})";
        for (const std::string output :
             {"{}", R"({"a": 2})", R"({"a": 1, "z": []})", R"({"a": 1, "b": "y"})", R"({"a": 1, "c": null})",
              R"({"a": 1, "d": 4})", R"({"a": 1, "e": "ab"})", R"({"a": 1, "f": "soon"})"}) {
            const schema::Contract contract = contractOf(text);
            const auto loosening = loosen(*contract.schema, schema::judge(output, contract).problems.at(0), output);
            QVERIFY2(loosening && verdictOf(loosening->text, output) == Verdict::Valid, output.c_str());
        }
    }

    void fieldEditsKeepWhatIsNotShown()
    {
        const std::string text =
            R"({"properties": {"a": {"x-note": 1, "anyOf": [{"$ref": "#/$defs/A"}, {"type": "null"}]}, "b": {}}, "required": ["a"], "$defs": {"A": {"type": "integer"}}})";
        const schema::Field field = schema::readFields(text, "")->children[0];
        QVERIFY(field.type == "integer" && field.nullable && field.required);
        const schema::FieldEditor editor(text, field);
        COMPARE_TEXT(editor.rename("z"), toQString(text).replace(R"("a")", R"("z")"));
        COMPARE_TEXT(editor.setRange("1", ""), toQString(text).replace(R"("integer")", R"("integer", "minimum": 1)"));
        QCOMPARE(verdictOf(editor.setNullable(false), R"({"a": null})"), Verdict::Semantic);
        QCOMPARE(verdictOf(editor.remove(), "{}"), Verdict::Valid);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, editor.rename("b"));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, editor.setRange("one", ""));
    }
};

QTEST_GUILESS_MAIN(SchemaTest)
#include "schema_test.moc"
