#include "store/test_sets.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "compare/execution.h"
#include "store/history.h"

namespace mendbench::cli {
namespace {

using namespace compare;
using json::concat;
using system::toQString;

std::vector<std::string> chosenSets(const Arguments& arguments, const store::TestSets& sets)
{
    const std::vector<std::string> known = sets.names();
    if (known.empty())
        throw std::invalid_argument(
            concat(arguments.workspace, " has no test sets; add cases with: mendbench-cli keep"));
    for (const std::string& name : arguments.testSets) {
        if (std::ranges::count(known, name) == 0)
            throw std::invalid_argument(
                concat("there is no test set ", json::quote(name), "; the sets are: ", json::joined(known, ", ")));
    }
    return arguments.testSets.empty() ? known : arguments.testSets;
}

std::string reportText(const SetReport& report, const Arguments& arguments)
{
    std::string out;
    json::Writer writer(out);
    for (const CaseCheck& check : std::span(report.checks).first(arguments.summary ? 0 : report.checks.size())) {
        if (arguments.json) {
            writer.line([&] {
                writer.field("set", report.name)
                    .field("id", check.now.id)
                    .field("outcome", outcomeName(check.now.outcome));
                writer.field("right", check.now.right).field("passes", check.now.passes());
                writer.field("trend", trendName(check.trend())).field("note", check.describe());
            });
        } else if (check.failsSet() || check.isError() || check.trend() == Trend::Better) {
            out += plain(concat(report.name, ": ", check.now.id, ": ", check.describe())) + '\n';
        }
    }
    if (arguments.json && arguments.summary) {
        writer.line([&] {
            writer.field("set", report.name).field("cases", report.checks.size());
            writer.field("failures", report.failures()).field("errors", report.errors());
            for (const Trend trend : {Trend::Better, Trend::Worse, Trend::New})
                writer.field(trendName(trend), report.count(trend));
        });
    }
    return arguments.json ? out : out + plain(concat(report.name, ": ", report.describe())) + '\n';
}

} // namespace

int runTest(const Arguments& arguments)
{
    Job job(arguments);
    const store::TestSets sets(toQString(arguments.workspace), job.workspace());
    const std::vector<std::string> names = chosenSets(arguments, sets);
    const auto model = job.model(arguments.models.empty() ? "" : arguments.models[0]);
    requireWritable(arguments.junit);
    store::History history;
    runner::Runner calls(job.runnerSettings(history));
    std::vector<SetReport> reports;
    int status = exitPassed;
    for (const std::string& name : names) {
        Baseline baseline = sets.baseline(name);
        Comparison comparison({name, sets.cases(name), {job.variant(model.get())}});
        if (comparison.cellCount() == 0)
            throw system::FileError(sets.pathOf(name), "the test set holds no cases");
        const runner::Halt halt = runComparison(comparison, {.models = {model}}, calls, {});
        calls.useArchive([&] { history.saveResults(store::History::newId(), comparison); });
        if (halt == runner::Halt::BudgetSpent)
            throw std::runtime_error("the budget is spent; the same command goes on from there");
        const SetReport& report = reports.emplace_back(SetReport::of(comparison, std::move(baseline)));
        printOutput(reportText(report, arguments));
        if (arguments.updateBaseline)
            sets.saveBaseline(report);
        const bool fails = report.failures() > 0 && !arguments.updateBaseline;
        status = std::max(status, report.errors() > 0 ? exitError : fails ? exitFailed : exitPassed);
    }
    if (!arguments.junit.empty())
        system::writeFile(toQString(arguments.junit), junitXml(reports));
    return status;
}

int runKeep(const Arguments& arguments)
{
    const Job job(arguments);
    const store::TestSets sets(toQString(arguments.workspace), job.workspace());
    std::vector<repair::Case> cases = job.sampledCases();
    std::erase_if(cases, [](const repair::Case& subject) { return !subject.error.empty(); });
    for (repair::Case& subject : cases)
        subject.schema = job.recipe.usesOwnSchema(subject) ? subject.schema
                         : arguments.schemas.empty()       ? ""
                                                           : job.recipe->schema;
    for (const std::string& name : arguments.testSets) {
        const size_t added = sets.add(name, cases);
        printMessage(
            concat("added ", json::counted(added, "case"), " to ", sets.pathOf(name).toStdString(),
                   added < cases.size() ? concat("; it had the other ", std::to_string(cases.size() - added)) : ""));
    }
    return exitPassed;
}

} // namespace mendbench::cli
