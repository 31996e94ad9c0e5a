#pragma once

#include "schema/problem.h"

#include <array>
#include <unordered_map>

namespace mendbench::logs {

/// Failures that share a layer, path and rule.
struct Group {
    schema::Verdict layer = schema::Verdict::Syntax;
    schema::Check check = schema::Check::Syntax;
    std::string path;
    std::string rule;
    std::string key;
    size_t records = 0;
    /// Rare values are forgotten once there are many.
    std::unordered_map<std::string, size_t> values;

    /// "/category: enum", "/customer: missing "name"" or "Markdown fence".
    std::string title() const;
    /// `412 × "urgent", 97 × "Bug"`.
    std::string commonestValues(size_t most = 3) const;
};

/// Totals and failure groups over any number of records, in bounded memory.
class Tally {
public:
    using GroupId = uint16_t;

    /// Appends to `ids` the groups that the record is in.
    void add(const schema::Judgement& judgement, std::vector<GroupId>& ids);
    /// Returns the id here of each of the other's groups.
    std::vector<GroupId> merge(const Tally& other);
    /// Takes back a record that only reported an error.
    void removeError() { --m_verdicts[static_cast<size_t>(schema::Verdict::Error)]; }

    size_t records() const;
    size_t count(schema::Verdict verdict) const { return m_verdicts[static_cast<size_t>(verdict)]; }
    /// Syntax failures that are cut off.
    size_t cutOff() const { return m_cutOff; }
    /// Errors and chat turns count in no rate.
    size_t judged() const { return records() - count(schema::Verdict::Error) - count(schema::Verdict::Text); }
    double validShare() const;
    const std::vector<Group>& groups() const { return m_groups; }
    std::vector<GroupId> largestFirst() const;
    /// For each rule, how many values it was tried on; empty if no rule ran.
    const std::vector<size_t>& valuesMet() const { return m_valuesMet; }

private:
    template <typename Like>
    GroupId groupFor(const Like& like);
    void addValuesMet(const std::vector<size_t>& more);

    std::array<size_t, schema::verdictCount> m_verdicts{};
    size_t m_cutOff = 0;
    std::vector<size_t> m_valuesMet;
    std::vector<Group> m_groups;
    std::unordered_map<std::string, GroupId> m_ids;
    std::string m_name;
};

} // namespace mendbench::logs
