#include "compare/improve.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "store/history.h"
#include "json/diff.h"

namespace mendbench::cli {
namespace {

using namespace compare;
using json::concat;

/// Every line of both texts, marked with "-", "+" or neither.
std::string lineDiff(std::string_view before, std::string_view after)
{
    const std::array lines{json::splitLines(before), json::splitLines(after)};
    std::array<std::vector<uint64_t>, 2> hashes;
    for (const int side : {0, 1})
        std::ranges::transform(lines[side], std::back_inserter(hashes[side]), std::hash<std::string_view>());
    std::string out;
    const auto add = [&](const char* mark, int side, json::Span range) {
        for (size_t line = range.start; line < range.end; ++line)
            out += concat(mark, plain(lines[side][line]), "\n");
    };
    size_t at = 0;
    for (const json::Hunk& hunk : json::diffSequences(hashes[0], hashes[1])) {
        add("  ", 0, {at, hunk.before.start});
        add("- ", 0, hunk.before);
        add("+ ", 1, hunk.after);
        at = hunk.before.end;
    }
    add("  ", 0, {at, lines[0].size()});
    return out;
}

std::string resultJson(const Improvement& found)
{
    std::string out;
    json::Writer writer(out);
    writer.line([&] {
        writer.field("better", found.isBetter).field("verdict", found.status).field("winner", found.winner);
        writer.objects("candidates", found.candidates, [&](const Candidate& one) {
            writer.field("origin", one.origin).field("template", one.prompt.text).field("good", one.good);
            writer.field("tried", one.tried).field("fate", one.fate);
        });
        if (!found.heldOut)
            return;
        const int ceiling = found.heldOut->plan().ceiling();
        const Pairing pairing = pair(*found.heldOut, 0, 1, ceiling);
        writer.field("measure", measureOf(*found.heldOut))
            .field("wins", pairing.wins)
            .field("losses", pairing.losses)
            .field("p", pairing.chance);
        writer.objects("held_out", std::array<size_t, 2>{0, 1}, [&](size_t variant) {
            const Figures figures = figuresOf(*found.heldOut, variant, ceiling);
            writer.field("variant", found.heldOut->plan().variants[variant].name)
                .field("cases", figures.runs - figures.errors);
            writer.field("good", figures.good).field("usable", figures.usable).field("tokens", figures.tokens());
        });
    });
    return out;
}

std::string resultText(const Improvement& found)
{
    std::string out = alignedTable(found.table()) + '\n';
    if (found.heldOut)
        out += concat(lineDiff(found.candidates[0].prompt.text, found.candidates[*found.winner].prompt.text), "\n",
                      alignedTable(summaryTable(*found.heldOut, found.heldOut->plan().ceiling())), "\n");
    return out;
}

} // namespace

int runImprove(const Arguments& arguments)
{
    Job job(arguments);
    store::History history;
    Improver improver{.model = job.requiredModel("improve"), .settings = job.runnerSettings(history)};
    ImprovePlan plan{.title = job.title(),
                     .current = job.variant(improver.model.get()),
                     .rewrites = arguments.rewrites,
                     .withExamples = !arguments.noExamples};
    plan.split(job.sampledCases(), arguments.seed);
    providers::Endpoint writer = arguments.writer;
    writer.timeoutSeconds = arguments.endpoint.timeoutSeconds;
    writer.maxTokens = arguments.endpoint.maxTokens;
    improver.writer = writer.model.empty()     ? improver.model
                      : writer.baseUrl.empty() ? job.model(writer.model)
                                               : serverModel(writer);
    // The prices that were given are the repair model's.
    improver.writerPricing = (writer.model.empty() ? arguments.endpoint : writer).pricing();
    requireWritable(arguments.promptFile);
    if (arguments.estimateOnly) {
        printOutput(plan.describe() + '\n');
        return exitPassed;
    }
    printMessage(plan.describe());
    improver.progressed = [](const Improvement& sofar) { printMessage(sofar.status); };
    improver.keepHeldOut = [&](const Comparison& heldOut) { history.saveComparison(store::History::newId(), heldOut); };
    const Improvement found = improver.run(plan, {});
    printOutput(arguments.json ? resultJson(found)
                               : concat(arguments.summary ? "" : resultText(found), plain(found.status), "\n"));
    if (found.isBetter && !arguments.promptFile.empty())
        system::writeFile(system::toQString(arguments.promptFile), found.candidates[*found.winner].prompt.text);
    return found.isBetter ? exitPassed : found.ranOutOfBudget ? exitError : exitFailed;
}

} // namespace mendbench::cli
