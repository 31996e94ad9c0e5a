#include "repair/taught_fix.h"

#include "schema/validator.h"
#include "json/writer.h"

namespace mendbench::repair {

using namespace json;

std::string TaughtFix::fault() const
{
    if (!place.empty() && !place.starts_with('/'))
        return "its place must start with a slash, as /category does";
    const Document before(from);
    const Document after(to);
    if (!before.ok() || !after.ok())
        return concat(shortened(before.ok() ? to : from, 40), " is not JSON; text needs its quotes");
    if (renamesKey && !(before.root().isString() && after.root().isString()))
        return "a key's name must be text";
    return equal(before.root(), after.root()) ? "it changes nothing" : "";
}

std::string TaughtFix::describe() const
{
    constexpr size_t shownLength = 60;
    return concat(place, place.empty() ? "" : ": ", renamesKey ? "the key " : "", shortened(from, shownLength), " to ",
                  shortened(to, shownLength));
}

void teach(std::vector<TaughtFix>& fixes, TaughtFix fix)
{
    const auto known = std::ranges::find_if(fixes, [&](const TaughtFix& other) { return other.overlaps(fix); });
    (known != fixes.end() ? *known : fixes.emplace_back()) = std::move(fix);
}

std::vector<TaughtFix> parseFixes(std::string_view text)
{
    const Document document(text);
    if (!document.ok())
        throw std::invalid_argument(concat("the taught fixes are not JSON: ", schema::judge(text, {}).headline()));
    if (!document.root().isArray())
        throw std::invalid_argument(
            R"(taught fixes must be a JSON list such as [{"place": "/category", "from": "urgent", "to": "bug"}])");
    std::vector<TaughtFix> fixes;
    for (const Value& entry : document.root().items()) {
        const bool renamesKey = entry.find("from_key") != nullptr;
        const Value* place = entry.find("place");
        const Value* from = entry.find(renamesKey ? "from_key" : "from");
        const Value* to = entry.find(renamesKey ? "to_key" : "to");
        const std::string name = "taught fix " + std::to_string(fixes.size() + 1);
        if (!place || !place->isString() || !from || !to)
            throw std::invalid_argument(name + R"( needs "place" with "from" and "to", or "from_key" and "to_key")");
        fixes.push_back({std::string(place->text()), compact(*from), compact(*to), renamesKey});
        if (const std::string fault = fixes.back().fault(); !fault.empty())
            throw std::invalid_argument(concat(name, ": ", fault));
    }
    return fixes;
}

std::string serialise(const std::vector<TaughtFix>& fixes)
{
    std::vector<std::string> entries;
    for (const TaughtFix& fix : fixes) {
        Writer writer(entries.emplace_back());
        writer.object([&] {
            writer.field("place", fix.place)
                .rawField(fix.renamesKey ? "from_key" : "from", fix.from)
                .rawField(fix.renamesKey ? "to_key" : "to", fix.to);
        });
    }
    return concat("[", joined(entries, ","), "]");
}

} // namespace mendbench::repair
