#include "repair/plan.h"

#include "repair/asking/passages.h"
#include "repair/run.h"

#include <ranges>

namespace mendbench::repair {
namespace {

using namespace json;
using schema::Check;

Plan nothingHelps(std::string why)
{
    return {std::nullopt, std::move(why)};
}

/// Completes "the output …", if it holds no answer to work on.
std::string_view lackOf(const schema::Judgement& judgement)
{
    const schema::Problem& first = judgement.problems[0];
    if (first.check != Check::Syntax)
        return {};
    return first.fault == Fault::Empty    ? "is empty"
           : judgement.cutOff             ? "is cut off"
           : first.fault == Fault::NoJson ? "holds no JSON"
                                          : "";
}

class Planner {
public:
    explicit Planner(const Run& run)
        : m_run(run)
        , m_step(run.stepToRepair())
        , m_input(isBlank(run.subject().input) ? "" : inputText(run.subject().input))
    {
        // A stronger model has tried nothing yet.
        const size_t first = run.recipe()->laterModel.empty() ? 0 : 1;
        for (const Turn& turn : run.turns() | std::views::drop(first)) {
            if (turn.source == Source::Call)
                m_tried.push_back(&turn);
        }
    }

    Plan again(std::string why) const
    {
        if (m_input.empty())
            return nothingHelps("the case has no input to send again");
        Plan plan{Approach::Again, std::move(why)};
        // JSON takes a token for three bytes, or more in other scripts; the rest may be as long again.
        const auto makeRoom = [&](int64_t tokens) {
            constexpr int64_t leastRaised = 256;
            plan.leastTokenCap =
                static_cast<int>(std::max<int64_t>({2 * tokens, leastRaised, plan.leastTokenCap.value_or(0)}));
        };
        if (const Case& subject = m_run.subject();
            m_run.steps()[0].judgement.cutOff || endingOf(subject.stopReason) == Ending::TokenCap)
            makeRoom(estimateTokens(subject.output));
        for (const Turn& turn : m_run.turns()) {
            if (turn.reply.ending == Ending::TokenCap)
                makeRoom(turn.reply.outputTokens.value_or(estimateTokens(turn.reply.text)));
        }
        return plan;
    }

    Plan cheapest() const
    {
        if (m_step.judgement.problems[0].check == Check::UndeclaredTool)
            return nothingHelps(
                "only a call to another tool could pass, so the request must be made again with its tools");
        if (const std::string_view lack = lackOf(m_step.judgement); !lack.empty()) {
            if (m_input.empty())
                return nothingHelps(
                    concat("the output ", lack, ", so only invention could pass; give the case its input"));
            return mayAskAgain() ? again(concat("the output ", lack, ", so the original request is sent again"))
                                 : nothingHelps("asking again did not help");
        }
        if (auto inquiry = inquireInto(m_step.output, m_step.judgement, m_run.contract(), m_input)) {
            if (auto plan = ask(std::move(*inquiry)))
                return std::move(*plan);
        } else if (!wasTried(Approach::Rewrite)) {
            return {Approach::Rewrite, m_step.judgement.verdict == schema::Verdict::Syntax
                                           ? "the text cannot be read for certain, so the whole output is asked for"
                                           : "no few values can cure it, so the whole output is asked for"};
        }
        if (!m_input.empty() && mayAskAgain())
            return again("the last call did not cure it, so the original request is sent again");
        if (!wasTried(Approach::Rewrite))
            return {Approach::Rewrite, "the last call did not cure it, so the whole output is asked for"};
        return nothingHelps("every cure has been tried");
    }

private:
    bool wasTried(Approach approach) const { return std::ranges::count(m_tried, approach, &Turn::approach) > 0; }
    bool mayAskAgain() const { return !wasTried(Approach::Again) || m_tried.back()->reply.ending == Ending::TokenCap; }

    /// Nothing if these very values have been asked about.
    std::optional<Plan> ask(Inquiry inquiry) const
    {
        const std::vector<Question>& questions = inquiry.questions;
        const auto unknowable = std::ranges::find_if(
            questions, [](const Question& question) { return question.needsInput && !question.optional; });
        if (m_input.empty() && unknowable != questions.end())
            return nothingHelps(
                concat("only invention could supply ", unknowable->pointer, "; give the case its input"));
        if (questions.empty())
            return std::nullopt;
        Plan plan{Approach::Ask, {}, {}, passagesFor(m_input.empty() ? m_step.output : m_input, questions)};
        const Turn* last = m_tried.empty() ? nullptr : m_tried.back();
        if (last && !last->untold.empty()) {
            if (last->prompt.contains(m_input))
                return nothingHelps(concat(m_input.empty() ? "the model cannot tell " : "the input does not tell ",
                                           joined(last->untold, ", ")));
            plan.passages = m_input;
            plan.why = "the passages did not tell, so the question is asked with the whole input";
        } else if (std::ranges::all_of(questions, [this](const Question& question) { return wasAsked(question); })) {
            return std::nullopt;
        } else {
            plan.why = concat(counted(questions.size(), "value is", "values are"), " wrong or missing, so only ",
                              questions.size() == 1 ? "that is" : "those are", " asked for");
        }
        plan.inquiry = std::move(inquiry);
        return plan;
    }

    bool wasAsked(const Question& question) const
    {
        return std::ranges::any_of(
            m_tried, [&](const Turn* turn) { return std::ranges::count(turn->asked, question.pointer) > 0; });
    }

    const Run& m_run;
    const Step& m_step;
    std::string m_input;
    std::vector<const Turn*> m_tried;
};

} // namespace

Plan planFor(const Run& run)
{
    const std::string& text = run.recipe()->prompt.text;
    if (sendsRequestAgain(text))
        return Planner(run).again("this prompt sends the original request again");
    return asksQuestions(text) ? Planner(run).cheapest() : Plan();
}

} // namespace mendbench::repair
