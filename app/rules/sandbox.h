#pragma once

#include "json/document.h"

namespace mendbench::rules {

/// One expression, to be tried at each of some paths.
struct Trial {
    std::string_view expression;
    /// Each is a JSON list of keys and indexes.
    std::vector<std::string> paths;

    bool operator==(const Trial&) const = default;
};

struct TrialResult {
    /// For each path, '1' if the expression holds there and '0' if not.
    std::string holds;
    /// Why the expression is at fault, if it is.
    std::string fault;
    /// It passed a limit, and took its process with it.
    bool fatal = false;
};

/// Runs trials in the program `mendbench-rules`, which has no I/O and limited time and memory. The results end with the
/// first that is fatal. Safe on any thread.
std::vector<TrialResult> runInSandbox(const std::vector<Trial>& trials, const json::Document& document);

/// Where that program is, if not beside the running one.
void setSandboxProgram(std::string path);

/// The trials of many outputs, which run far quicker together than one by one.
class TrialBatch {
public:
    void add(const std::vector<Trial>& trials, const json::Document& document);
    /// A result for each trial in turn, or else just one that is fatal.
    std::vector<TrialResult> run() const;

private:
    std::string m_requests;
    size_t m_count = 0;
    /// Those of the last request, and how many outputs it has.
    std::vector<Trial> m_lastTrials;
    size_t m_sharing = 0;
};

} // namespace mendbench::rules
