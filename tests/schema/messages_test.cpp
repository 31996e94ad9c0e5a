#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;

class MessagesTest : public QObject {
    Q_OBJECT

    static void addColumns()
    {
        for (const char* name : {"schema", "output", "message", "marked"})
            QTest::addColumn<QString>(name);
    }

    /// A fault in the value of the key "v".
    static void value(const char* name, const QString& schema, const QString& found, const QString& message)
    {
        QTest::newRow(name) << R"({"required": ["v"], "properties": {"v": )" + schema + "}}"
                            << R"({"v": )" + found + "}" << message << found;
    }

    static void checkRow()
    {
        QFETCH(QString, schema);
        QFETCH(QString, output);
        QFETCH(QString, message);
        QFETCH(QString, marked);
        const std::string text = output.toStdString();
        const schema::Judgement judgement = schema::judge(text, contractOf(schema.toStdString()));
        COMPARE_TEXT(judgement.headline(), message);
        COMPARE_TEXT(judgement.problems[0].span.in(text), marked);
    }

private slots:
    void values_data()
    {
        addColumns();
        value("enum", R"({"enum": ["bug", "feature"]})", R"("urgent")",
              R"(semantic: /v is "urgent"; expected one of "bug", "feature")");
        value("near miss", R"({"enum": ["bug", "feature"]})", R"("featur")",
              R"(semantic: /v is "featur"; expected one of "bug", "feature"; did you mean "feature"?)");
        value("long enum", R"({"enum": [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18]})", "0",
              "semantic: /v is 0; expected one of 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 6 more");
        value("const", R"({"const": "v2"})", R"("v1")", R"(semantic: /v is "v1"; expected "v2")");
        value("text", R"({"type": "string"})", "12", "semantic: /v is 12; expected text");
        value("integer", R"({"type": "integer", "minimum": 1, "maximum": 5})", "2.5",
              "semantic: /v is 2.5; expected a whole number from 1 to 5");
        value("boolean", R"({"type": "boolean"})", R"("yes")", R"(semantic: /v is "yes"; expected true or false)");
        value("optional", R"({"anyOf": [{"type": "string"}, {"type": "null"}]})", "3",
              "semantic: /v is 3; expected text or null");
        value("optional enum", R"({"anyOf": [{"enum": ["a", "b"]}, {"type": "null"}]})", R"("c")",
              R"(semantic: /v is "c"; expected one of "a", "b" or null)");
        value("nullable", R"({"type": "number", "nullable": true})", "true",
              "semantic: /v is true; expected a number or null");
        value("literals", R"({"oneOf": [{"const": "a"}, {"const": "b"}]})", R"("c")",
              R"(semantic: /v is "c"; expected one of "a", "b")");
        value("two matches", R"({"oneOf": [{"minimum": 1}, {"maximum": 9}]})", "5",
              "semantic: /v is 5, which matches 2 alternatives; expected it to match exactly one");
        value("minimum", R"({"type": "number", "exclusiveMinimum": 0})", "0",
              "semantic: /v is 0; expected a number above 0");
        value("old exclusive", R"({"type": "number", "maximum": 9, "exclusiveMaximum": true})", "9",
              "semantic: /v is 9; expected a number below 9");
        value("multiple", R"({"multipleOf": 0.01})", "1.005", "semantic: /v is 1.005; expected a multiple of 0.01");
        value("length", R"({"maxLength": 2})", R"("🙂🙂🙂")",
              R"(semantic: /v is "🙂🙂🙂" (3 characters); expected at most 2 characters)");
        value("two checks", R"({"minLength": 3, "pattern": "^A"})", R"("")",
              R"(semantic: /v is ""; expected at least 3 characters and text that matches /^A/)");
        value("blank", R"({"pattern": "\\S"})", R"(" ")", R"(semantic: /v is " "; expected text that is not blank)");
        value("date", R"({"format": "date"})", R"("2026-02-30")",
              R"(semantic: /v is "2026-02-30"; expected a date, written YYYY-MM-DD)");
        value("email", R"({"format": "email"})", R"("a@@b")", R"(semantic: /v is "a@@b"; expected an email address)");
        value("hostname", R"({"format": "hostname"})", R"("-a.b")", R"(semantic: /v is "-a.b"; expected a host name)");
        value("not", R"({"not": {"const": 0}})", "0", "semantic: /v is 0; expected anything but 0");
        value("long value", R"({"type": "null"})", '"' + QString(99, 'x') + '"',
              "semantic: /v is \"" + QString(60, 'x') + "…\"; expected null");
        value("few items", R"({"minItems": 1})", "[]", "semantic: /v has 0 items; expected at least 1 item");
        value("contains", R"({"contains": {"type": "string"}})", "[1]",
              "semantic: /v has 0 items that are text; expected at least 1 such item");
        value("list", R"({"type": "array"})", R"("a, b")", R"(shape: /v is "a, b"; expected a list)");
        value("optional object", R"({"anyOf": [{"type": "object", "required": ["a"]}, {"type": "null"}]})", "1",
              R"(shape: /v is 1; expected an object with "a" or null)");
        value("tuple", R"({"prefixItems": [{}, {}], "items": false, "minItems": 2})", "[1, 2, 3]",
              "shape: /v has 3 items; expected exactly 2 items");
    }
    void values() { checkRow(); }

    void structure_data()
    {
        addColumns();
        const QString person =
            R"({"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"], "additionalProperties": false})";
        const QString pet = R"({"oneOf": [{"$ref": "#/$defs/cat"}, {"$ref": "#/$defs/dog"}], "$defs": {
            "cat": {"properties": {"kind": {"const": "cat"}, "lives": {"type": "integer"}}, "required": ["kind", "lives"]},
            "dog": {"properties": {"kind": {"const": "dog"}, "breed": {"type": "string"}}, "required": ["kind", "breed"]}}})";
        QTest::newRow("root") << person << "[1]" << R"(shape: the output is [1]; expected an object with "name")"
                              << "[1]";
        QTest::newRow("missing") << person << "{}" << R"(shape: the output has no "name"; expected text)" << "{";
        QTest::newRow("misspelt") << person << R"({"Name": "A"})"
                                  << R"(shape: the output has no "name"; it has the unexpected key "Name")" << "{";
        QTest::newRow("unexpected") << person << R"({"name": "A", "age": 3})"
                                    << R"(shape: the output has the unexpected key "age"; expected only "name")"
                                    << R"("age")";
        QTest::newRow("repeated") << "" << R"([{"a": 1, "a": 2}])"
                                  << R"(shape: /0 has the key "a" more than once; expected it once)" << R"("a")";
        QTest::newRow("unique") << R"({"uniqueItems": true})" << "[1, 2, 1.0]"
                                << "semantic: /2 is 1.0, the same as /0; expected no repeats in the list" << "1.0";
        QTest::newRow("dependent") << R"({"dependentRequired": {"card": ["cvc"]}})" << R"({"card": 1})"
                                   << R"(shape: the output has no "cvc", which must come with "card")" << "{";
        QTest::newRow("tagged") << pet << R"({"kind": "dog", "breed": 7})" << "semantic: /breed is 7; expected text"
                                << "7";
        QTest::newRow("wrong tag") << pet << R"({"kind": "Dog"})"
                                   << R"(semantic: /kind is "Dog"; expected one of "cat", "dog"; did you mean "dog"?)"
                                   << R"("Dog")";
        QTest::newRow("no tag") << pet << "{}" << R"(shape: the output has no "kind"; expected one of "cat", "dog")"
                                << "{";
        QTest::newRow("untagged")
            << R"({"anyOf": [{"required": ["a", "b"]}, {"properties": {"c": {"type": "string"}}, "required": ["c"]}]})"
            << R"({"c": 1})" << "semantic: /c is 1; expected text" << "1";
        QTest::newRow("condition") << R"({"if": {"required": ["a"]}, "then": {"required": ["b"]}})" << R"({"a": 1})"
                                   << R"(shape: the output has no "b")" << "{";
    }
    void structure() { checkRow(); }

    void syntax_data()
    {
        addColumns();
        QTest::newRow("fence") << "" << "```json\n{}\n```"
                               << "syntax: line 1, column 1: a Markdown fence surrounds the JSON; expected the JSON "
                                  "alone (and 1 more problem)"
                               << "```json";
        QTest::newRow("prose") << "" << "{\"a\": 1}\nAny good?"
                               << "syntax: line 2, column 1: there is prose around the JSON; expected the JSON alone"
                               << "Any good?";
        QTest::newRow("comma")
            << "" << "[\"خطا\",]"
            << "syntax: line 1, column 7: found a trailing comma; expected none before a closing bracket" << ",";
        QTest::newRow("quotes") << "" << "[1, 'a']"
                                << "syntax: line 1, column 5: 'a' is in single quotes; JSON needs double quotes"
                                << "'a'";
        QTest::newRow("cut") << "" << "{\"a\": \"bc"
                             << "syntax: line 1, column 10: the output ends inside a string; it looks cut off"
                             << "\"bc";
        QTest::newRow("NaN")
            << "" << "{\"a\": NaN}"
            << "syntax: line 1, column 7: found NaN, which JSON does not have; expected a finite number or null"
            << "NaN";
        QTest::newRow("several")
            << "" << "{a: True \"b\": 2,}"
            << "syntax: line 1, column 2: the key a has no quotes; JSON needs double quotes (and 3 more problems)"
            << "a";
    }
    void syntax() { checkRow(); }

    void listsAThousandProblemsAndCountsTheRest()
    {
        const auto judgement = schema::judge("[" + json::joined(std::vector<std::string>(1500, "1"), ",") + "]",
                                             contractOf(R"({"items": {"type": "string"}})"));
        QCOMPARE(judgement.problems.size(), 1000U);
        QCOMPARE(judgement.problemCount, 1500U);
        COMPARE_TEXT(judgement.problems[999].schemaLocation, "#/items/type");
    }
};

QTEST_GUILESS_MAIN(MessagesTest)
#include "messages_test.moc"
