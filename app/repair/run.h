#pragma once

#include "repair/changes.h"
#include "repair/mend.h"
#include "repair/prompt.h"

namespace mendbench::repair {

constexpr int defaultCeiling = 2;
constexpr int maxCeiling = 10;

struct Setup {
    schema::Contract contract;
    std::string promptTemplate = builtInPrompts().front().text;
    int ceiling = defaultCeiling;
    bool mendLocally = true;
};

enum class Source : uint8_t { Original, Local, Call, Restored };
enum class Outcome : uint8_t { Valid, Repaired, Review, Failed, Error };
constexpr size_t outcomeCount = 5;

std::string_view sourceName(Source source);
std::string_view outcomeName(Outcome outcome);

/// Something that happened to an output and cannot be worked out again: a model's reply, or the user's restoring of a
/// value.
struct Turn {
    Source source = Source::Call;
    std::string prompt;
    Reply reply;
    /// The reply, or for a focused prompt the earlier output with the reply spliced in.
    std::string output;
};

struct Step {
    Source source = Source::Original;
    std::string output;
    schema::Judgement judgement;
    /// The model calls and the turns up to and including this step.
    int calls = 0;
    size_t turns = 0;
    /// What a Local step did.
    std::vector<Fix> fixes;
    /// Why local mending left this output alone.
    std::string declined;
};

struct Result {
    Outcome outcome = Outcome::Failed;
    size_t step = 0;
    int calls = 0;
    Tokens inputTokens = 0;
    Tokens outputTokens = 0;
    double seconds = 0;
    std::string error;
    std::vector<Change> changes;
};

/// The bounded repair loop, as a value that advances one step at a time. It calls no model itself. Its steps follow
/// from the original, the turns and the setup, so building it again with another setup judges everything afresh.
class Run {
public:
    Run() = default;
    /// With `truncated`, the server that wrote the original said that it hit its token cap.
    Run(std::string original, Setup setup, bool truncated = false, const std::vector<Turn>& turns = {});
    /// For a record with no output to repair; its outcome is an error.
    static Run unreadable(std::string error, Setup setup);

    const Setup& setup() const { return m_setup; }
    const std::string& original() const { return m_steps.front().output; }
    bool truncated() const { return m_truncated; }
    const std::vector<Turn>& turns() const { return m_turns; }
    /// Includes those after lastStep(), which the ceiling or an earlier pass has made moot.
    const std::vector<Step>& steps() const { return m_steps; }
    /// The turn that made a Call or Restored step.
    const Turn& turnOf(const Step& step) const { return m_turns[step.turns - 1]; }
    /// The latest call, if the server failed it.
    const std::optional<Turn>& failedCall() const { return m_failedCall; }

    /// Where the loop ends, or has got to, under a ceiling.
    size_t lastStep(int ceiling) const;
    size_t lastStep() const { return lastStep(m_setup.ceiling); }
    /// Whether the output still fails and the ceiling allows a call. A failed call may be tried again.
    bool needsCall() const;
    /// Throws std::invalid_argument if the template has a fault.
    Request nextRequest() const;
    void accept(const Request& request, Reply reply);
    /// Undoes a change that nobody asked for, as a new last step.
    void restore(const Change& change);
    /// The same run as it was at a step.
    Run rewoundTo(size_t step) const;

    Result result(int ceiling) const;
    Result result() const { return result(m_setup.ceiling); }

private:
    void addTurn(Turn turn);
    void addStep(Step step, bool truncated);

    Setup m_setup;
    bool m_truncated = false;
    std::vector<Turn> m_turns;
    std::vector<Step> m_steps{1};
    std::optional<Turn> m_failedCall;
};

/// Calls the model until the run ends, the server fails or `stop` is requested. `afterCall` sees the run after each
/// reply.
void runToEnd(Run& run, Model& model, const Listener& listener, const std::stop_token& stop,
              const std::function<void(const Run&)>& afterCall = {});

} // namespace mendbench::repair
