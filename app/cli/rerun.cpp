#include "compare/rerun.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "store/history.h"

namespace mendbench::cli {
namespace {

using namespace compare;
using json::concat;

/// It opens as a log of the new outputs.
std::string lineOf(const RerunCase& one)
{
    const Response& answer = one.changed;
    std::string line;
    json::Writer writer(line);
    writer.line([&] {
        writer.field("id", answer.subject.id)
            .field("output", answer.isError() ? std::nullopt : std::optional(answer.subject.output));
        writer.field("verdict", verdictName(answer.verdict)).field("right", answer.right);
        writer.field(answer.isError() ? "error" : "problem", answer.problem).field("was", one.logged.ending());
        if (one.control)
            writer.field("control", one.control->ending());
        repair::writeTextOrJson(writer, "schema", answer.subject.schema);
        repair::writeContext(writer, answer.subject);
    });
    return line;
}

} // namespace

int runRerun(const Arguments& arguments)
{
    Job job(arguments);
    RerunPlan plan{job.sampledCases(canBeRerun), job.recipe, {}, arguments.constrain, !arguments.noControl};
    if (plan.cases.empty())
        throw std::invalid_argument(
            "no such record has an input to send again; name its field with --field input=PATH");
    if (!arguments.systemFile.empty())
        plan.system = system::readTextFile(system::toQString(arguments.systemFile));
    const std::string extent =
        concat(json::counted(plan.cases.size(), "case"), ", ", json::counted(plan.calls(), "call"), ".");
    if (arguments.estimateOnly) {
        printOutput(extent + '\n');
        return exitPassed;
    }
    const auto model = job.requiredModel("rerun");
    printMessage(extent);
    store::History history;
    runner::Runner calls(job.runnerSettings(history));
    std::vector<RerunCase> done;
    const auto deliver = [&](RerunCase one) {
        if (arguments.json && !arguments.summary)
            printOutput(lineOf(one));
        else if (!arguments.summary && (one.isFixed() || one.isBroken() || one.changed.isError()))
            printOutput(plain(concat(one.logged.subject.id, ": was ", one.logged.ending(), "; now ",
                                     one.changed.passes() ? one.changed.ending() : one.changed.problem)) +
                        '\n');
        flushOutput();
        done.push_back(std::move(one));
    };
    const runner::Halt halt = rerun(plan, *model, arguments.endpoint.pricing(), calls, deliver, {});
    if (arguments.json)
        printMessage(describeRerun(done));
    else
        printOutput(concat("\n", alignedTable(rerunTable(done)), "\n", plain(describeRerun(done)), "\n"));
    if (halt == runner::Halt::BudgetSpent)
        throw std::runtime_error("the budget is spent; the same command goes on from there");
    return std::ranges::any_of(done, &Response::isError, &RerunCase::changed) ? exitError
           : std::ranges::any_of(done, &RerunCase::isBroken)                  ? exitFailed
                                                                              : exitPassed;
}

} // namespace mendbench::cli
