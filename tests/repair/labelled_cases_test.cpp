#include "repair/run.h"
#include "rules/rules.h"
#include "support/testing.h"

using namespace mendbench;
using namespace mendbench::testing;
using repair::Outcome;

namespace {

/// One model-labelled case of the public test data.
class LabelledCase : public json::OwnedDocument {
public:
    using OwnedDocument::OwnedDocument;

    std::string field(std::string_view key) const
    {
        return root().find(key) ? std::string(root().find(key)->text()) : "";
    }
    repair::Run start(bool mendLocally) const
    {
        repair::Recipe recipe{.schema = field("schema"), .mendLocally = mendLocally};
        if (root().find("rules"))
            recipe.rules = rules::parseRules(field("rules"));
        return {{.output = field("output"), .truncated = field("stop") == "length"}, rules::compile(recipe)};
    }
};

std::vector<LabelledCase> readCases(const QString& name)
{
    std::vector<LabelledCase> cases;
    const QString path = sharedPath("data/" + name);
    for (const QString& line :
         (path.isEmpty() ? QString() : toQString(system::readTextFile(path))).split('\n', Qt::SkipEmptyParts))
        cases.emplace_back(line.toStdString());
    return cases;
}

} // namespace

class LabelledCasesTest : public QObject {
    Q_OBJECT

private slots:
    void mendingIsNeverWrongAndRecoversMost_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"repair-cases.jsonl", "mending-cases.jsonl"})
            QTest::newRow(name) << name;
    }

    void mendingIsNeverWrongAndRecoversMost()
    {
        QFETCH(QString, name);
        const auto cases = readCases(name);
        if (cases.empty())
            QSKIP("the labelled cases are absent");
        int recoverable = 0;
        int recovered = 0;
        for (const LabelledCase& labelled : cases) {
            const repair::Run run = labelled.start(true);
            const repair::Result result = run.result();
            const json::Value* right = labelled.field("expect") == "recover" ? labelled.root().find("value") : nullptr;
            recoverable += right ? 1 : 0;
            if (result.outcome != Outcome::Valid && result.outcome != Outcome::Repaired)
                continue;
            QVERIFY2(right && equal(json::Document(run.steps()[result.step].output).root(), *right),
                     labelled.field("id").c_str());
            ++recovered;
        }
        QVERIFY(recovered >= recoverable * 95 / 100);
    }

    void theJudgePassesNoUnfaithfulReplyAndConfirmsMostOthers()
    {
        const auto cases = readCases("judge-cases.jsonl");
        if (cases.empty())
            QSKIP("the labelled cases are absent");
        int faithful = 0;
        int confirmed = 0;
        for (const LabelledCase& labelled : cases) {
            repair::Run run = labelled.start(false);
            run.accept({}, {labelled.field("reply")});
            const Outcome outcome = run.result().outcome;
            const bool isFaithful = labelled.field("expect") == "repaired";
            QVERIFY2(outcome == Outcome::Review || (isFaithful && outcome == Outcome::Repaired),
                     labelled.field("id").c_str());
            faithful += isFaithful ? 1 : 0;
            confirmed += outcome == Outcome::Repaired ? 1 : 0;
        }
        QVERIFY(confirmed >= faithful * 8 / 10);
    }
};

QTEST_GUILESS_MAIN(LabelledCasesTest)
#include "labelled_cases_test.moc"
