#include "logs/view.h"

#include <cmath>
#include <numeric>

namespace mendbench::logs {
namespace {

using schema::Verdict;

/// A bit for each Show that selects the row.
unsigned showBits(const Row& row, Verdict before)
{
    constexpr std::array byVerdict{Show::Valid, Show::Syntax, Show::Shape, Show::Semantic, Show::Error, Show::Text};
    const auto bit = [](Show show, bool set) { return (set ? 1U : 0U) << static_cast<unsigned>(show); };
    const bool valid = row.verdict == Verdict::Valid;
    return bit(Show::All, true) | bit(row.cutOff ? Show::CutOff : byVerdict[static_cast<size_t>(row.verdict)], true) |
           bit(Show::Failures, !valid && row.verdict != Verdict::Text) | bit(Show::Mendable, row.mendable) |
           bit(Show::Taught, row.taught) | bit(Show::Right, row.right) |
           bit(Show::Wrong, valid && row.hasExpected && !row.right) | bit(Show::WithExpected, row.hasExpected) |
           bit(Show::NowValid, valid && before != Verdict::Valid) |
           bit(Show::NowFailing, !valid && before == Verdict::Valid);
}

std::vector<bool> searchText(const Index& index, const std::string& text, const std::stop_token& stop)
{
    const std::string needle = json::foldCase(text);
    std::vector<bool> matches;
    ChunkReader chunks(index.log, {}, index.ends);
    const auto search = [&](const Chunk& chunk) {
        RecordReader reader(RecordReader::WithInput);
        std::vector<bool> found;
        chunk.forEachRecord(reader, [&](const Record& record, auto...) {
            const std::array fields{&record.output, &record.id, &record.model, &record.error, &record.input};
            found.push_back(std::ranges::any_of(
                fields, [&](const std::string* field) { return json::foldCase(*field).contains(needle); }));
        });
        return found;
    };
    chunks.process(
        stop, [&] { return search; },
        [&](const std::vector<bool>& found) { matches.insert(matches.end(), found.begin(), found.end()); });
    matches.resize(index.rows.size());
    return matches;
}

/// The rows whose fields have the query's values, those in `except` aside.
std::vector<uint32_t> rowsWithValues(const View& view, const Query& query, const std::vector<std::string>& except)
{
    std::vector<uint32_t> rows(view.index->rows.size());
    std::ranges::iota(rows, 0);
    for (const auto& [field, label] : query.values) {
        const Column* column =
            view.survey && std::ranges::count(except, field) == 0 ? view.survey->find(field) : nullptr;
        if (!column)
            continue;
        std::vector<bool> wanted(size_t{Column::overflow} + 1);
        for (size_t code = 0; code <= column->values.size(); ++code) {
            const auto each = static_cast<Column::Code>(code < column->values.size() ? code : Column::overflow);
            wanted[each] = column->label(each) == label;
        }
        std::erase_if(rows, [&](uint32_t row) { return !wanted[column->codeAt(row)]; });
    }
    return rows;
}

void addPeriods(View& view, const std::vector<uint32_t>& numbers)
{
    constexpr uint32_t mostBars = 40;
    const auto& rows = view.index->rows;
    const auto span = view.index->timeSpan();
    auto [first, last] = span.value_or(Period());
    view.timed = span.has_value();
    uint32_t width = (static_cast<uint32_t>(rows.size()) + mostBars - 1) / mostBars;
    if (view.timed) {
        for (const uint32_t round :
             {1, 5, 15, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400, 365 * 86400}) {
            width = round;
            if ((last - first) / width < mostBars)
                break;
        }
    }
    first = view.timed ? first - first % width : 0;
    for (const uint32_t number : numbers) {
        const uint32_t at = view.timed ? rows[number].time : number;
        if (at < first)
            continue;
        const size_t bar = (at - first) / width;
        for (auto start = static_cast<uint32_t>(first + view.periods.size() * width); view.periods.size() <= bar;
             start += width)
            view.periods.push_back({{start, start + width}, {}});
        view.periods[bar].second.add(rows[number].verdict);
    }
}

/// Each name's place in order: numbers by size, and then the rest by the alphabet.
std::vector<size_t> ranksOf(const std::vector<std::string>& names)
{
    std::vector<std::tuple<double, std::string_view, size_t>> sorted;
    for (const std::string& name : names) {
        double number = HUGE_VAL;
        if (json::isNumber(name))
            std::from_chars(name.data(), name.data() + name.size(), number);
        sorted.emplace_back(number, name, sorted.size());
    }
    std::ranges::sort(sorted);
    std::vector<size_t> ranks(names.size());
    for (size_t rank = 0; rank < sorted.size(); ++rank)
        ranks[std::get<2>(sorted[rank])] = rank;
    return ranks;
}

void sortRows(View& view, const Query& query)
{
    const Index& index = *view.index;
    const auto sortBy = [&](auto key) { std::ranges::stable_sort(view.rows, {}, key); };
    std::vector<std::string> titles;
    for (const Group& group : index.tally.groups())
        titles.push_back(group.title());
    const Column* column =
        query.sortKey == SortKey::Field && view.survey ? view.survey->find(query.sortField) : nullptr;
    const std::vector<size_t> ranks = ranksOf(column                            ? column->values
                                              : query.sortKey == SortKey::Model ? index.models
                                                                                : titles);
    switch (query.sortKey) {
    case SortKey::Line:
        break;
    case SortKey::Id: // shorter first, so that r9 comes before r10
        sortBy([&](uint32_t row) { return std::pair(index.id(row).size(), index.id(row)); });
        break;
    case SortKey::Verdict:
        sortBy([&](uint32_t row) {
            return std::pair(index.rows[row].verdict, static_cast<bool>(index.rows[row].cutOff));
        });
        break;
    case SortKey::Problem:
        sortBy([&](uint32_t row) { return index.groups(row).empty() ? SIZE_MAX : ranks[index.groups(row)[0]]; });
        break;
    case SortKey::Model:
        sortBy([&](uint32_t row) { return ranks[index.rows[row].model]; });
        break;
    case SortKey::Field:
        sortBy([&](uint32_t row) -> size_t {
            const Column::Code code = column ? column->codeAt(row) : Column::overflow;
            return code == Column::overflow || query.sortField == promptField ? code : ranks[code];
        });
        break;
    case SortKey::Time:
        sortBy([&](uint32_t row) { return index.rows[row].time; });
        break;
    case SortKey::Tokens:
        sortBy([&](uint32_t row) { return index.rows[row].outputTokens; });
        break;
    }
    if (query.descending)
        std::ranges::reverse(view.rows);
}

std::vector<Advice> adviceOn(const Index& index, std::span<const uint32_t> scope)
{
    if (scope.size() == index.rows.size() || index.advice.empty())
        return index.advice;
    CauseSamples samples;
    for (const uint32_t number : scope) {
        const Row& row = index.rows[number];
        if (row.fails())
            samples.add(row.cause, row);
        if (!row.cutOff && row.verdict != schema::Verdict::Text)
            samples.noteWhole(row.outputTokens);
    }
    return samples.advise(index.recipe, [&](const Location& location) { return readRecord(index.log, location); });
}

} // namespace

Findings::Findings(IndexPtr judged, SurveyPtr surveyed)
    : index(std::move(judged))
    , survey(std::move(surveyed))
{
    if (!survey)
        return;
    fields = rankFields(*index, *survey);
    shifts = findShifts(*index, *survey);
    retries = retryRatesOf(*index, *survey);
}

View makeView(const Findings& findings, const Query& query, const Baseline& baseline, const std::stop_token& stop)
{
    View view{findings};
    const Index& index = *view.index;
    std::vector<uint32_t> scope = rowsWithValues(view, query, {});
    addPeriods(view, scope);
    const std::vector<bool> matches = query.text.empty() ? std::vector<bool>() : searchText(index, query.text, stop);
    const auto outOfScope = [&](uint32_t number) {
        const uint32_t at = view.timed ? index.rows[number].time : number;
        return (!matches.empty() && !matches[number]) ||
               (query.period && (at < query.period->first || query.period->second <= at));
    };
    std::erase_if(scope, outOfScope);
    std::vector<const Column*> columns;
    for (const std::string& field :
         query.breakdown.empty() && !view.fields.empty() ? std::vector{view.fields[0].field} : query.breakdown) {
        if (const Column* column = view.survey ? view.survey->find(field) : nullptr) {
            columns.push_back(column);
            view.breakdown.push_back(field);
        }
    }
    if (!columns.empty()) {
        std::vector<uint32_t> rows = rowsWithValues(view, query, view.breakdown);
        std::erase_if(rows, outOfScope);
        view.slices = breakDown(index, rows, columns);
    }

    view.groupCounts.resize(index.tally.groups().size());
    std::vector<bool> inGroup;
    for (const Group& group : index.tally.groups())
        inGroup.push_back(query.group == std::pair(group.layer, group.title()));
    std::vector<size_t> patterns(size_t{1} << showCount);
    for (const uint32_t number : scope) {
        const Row& row = index.rows[number];
        view.causeCounts[static_cast<size_t>(row.cause)] += row.fails() ? 1 : 0;
        const unsigned bits = showBits(row, number < baseline.size() ? baseline[number] : row.verdict);
        ++patterns[bits];
        bool inChosenGroup = !query.group;
        for (const Tally::GroupId id : index.groups(number)) {
            ++view.groupCounts[id];
            inChosenGroup = inChosenGroup || inGroup[id];
        }
        if ((bits >> static_cast<unsigned>(query.show) & 1) != 0 && inChosenGroup &&
            (!query.cause || (row.fails() && row.cause == query.cause)))
            view.rows.push_back(number);
    }
    for (size_t bits = 0; bits < patterns.size(); ++bits) {
        for (size_t show = 0; show < showCount && patterns[bits] > 0; ++show)
            view.counts[show] += (bits >> show & 1) * patterns[bits];
    }
    if (!stop.stop_requested()) {
        view.advice = adviceOn(index, scope);
        sortRows(view, query);
    }
    return view;
}

} // namespace mendbench::logs
