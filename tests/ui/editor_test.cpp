#include "support/random_json.h"
#include "support/testing.h"
#include "ui/common/telling_apart.h"
#include "ui/editor/code_editor.h"
#include "ui/repair/diff_view.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QTextBlock>

using namespace mendbench;
using namespace mendbench::testing;
using ui::CodeEditor;

class EditorTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<CodeEditor> editorWith(std::string_view text)
    {
        auto editor = std::make_unique<CodeEditor>("Editor", "editor");
        editor->show();
        editor->setText(text);
        return editor;
    }

private slots:
    void keepsEveryByteThroughTheClipboard()
    {
        const std::string text = "[\"שלום\", \"خطا\",\r\n\"a\u00a0b\u2028c\rd🙂\", " + std::string(5000, '1') + "]";
        const auto editor = editorWith("");
        editor->setIndented(false);
        QApplication::clipboard()->setText(toQString(text));
        QTest::keyClick(editor.get(), Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(editor->text(), text);
        QVERIFY(editor->blockCount() > 5);
        QVERIFY(editor->document()->firstBlock().text().startsWith("[\"שלום\"\u200e,"));
        QApplication::clipboard()->clear();
        QTest::keyClick(editor.get(), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(editor.get(), Qt::Key_X, Qt::ControlModifier);
        COMPARE_TEXT(QApplication::clipboard()->text(), text);
        COMPARE_TEXT(editor->text(), "");
    }

    void aDisplayBreakIsNotThereToTheKeys()
    {
        std::string text(1 << 20, 'x');
        const auto editor = editorWith(text);
        const size_t edge = editor->displayText().block(3).bytes.start;
        editor->select({edge, edge});
        QTest::keyClick(editor.get(), Qt::Key_Left);
        QCOMPARE(editor->selection().start, edge - 1);
        editor->select({edge, edge});
        QTest::keyClick(editor.get(), Qt::Key_Backspace);
        QTest::keyClick(editor.get(), Qt::Key_Return);
        QTest::keyClicks(editor.get(), "ab");
        QVERIFY(editor->text() == text.replace(edge - 1, 1, "\nab"));
    }

    void theViewFollowsTheKeys()
    {
        const auto editor = editorWith("");
        for (int line = 0; line < 100; ++line)
            QTest::keyClick(editor.get(), Qt::Key_Return);
        QVERIFY(editor->viewport()->rect().contains(editor->cursorRect().center()));
    }

    void erasesWholeCharactersAndLineBreaks()
    {
        const auto editor = editorWith("a🙂\r\n|\r\nשb");
        editor->select({7, 8});
        for (const Qt::Key key :
             {Qt::Key_Backspace, Qt::Key_Backspace, Qt::Key_Backspace, Qt::Key_Delete, Qt::Key_Delete})
            QTest::keyClick(editor.get(), key);
        COMPARE_TEXT(editor->text(), "ab");
    }

    void aTypedQuoteRecoloursTheRestOfALongLine()
    {
        const auto editor = editorWith(std::string(4000, 'x'));
        editor->resize(1200, 900);
        editor->select({});
        QTest::keyClick(editor.get(), '"');
        editor->grab();
        QCOMPARE(editor->document()->lastBlock().layout()->formats().value(0).format.foreground().color(),
                 ui::colour(ui::Tone::String));
    }

    void takesTextFromAnInputMethod()
    {
        const auto editor = editorWith("[\"\"]");
        editor->select({2, 2});
        QInputMethodEvent composing("gu", {});
        QApplication::sendEvent(editor.get(), &composing);
        COMPARE_TEXT(editor->text(), "[\"\"]");
        QInputMethodEvent committed;
        committed.setCommitString("ગુ");
        QApplication::sendEvent(editor.get(), &committed);
        COMPARE_TEXT(editor->text(), "[\"ગુ\"]");
    }

    void theDisplayAlwaysFollowsTheText()
    {
        const auto editor = editorWith("");
        QVERIFY(holdsForAll([&](std::string& expected) {
            expected = json::concat(randomDocument(), "\r\n", std::string(pick(3) * 900, 'x'), randomDocument(), "\r");
            editor->setText(expected);
            editor->setIndented(pick(2) == 0);
            editor->toggleFold(pick(editor->displayText().blockCount()));
            for (int step = 0; step < 4; ++step) {
                const ui::DisplayText& display = editor->displayText();
                const size_t one = display.offsetAt(static_cast<int>(pick(display.length() + 1)));
                const size_t other =
                    pick(2) == 0 ? one : display.offsetAt(static_cast<int>(pick(display.length() + 1)));
                const json::Span span{std::min(one, other), std::max(one, other)};
                editor->select(span);
                QInputMethodEvent committed;
                committed.setCommitString("\"");
                if (pick(2) == 0)
                    QTest::keyClick(editor.get(), '"');
                else
                    QApplication::sendEvent(editor.get(), &committed);
                expected.replace(span.start, span.size(), "\"");
            }
            const QString shown = editor->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
            return editor->text() == expected &&
                   shown == editor->displayText().display(0, editor->displayText().length());
        }));
    }

    void underlinesTheExactCharacters()
    {
        const std::string text = "[\"خطا🙂\", NaN]";
        const auto editor = editorWith(text);
        editor->setMarks(ui::marksFor(schema::judge(text, {})));
        editor->grab();
        const QTextBlock block = editor->document()->firstBlock();
        const QTextLayout::FormatRange mark = block.layout()->formats().last();
        QCOMPARE(mark.format.underlineColor(), ui::colour(ui::Tone::Syntax));
        QCOMPARE(block.text().mid(mark.start, mark.length), "NaN");
    }

    void showsALongDiffWholeAndRevealsItsEnd()
    {
        const Sandbox sandbox;
        const std::string start = json::joined(std::vector<std::string>(90'000, "שלום"), "\r\n");
        ui::DiffView view({});
        view.show();
        view.compare(start + " old", start + " new");
        view.reveal({start.size() + 1, start.size() + 4}, true);
        const auto* shown = view.findChild<CodeEditor*>("diffAfter");
        QTRY_COMPARE_WITH_TIMEOUT(shown->marks().size(), 2U, 60'000);
        QVERIFY(shown->text().ends_with("שלום oldnew") && shown->text().contains(" kB unchanged ⋯"));
        COMPARE_TEXT(shown->selection().in(shown->text()), "new");
    }

    void indentsALongLineWithoutChangingIt()
    {
        const std::string text =
            R"(Sure, [1]: {"a": [1, 2], "b": [{'c': "x, \"y\" {"}], "d": ")" + std::string(200, 'z');
        const auto editor = editorWith(text);
        QCOMPARE(editor->toPlainText().left(89), "Sure, [1]: {\n  \"a\": [1, 2], \n  \"b\": [\n    {\n      'c': \"x, "
                                                 "\\\"y\\\" {\"\n    }\n  ], \n  \"d\": \"z");
        const size_t closer = text.find("}]");
        editor->select({closer, closer});
        QCOMPARE(editor->pathAtCursor(), "/b/0/c");
        QTest::keyClicks(editor.get(), "12");
        QVERIFY(editor->textCursor().block().text().endsWith("{\"12"));
        QTest::keyClick(editor.get(), Qt::Key_Right);
        QCOMPARE(editor->selection().start, closer + 3);
        QTest::keyClick(editor.get(), Qt::Key_Down);
        QTest::keyClick(editor.get(), Qt::Key_End);
        QTest::keyClicks(editor.get(), "34");
        QCOMPARE(editor->textCursor().block().text(), "  ], 34");
        editor->setIndented(false);
        COMPARE_TEXT(editor->toPlainText(), std::string(text).insert(closer + 4, "34").insert(closer, "12"));
    }

    void foldsByMouseAndOpensForTheCursor()
    {
        const std::string text = R"({"a": {"b": 1, "c": 2}, "d": [{"e": 3}]})";
        const auto editor = editorWith(text);
        editor->resize(600, 600);
        editor->setIndented(true);
        const auto shown = [&] { return editor->blocksInView().size(); };
        QCOMPARE(shown(), 11U);
        QTest::mouseClick(editor->childAt(5, 5), Qt::LeftButton, {}, {5, editor->blocksInView()[1].top + 3});
        QCOMPARE(shown(), 9U);
        editor->select({text.find('3'), text.find('3')});
        QTest::keyClick(editor.get(), '4');
        QCOMPARE(shown(), 9U);
        editor->select({text.find('2'), text.find('2') + 1});
        QCOMPARE(shown(), 11U);
    }

    void packsTheLinesOfAHugeText()
    {
        std::string text = json::joined(std::vector<std::string>(300'000, "  \"שם\","), "\r\n");
        const auto editor = editorWith(text);
        QVERIFY(editor->blockCount() < 5000);
        const size_t middle = text.find("\r\n", text.size() / 2) + 2;
        editor->select({middle, middle});
        QTest::keyClick(editor.get(), Qt::Key_Backspace);
        QTest::keyClick(editor.get(), 'x');
        const ui::DisplayText& display = editor->displayText();
        QVERIFY(editor->text() == text.replace(middle - 2, 2, "x"));
        QCOMPARE(display.block(display.blockCount() - 1).lastLine(), 299'999);
        QVERIFY(editor->document()->toRawText().replace(QChar::ParagraphSeparator, '\n') ==
                display.display(0, display.length()));
    }

    void shortensIdsSoThatTheyStillDiffer()
    {
        const QStringList ids{"run/model-a/task/0123456789abcdef", "run/model-b/task/0123456789abcdef",
                              "run/other/task/7"};
        QCOMPARE(ui::shortenedApart(ids[0], ids, 14), "…/model-a…cdef");
        QCOMPARE(ui::shortenedApart(ids[1], ids, 14), "…/model-b…cdef");
        QCOMPARE(ui::shortenedApart(ids[2], ids, 14), "…/other/task/7");
    }

    void findsMatchesBracketsAndReformats()
    {
        const auto editor = editorWith(R"({"Ab":["]",1.50],"ab":2})");
        QCOMPARE(ui::matchingBracket(editor->text(), 6), 15U);
        editor->showFind();
        auto* input = editor->findChild<QLineEdit*>();
        QTest::keyClicks(input, "ab");
        QCOMPARE(editor->selection(), (json::Span{2, 4}));
        QTest::keyClick(input, Qt::Key_Return);
        QCOMPARE(editor->selection(), (json::Span{18, 20}));
        QVERIFY(editor->reformat());
        COMPARE_TEXT(editor->text(), "{\n  \"Ab\": [\n    \"]\",\n    1.50\n  ],\n  \"ab\": 2\n}\n");
    }
};

QTEST_MAIN(EditorTest)
#include "editor_test.moc"
