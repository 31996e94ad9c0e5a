#include "repair/run.h"
#include "rules/rules.h"
#include "schema/infer.h"
#include "support/random_json.h"
#include "support/testing.h"
#include "json/pointer.h"

using namespace mendbench;
using namespace mendbench::testing;
using namespace mendbench::repair;
using json::concat;

namespace {

std::vector<const json::Value*> scalarsOf(const json::Document& document)
{
    std::vector<const json::Value*> scalars;
    for (const json::Value* node = &document.root(); node != document.root().after(); ++node) {
        if (!node->isKey() && !node->isContainer())
            scalars.push_back(node);
    }
    return scalars;
}

/// The document with one value changed, two swapped, or one item dropped.
std::string tampered(const json::Document& document)
{
    const auto scalars = scalarsOf(document);
    if (scalars.empty())
        return std::string(document.text());
    const json::Value& one = *scalars[pick(scalars.size())];
    const json::Value& other = *scalars[pick(scalars.size())];
    const json::Locator locator(document.root());
    const size_t way = pick(3);
    if (way == 0 && &one != &other)
        return json::applyEdits(document.text(), {json::Edit{one.span(), std::string(document.source(other))},
                                                  {other.span(), std::string(document.source(one))}});
    for (const json::Value* item = &one; way == 1 && locator.parent(*item); item = locator.parent(*item)) {
        if (locator.parent(*item)->isArray())
            return json::applyEdits(document.text(), {removeChild(*locator.parent(*item), *item)});
    }
    const std::string changed = one.isString()    ? json::quote(concat(one.text(), "7"))
                                : one.isBoolean() ? (one.isTrue() ? "false" : "true")
                                                  : "987654";
    return json::applyEdits(document.text(), {json::Edit{one.span(), changed}});
}

/// `{"doc": …}`, broken in one of the ways that make a model's call necessary or possible.
std::string broken(const std::string& document)
{
    const std::vector<std::string> ways = {
        concat(R"({"doc": )", document, ",}"),
        concat("Here:\n```json\n{\"doc\": ", document, "}\n```"),
        concat(R"({"Doc": )", document, "}"),
        concat(R"({"docs": )", document, "}"),
        concat(R"({"result": {"doc": )", document, "}}"),
        concat(R"([{"doc": )", document, "}]"),
        concat(R"({"doc": )", json::quote(document), "}"),
        concat(R"({"doc": )", document, R"(, "extra": )", document, "}"),
        concat(R"({"doc": )", document, R"(, "note": "say "hi"})"),
        concat(R"({"doc": )", document, R"(, "note": undefined})"),
        concat(R"({"doc": )", document),
    };
    return ways[pick(ways.size())];
}

Outcome outcomeOf(const std::string& original, const std::string& reply, const schema::Contract& contract)
{
    Run run = runOf(original, {.schema = contract.schema->text(), .mendLocally = false});
    run.accept({}, {reply});
    return run.result().outcome;
}

} // namespace

class ChangesTest : public QObject {
    Q_OBJECT

private slots:
    void judgesEachChange_data()
    {
        for (const char* name : {"original", "final", "changes"})
            QTest::addColumn<QString>(name);
        const auto row = [](const char* name, const char* original, const char* final, const char* changes) {
            QTest::newRow(name) << original << final << changes;
        };
        row("clamped", R"({"n": -1, "s": "a"})", R"({"s": "a", "n": 1})", "chosen /n");
        row("respelt", R"({"n": "1,200"})", R"({"n": 1200})", "asked_for /n");
        row("confirmed", R"({"n": "zwölf"})", R"({"n": 12})", "asked_for /n");
        row("misread", R"({"n": "1,200"})", R"({"n": 1})", "not_asked_for /n");
        row("rewritten", R"({"n": -1, "s": "a"})", R"({"n": 1, "s": "A"})", "not_asked_for /s, chosen /n");
        row("dropped", R"({"n": -1, "s": "a"})", R"({"n": 1})", "not_asked_for /s, chosen /n");
        row("wrong and dropped", R"({"n": 1, "s": [1, 2]})", R"({"n": 1})", "chosen /s");
        row("added", R"({"n": -1})", R"({"n": 1, "s": "a"})", "invented /s, chosen /n");
        row("blank", R"({"n": null})", R"({"n": 1})", "invented /n");
        row("optional null", R"({"n": 1, "s": null})", R"({"n": 1})", "asked_for /s");
        row("quotes", R"({"n": "3"})", R"({"n": 3.0})", "form /n");
        row("extra key", R"({"n": 1, "s": "a", "list": [1], "x": 2})", R"({"n": 1, "s": "a", "list": [1]})",
            "asked_for /x");
        row("extra key that a field wants", R"({"n": 1, "x": "a"})", R"({"n": 1})", "chosen /x");
        row("taken for another key", R"({"count": 4})", R"({"n": 4})", "chosen /n");
        row("misspelt key", R"({"n": 1, "lists": [1]})", R"({"n": 1, "list": [1]})", "form /list");
        row("moved and changed", R"({"n": 1, "lists": [1, 2]})", R"({"n": 1, "list": [3, 4]})",
            "not_asked_for /list/0, not_asked_for /list/1, form /list");
        row("two values", R"({"n": 1, "n": 2})", R"({"n": 2})", "chosen /n");
        row("text split", R"({"n": 1, "list": "1, 2"})", R"({"n": 1, "list": [1, 2]})", "form /list");
        row("number split", R"({"n": 1, "list": "1,500"})", R"({"n": 1, "list": [1, 500]})", "chosen /list");
        row("duplicate", R"({"n": 1, "list": [1, 2, 1]})", R"({"n": 1, "list": [1, 2]})", "asked_for /list/2");
        row("bad item dropped", R"({"n": 1, "list": [1, "x", 3]})", R"({"n": 1, "list": [1, 3]})", "chosen /list/1");
        row("good item dropped", R"({"n": "1", "list": [1, 2, 3]})", R"({"n": 1, "list": [1, 3]})",
            "not_asked_for /list/1, form /n");
        row("unparsed and rewritten", "{n: 1, s: 'a'}", R"({"n": 2, "s": "a"})",
            "not_asked_for /n, form /n, form /s, form /s");
        row("list closed", R"({"n": 1, "list": [1, 2)", R"({"n": 1, "list": [1, 2]})", "invented /list/1");
        row("expression", R"({"n": 45 * 60})", R"({"n": 2700})", "chosen /n");
        row("placeholder quoted", R"({"n": 1, "s": <name>})", R"({"n": 1, "s": "<name>"})", "chosen /s");
        row("elision", R"({"n": 1, "list": [1, ...]})", R"({"n": 1, "list": [1]})", "invented /list/1, chosen /list/1");
        row("two answers", "{\"n\": 1}\n{\"n\": 2}", R"({"n": 1})", "chosen , form ");
        row("LaTeX lost", R"({"n": 1, "s": "\frac \alpha"})", R"({"n": 1, "s": "\frac \\alpha"})",
            "not_asked_for /s, form /s, form /s");
        row("unclear quotes", R"({"n": 1, "s": "say "hi"})", R"({"n": 1, "s": "say \"hi"})", "form /s, form /s");
    }

    void judgesEachChange()
    {
        QFETCH(QString, original);
        QFETCH(QString, final);
        QFETCH(QString, changes);
        const auto contract = contractOf(
            R"({"required": ["n"], "additionalProperties": false, "properties": {"n": {"type": "integer", "minimum": 0},
            "s": {"type": "string"}, "list": {"type": "array", "items": {"type": "integer"}, "uniqueItems": true}}})");
        QStringList found;
        for (const Change& change : listChanges(original.toStdString(), final.toStdString(), contract))
            found << toQString(concat(changeKindName(change.kind), " ", change.pointer));
        QCOMPARE(found.join(", "), changes);
    }

    void saysWhatWasChosen()
    {
        COMPARE_TEXT(describe(listChanges(ticket("urgent"), ticket("bug"), ticketContract()).at(0)),
                     R"(The repair chose "bug" for "urgent" at /category)");
    }

    void aFinishedCutIsOneChange()
    {
        const auto changes =
            listChanges(R"({"category": "bug", "summary": "Export st)", ticket("bug"), ticketContract());
        QCOMPARE(changes.size(), 1U);
        QVERIFY(changes[0].kind == ChangeKind::Invented && changes[0].pointer == "/summary");
    }

    void aLongValueIsShownFromWhereItChanged()
    {
        const std::string start(500, 'x');
        const auto changes =
            listChanges(ticket("bug", start + " old"), ticket("bug", start + " new"), ticketContract());
        QVERIFY(changes.at(0).before.starts_with("…x") && changes[0].before.ends_with("x old\""));
        QVERIFY(changes[0].after.ends_with("x new\""));
    }

    void aRuleForcesOnlyTheValuesThatItNames()
    {
        const schema::Contract contract = rules::compile({.rules = {{"", "end >= start"}}}).contract();
        const auto changes =
            listChanges(R"({"start": 5, "end": 4, "note": "a"})", R"({"start": 5, "end": 6, "note": "b"})", contract);
        QVERIFY(changes.at(0).pointer == "/note" && changes[0].kind == ChangeKind::NotAskedFor &&
                changes.at(1).kind == ChangeKind::Chosen);
    }

    void aTamperedReplyIsNeverRepairedUnderAnyFault()
    {
        const auto contract = contractOf(
            R"({"type": "object", "properties": {"doc": {"type": ["object", "array"]}}, "required": ["doc"], "additionalProperties": false})");
        int cases = 0;
        int confirmed = 0;
        QVERIFY(holdsForAll([&](std::string& shown) {
            const json::OwnedDocument document(randomDocument());
            const json::OwnedDocument changed(tampered(document));
            const std::string original = broken(std::string(document.text()));
            shown = concat(original, "\nbecame\n", changed.text());
            ++cases;
            confirmed +=
                outcomeOf(original, concat(R"({"doc": )", document.text(), "}"), contract) == Outcome::Repaired ? 1 : 0;
            return equal(document.root(), changed.root()) ||
                   outcomeOf(original, concat(R"({"doc": )", changed.text(), "}"), contract) == Outcome::Review;
        }));
        QVERIFY(confirmed > cases * 3 / 4);
    }

    /// Here the schema is the reply's own, so every tampered value also broke it and "had to" change.
    void aTamperedReplyIsNeverRepairedEvenIfTheSchemaForcedIt()
    {
        QVERIFY(holdsForAll([](std::string& shown) {
            const json::OwnedDocument document(randomDocument());
            const json::OwnedDocument changed(tampered(document));
            shown = concat(document.text(), "\nbecame\n", changed.text());
            std::string schema = schema::inferSchema({&changed.root()});
            schema = json::withValue(schema, "/const", changed.text());
            return equal(document.root(), changed.root()) ||
                   outcomeOf(std::string(document.text()), std::string(changed.text()), contractOf(schema)) ==
                       Outcome::Review;
        }));
    }
};

QTEST_GUILESS_MAIN(ChangesTest)
#include "changes_test.moc"
