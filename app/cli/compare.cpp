#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gates.h"
#include "cli/job.h"
#include "compare/execution.h"
#include "compare/reports.h"
#include "compare/tables.h"
#include "store/history.h"
#include "store/saved_comparison.h"
#include "system/files.h"

#include <QFileInfo>

namespace mendbench::cli {
namespace {

using namespace compare;
using json::concat;
using system::toQString;

/// Every prompt with every model and every schema.
void addVariants(const Arguments& arguments, Job& job, Plan& plan, Execution& execution)
{
    constexpr std::string_view noLocal = ":no-local";
    const auto orOne = []<typename List>(const List& list) { return list.empty() ? List(1) : list; };
    for (const std::string& modelName : orOne(arguments.models)) {
        const auto model = job.model(modelName);
        if (!model)
            throw std::invalid_argument("compare needs a model: give --base-url and --model, or --local-model");
        providers::Endpoint endpoint = arguments.endpoint;
        endpoint.model = modelName;
        for (const std::string& given : orOne(arguments.prompts)) {
            const bool withoutLocal = given.ends_with(noLocal);
            const repair::Prompt prompt =
                job.prompt(given.substr(0, given.size() - (withoutLocal ? noLocal.size() : 0)));
            for (const store::NamedText& schema : orOne(job.schemas)) {
                const auto fileName = [](const std::string& path) {
                    return QFileInfo(toQString(path)).fileName().toStdString();
                };
                const std::string name = concat(fileName(prompt.name), withoutLocal ? ", no local mending" : "",
                                                arguments.models.size() > 1 ? ", " + modelName : "",
                                                job.schemas.size() > 1 ? ", " + fileName(schema.name) : "");
                repair::Recipe recipe = *job.recipe;
                recipe.prompt = prompt;
                recipe.mendLocally &= !withoutLocal;
                recipe.schema = schema.text;
                plan.variants.push_back({name, job.recipe.changedTo(std::move(recipe)), model->name(),
                                         endpoint.pricing(), describeSettings(endpoint)});
                execution.models.push_back(model);
            }
        }
    }
    plan.variants.push_back(baseline(job.recipe));
    execution.models.emplace_back();
}

std::vector<store::ReportFile> reportFor(const std::string& path, const Arguments& arguments,
                                         const Comparison& comparison)
{
    const Plan& plan = comparison.plan();
    const size_t best = bestWithModel(comparison, plan.ceiling());
    providers::Endpoint endpoint = arguments.endpoint;
    endpoint.model = plan.variants[best].model;
    return store::reportFor(toQString(path), comparison, {plan.ceiling(), best, endpoint});
}

void printResults(const Arguments& arguments, const Comparison& comparison)
{
    const Plan& plan = comparison.plan();
    if (arguments.json) {
        for (size_t variant = 0; !plan.variants[variant].isBaseline(); ++variant)
            printOutput(variantLine(comparison, variant));
        return;
    }
    printOutput(concat(alignedTable(summaryTable(comparison, plan.ceiling())), "\n",
                       plain(describeLead(comparison, plan.ceiling())), "\n"));
    if (!arguments.summary)
        printOutput(concat("\n", alignedTable(layerTable(comparison, plan.ceiling())), "\n",
                           alignedTable(ceilingTable(comparison))));
}

int exitStatus(const Arguments& arguments, const Comparison& comparison)
{
    const Plan& plan = comparison.plan();
    int status = exitPassed;
    for (size_t variant = 0; !plan.variants[variant].isBaseline(); ++variant) {
        const Figures figures = figuresOf(comparison, variant, plan.ceiling());
        const std::string& name = plan.variants[variant].name;
        bool passed = arguments.minimumRate
                          ? meetsGate(figures.faithfulRate.value, *arguments.minimumRate, "faithful", name)
                          : arguments.minimumRight || figures.faithful + figures.errors == figures.runs;
        if (arguments.minimumRight && figures.errors < figures.runs)
            passed = meetsRightGate({figures.expected, figures.right}, *arguments.minimumRight, name) && passed;
        status = std::max(status, figures.errors > 0 ? exitError : passed ? exitPassed : exitFailed);
    }
    for (size_t number = 0; number < comparison.cellCount() && status == exitError; ++number) {
        if (const Cell* cell = comparison.cell(number);
            cell && cell->byCeiling.back().outcome == repair::Outcome::Error) {
            printMessage("first error: " + comparison.finishedRun(number).result().error);
            break;
        }
    }
    return status;
}

} // namespace

int runCompare(const Arguments& arguments)
{
    Job job(arguments);
    Plan plan{job.title(), job.sampledCases(), {}, arguments.repeats, arguments.cacheLabel};
    store::History history;
    Execution execution{.settings = job.runnerSettings(history)};
    addVariants(arguments, job, plan, execution);
    Comparison comparison(std::move(plan));
    // A wrong name must show before anything is spent.
    for (const std::string& path : arguments.reports) {
        for (const store::ReportFile& file : reportFor(path, arguments, comparison))
            requireWritable(file.path.toStdString());
    }
    if (arguments.minimumRight && !comparison.hasAnswers())
        meetsRightGate({}, *arguments.minimumRight);

    const std::string most = describe(estimate(comparison));
    if (arguments.estimateOnly) {
        printOutput(most + "\n");
        return exitPassed;
    }
    printMessage(most);
    runner::Halt halt = runner::Halt::Finished;
    {
        ProgressBar progress(false);
        size_t done = 0;
        execution.save = [&, id = store::History::newId()](const Comparison& sofar) {
            history.saveComparison(id, sofar);
        };
        execution.cellDone = [&](size_t, const auto&) {
            progress.show(static_cast<double>(++done) / static_cast<double>(comparison.cellCount()));
        };
        halt = runComparison(comparison, execution, {});
    }
    printResults(arguments, comparison);
    for (const std::string& path : arguments.reports) {
        for (const auto& [file, content] : reportFor(path, arguments, comparison))
            system::writeFile(file, content);
    }
    if (halt == runner::Halt::BudgetSpent) {
        throw std::runtime_error(concat("the budget is spent, with ", std::to_string(comparison.doneCount()), " of ",
                                        json::counted(comparison.cellCount(), "run"),
                                        " done; the same command goes on from there"));
    }
    return exitStatus(arguments, comparison);
}

} // namespace mendbench::cli
