#pragma once

#include "compare/regression.h"
#include "store/workspace.h"

namespace mendbench::store {

/// The set that takes a workspace's kept outputs.
constexpr const char* keptSet = "kept";

/// The test sets beside a workspace. For `tickets.mendbench.json`, the set NAME is the log `tickets.NAME.cases.jsonl`,
/// and its baseline is `tickets.NAME.baseline.jsonl`. An edit leaves every other line as it was. All throw
/// std::runtime_error.
class TestSets {
public:
    /// `workspacePath` is empty for one that was never saved, whose only set is its kept outputs.
    TestSets(const QString& workspacePath, const Workspace& workspace);

    std::vector<std::string> names() const;
    /// Why a name cannot be a set's; empty if it can.
    static std::string faultInName(const std::string& name);
    /// Whether a path leads to an existing set or baseline, of any workspace.
    static bool isSetFile(const QString& path);
    QString pathOf(const std::string& name) const { return fileOf(name, "cases"); }
    QString baselinePathOf(const std::string& name) const { return fileOf(name, "baseline"); }

    /// A case with no expected answer of its own gets the one that was given in review.
    std::vector<repair::Case> cases(const std::string& name) const;
    /// A case that the set has already only gets its new expected answer. Returns how many were new.
    size_t add(const std::string& name, const std::vector<repair::Case>& added) const;
    /// `numbers` are positions in cases().
    void remove(const std::string& name, const std::vector<size_t>& numbers) const;
    void removeSet(const std::string& name) const;

    /// Empty if the set has none.
    compare::Baseline baseline(const std::string& name) const;
    void saveBaseline(const compare::SetReport& report) const;

    /// Gives another workspace a copy of each file that it lacks.
    void copyTo(const TestSets& other) const;

private:
    QString fileOf(const std::string& name, const char* kind) const;

    /// The path up to the set's name; empty if there are no files.
    QString m_prefix;
    std::vector<repair::Case> m_kept;
    repair::Decisions m_decisions;
};

/// TestSets::add() for a list in memory.
size_t keep(std::vector<repair::Case>& list, const std::vector<repair::Case>& added);

compare::Baseline readBaseline(const QString& path);

} // namespace mendbench::store
