#include "store/stored_json.h"

#include "repair/run_json.h"

namespace mendbench::store {

using json::concat;

Json parseStored(std::string_view text, const char* versionKey, int version)
{
    Json stored = providers::parseJson(text);
    if (stored.is_null())
        throw std::invalid_argument("it is damaged: " + schema::judge(text, {}).headline());
    if (!stored.contains(versionKey))
        throw std::invalid_argument(concat("it has no \"", versionKey, "\", so it is not that kind of file"));
    if (stored[versionKey].get<int>() > version)
        throw std::invalid_argument(concat("it is in format version ", stored[versionKey].dump(),
                                           ", from a newer Mendbench; this one reads up to version ",
                                           std::to_string(version)));
    return stored;
}

std::string dumpStored(const Json& value)
{
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json linesOf(std::string_view text)
{
    Json lines = Json::array();
    for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
        lines.push_back(text.substr(0, end));
    lines.push_back(text);
    return lines.size() == 1 ? lines[0] : lines;
}

std::string textOf(const Json& lines)
{
    if (lines.is_object())
        return dumpStored(lines); // a schema that was pasted in by hand
    return lines.is_array() ? json::joined(lines.get<std::vector<std::string>>(), "\n") : lines.get<std::string>();
}

Json toJson(const std::vector<rules::Rule>& rules)
{
    Json list = Json::array();
    for (const rules::Rule& rule : rules)
        list.push_back({{"place", rule.place}, {"expression", rule.expression}, {"message", rule.message}});
    return list;
}

std::vector<rules::Rule> rulesFrom(const Json& list)
{
    std::vector<rules::Rule> rules;
    for (const Json& rule : list)
        rules.push_back({rule.value("place", ""), rule.at("expression"), rule.value("message", "")});
    return rules;
}

Json toJson(const std::vector<repair::Turn>& turns)
{
    std::string text;
    json::Writer writer(text);
    writer.object(
        [&] { writer.objects("turns", turns, [&](const repair::Turn& turn) { repair::writeTurn(writer, turn); }); });
    return Json::parse(text)["turns"];
}

std::vector<repair::Turn> turnsFrom(const Json& list)
{
    const json::OwnedDocument document(providers::dump(list));
    return repair::readTurns(document.root());
}

int numberAt(const Json& object, const char* key, int fallback, int least, int most)
{
    const auto number = object.value<int64_t>(key, fallback);
    if (number < least || number > most)
        throw std::invalid_argument(
            concat("its \"", key, "\" must be from ", std::to_string(least), " to ", std::to_string(most)));
    return static_cast<int>(number);
}

} // namespace mendbench::store
