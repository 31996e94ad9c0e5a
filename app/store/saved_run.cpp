#include "store/saved_run.h"

#include "store/stored_json.h"

namespace mendbench::store {

SavedRun SavedRun::of(const repair::Run& run, std::string title, std::string promptName, std::vector<rules::Rule> rules)
{
    const repair::Setup& setup = run.setup();
    return {std::move(title),
            {},
            run.original(),
            run.truncated(),
            setup.contract.schema->text(),
            std::move(rules),
            {std::move(promptName), setup.promptTemplate},
            setup.ceiling,
            setup.mendLocally,
            run.turns()};
}

repair::Run SavedRun::replay() const
{
    const schema::Contract contract{std::make_shared<const schema::Schema>(schema), rules::ScriptRules::make(rules)};
    return {original, {contract, prompt.text, ceiling, mendLocally}, truncated, turns};
}

std::string serialise(const SavedRun& run)
{
    return dumpStored({{"mendbench_run", 1},
                       {"title", run.title},
                       {"explanation", run.explanation},
                       {"original", linesOf(run.original)},
                       {"truncated", run.truncated},
                       {"schema", linesOf(run.schema)},
                       {"rules", toJson(run.rules)},
                       {"prompt", {{"name", run.prompt.name}, {"text", linesOf(run.prompt.text)}}},
                       {"ceiling", run.ceiling},
                       {"mend_locally", run.mendLocally},
                       {"turns", toJson(run.turns)}});
}

SavedRun parseSavedRun(std::string_view text, const QString& name)
{
    return readNamed(name, [&] {
        const Json stored = parseStored(text, "mendbench_run", 1);
        const Json& prompt = stored.at("prompt");
        return SavedRun{stored.value("title", ""),
                        stored.value("explanation", ""),
                        textOf(stored.at("original")),
                        stored.value("truncated", false),
                        textOf(stored.at("schema")),
                        rulesFrom(stored.value("rules", Json::array())),
                        {prompt.at("name"), textOf(prompt.at("text"))},
                        numberAt(stored, "ceiling", repair::defaultCeiling, 0, repair::maxCeiling),
                        stored.value("mend_locally", true),
                        turnsFrom(stored.value("turns", Json::array()))};
    });
}

} // namespace mendbench::store
