#include "repair/run.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;

namespace {

const char* const book =
    R"({"type": "object", "required": ["title", "page_count"], "additionalProperties": false, "properties": {
    "title": {"type": "string"}, "page_count": {"type": "integer"}, "state": {"enum": ["draft", "final"]},
    "tags": {"type": "array", "items": {"type": "string"}}}})";
const char* const tool = R"({"name": "get_tides", "input_schema": {"type": "object", "properties": {
    "port": {"type": "string"}, "days": {"type": "integer"}}}})";
const char* const people =
    R"({"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}})";

void addRow(const char* schema, const QString& text, const QString& expected)
{
    // B stands for a whole book.
    const QString whole = R"({"title":"Salt","page_count":212})";
    QTest::newRow(qPrintable(text)) << schema << QString(text).replace("<B>", whole)
                                    << QString(expected).replace("<B>", whole);
}

void addColumns()
{
    for (const char* name : {"schema", "text", "expected"})
        QTest::addColumn<QString>(name);
}

/// The result of a repair, or else its outcome.
void checkRow()
{
    QFETCH(QString, schema);
    QFETCH(QString, text);
    QFETCH(QString, expected);
    const repair::Run run = runOf(text.toStdString(), {schema.toStdString()});
    const repair::Result result = run.result();
    const json::Document output(run.steps()[result.step].output);
    COMPARE_TEXT(result.outcome == repair::Outcome::Repaired ? json::compact(output.root())
                                                             : std::string(outcomeName(result.outcome)),
                 expected);
}

} // namespace

class CuresTest : public QObject {
    Q_OBJECT

private slots:
    void curesShapes_data()
    {
        addColumns();
        addRow(book, R"({"state": null, "title": "Salt", "tags": null, "page_count": 212})", "<B>");
        addRow(book, R"({"title": "Salt", "page_count": null})", "failed");
        addRow(book, R"({"Title": "Salt", "pageCount": "212"})", "<B>");
        addRow(book, R"({"title": "Salt", "pageCount": 1, "page-count": 2})", "failed");
        addRow(book, R"({"title": "Salt", "page_count": two hundred and twelve})", "<B>");
        addRow(book, R"({"title": "S", "page_count": 1, "tags": "sea"})",
               R"({"title":"S","page_count":1,"tags":["sea"]})");
        addRow(book, R"({"title": "S", "page_count": 1, "tags": "sea, salt"})", "failed");
        addRow(book, R"({"title": "S", "page_count": 1, "tags": "none"})", "failed");
        addRow(book, R"({"title": "S", "page_count": 1, "tags": {'a', 'b'}})",
               R"({"title":"S","page_count":1,"tags":["a","b"]})");
        addRow(book, R"({"data": {"result": <B>}})", "<B>");
        addRow(book, R"({"type": "object", "properties": <B>, "required": ["title"]})", "<B>");
        addRow(book, R"({"title": {"type": "string", "value": "Salt"}, "page_count": 212})", "<B>");
        addRow(book, R"({"title": "Salt", "page_count": {"value": 212, "unit": "leaves"}})", "failed");
        addRow(people, R"({"name": "Orla"})", R"([{"name":"Orla"}])");
        addRow(
            R"({"required": ["call"], "properties": {"id": {}, "call": {"type": "object", "properties": {"a": {}, "b": {}}}}})",
            R"({"a": 1, "id": 2, "b": 3})", R"({"call":{"a":1,"b":3},"id":2})");
        addRow("", R"({"rows": [["a", 1], "b", 2], ["c", 3]]})", R"({"rows":[["a",1],["b",2],["c",3]]})");
    }
    void curesShapes() { checkRow(); }

    void readsOtherNotations_data()
    {
        addColumns();
        const char* call = R"({"port":"007","days":3})";
        addRow(book, "```yaml\ntitle: Salt\npage_count: 212\n```", "<B>");
        addRow(book, "title: no\npage_count: 1", R"({"title":"no","page_count":1})");
        addRow(book, "title: Issue #4\npage_count: 1", "failed");
        addRow(book, "title: &a x\npage_count: *a", "failed");
        addRow(people, "{\"name\": \"A\"}\n{'name': 'B'}", R"([{"name":"A"},{"name":"B"}])");
        addRow(people, "{\"name\": \"A\"}\n{\"name\": \"B", "failed");
        addRow(R"({"enum": ["yes", "no"]})", "Yes.", R"("yes")");
        addRow(tool,
               "<function=get_tides>\n<parameter=port>\n007\n</parameter>\n<parameter=days>3</parameter>\n</function>",
               call);
        addRow(
            tool,
            R"(<invoke name="get_tides"><parameter name="port">007</parameter><parameter name="days">3</parameter></invoke>)",
            call);
        addRow(tool, "<function=get_tides>\n<parameter=port>\nOb", "failed");
        addRow(tool, "[get_tides(port='007', days=3)]", call);
        addRow(tool, "get_tides(port=home, days=3)", "failed");
        addRow(tool, R"(<tool_call>{"name": "get_tides", "arguments": "{\"port\": \"007\", \"days\": 3}"}</tool_call>)",
               call);
        addRow(
            tool,
            R"(<|channel|>analysis<|message|>{"days": 1}?<|end|><|start|>assistant<|channel|>commentary to=functions.get_tides<|message|>{"port": "007", "days": 3})",
            call);
        addRow(tool, R"(call:get_tides{port:<|"|>007<|"|>,days:3})", call);
    }
    void readsOtherNotations() { checkRow(); }

    void doubtsByStructure_data()
    {
        addColumns();
        for (const char* text :
             {"<B>\nSamahani, ni 240.", "<B>\n抱歉，应该是240页。", "<B>\nThe title should be salt routes.",
              "The student wrote <B> in the essay.", "> <B>\nThat was yours.", "Entwurf:\n<B>\nIch bin nicht sicher.",
              "<maybe><B></maybe>", R"({"rejected": <B>})", R"({"title": ["Salt"], "page_count": 1})",
              R"({"title": "S", "page_count": 1, "tags": "sea and salt"})",
              "{\"title\": \"S\", \"page_count\": 1, \"tags\": [\"a\",\n // usw\n]}",
              R"({"title": "S", "page_count": 1, "tags": ["a", y más]})",
              "{\"title\": \"S\", \"page_count\": 1, \"state\": \"draft\"}\nNo: it is final."})
            addRow(book, text, "review");
        for (const char* text :
             {"Sure! <B> Hope that helps.", "<B>\nIt has 212 pages.", "<answer><B></answer><|im_end|>",
              "{\"title\": \"Salt\", // the rest was omitted\n \"page_count\": 212}"})
            addRow(book, text, "<B>");
        addRow(book, "Hi there<|im_end|><|im_start|>user\n<B>", "failed");
        for (const char* text :
             {R"([TOOL_CALLS]wipe[ARGS]{"port": "A"})", "<x>{\"name\": \"wipe\", \"arguments\": {\"port\": \"A\"}}",
              R"(wipe(port="A"))", R"(get_tides(1, {"port": "A"}))", R"([get_tides(port="A"), get_tides(port="B")])",
              R"({"port": "A"}{"days": 3})"})
            addRow(tool, text, "failed");
    }
    void doubtsByStructure() { checkRow(); }

    void showsTheDoubt()
    {
        const repair::Run run = runOf(R"({"title": "Salt", "page_count": 212} Korrektur: 240.)", {book});
        COMPARE_TEXT(describe(run.result().changes.at(0)),
                     "Prose after the answer brings another value, and may correct it: Korrektur: 240.");
    }

    void anAnswerThatIsTakenBackIsDoubted()
    {
        const auto outcome = [](const char* prose) { return runOf(ticket("bug") + prose).result().outcome; };
        for (const char* prose : {"\nIgnore that.", "\n\nSorry, this is wrong.", " Das ist falsch."})
            QCOMPARE(outcome(prose), repair::Outcome::Review);
        QCOMPARE(outcome("\nThe original was wrong."), repair::Outcome::Repaired);
    }

    void aNotationWithNoEndIsNotTrustedAtTheTokenCap()
    {
        VERIFY_CONTAINS(repair::mend("title: Salt\npage_count: 21", contractOf(book), true).declined, "token cap");
    }
};

QTEST_GUILESS_MAIN(CuresTest)
#include "cures_test.moc"
