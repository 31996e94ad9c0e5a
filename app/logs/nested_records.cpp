#include "logs/nested_records.h"

#include "logs/calls/embedded.h"
#include "logs/calls/finder.h"
#include "logs/calls/names.h"
#include "json/pointer.h"

#include <optional>

namespace mendbench::logs {
namespace {

using namespace json;
using Steps = std::vector<std::string>;

std::vector<const Value*> childrenOf(const Value& container)
{
    std::vector<const Value*> children;
    for (const Value& item : container.items())
        children.push_back(&item);
    for (const auto member : container.members())
        children.push_back(&member.value);
    return children;
}

class RecordSearch {
public:
    explicit RecordSearch(const Mapping& mapping)
        : m_output(mapping.contains("output") && !mapping.at("output").empty()
                       ? std::optional(Path(mapping.at("output")))
                       : std::nullopt)
    {
    }

    bool namesOutput(std::string_view key) const
    {
        return m_output ? m_output->startsAt(key) : isUsualOutputName(key) || endsInOutputWord(key);
    }

    bool isRecord(const Value& value, bool inList)
    {
        if (m_output)
            return m_walker.reaches(value, *m_output);
        if (recogniseFormat(value, m_walker) || isOtherStep(value))
            return true;
        const auto calls = m_finder.find(value, CallFinder::OutsideLists);
        if (!calls.empty() && (calls[0].sign != Call::NoReply || calls[0].showsRequest()))
            return true;
        for (const auto [key, member] : value.members()) {
            if (key.text() == "output" ||
                (namesOutput(key.text()) && (member.isString() || (inList && member.isObject()))))
                return true;
        }
        return false;
    }

    /// An object whose members are all alike records, under keys that are ids rather than names.
    bool isListById(const Value& value)
    {
        for (const auto [key, member] : value.members()) {
            if (!member.isObject() || (value.size() <= 3 && std::ranges::none_of(key.text(), isDigit)))
                return false;
        }
        return value.isObject() && value.size() > 1 && isRecord(firstChild(value), false) &&
               isRecord(*childrenOf(value).back(), false);
    }

    /// The way to the longest list of records under a value that is not one itself, and that list's length.
    std::pair<Steps, size_t> longestList(const Value& value, size_t depth)
    {
        constexpr size_t deepest = 8;
        constexpr size_t mostTried = 500;
        std::pair<Steps, size_t> best;
        const auto offer = [&](std::string_view step, std::pair<Steps, size_t> found) {
            found.first.emplace(found.first.begin(), step);
            if (found.second > best.second)
                best = std::move(found);
        };
        if (depth > deepest || !value.isContainer())
            return best;
        const std::vector<const Value*> children = childrenOf(value);
        if (isListById(value))
            return {{"*"}, value.size()};
        for (size_t i = 0; i < std::min(children.size(), mostTried) && (value.isObject() || best.second == 0); ++i) {
            if (value.isArray() && children[i]->isObject() && isRecord(*children[i], true))
                return {{"*"}, value.size()};
            offer(value.isArray() ? "*" : keyOf(*children[i]).text(), longestList(*children[i], depth + 1));
        }
        return best;
    }

private:
    std::optional<Path> m_output;
    PathWalker m_walker;
    CallFinder m_finder;
};

/// `around` has the short members of the objects passed on the way, which may say when and by which model.
void emitAlong(const Value& value, std::span<const std::string> steps, std::string around, const RecordSink& sink)
{
    constexpr size_t mostAround = 4096;
    if (steps.empty()) {
        const Value* request = value.find("request");
        const Value* attributes = value.find("attributes");
        const bool rewrite = (attributes && attributes->isArray()) || (request && request->find("headers"));
        std::string text = rewrite ? plainCopy(value) : value.isString() ? compact(value) : std::string(value.text());
        if (!around.empty() && value.isObject() && value.size() > 0)
            text.insert(text.size() - 1, concat(",", quote(surroundingsKey), ":{", around, "}"));
        return sink(text, value);
    }
    if (steps[0] == "*") {
        for (const Value* child : childrenOf(value))
            emitAlong(*child, steps.subspan(1), around, sink);
        return;
    }
    const Value* next = resolve(value, childPointer("", steps[0]));
    for (const auto [key, member] : value.members()) {
        const bool repeats = around.contains(quote(key.text()) + ':');
        if (&member != next && !member.isArray() && !repeats && around.size() + member.text().size() < 4 * mostAround) {
            if (const std::string copy = plainCopy(member); around.size() + copy.size() < mostAround)
                around += concat(around.empty() ? "" : ",", quote(key.text()), ":", copy);
        }
    }
    if (next)
        emitAlong(*next, steps.subspan(1), std::move(around), sink);
}

void appendCellOf(std::string& row, std::string_view name, const Value& cell)
{
    row +=
        concat(row.empty() ? "{" : ",", quote(name), ":", cell.isString() ? compact(cell) : std::string(cell.text()));
}

/// pandas' "split": the names apart from the rows.
bool emitNamedRows(const Value& document, const RecordSink& sink)
{
    const Value* names = document.find("columns");
    const Value* rows = document.find("data");
    if (!names || !rows || names->size() == 0 || rows->size() == 0 || !firstChild(*rows).isArray())
        return false;
    const std::vector<const Value*> columns = childrenOf(*names);
    for (const Value& cells : rows->items()) {
        std::string row;
        size_t column = 0;
        for (const Value& cell : cells.items())
            appendCellOf(row, columns[std::min(column++, columns.size() - 1)]->text(), cell);
        sink(row.empty() ? "{}" : row + '}', cells);
    }
    return true;
}

/// pandas' default, and a dictionary of lists: each member is a whole column.
bool emitColumns(const Value& document, const RecordSearch& search, const RecordSink& sink)
{
    if (!document.isObject() || document.size() == 0 || firstChild(document).size() == 0)
        return false;
    const Value& first = firstChild(document);
    const auto label = [](const Value& column) { return column.isObject() ? keyOf(firstChild(column)).text() : ""; };
    bool hasOutput = false;
    for (const auto [key, column] : document.members()) {
        if (column.kind() != first.kind() || column.size() != first.size() || label(column) != label(first))
            return false;
        hasOutput |= search.namesOutput(key.text());
    }
    // One record can look like this too, as {"output": {…}, "expected": {…}} does.
    if (!hasOutput || !(isDigit(byteAt(label(first), 0)) || (document.size() > 2 && first.size() > 1)))
        return false;
    std::vector<std::pair<std::string_view, std::vector<const Value*>>> columns;
    for (const auto [key, column] : document.members())
        columns.emplace_back(key.text(), childrenOf(column));
    for (size_t number = 0; number < first.size(); ++number) {
        std::string row;
        for (const auto& [name, cells] : columns)
            appendCellOf(row, name, *cells[number]);
        const Value& start = *columns[0].second[number];
        if (first.isObject() && !document.find("id"))
            appendCellOf(row, "id", keyOf(start));
        sink(row + '}', start);
    }
    return true;
}

} // namespace

bool forEachNestedRecord(const Value& document, const Mapping& mapping, const RecordSink& sink)
{
    Steps steps;
    if (const auto given = mapping.find("records"); given != mapping.end() && !given->second.empty()) {
        steps = pointerTokens(given->second);
        if (steps.back() != "*")
            steps.emplace_back("*");
    } else {
        RecordSearch search(mapping);
        if (emitNamedRows(document, sink) || emitColumns(document, search, sink))
            return true;
        if (search.isListById(document) || !search.isRecord(document, false))
            steps = search.longestList(document, 0).first;
    }
    size_t count = 0;
    if (!steps.empty())
        emitAlong(document, steps, {}, [&](const std::string& json, const Value& start) {
            ++count;
            sink(json, start);
        });
    return count > 0;
}

bool holdsRecords(const Value& document, const Mapping& mapping)
{
    return forEachNestedRecord(document, mapping, [](const std::string&, const Value&) {});
}

bool holdsCalls(const Value& document)
{
    PathWalker walker;
    CallFinder finder;
    const auto isCall = [&](const Value& record) {
        const auto calls = finder.find(record);
        // A conversation may be what a model was asked to write.
        return recogniseFormat(record, walker) ||
               (finder.foundShapes() && (calls[0].sign != Call::TurnOfConversation || calls[0].facts.has(Fact::Model)));
    };
    bool found = isCall(document) || (document.isArray() && document.size() > 0 && isCall(firstChild(document)));
    if (!found && document.isObject())
        forEachNestedRecord(document, {}, [&](const std::string& json, const Value&) {
            found = found || isCall(Document(json).root());
        });
    return found;
}

} // namespace mendbench::logs
