#include "repair/stored_form.h"

#include "repair/run_json.h"
#include "repair/version_one.h"

namespace mendbench::repair {
namespace {

template <typename Self, typename Visit>
void forEachCaseField(Self& subject, Visit visit)
{
    visit("id", subject.id);
    visit("input", subject.input);
    visit("output", subject.output);
    visit("schema", subject.schema);
    visit("tool", subject.tool);
    visit("stop", subject.stopReason);
    visit("truncated", subject.truncated);
    visit("chat_turn", subject.isChat);
    visit("expected", subject.expected);
    visit("model", subject.model);
    visit("time", subject.time);
    visit("fields", subject.fields);
    visit("error", subject.error);
}

template <typename Field>
Json storedField(const Field& field)
{
    if constexpr (std::is_same_v<Field, std::string>) {
        return linesOf(field);
    } else if constexpr (std::is_same_v<Field, Prompt>) {
        return {{"name", field.name}, {"text", linesOf(field.text)}};
    } else if constexpr (std::is_same_v<Field, std::vector<Rule>>) {
        Json list = Json::array();
        for (const Rule& rule : field)
            list.push_back({{"place", rule.place}, {"expression", rule.expression}, {"message", rule.message}});
        return list;
    } else if constexpr (std::is_same_v<Field, std::vector<TaughtFix>>) {
        return Json::parse(serialise(field));
    } else if constexpr (std::is_same_v<Field, std::optional<int64_t>>) {
        return field ? Json(*field) : Json();
    } else {
        return field;
    }
}

template <typename Field>
void readField(const Json& stored, const char* key, Field& field)
{
    if (!stored.contains(key))
        return;
    const Json& value = stored[key];
    if constexpr (std::is_same_v<Field, std::string>) {
        field = textOf(value);
    } else if constexpr (std::is_same_v<Field, Prompt>) {
        field = {value.at("name"), textOf(value.at("text"))};
    } else if constexpr (std::is_same_v<Field, std::vector<Rule>>) {
        for (const Json& rule : value)
            field.push_back({rule.value("place", ""), rule.at("expression"), rule.value("message", "")});
    } else if constexpr (std::is_same_v<Field, std::vector<TaughtFix>>) {
        field = parseFixes(json::dump(value));
    } else if constexpr (std::is_same_v<Field, std::optional<int64_t>>) {
        field = value.get<int64_t>();
    } else if constexpr (std::is_same_v<Field, int>) {
        field = static_cast<int>(std::clamp<int64_t>(value.get<int64_t>(), INT32_MIN, INT32_MAX));
    } else {
        value.get_to(field);
    }
}

void requireObject(const Json& stored, std::string_view what)
{
    if (!stored.is_object())
        throw std::invalid_argument(json::concat("it is damaged: ", what, " is not an object"));
}

} // namespace

Json parseStored(std::string_view text, const char* versionKey, int version, Json (*upgrade)(Json))
{
    Json stored = json::parseJson(text);
    if (stored.is_null())
        throw std::invalid_argument("it is damaged: " + schema::judge(text, {}).headline());
    if (!stored.contains(versionKey))
        throw std::invalid_argument(json::concat("it has no \"", versionKey, "\", so it is not that kind of file"));
    if (stored[versionKey].get<int>() > version)
        throw std::invalid_argument(json::concat("it is in format version ", stored[versionKey].dump(),
                                                 ", from a newer Mendbench; this one reads up to version ",
                                                 std::to_string(version)));
    return upgrade && stored[versionKey].get<int>() < version ? upgrade(std::move(stored)) : std::move(stored);
}

Json parseStoredWorkspace(std::string_view text)
{
    return parseStored(text, workspaceKey, workspaceVersion, upgradeWorkspace);
}

Json linesOf(std::string_view text)
{
    // Nobody reads the diff of so long a text, and its lines would take many times its size.
    constexpr size_t longestSplit = 1 << 20;
    if (text.size() > longestSplit)
        return text;
    const Json lines = json::splitLines(text);
    return lines.size() == 1 ? lines[0] : lines;
}

std::string textOf(const Json& lines)
{
    if (lines.is_object())
        return json::dumpIndented(lines); // a schema that was pasted in by hand
    return lines.is_array() ? json::joined(lines.get<std::vector<std::string>>(), "\n") : lines.get<std::string>();
}

Json toJson(const Recipe& recipe)
{
    Json stored;
    Recipe::forEachField(recipe, [&](const char* key, const auto& field) { stored[key] = storedField(field); });
    return stored;
}

Recipe recipeFrom(const Json& stored)
{
    // Without its schema, a recipe would pass everything.
    if (!stored.contains("schema"))
        throw std::invalid_argument(R"(it is damaged: its recipe has no "schema")");
    Recipe recipe;
    Recipe::forEachField(recipe, [&](const char* key, auto& field) { readField(stored, key, field); });
    if (recipe.ceiling < 0 || recipe.ceiling > maxCeiling)
        throw std::invalid_argument(json::concat(R"(its "ceiling" must be from 0 to )", std::to_string(maxCeiling)));
    return recipe;
}

Json toJson(const Case& subject)
{
    Json stored = Json::object();
    forEachCaseField(subject, [&]<typename Field>(const char* key, const Field& field) {
        if (field != Field())
            stored[key] = storedField(field);
    });
    return stored;
}

Case caseFrom(const Json& stored)
{
    requireObject(stored, "a case");
    Case subject;
    forEachCaseField(subject, [&](const char* key, auto& field) { readField(stored, key, field); });
    return subject;
}

Json toJson(const Decisions& decisions)
{
    Json list = Json::array();
    for (const auto& [key, decision] : decisions.all()) {
        Json& entry = list.emplace_back(Json{{"case", key}, {"id", decision.id}});
        if (!decision.expected.empty())
            entry["expected"] = decision.expected;
        if (!decision.rejected.empty())
            entry["rejected"] = decision.rejected;
        if (!decision.note.empty())
            entry["note"] = decision.note;
    }
    return list;
}

Decisions decisionsFrom(const Json& list)
{
    Decisions::ByCase stored;
    for (const Json& entry : list)
        stored[entry.at("case")] = {entry.value("id", ""), entry.value("expected", ""),
                                    entry.value("rejected", std::vector<std::string>()), entry.value("note", "")};
    Decisions decisions;
    decisions.set(std::move(stored));
    return decisions;
}

Json toJson(const std::vector<Turn>& turns)
{
    std::string text;
    json::Writer writer(text);
    writer.object([&] { writer.objects("turns", turns, [&](const Turn& turn) { writeTurn(writer, turn); }); });
    return Json::parse(text)["turns"];
}

std::vector<Turn> turnsFrom(const Json& list)
{
    const json::OwnedDocument document(json::dump(list));
    return readTurns(document.root());
}

} // namespace mendbench::repair
