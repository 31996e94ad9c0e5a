#include "logs/tally.h"

#include <numeric>

namespace mendbench::logs {
namespace {

using json::concat;
using schema::Check;

constexpr size_t mostGroups = 5000;
constexpr size_t valuesKept = 100;

std::vector<std::pair<std::string, size_t>> commonest(const Group& group, size_t most)
{
    std::vector<std::pair<std::string, size_t>> values(group.values.begin(), group.values.end());
    std::ranges::sort(
        values, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
    values.resize(std::min(values.size(), most));
    return values;
}

} // namespace

std::string Group::title() const
{
    const std::string_view kind = check == Check::MissingKey    ? "missing key "
                                  : check == Check::RepeatedKey ? "duplicate key "
                                                                : "unexpected key ";

    return concat(path, path.empty() ? "" : ": ",
                  isAboutKeys(check) ? concat(kind, json::quote(json::shortened(key, 60))) : rule);
}

std::string Group::commonestValues(size_t most) const
{
    std::vector<std::string> parts;
    for (const auto& [value, count] : commonest(*this, most))
        parts.push_back(concat(std::to_string(count), " × ", value));
    return json::joined(parts, ", ");
}

template <typename Like>
Tally::GroupId Tally::groupFor(const Like& like)
{
    m_name.assign(1, static_cast<char>(like.layer))
        .append(like.path)
        .append(1, '\0')
        .append(like.rule)
        .append(1, '\0')
        .append(like.key);
    if (const auto known = m_ids.find(m_name); known != m_ids.end())
        return known->second;
    if (m_groups.size() >= mostGroups && like.rule != "other failures")
        return groupFor(Group{like.layer, Check::Syntax, {}, "other failures"});
    m_groups.push_back({like.layer, like.check, like.path, like.rule, like.key});
    return m_ids[m_name] = static_cast<GroupId>(m_groups.size() - 1);
}

void Tally::addValuesMet(const std::vector<size_t>& more)
{
    m_valuesMet.resize(std::max(m_valuesMet.size(), more.size()));
    std::ranges::transform(more, m_valuesMet, m_valuesMet.begin(), std::plus());
}

void Tally::add(const schema::Judgement& judgement, std::vector<GroupId>& ids)
{
    ++m_verdicts[static_cast<size_t>(judgement.verdict)];
    m_cutOff += judgement.cutOff ? 1 : 0;
    if (!judgement.valuesMet.empty())
        addValuesMet(judgement.valuesMet);
    const size_t first = ids.size();
    for (const schema::Problem& problem : judgement.problems) {
        const GroupId id = groupFor(problem);
        if (std::find(ids.begin() + first, ids.end(), id) == ids.end()) {
            ids.push_back(id);
            ++m_groups[id].records;
        }
        if (!problem.found.empty())
            ++m_groups[id].values[problem.found];
    }
}

std::vector<Tally::GroupId> Tally::merge(const Tally& other)
{
    std::ranges::transform(m_verdicts, other.m_verdicts, m_verdicts.begin(), std::plus());
    m_cutOff += other.m_cutOff;
    addValuesMet(other.m_valuesMet);
    std::vector<GroupId> ids;
    for (const Group& theirs : other.m_groups) {
        ids.push_back(groupFor(theirs));
        Group& ours = m_groups[ids.back()];
        ours.records += theirs.records;
        for (const auto& [value, count] : theirs.values)
            ours.values[value] += count;
        if (ours.values.size() > 4 * valuesKept) {
            const auto kept = commonest(ours, valuesKept);
            ours.values = {kept.begin(), kept.end()};
        }
    }
    return ids;
}

size_t Tally::records() const
{
    return std::reduce(m_verdicts.begin(), m_verdicts.end());
}

double Tally::validShare() const
{
    return judged() == 0 ? 0 : static_cast<double>(count(schema::Verdict::Valid)) / static_cast<double>(judged());
}

std::vector<Tally::GroupId> Tally::largestFirst() const
{
    std::vector<GroupId> ids(m_groups.size());
    std::ranges::iota(ids, 0);
    std::ranges::stable_sort(ids, std::greater(), [this](GroupId id) { return m_groups[id].records; });
    return ids;
}

} // namespace mendbench::logs
