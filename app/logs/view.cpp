#include "logs/view.h"

namespace mendbench::logs {
namespace {

using schema::Verdict;

/// A bit for each Show that selects the row.
unsigned showBits(const Row& row, Verdict before)
{
    constexpr std::array byVerdict{Show::Valid, Show::Syntax, Show::Shape, Show::Semantic, Show::Error};
    const auto bit = [](Show show, bool set) { return (set ? 1U : 0U) << static_cast<unsigned>(show); };
    const bool valid = row.verdict == Verdict::Valid;
    return bit(Show::All, true) | bit(row.cutOff ? Show::CutOff : byVerdict[static_cast<size_t>(row.verdict)], true) |
           bit(Show::Failures, !valid) | bit(Show::Mendable, row.mendable) |
           bit(Show::NowValid, valid && before != Verdict::Valid) |
           bit(Show::NowFailing, !valid && before == Verdict::Valid);
}

std::vector<bool> searchText(const Index& index, const std::string& text, const std::stop_token& stop)
{
    const std::string needle = json::foldCase(text);
    std::vector<bool> matches;
    ChunkReader chunks(index.log, {}, index.ends);
    const auto search = [&](const Chunk& chunk) {
        RecordReader reader(RecordReader::ForChecking);
        std::vector<bool> found;
        chunk.forEachRecord(reader, [&](const Record& record, auto...) {
            const std::array fields{&record.output, &record.id, &record.model, &record.error};
            found.push_back(std::ranges::any_of(fields, [&](const std::string* field) {
                return json::foldCase(*field).find(needle) != std::string::npos;
            }));
        });
        return found;
    };
    chunks.process(
        stop, [&] { return search; },
        [&](const std::vector<bool>& found) { matches.insert(matches.end(), found.begin(), found.end()); });
    matches.resize(index.rows.size());
    return matches;
}

void addPeriods(View& view)
{
    constexpr uint32_t mostBars = 40;
    const auto& rows = view.index->rows;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (const Row& row : rows) {
        first = row.time > 0 ? std::min(first, row.time) : first;
        last = std::max(last, row.time);
    }
    view.timed = first < last;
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
    for (uint32_t number = 0; number < rows.size(); ++number) {
        const uint32_t at = view.timed ? rows[number].time : number;
        if (at < first)
            continue;
        const size_t bar = (at - first) / width;
        for (auto start = static_cast<uint32_t>(first + view.periods.size() * width); view.periods.size() <= bar;
             start += width)
            view.periods.push_back({{start, start + width}, {}});
        ++view.periods[bar].second[static_cast<size_t>(rows[number].verdict)];
    }
}

/// Each name's place in alphabetical order.
std::vector<size_t> ranksOf(const std::vector<std::string>& names)
{
    std::vector<std::string> sorted = names;
    std::ranges::sort(sorted);
    std::vector<size_t> ranks(names.size());
    std::ranges::transform(names, ranks.begin(), [&](const std::string& name) {
        return std::ranges::lower_bound(sorted, name) - sorted.begin();
    });
    return ranks;
}

void sortRows(View& view, const Query& query)
{
    const Index& index = *view.index;
    const auto sortBy = [&](auto key) { std::ranges::stable_sort(view.rows, {}, key); };
    std::vector<std::string> titles;
    for (const Group& group : index.tally.groups())
        titles.push_back(group.title());
    const std::vector<size_t> ranks = ranksOf(query.sortKey == SortKey::Model ? index.models : titles);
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

} // namespace

View makeView(IndexPtr indexPtr, const Query& query, const Baseline& baseline, const std::stop_token& stop)
{
    View view{std::move(indexPtr)};
    const Index& index = *view.index;
    addPeriods(view);
    view.byModel.resize(index.models.size());
    view.groupCounts.resize(index.tally.groups().size());
    const std::vector<bool> matches = query.text.empty() ? std::vector<bool>() : searchText(index, query.text, stop);
    std::vector<bool> inGroup;
    for (const Group& group : index.tally.groups())
        inGroup.push_back(query.group == std::pair(group.layer, group.title()));
    const size_t model = std::ranges::find(index.models, query.model) - index.models.begin();

    std::vector<size_t> patterns(size_t{1} << showCount);
    for (uint32_t number = 0; number < index.rows.size(); ++number) {
        const Row& row = index.rows[number];
        ++view.byModel[row.model][static_cast<size_t>(row.verdict)];
        const uint32_t at = view.timed ? row.time : number;
        if ((query.model && row.model != model) || (!matches.empty() && !matches[number]) ||
            (query.period && (at < query.period->first || query.period->second <= at)))
            continue;
        const unsigned bits = showBits(row, number < baseline.size() ? baseline[number] : row.verdict);
        ++patterns[bits];
        bool inChosenGroup = !query.group;
        for (const Tally::GroupId id : index.groups(number)) {
            ++view.groupCounts[id];
            inChosenGroup = inChosenGroup || inGroup[id];
        }
        if ((bits >> static_cast<unsigned>(query.show) & 1) != 0 && inChosenGroup)
            view.rows.push_back(number);
    }
    for (size_t bits = 0; bits < patterns.size(); ++bits) {
        for (size_t show = 0; show < showCount; ++show)
            view.counts[show] += (bits >> show & 1) * patterns[bits];
    }
    if (!stop.stop_requested())
        sortRows(view, query);
    return view;
}

} // namespace mendbench::logs
