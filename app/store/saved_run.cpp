#include "store/saved_run.h"

#include "repair/version_one.h"
#include "rules/rules.h"
#include "store/stored_json.h"

namespace mendbench::store {

SavedRun SavedRun::of(const repair::Run& run)
{
    constexpr size_t titleLength = 80;
    std::string title =
        json::shortened(run.subject().id.empty() ? json::trimmed(run.original()) : run.subject().id, titleLength);
    std::ranges::replace_if(title, json::isControl, ' ');
    return {std::move(title), {}, run.subject(), run.recipe().portable({&run.subject(), 1}), run.turns()};
}

repair::Run SavedRun::replay() const
{
    return {subject, rules::compile(recipe), turns};
}

std::string serialise(const SavedRun& run)
{
    return json::dumpIndented({{"mendbench_run", 2},
                               {"title", run.title},
                               {"explanation", run.explanation},
                               {"case", toJson(run.subject)},
                               {"recipe", toJson(run.recipe)},
                               {"turns", toJson(run.turns)}});
}

SavedRun parseSavedRun(std::string_view text, const QString& name)
{
    return readNamed(name, [&] {
        const Json stored = parseStored(text, "mendbench_run", 2, repair::upgradeRun);
        return SavedRun{stored.value("title", ""), stored.value("explanation", ""), repair::caseFrom(stored.at("case")),
                        repair::recipeFrom(stored.at("recipe")),
                        repair::turnsFrom(stored.value("turns", Json::array()))};
    });
}

} // namespace mendbench::store
