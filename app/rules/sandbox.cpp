#include "rules/sandbox.h"

#include "rules/helper_process.h"
#include "rules/mistakes.h"

#include <array>
#include <mutex>
#include <utility>

namespace mendbench::rules {
namespace {

using namespace json;

/// Processes are kept for the next use, since one takes far longer to start than to run a rule.
class Pool {
public:
    std::unique_ptr<HelperProcess> take()
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_idle, [](const auto& process) { return !process->isOurs(); });
        if (m_idle.empty())
            return std::make_unique<HelperProcess>(m_program);
        std::unique_ptr<HelperProcess> process = std::move(m_idle.back());
        m_idle.pop_back();
        return process;
    }

    void giveBack(std::unique_ptr<HelperProcess> process)
    {
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(process));
    }

    void setProgram(std::string path)
    {
        const std::scoped_lock lock(m_mutex);
        if (path != m_program)
            m_idle.clear();
        m_program = std::move(path);
    }

private:
    std::mutex m_mutex;
    std::string m_program = programBeside("mendbench-rules");
    std::vector<std::unique_ptr<HelperProcess>> m_idle;
};

Pool& pool()
{
    static Pool processes;
    return processes;
}

bool mayChangeValues(std::string_view expression)
{
    constexpr std::array signs{"sort", "reverse", "splice", "pop", "push", "shift",
                               "fill", "delete",  "assign", "++",  "--",   "{"};
    return std::ranges::any_of(signs, [&](const char* sign) { return expression.contains(sign); });
}

std::string jobsOf(const std::vector<Trial>& trials)
{
    std::string jobs = "[";
    for (const auto& [expression, paths] : trials)
        jobs += concat(jobs.size() > 1 ? ",[" : "[", quote(expression), ",[", joined(paths, ","),
                       mayChangeValues(expression) ? "],1]" : "],0]");
    return jobs + "]\n";
}

/// A long number goes as marked text, since parsing would round it.
void appendOutput(std::string& request, const Document& document)
{
    size_t done = 0;
    for (const Value* value = &document.root(); value != document.root().after(); ++value) {
        if (value->isNumber() && isLongInteger(value->text())) {
            request +=
                concat(Span{done, value->span().start}.in(document.text()), R"("\u0001long)", value->text(), "\"");
            done = value->span().end;
        }
    }
    request += document.text().substr(done);
}

std::vector<TrialResult> runTogether(const std::vector<Trial>& trials, const Document& document)
{
    TrialBatch batch;
    batch.add(trials, document);
    return batch.run();
}

} // namespace

void setSandboxProgram(std::string path)
{
    pool().setProgram(std::move(path));
}

void TrialBatch::add(const std::vector<Trial>& trials, const Document& document)
{
    // Outputs of one shape have the same trials, and then share a request.
    constexpr size_t mostSharing = 64;
    if (m_sharing > 0 && m_sharing < mostSharing && trials == m_lastTrials) {
        m_requests.replace(m_requests.size() - 2, 2, ",");
        ++m_sharing;
    } else {
        m_requests.append(jobsOf(trials)) += '[';
        m_lastTrials = trials;
        m_sharing = 1;
    }
    appendOutput(m_requests, document);
    m_requests.append({']', '\0'});
    m_count += trials.size();
}

std::vector<TrialResult> TrialBatch::run() const
{
    std::unique_ptr<HelperProcess> process;
    try {
        process = pool().take();
    } catch (const std::system_error& error) {
        return {{.fault = concat("the program that runs rules did not start: ", error.what()), .fatal = true}};
    }
    process->send(m_requests);
    const std::optional<std::string> reply = process->receive();
    if (!reply || std::cmp_not_equal(std::ranges::count(*reply, '\n'), m_count)) {
        const bool late = process->end() == HelperProcess::End::OutOfTime;
        return {
            {.fault = late ? "it ran past the limit of 1 second" : "it crashed, or passed the limit of 1 GB of memory",
             .fatal = true}};
    }
    pool().giveBack(std::move(process));
    std::vector<TrialResult> results;
    results.reserve(m_count);
    for (size_t start = 0, end = 0; start < reply->size(); start = end + 1) {
        end = reply->find('\n', start);
        const std::string line = reply->substr(start, end - start);
        results.push_back(line.starts_with('!') ? TrialResult{.fault = shortened(line.substr(1), 200)}
                                                : TrialResult{line});
    }
    return results;
}

std::vector<TrialResult> runInSandbox(const std::vector<Trial>& trials, const Document& document)
{
    std::vector<TrialResult> results = runTogether(trials, document);
    if (trials.size() < 2 || !results[0].fatal)
        return results;
    // Running them one by one shows which is to blame.
    results.clear();
    while (results.size() < trials.size() && (results.empty() || !results.back().fatal))
        results.push_back(runTogether({trials[results.size()]}, document)[0]);
    return results;
}

} // namespace mendbench::rules
