#include "repair/review.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "logs/index.h"

namespace mendbench::cli {
namespace {

using namespace repair;
using json::concat;

bool failedASchema(const logs::Record& record)
{
    const json::Document steps(record.steps);
    if (!steps.ok())
        return false;
    for (const json::Value& step : steps.root().items()) {
        if (const json::Value* verdict = step.find("verdict");
            verdict && json::isOneOf(verdict->text(), {"shape", "semantic"}))
            return true;
    }
    return false;
}

std::vector<ReviewItem> readItems(const Job& job)
{
    // Without the taught fixes, an item keeps its number after it or another is taught.
    Recipe untaught = *job.recipe;
    untaught.fixes.clear();
    const CompiledRecipe recipe = job.recipe.changedTo(std::move(untaught));
    std::vector<Proposal> proposals;
    const auto offer = [&](const logs::Record& record) {
        if (job.schemas.empty() && record.schema.empty() && recipe->rules.empty() && failedASchema(record))
            throw std::invalid_argument("these results were judged by a schema; give it with --schema or --workspace");
        if (auto proposal = Proposal::of(logs::loggedRun({&record, 1}, recipe), maxCeiling))
            proposals.push_back(std::move(*proposal));
    };
    std::ranges::for_each(job.outputs, offer);
    for (logs::RecordStream records(job.log); auto record = records.next();)
        offer(*record);
    return groupAlike(std::move(proposals));
}

void teachItem(size_t number, const std::vector<ReviewItem>& items, store::Workspace& workspace)
{
    const std::vector<TaughtFix> lessons = lessonsOf(items[number - 1].proposals[0], workspace.decisions, {});
    const std::string objection = lessons.empty()
                                      ? "a fix replaces a value at fault, or a key's name, and this does more"
                                      : objectionTo(lessons, items, workspace.decisions, workspace.recipe.fixes);
    if (!objection.empty())
        throw std::invalid_argument(concat("item ", std::to_string(number), " cannot be taught: ", objection));
    for (const TaughtFix& lesson : lessons)
        teach(workspace.recipe.fixes, lesson);
}

void decide(const Arguments& arguments, const std::vector<ReviewItem>& items, store::Workspace& workspace)
{
    Decisions& decisions = workspace.decisions;
    for (const std::vector<size_t>* numbers : {&arguments.rejected, &arguments.accepted, &arguments.taught}) {
        const bool rejects = numbers == &arguments.rejected;
        for (const size_t number : *numbers) {
            if (number == 0 || number > items.size())
                throw std::invalid_argument(concat("there is no item ", std::to_string(number), "; the log has ",
                                                   json::counted(items.size(), "item")));
            if (!rejects && std::ranges::count(arguments.rejected, number) > 0)
                throw std::invalid_argument(concat("item ", std::to_string(number), " is both accepted and rejected"));
            const std::vector<Proposal>& proposals = items[number - 1].proposals;
            if (const std::vector<TaughtFix> lessons = lessonsOf(proposals[0], decisions, {});
                rejects && lessons.size() == 1 && std::erase(workspace.recipe.fixes, lessons[0]) > 0)
                printMessage("removed the taught fix " + lessons[0].describe());
            decisions.set(rejects ? rejected(proposals, decisions) : accepted(proposals, decisions));
            if (!arguments.note.empty())
                decisions.set(noted(proposals, arguments.note, decisions));
            if (numbers == &arguments.taught)
                teachItem(number, items, workspace);
        }
    }
}

std::string listOf(const Arguments& arguments, const std::vector<ReviewItem>& items,
                   const std::vector<TaughtFix>& fixes, const Decisions& decisions)
{
    std::string lines;
    json::Writer writer(lines);
    std::vector<std::vector<std::string>> rows;
    for (const ReviewItem& item : items) {
        const size_t number = rows.size() + 1;
        const std::array<size_t, 4> counts = rulingsOn(item, decisions);
        const auto ruling =
            counts[0] > 0 ? Ruling::Open : static_cast<Ruling>(std::ranges::max_element(counts) - counts.begin());
        const std::vector<TaughtFix> lessons = lessonsOf(item.proposals[0], decisions, {});
        const bool taught = isTaught(lessons, fixes);
        const std::string_view state = taught ? "taught" : rulingName(ruling);
        rows.push_back({std::to_string(number), std::string(state), std::to_string(item.proposals.size()) + " ×",
                        item.title + (lessons.empty() || taught ? "" : "  (can be taught)")});
        writer.line([&] {
            writer.field("item", number).field("change", item.title).field("ruling", state);
            writer.rawField("fixes", serialise(lessons))
                .objects("cases", item.proposals, [&](const Proposal& proposal) {
                    writer.field("id", proposal.subject.id).field("output", proposal.output);
                });
        });
    }
    return arguments.summary ? "" : arguments.json ? lines : alignedTable(rows);
}

} // namespace

int runReview(const Arguments& arguments)
{
    std::optional<const Job> job(std::in_place, arguments);
    std::vector<TaughtFix> fixes = job->recipe->fixes;
    Decisions decisions = job->workspace().decisions;
    const std::vector<ReviewItem> items = readItems(*job);
    // While it lasts, a job keeps the workspace from being written.
    job.reset();
    if (!arguments.accepted.empty() || !arguments.rejected.empty() || !arguments.taught.empty()) {
        store::WorkspaceFile file(system::toQString(arguments.workspace));
        store::Workspace workspace = file.load();
        decide(arguments, items, workspace);
        file.save(workspace);
        decisions = workspace.decisions;
        fixes = workspace.recipe.fixes;
    }
    printOutput(listOf(arguments, items, fixes, decisions));
    size_t open = 0;
    for (const ReviewItem& item : items)
        open += isTaught(lessonsOf(item.proposals[0], decisions, {}), fixes) ? 0 : rulingsOn(item, decisions)[0];
    flushOutput();
    printMessage(json::counted(open, "case awaits", "cases await") + " review");
    return open > 0 ? exitFailed : exitPassed;
}

} // namespace mendbench::cli
