#include "repair/expected.h"

#include "repair/mend.h"
#include "json/pointer.h"

#include <unordered_set>

namespace mendbench::repair {
namespace {

using namespace json;

constexpr size_t shownLength = 200;

const Value* markerIn(const Value* answer, std::string_view name)
{
    return answer && answer->size() == 1 ? answer->find(name) : nullptr;
}

std::string shown(const Value* value)
{
    const Value* options = markerIn(value, "$any");
    if (!options || !options->isArray())
        return value ? preview(*value, shownLength) : "";
    std::vector<std::string> texts;
    for (const Value& option : options->items())
        texts.push_back(shown(&option));
    return shortened(joined(texts, " or "), shownLength);
}

class Comparer {
public:
    Comparer(const Value& expected, const Value& output, std::span<const std::string> ignored, size_t most)
        : m_most(most)
    {
        for (const std::string& place : ignored) {
            for (const Value* root : {&expected, &output})
                std::ranges::copy(valuesAt(*root, place), std::inserter(m_ignored, m_ignored.end()));
        }
        // A log's own answer is often one value, such as the letter of a choice, while the output is an object.
        const bool isOneValue = !expected.isContainer() && output.isObject();
        if (const Value* only = isOneValue ? onlyMember(output) : nullptr)
            compareAsText(expected, *only);
        else
            compare(&expected, &output);
    }

    std::vector<Difference> differences;

private:
    const Value* onlyMember(const Value& object) const
    {
        std::vector<const Value*> compared;
        for (const auto member : object.members()) {
            if (!m_ignored.contains(&member.value))
                compared.push_back(&member.value);
        }
        return compared.size() == 1 ? compared[0] : nullptr;
    }

    /// A log keeps no difference between the answers 4 and "4".
    void compareAsText(const Value& expected, const Value& member)
    {
        if (expected.text() != member.text())
            compareChild(keyOf(member).text(), &expected, &member);
    }

    void compareChild(std::string_view key, const Value* expected, const Value* found)
    {
        m_path.emplace_back(key);
        compare(expected, found);
        m_path.pop_back();
    }

    bool matches(const Value& option, const Value* found)
    {
        const size_t before = differences.size();
        compare(&option, found);
        const bool same = differences.size() == before;
        differences.resize(before);
        return same;
    }

    /// Either is null where it is absent.
    void compare(const Value* expected, const Value* found)
    {
        if (differences.size() >= m_most || m_ignored.contains(expected) || m_ignored.contains(found) ||
            markerIn(expected, "$ignore"))
            return;
        const auto isNothing = [](const Value* value) { return !value || value->isNull(); };
        if (const Value* options = markerIn(expected, "$any"); options && options->isArray()) {
            for (const Value& option : options->items()) {
                if (matches(option, found))
                    return;
            }
        } else if (isNothing(expected) || isNothing(found)) {
            if (isNothing(expected) && isNothing(found))
                return;
        } else if (expected->isContainer() && expected->kind() == found->kind()) {
            return expected->isObject() ? compareObjects(*expected, *found) : compareLists(*expected, *found);
        } else if (equal(*expected, *found)) {
            return;
        }
        std::string pointer;
        for (const std::string& key : m_path)
            pointer = childPointer(pointer, key);
        differences.push_back({std::move(pointer), shown(expected), found ? preview(*found, shownLength) : ""});
    }

    void compareObjects(const Value& expected, const Value& found)
    {
        std::unordered_map<std::string_view, const Value*> unmatched;
        for (const auto [key, value] : found.members())
            unmatched.emplace(key.text(), &value);
        for (const auto [key, value] : expected.members()) {
            const auto match = unmatched.extract(key.text());
            compareChild(key.text(), &value, match ? match.mapped() : nullptr);
        }
        for (const auto [key, value] : found.members()) {
            if (unmatched.contains(key.text()))
                compareChild(key.text(), nullptr, &value);
        }
    }

    void compareLists(const Value& expected, const Value& found)
    {
        auto wanted = expected.items().begin();
        auto given = found.items().begin();
        for (size_t index = 0; index < std::max(expected.size(), found.size()); ++index) {
            const auto take = [index](auto& item, const Value& list) {
                const Value* value = index < list.size() ? &*item : nullptr;
                if (value)
                    ++item;
                return value;
            };
            compareChild(std::to_string(index), take(wanted, expected), take(given, found));
        }
    }

    size_t m_most;
    std::unordered_set<const Value*> m_ignored;
    std::vector<std::string> m_path;
};

std::vector<Difference> compareUpTo(size_t most, std::string_view expected, const Value& output,
                                    std::span<const std::string> ignored)
{
    if (const Document strict(expected); strict.ok() && !output.isString())
        return Comparer(strict.root(), output, ignored, most).differences;
    if (output.isString() && output.text() == expected)
        return {};
    // A spreadsheet may hold an answer in Python's notation, or in a fence.
    const bool mayBeJson = Document(expected).ok() || expected.find_first_of("{[") != std::string_view::npos;
    const OwnedDocument mended = parseMended(mayBeJson ? expected : "");
    const OwnedDocument text(quote(trimmed(expected)));
    return Comparer((mended.ok() ? mended : text).root(), output, ignored, most).differences;
}

} // namespace

std::string Difference::describe() const
{
    constexpr size_t quotedLength = 80;
    const auto [wanted, given] = fromDifference(expected, found, quotedLength / 4);
    return concat(pointer, pointer.empty() ? "" : ": ", "expected ",
                  wanted.empty() ? "nothing" : shortened(wanted, quotedLength), ", found ",
                  given.empty() ? "nothing" : shortened(given, quotedLength));
}

std::vector<Difference> differencesFrom(std::string_view expected, const Value& output,
                                        std::span<const std::string> ignored)
{
    return isBlank(expected) ? std::vector<Difference>()
                             : compareUpTo(schema::maxListedProblems, expected, output, ignored);
}

std::optional<bool> isRight(std::string_view expected, const Value* output, std::span<const std::string> ignored)
{
    return isBlank(expected) ? std::nullopt
                             : std::optional(output && compareUpTo(1, expected, *output, ignored).empty());
}

} // namespace mendbench::repair
