#include "support/random_json.h"
#include "support/testing.h"
#include "json/decimal.h"
#include "json/diff.h"
#include "json/edit.h"
#include "json/layout.h"
#include "json/pointer.h"

#include <QDir>

#include <nlohmann/json.hpp>

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::json;

class DocumentTest : public QObject {
    Q_OBJECT

private slots:
    void foldsCaseInPlace()
    {
        COMPARE_TEXT(json::foldCase("AÉ×ΩΣЖЁя🙂"), "aé×ωσжёя🙂");
        QCOMPARE(json::foldCase("A\xC3"), "a\xC3");
    }

    void keepsSpansAndNumbersAsWritten()
    {
        const Document document(R"({"é": [1.50, "a\u00e9\ud83d\ude42"], "big": 123456789012345678901234567890})");
        QVERIFY(document.ok());
        const Value& text = *resolve(document.root(), "/é/1");
        COMPARE_TEXT(text.text(), "aé🙂");
        COMPARE_TEXT(document.source(text), R"("a\u00e9\ud83d\ude42")");
        COMPARE_TEXT(Locator(document.root()).pointer(text), "/é/1");
        COMPARE_TEXT(compact(document.root()), R"({"é":[1.50,"aé🙂"],"big":123456789012345678901234567890})");
    }

    void seesRepeatedKeysHoweverTheyAreSpelt()
    {
        QVERIFY(Document(R"({"a": 1, "\u0061": 2})").hasRepeatedKeys());
        QVERIFY(!Document(R"({"a": {"a": 1}, "b": 2})").hasRepeatedKeys());
    }

    void stopsAtTheNestingLimit()
    {
        const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
        QVERIFY(OwnedDocument(nested(maxDepth)).ok());
        QCOMPARE(OwnedDocument(nested(maxDepth + 1)).status(), ParseStatus::TooDeep);
    }

    void meetsThePublicSuite()
    {
        const QString folder = sharedPath("data/json-parsing");
        if (folder.isEmpty())
            QSKIP("The public test data is absent.");
        for (const QFileInfo& entry : QDir(folder).entryInfoList({"y_*", "n_*"})) {
            QFile file(entry.filePath());
            QVERIFY(file.open(QIODevice::ReadOnly));
            QVERIFY2(OwnedDocument(file.readAll().toStdString()).ok() == entry.fileName().startsWith('y'),
                     qPrintable(entry.fileName()));
        }
    }

    void agreesWithAnotherParserOnDamagedText()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            text = randomDocument();
            text.replace(pick(text.size()), pick(2), std::string(pick(2), "\",:{}[]\\0-. \n"[pick(13)]));
            return Document(text).ok() == nlohmann::json::accept(text);
        }));
    }

    void comparesNumbersExactly()
    {
        QVERIFY(Decimal("1.0") == Decimal("10e-1"));
        QVERIFY(Decimal("-0.0") == Decimal("0"));
        QVERIFY(Decimal("9007199254740993") > Decimal("9007199254740992"));
        QVERIFY(Decimal("-0.02") < Decimal("-0.011"));
        QVERIFY(Decimal("1.5e1").isInteger());
        QVERIFY(Decimal("19.99").isMultipleOf(Decimal("0.01")));
        QVERIFY(!Decimal("19.995").isMultipleOf(Decimal("0.01")));
        QVERIFY(Decimal("1e400").isMultipleOf(Decimal("64")));
        QVERIFY(!Decimal("1e400").isMultipleOf(Decimal("3")));
    }

    void countsColumnsInCharacters()
    {
        const Position position = PositionFinder("a\r\nخطا🙂x").at(13);
        QCOMPARE(position.line, 2U);
        QCOMPARE(position.column, 5U);
    }

    void editsKeepTheLayoutAround()
    {
        const std::string text = "{\n  \"a\": 1,\n  \"b\": [2, 3]\n}";
        COMPARE_TEXT(withValue(text, "/c/d", "4"), "{\n  \"a\": 1,\n  \"b\": [2, 3],\n  \"c\": {\"d\": 4}\n}");
        COMPARE_TEXT(withoutValue(text, "/a"), "{\n  \"b\": [2, 3]\n}");
        COMPARE_TEXT(withoutValue(text, "/b/1"), "{\n  \"a\": 1,\n  \"b\": [2]\n}");
    }

    void diffsByWords()
    {
        const std::string_view before = R"({"a": "stops at page 3"})";
        const std::string_view after = "{\n\"a\": \"stops on page 3\"}";
        const auto hunks = diffWords(before, after, true);
        QCOMPARE(hunks.size(), 1U);
        COMPARE_TEXT(hunks[0].before.in(before), "at");
        COMPARE_TEXT(hunks[0].after.in(after), "on");
        QCOMPARE(diffWords(before, after, false).size(), 2U);
    }

    void aRemovedMemberIsMarkedWhole()
    {
        constexpr std::string_view before = R"({"a": 1, "gone": null, "b": 2})";
        COMPARE_TEXT(diffWords(before, R"({"a": 1, "b": 2})", false).at(0).before.in(before), R"("gone": null, )");
    }

    void aDiffTurnsOneTextIntoTheOther()
    {
        QVERIFY(holdsForAll([](std::string& before) {
            before = randomDocument();
            const std::string after = randomDocument();
            std::vector<Edit> edits;
            for (const Hunk& hunk : diffWords(before, after, false))
                edits.push_back({hunk.before, std::string(hunk.after.in(after))});
            return applyEdits(before, edits) == after;
        }));
    }

    void findsFewChangesInALongText()
    {
        std::string before;
        std::string after;
        for (int i = 0; i < 30'000; ++i) {
            before += concat("item ", std::to_string(i), ", ");
            after += concat(i % 10'000 == 5 ? "thing " : "item ", std::to_string(i), ", ");
        }
        QCOMPARE(diffWords(before, after, false).size(), 3U);
    }

    void escapesReadBackAtAnyPlaceInABlock()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            constexpr std::array pieces{"\"", "\\", "\n", "\x01", "é", "🙂", "/"};
            for (size_t count = pick(40); count > 0; --count)
                text += std::string(pick(4) == 0 ? pick(90) : pick(3), 'a') + pieces[pick(pieces.size())];
            const OwnedDocument quoted(quote(text) + std::string(pick(2) * 200, ' '));
            return quoted.ok() && quoted.root().text() == text && nlohmann::json::parse(quoted.text()) == text;
        }));
    }

    void aStringIsRefusedWhereAnotherParserRefusesIt()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            constexpr std::array pieces{"\\\\", "\\\\", "\\\"", "\\b", "\\f", "\\r", "\\t", "\\/", "\\u00e9", "n", "é"};
            for (size_t count = pick(60); count > 0; --count)
                text += pieces[pick(pieces.size())];
            const size_t sound = text.size();
            // Any byte at all, after a backslash or not.
            text = concat("\"", text, pick(2) == 0 ? "\\" : "", std::string(1, static_cast<char>(pick(128))),
                          std::string(pick(40), 'z'), "\"");
            const Document document(text);
            const auto other = nlohmann::json::parse(text, nullptr, false);
            return other.is_discarded() ? !document.ok() && document.errorOffset() > sound
                                        : document.ok() && other == document.root().text();
        }));
    }

    void thePathAtAnOffsetIsThatOfItsValue()
    {
        QVERIFY(holdsForAll([](std::string& text) {
            text = randomDocument();
            const Document document(text);
            const Locator locator(document.root());
            return std::all_of(&document.root(), document.root().after(), [&](const Value& value) {
                return pointerAt(text, value.span().start) == locator.pointer(value);
            });
        }));
    }

    void aLongRepetitiveTextIsStillComparedWordByWord()
    {
        const std::string text = joined(std::vector<std::string>(60'000, R"({"a": 1, "b": "two"})"), ", ");
        const std::string fenced = concat("```\n", text, "\n```");
        const std::vector<Hunk> hunks = diffWords(fenced, text, false);
        QCOMPARE(hunks.size(), 2U);
        COMPARE_TEXT(concat(hunks[0].before.in(fenced), hunks[1].before.in(fenced)), "```\n\n```");
    }
};

QTEST_GUILESS_MAIN(DocumentTest)
#include "document_test.moc"
