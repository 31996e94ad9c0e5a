#include "support/window.h"
#include "ui/repair/detail_tabs.h"

#include <QApplication>
#include <QComboBox>

using namespace mendbench;
using namespace mendbench::testing;

class SidePanelTest : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void buildsANestedSchemaInTheFieldsView()
    {
        Window window;
        window.clickRow("fields", 1);
        window.type("fieldAllowed", R"(bug, "a, b")", true);
        window.clickRow("fields", 2);
        window.click("removeField");
        window.click("addField");
        window.type("fieldName", "owner", true);
        window.choose("fieldType", "object");
        window.click("addField");
        window.type("fieldName", "age", true);
        window.choose("fieldType", "whole number");
        window.type("fieldLeast", "18", true);
        window.click("fieldRequired");
        window.click("fieldNullable");
        QCOMPARE(window.rows("fields").mid(1), (QStringList{R"(category | bug, "a, b" | yes)", "owner | object | yes",
                                                            "age | whole number or null | no"}));
        COMPARE_TEXT(
            json::compact(json::Document(window.editor("schema")->text()).root()),
            R"({"type":"object","properties":{"category":{"enum":["bug","a, b"]},"owner":{"type":"object","properties":{"age":{"type":["integer","null"],"minimum":18}},"required":[]}},)"
            R"("required":["category","owner"],"additionalProperties":false})");
        window.type("fieldMost", "old", true);
        VERIFY_CONTAINS(window.banner("message"), "is not a number");
    }

    void theFieldsFollowTheJson()
    {
        Window window;
        window.click("showJson");
        window.paste("schema",
                     R"({"name": "t", "input_schema": {"properties": {"on": {"type": "string", "format": "date"}}}})");
        VERIFY_CONTAINS(window.banner("schemaFault"), "/input_schema of an Anthropic tool");
        window.click("showFields");
        QCOMPARE(window.rows("fields").value(1), "on | date | no");
    }

    void takesASchemaFromPythonOnceTheUserAgrees()
    {
        const QString python = qEnvironmentVariable("MENDBENCH_TEST_PYTHON");
        if (python.isEmpty())
            QSKIP("This build has no Python with Pydantic.");
        const auto models = [this](std::string_view key) {
            return m_sandbox->write("models.py",
                                    json::concat("from pydantic import BaseModel\nopen(__file__ + '.ran', 'w')\n",
                                                 "class Part(BaseModel): pass\nclass Ticket(BaseModel):\n    ", key,
                                                 ": int\n"));
        };
        Window window({models("size")});
        QCOMPARE(window.find<QComboBox>("pythonType")->currentText(), "Ticket");
        window.type("interpreter", python);
        QVERIFY(!QFile::exists(m_sandbox->path("models.py.ran")));
        window.click("runPython");
        QTRY_COMPARE_WITH_TIMEOUT(window.rows("fields").value(1), "size | whole number | yes", 60'000);
        models("weight");
        QTRY_COMPARE_WITH_TIMEOUT(window.rows("fields").value(1), "weight | whole number | yes", 60'000);
        models("(");
        QTRY_VERIFY_WITH_TIMEOUT(window.banner("message").contains("SyntaxError"), 60'000);
        QCOMPARE(window.rows("fields").value(1), "weight | whole number | yes");

        window.click("showJson");
        window.paste("schema", "class Order(BaseModel):\n    size: int\n");
        VERIFY_CONTAINS(window.banner("schemaFault"), "models.py:Order");
        QVERIFY(!window.find("convertYaml")->isVisible());
    }

    void infersASchemaAndUndoesIt()
    {
        Window window;
        window.pasteOutput("```\n{\"tags\": [\"a\"]}\n```");
        window.press({"Ctrl+K"});
        window.type("command", "infer hand", true);
        QTRY_COMPARE(window.rows("fields").mid(1), (QStringList{"tags | list | yes", "(each item) | text | "}));
        window.press(QKeySequence::Undo);
        QCOMPARE(window->session().recipe().schema, store::defaultSchema());
    }

    void reloadsASchemaWhenItsFileChanges()
    {
        Window window;
        window.drop(m_sandbox->write("a.schema.json", R"({"properties": {"a": {}}})"));
        for (const std::string name : {"b", "c"}) {
            m_sandbox->write("a.schema.json", json::concat(R"({"properties": {")", name, R"(": {}}})"));
            QTRY_COMPARE(window.rows("fields").value(1), toQString(name) + " | any | no");
        }
    }

    void editsARuleLive()
    {
        Window window;
        window.pasteOutput(ticket("bug"));
        window.clickTab("side", 1);
        window.click("addRule");
        window.type("ruleExpression", "summary.length <");
        VERIFY_CONTAINS(window.banner("ruleFault"), "SyntaxError");
        window.type("ruleExpression", "sumary.length < 5");
        window.settle();
        VERIFY_CONTAINS(window.banner("ruleFault"), "sumary is not defined");
        window.type("ruleExpression", "value.length < 5");
        window.type("rulePlace", "/summary");
        window.type("ruleMessage", "keep it short");
        window.settle();
        QCOMPARE(window.rows("problems"), QStringList{R"(/summary is "Export stops at page 3"; keep it short)"});
        window.clickTab("details", ui::DetailTabs::Prompt);
        VERIFY_CONTAINS(window.editor("sentPrompt")->text(), "keep it short");
    }

    void completesMarksAndPreviewsAPrompt()
    {
        Window window;
        window.pasteOutput("[]");
        window.clickTab("side", 2);
        window.type("promptTemplate", "Fix {{outp");
        QVERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QTRY_COMPARE(window.editor("promptPreview")->text(), "Fix []");
        QCOMPARE(window.find<QComboBox>("promptName")->currentText(), "questions 2");
        window.paste("promptTemplate", "{{output}} {{shema}}");
        VERIFY_CONTAINS(window.banner("promptFault"), R"(did you mean "schema"?)");
        window.click("deletePrompt");
        QCOMPARE(window.editor("promptTemplate")->text(), repair::builtInPrompts()[0].text);
    }
};

QTEST_MAIN(SidePanelTest)
#include "side_panel_test.moc"
