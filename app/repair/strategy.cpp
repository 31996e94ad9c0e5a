#include "repair/strategy.h"

#include "repair/splice.h"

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

Request nextRequest(const Run& run)
{
    const std::string& text = run.recipe()->prompt.text;
    const schema::Schema& schema = *run.contract().schema;
    const std::vector<Failure> failures = failuresOf(run);
    Request request{.attempt = static_cast<int>(failures.size())};
    if (asksForFocus(text))
        request.merge.pointers = findFocus(*failures.back().judgement);
    if (request.merge.replacesAll() && !json::isBlank(schema.text()))
        request.constraint = schema.ownPromptText();
    request.messages = fillTemplate(text, {run.subject().input, failures, schema, request.merge.pointers});
    return request;
}

} // namespace mendbench::repair
