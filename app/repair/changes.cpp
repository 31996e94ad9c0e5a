#include "repair/changes.h"

#include "repair/judge/change_finder.h"

namespace mendbench::repair {

using namespace json;

std::string_view changeKindName(ChangeKind kind)
{
    switch (kind) {
    case ChangeKind::Form:
        return "form";
    case ChangeKind::AskedFor:
        return "asked_for";
    case ChangeKind::Taught:
        return "taught";
    case ChangeKind::Chosen:
        return "chosen";
    case ChangeKind::NotAskedFor:
        return "not_asked_for";
    default:
        return "invented";
    }
}

std::string describe(const Change& change)
{
    constexpr size_t quotedLength = 60;
    const std::string before = shortened(change.before, quotedLength);
    const std::string after = shortened(change.after, quotedLength);
    std::string text = change.note;
    if (!change.noteShowsValues && !(before.empty() && after.empty()))
        text += concat(": ", before, before.empty() || after.empty() ? "" : " → ", after);
    if (!text.empty() && isLower(text[0]))
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return change.pointer.empty() ? text : concat(text, " at ", change.pointer);
}

std::vector<Change> listChanges(std::string_view original, std::string_view final, const schema::Contract& contract,
                                bool truncated, std::span<const TaughtFix> taught)
{
    if (original == final)
        return {};
    try {
        const Original before(original, contract, truncated, taught);
        // After local mending alone, the two are one text, which need not be parsed twice.
        const bool same =
            before.hasJson() && before.salvaged().text == final && !before.holdsFault(before.document().root());
        const Document parsed(same ? "" : final);
        const Document& after = same ? before.document() : parsed;
        return after.ok() ? ChangeFinder(before, after, contract).run() : std::vector<Change>();
    } catch (const schema::EvaluationError& error) {
        return {{ChangeKind::NotAskedFor, {}, {}, {}, concat("the original could not be compared: ", error.what())}};
    }
}

} // namespace mendbench::repair
