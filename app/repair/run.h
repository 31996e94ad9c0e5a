#pragma once

#include "repair/changes.h"
#include "repair/compiled_recipe.h"
#include "repair/expected.h"
#include "repair/mend.h"
#include "repair/plan.h"

namespace mendbench::repair {

enum class Source : uint8_t { Original, Local, Call, Restored };
enum class Outcome : uint8_t { Valid, Repaired, Review, Failed, Error, Text };
constexpr size_t outcomeCount = 6;

std::string_view sourceName(Source source);
std::string_view outcomeName(Outcome outcome);

/// Whether a case is a plain chat turn: no JSON was asked for, or only tools were offered, and it holds none.
bool isChatTurn(const Case& subject, const schema::Schema& schema);

/// Something that happened to an output and cannot be worked out again: a model's reply, or the user's restoring of a
/// value.
struct Turn {
    Source source = Source::Call;
    /// The request's transcript.
    std::string prompt;
    Reply reply;
    /// The reply, or the earlier output with the reply's values spliced in.
    std::string output;
    Approach approach = Approach::Rewrite;
    std::string why;
    /// The pointers of the values that were asked about, and of those that the model could not tell.
    std::vector<std::string> asked;
    std::vector<std::string> untold;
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
    /// A Local step that is taken only in place of a call, and so not at a ceiling of 0.
    bool savesCall = false;
};

struct Result {
    Outcome outcome = Outcome::Failed;
    size_t step = 0;
    int calls = 0;
    Tokens inputTokens = 0;
    Tokens outputTokens = 0;
    int64_t cachedInputTokens = 0;
    double seconds = 0;
    std::string error;
    std::vector<Change> changes;
    /// Whether it is usable and matches the expected answer. Nothing if there is none, or it could not be judged.
    std::optional<bool> right;
    /// How a usable output differs from that answer.
    std::vector<Difference> differences;

    /// What to look at first: a difference from the expected answer, else an unproven change, else the error.
    std::string firstConcern() const;
};

/// The bounded repair loop, as a value that advances one step at a time. It calls no model itself. Its steps follow
/// from the case, the recipe and the turns, so building it again with another recipe judges everything afresh.
class Run {
public:
    Run() = default;
    /// A case with no output has an error for its outcome.
    Run(Case subject, CompiledRecipe recipe, const std::vector<Turn>& turns = {});

    const Case& subject() const { return *m_subject; }
    const CompiledRecipe& recipe() const { return m_recipe; }
    /// What this case must meet under the recipe.
    const schema::Contract& contract() const { return m_contract; }
    const std::string& original() const { return m_subject->output; }
    const std::vector<Turn>& turns() const { return m_turns; }
    /// Includes those after lastStep(), which the ceiling or an earlier pass has made moot.
    const std::vector<Step>& steps() const { return m_steps; }
    /// The turn that made a Call or Restored step.
    const Turn& turnOf(const Step& step) const { return m_turns[step.turns - 1]; }
    /// The latest call, if the server failed it.
    const std::optional<Turn>& failedCall() const { return m_failedCall; }

    /// Where the loop ends, or has got to, under a ceiling.
    size_t lastStep(int ceiling) const;
    size_t lastStep() const { return lastStep(m_recipe->ceiling); }
    /// The step whose output the next call is asked to repair. It is the latest, unless a reply has lost the
    /// data by being cut, empty or a refusal; then it is the one that that reply should have repaired.
    const Step& stepToRepair() const;
    /// What the next call is to do; meaningful only if the output still fails and the ceiling allows a call.
    const Plan& plan() const { return *m_plan; }
    /// Whether the output still fails, the ceiling allows a call, and one could help. A failed call may be tried again.
    bool needsCall() const;
    /// Records the server's failure of the next call, if one is needed. An empty `error` does nothing.
    void failCall(const std::string& error);
    void accept(const Request& request, Reply reply);
    /// Undoes a change that nobody asked for, as a new last step.
    void restore(const Change& change);
    /// The same run as it was at a step.
    Run rewoundTo(size_t step) const;

    Result result(int ceiling) const;
    Result result() const { return result(m_recipe->ceiling); }

private:
    static std::shared_ptr<const Plan> noPlan();
    void addTurn(Turn turn);
    void addStep(Step step, bool truncated);
    void settleStrayKeys();
    void makePlan();
    bool mayCall() const;
    std::span<const TaughtFix> taughtFixes() const;

    std::shared_ptr<const Case> m_subject = std::make_shared<const Case>();
    CompiledRecipe m_recipe;
    schema::Contract m_contract;
    std::vector<Turn> m_turns;
    std::vector<Step> m_steps{1};
    std::optional<Turn> m_failedCall;
    std::shared_ptr<const Plan> m_plan = noPlan();
};

} // namespace mendbench::repair
