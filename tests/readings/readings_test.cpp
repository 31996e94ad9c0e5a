#include "readings/keys.h"
#include "readings/readings.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;

namespace {

const char* const number = R"({"type": "number"})";
const char* const integer = R"({"type": "integer"})";
const char* const boolean = R"({"type": "boolean"})";
const char* const date = R"({"type": "string", "format": "date"})";
const char* const dateTime = R"({"type": "string", "format": "date-time"})";
const char* const code = R"({"type": "string", "pattern": "^\\S+$"})";

/// "certain" if the mender may apply it, "confirmed" if only a model's answer is accepted, or "no".
QString howRead(const QString& key, const QString& schemaText, const QString& before, const QString& after)
{
    const schema::Schema schema(schemaText.toStdString());
    const json::OwnedDocument old(json::quote(before.toStdString()));
    const json::OwnedDocument answer(after.toStdString());
    readings::Currencies currencies(old.root());
    const std::string name = key.toStdString();
    const readings::Place place{name, schema.outline(), currencies};
    for (const readings::Reading& reading : readingsOf(old.root(), place)) {
        if (reading.certain && equal(json::Document(reading.json).root(), answer.root()))
            return "certain";
    }
    return confirms(old.root(), answer.root(), place) ? "confirmed" : "no";
}

} // namespace

class ReadingsTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data()
    {
        for (const char* name : {"key", "schema", "before", "after", "how"})
            QTest::addColumn<QString>(name);
        const auto row = [](const char* key, const char* schema, const char* before, const char* after,
                            const char* how) {
            QTest::addRow("%s: %s as %s", key, before, after) << key << schema << before << after << how;
        };
        row("total", number, "$1,200.50", "1200.5", "certain");
        row("total", number, "1.200,50 €", "1200.5", "certain");
        row("total", number, "-€5", "-5", "certain");
        row("total", number, "1,500", "1500", "confirmed");
        row("total", number, "1,500", "1.5", "no");
        row("total", number, "1,5", "1.5", "confirmed");
        row("total", number, "50¢", "50", "no");
        row("total", number, "(5)", "5", "no");
        row("total", number, "€1.450", "1.45", "no");
        row("price_usd", number, "€5", "5", "no");
        row("price_cents", integer, "$5", "5", "no");
        row("n", integer, "1,500", "1500", "certain");
        row("n", integer, "₹૧,૨૫,૦૦૦", "125000", "certain");
        row("n", integer, "23.000", "23", "no");
        row("n", integer, "23.000", "23000", "no");
        row("n", integer, "0755", "755", "no");
        row("n", integer, "250-500", "250", "no");
        row("n", integer, "about 200", "200", "no");
        row("n", integer, "one hundred and five", "105", "certain");
        row("n", integer, "two thirty", "32", "no");
        row("n", integer, "zweiundvierzig", "42", "confirmed");
        row("n", integer, "四十二", "42", "confirmed");
        row("n", integer, "null", "0", "no");
        row("n", integer, "1.5k", "1500", "confirmed");
        row("dose_mg", number, "50 milligrams", "50", "certain");
        row("dose_mg", number, "50 mcg", "50", "no");
        row("dose_mg", number, "0.5 g", "500", "no");
        row("price_per_kg", number, "3 kg", "3", "no");
        row("minutes", integer, "45 min", "45", "certain");
        row("minutes", integer, "2 hours", "120", "no");
        row("mass", R"({"type": "number", "description": "The mass in grams."})", "100 g", "100", "certain");
        row("share", R"({"type": "number", "maximum": 1})", "85%", "0.85", "confirmed");
        row("share", number, "85%", "85", "no");

        row("on", date, "3rd March 2026", R"("2026-03-03")", "certain");
        row("on", date, "14 de marzo de 2026", R"("2026-03-14")", "certain");
        row("on", date, "2026年3月14日", R"("2026-03-14")", "certain");
        row("on", date, "25.05.2026", R"("2026-05-25")", "certain");
        row("on", date, "03/04/2026", R"("2026-03-04")", "no");
        row("on", date, "03/04/2026", R"("2026-04-03")", "no");
        row("on", date, "Monday, March 3, 2026", R"("2026-03-03")", "no");
        row("on", date, "by 3 March 2026", R"("2026-03-03")", "no");
        row("on", date, "۱۴۰۴/۱۲/۲۰", R"("1404-12-20")", "no");
        row("on", date, "2026-03-14T09:30:00Z", R"("2026-03-14")", "no");
        row("at", dateTime, "March 14, 2026 at 3:30 PM UTC", R"("2026-03-14T15:30:00Z")", "certain");
        row("at", dateTime, "2026-03-14 09:30 UTC", R"("2026-03-14T09:30:00+00:00")", "confirmed");
        row("at", dateTime, "2026-03-14T09:30:00", R"("2026-03-14T09:30:00Z")", "no");
        row("at", code, "12:05 am", R"("00:05")", "certain");

        row("paid", boolean, "Ndiyo", "true", "certain");
        row("paid", boolean, "לא", "false", "certain");
        row("paid", boolean, "Y", "true", "confirmed");
        row("paid", boolean, "not asked", "false", "no");

        const char* listed =
            R"({"enum": ["Łódź", "İzmir", "in_progress", "bug", "approve", "active", "A", "A-", "straße"]})";
        row("is", listed, "ŁÓDŹ", R"("Łódź")", "certain");
        row("is", listed, "IZMIR", R"("İzmir")", "certain");
        row("is", listed, "STRASSE", R"("straße")", "certain");
        row("is", listed, "In Progress", R"("in_progress")", "certain");
        row("is", listed, "Bugs", R"("bug")", "certain");
        row("is", listed, "approved", R"("approve")", "confirmed");
        row("is", listed, "inactive", R"("active")", "no");
        row("is", listed, "A+", R"("A")", "no");
        row("is", listed, "urgent", R"("bug")", "no");

        row("code", code, "+1 (415) 555-0123", R"("+14155550123")", "confirmed");
        row("code", code, "415 555 0123", R"("+14155550123")", "no");
        row("code", code, "250 - 500", R"("250500")", "no");
        row("code", code, "1.5 a", R"("15a")", "no");
        row("code", code, "Austria", R"("AT")", "confirmed");
        row("code", code, "Austria", R"("AU")", "no");
        row("code", code, "$", R"("USD")", "no");
    }

    void reads()
    {
        QFETCH(QString, key);
        QFETCH(QString, schema);
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, how);
        QCOMPARE(howRead(key, schema, before, after), how);
    }

    void aCurrencyIsNotDroppedIfTheOutputNamesAnother()
    {
        const json::Document output(R"({"currency": "EUR", "total": "$5"})");
        readings::Currencies currencies(output.root());
        QVERIFY(!currencies.agreeWith("$", "total"));
    }

    void keysNameTheSameThingOnlyByTheirWords()
    {
        for (const auto& [one, other] : {std::pair("filePath", "file_path"),
                                         {"adress", "address"},
                                         {"qty", "quantity"},
                                         {"line_items", "lines"},
                                         {"is_paid", "paid"},
                                         {"customer_name", "customer/name"}})
            QVERIFY2(readings::nameSameThing(one, other), one);
        for (const auto& [one, other] : {std::pair("inactive", "active"),
                                         {"subtotal", "total"},
                                         {"county", "country"},
                                         {"list_price", "price"},
                                         {"weight_lb", "weight_kg"},
                                         {"sender", "recipient"},
                                         {"_id", "id"},
                                         {"to_from", "from_to"}})
            QVERIFY2(!readings::nameSameThing(one, other), one);
    }
};

QTEST_GUILESS_MAIN(ReadingsTest)
#include "readings_test.moc"
