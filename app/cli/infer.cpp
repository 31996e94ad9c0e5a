#include "schema/infer.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "repair/mend.h"
#include "system/files.h"

namespace mendbench::cli {

int runInfer(const Arguments& arguments)
{
    std::deque<json::OwnedDocument> documents;
    std::vector<const json::Value*> samples;
    for (const std::string& path : arguments.examples) {
        const std::string text = system::readTextFile(system::toQString(path));
        if (!documents.emplace_back(repair::parseMended(text)).ok())
            throw system::FileError(system::toQString(path), schema::judge(text, {}).headline().c_str());
        samples.push_back(&documents.back().root());
    }
    printOutput(schema::inferSchema(samples));
    return exitPassed;
}

} // namespace mendbench::cli
