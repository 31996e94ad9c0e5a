#include "cli/commands.h"
#include "cli/console.h"
#include "repair/run_json.h"
#include "store/history.h"

namespace mendbench::cli {

int runPrompts(const Arguments& arguments)
{
    using json::concat;
    store::History history;
    const std::vector<store::PromptVersion> versions = history.promptVersions();
    if (const auto number = arguments.promptVersion) {
        if (*number == 0 || *number > versions.size())
            throw std::invalid_argument(concat("there is no version ", std::to_string(*number), "; the history has ",
                                               json::counted(versions.size(), "version")));
        if (arguments.note.empty())
            printOutput(versions[*number - 1].prompt.text);
        else
            history.setPromptNote(versions[*number - 1].id, QString::fromStdString(arguments.note));
        return exitPassed;
    }
    std::vector<std::vector<std::string>> rows;
    for (const store::PromptVersion& version : versions) {
        rows.push_back({std::to_string(&version - versions.data() + 1),
                        concat(version.prompt.name, " v", std::to_string(version.number)),
                        repair::isoTime(version.time / 1000), version.note.toStdString()});
        for (const store::PromptResult& result : version.results)
            rows.push_back({"", "", concat("  ", result.title.isEmpty() ? "single runs" : result.title.toStdString()),
                            concat(result.model.toStdString(), ": ", result.describe())});
    }
    if (rows.empty())
        printMessage("no prompt has been run yet");
    printOutput(alignedTable(rows));
    return exitPassed;
}

} // namespace mendbench::cli
