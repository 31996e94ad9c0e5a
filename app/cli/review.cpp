#include "repair/review.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "logs/index.h"

namespace mendbench::cli {
namespace {

using namespace repair;
using json::concat;

std::vector<ReviewItem> readItems(const Arguments& arguments, std::vector<TaughtFix>& fixes, Decisions& decisions)
{
    const Job job(arguments);
    fixes = job.recipe->fixes;
    decisions = job.workspace().decisions;
    std::vector<Proposal> proposals;
    const auto offer = [&](const logs::Record& record) {
        if (auto proposal = Proposal::of(logs::loggedRun({&record, 1}, job.recipe), maxCeiling))
            proposals.push_back(std::move(*proposal));
    };
    std::ranges::for_each(job.outputs, offer);
    for (logs::RecordStream records(job.log); auto record = records.next();)
        offer(*record);
    return groupAlike(std::move(proposals));
}

void decide(const Arguments& arguments, const std::vector<ReviewItem>& items, store::Workspace& workspace)
{
    Decisions& decisions = workspace.decisions;
    for (const std::vector<size_t>* numbers : {&arguments.rejected, &arguments.accepted, &arguments.taught}) {
        for (const size_t number : *numbers) {
            if (number == 0 || number > items.size())
                throw std::invalid_argument(concat("there is no item ", std::to_string(number), "; the log has ",
                                                   json::counted(items.size(), "item")));
            const std::vector<Proposal>& proposals = items[number - 1].proposals;
            decisions.set(numbers == &arguments.rejected ? rejected(proposals, decisions)
                                                         : accepted(proposals, decisions));
            if (!arguments.note.empty())
                decisions.set(noted(proposals, arguments.note, decisions));
            if (numbers != &arguments.taught)
                continue;
            const std::vector<TaughtFix> lessons = lessonsOf(proposals[0], decisions, workspace.recipe.fixes);
            if (lessons.empty())
                throw std::invalid_argument(
                    concat("item ", std::to_string(number),
                           " cannot be taught: a fix replaces a value at fault, or a key's name, and this does more"));
            for (const TaughtFix& lesson : lessons)
                teach(workspace.recipe.fixes, lesson);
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
        const std::vector<TaughtFix> lessons = lessonsOf(item.proposals[0], decisions, fixes);
        rows.push_back({std::to_string(number), std::string(rulingName(ruling)),
                        std::to_string(item.proposals.size()) + " ×",
                        item.title + (lessons.empty() ? "" : "  (can be taught)")});
        writer.line([&] {
            writer.field("item", number).field("change", item.title).field("ruling", rulingName(ruling));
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
    std::vector<TaughtFix> fixes;
    Decisions decisions;
    const std::vector<ReviewItem> items = readItems(arguments, fixes, decisions);
    if (!arguments.accepted.empty() || !arguments.rejected.empty() || !arguments.taught.empty()) {
        store::WorkspaceFile file(system::toQString(arguments.workspace));
        store::Workspace workspace = file.load();
        decide(arguments, items, workspace);
        file.save(workspace);
        decisions = workspace.decisions;
    }
    printOutput(listOf(arguments, items, fixes, decisions));
    size_t open = 0;
    for (const ReviewItem& item : items)
        open += rulingsOn(item, decisions)[0];
    flushOutput();
    printMessage(json::counted(open, "case awaits", "cases await") + " review");
    return open > 0 ? exitFailed : exitPassed;
}

} // namespace mendbench::cli
