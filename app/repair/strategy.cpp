#include "repair/strategy.h"

#include "repair/splice.h"
#include "schema/plain_form.h"

#include <utility>

namespace mendbench::repair {
namespace {

/// What each call so far was an answer to, and then the output to repair now.
std::vector<Failure> failuresOf(const Run& run)
{
    std::vector<Failure> failures;
    std::optional<Failure> unsent;
    for (const Step& step : run.steps()) {
        if (step.source == Source::Call && unsent)
            failures.push_back(*std::exchange(unsent, std::nullopt));
        if (!step.judgement.problems.empty())
            unsent = Failure{step.output, &step.judgement};
    }
    const Step& current = run.stepToRepair();
    failures.push_back({current.output, &current.judgement});
    return failures;
}

} // namespace

std::vector<Message> originalRequest(const Case& subject, const schema::Schema& schema)
{
    std::vector<Message> messages = messagesOf(subject.input);
    const bool isChat = !messages.empty();
    if (!isChat)
        messages.push_back({"user", subject.input});
    // A tool's result cannot be sent without the call's id, which logs seldom keep.
    for (Message& message : messages)
        message.role = message.role == "developer"                            ? "system"
                       : json::isOneOf(message.role, {"system", "assistant"}) ? message.role
                                                                              : "user";
    const std::string asked = transcriptOf(messages);
    const auto& keys = schema.outline().members;
    const auto isNamed = [&](const auto& key) { return asked.contains(json::quote(key.first)); };
    if (!json::isBlank(schema.text()) && (keys.empty() || !std::ranges::all_of(keys, isNamed))) {
        const std::string form =
            "Answer in JSON: " + schema::typeScriptOf(schema::plainForm(schema.root(), true), true);
        messages.insert(isChat ? messages.end() : messages.begin(), {isChat ? "user" : "system", form});
    }
    return messages;
}

Request nextRequest(const Run& run)
{
    const std::string& text = run.recipe()->prompt.text;
    const schema::Schema& schema = *run.contract().schema;
    const std::vector<Failure> failures = failuresOf(run);
    const Plan& plan = run.plan();
    Request request{.wantsConstraint = !plan.why.empty(),
                    .attempt = run.steps().back().calls + 1,
                    .approach = plan.approach.value_or(Approach::Rewrite),
                    .why = plan.why,
                    .leastTokenCap = plan.leastTokenCap};
    request.model = request.attempt > 1 ? run.recipe()->laterModel : "";
    if (request.approach == Approach::Ask) {
        request.merge.inquiry = std::make_shared<const Inquiry>(plan.inquiry);
        request.constraint = plan.inquiry.constraint();
        if (!text.contains("reply_form"))
            request.statedForm = "Reply with only this JSON: " + plan.inquiry.replyForm();
    } else if (request.approach == Approach::Rewrite && asksForFocus(text)) {
        request.merge.pointers = findFocus(*failures.back().judgement);
    }
    if (!request.merge.inquiry && request.merge.pointers.empty() && !json::isBlank(schema.text()))
        request.constraint = json::dump(schema::plainForm(schema.root()));
    request.messages = request.approach == Approach::Again
                           ? originalRequest(run.subject(), schema)
                           : fillTemplate(text, {run.subject().input, failures, schema, request.merge.pointers, plan});
    return request;
}

} // namespace mendbench::repair
