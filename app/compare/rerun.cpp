#include "compare/rerun.h"

#include "repair/outcome_counts.h"
#include "repair/strategy.h"
#include "schema/plain_form.h"

namespace mendbench::compare {
namespace {

using json::concat;
using repair::Case;
using repair::Message;

bool isSystem(const Message& message)
{
    return message.role == "system" || message.role == "developer";
}

Case withSystemPrompt(Case subject, std::string system)
{
    constexpr std::string_view original = "{{system}}";
    if (const size_t at = system.find(original); at != std::string::npos)
        system.replace(at, original.size(), systemPromptOf(subject));
    std::vector<Message> messages = repair::messagesOf(subject.input);
    if (messages.empty())
        messages.push_back({"user", subject.input});
    if (const auto old = std::ranges::find_if(messages, isSystem); old != messages.end())
        messages.erase(old);
    if (!json::isBlank(system))
        messages.insert(messages.begin(), {"system", std::string(json::trimmed(system))});
    json::Json list = json::Json::array();
    for (const Message& message : messages)
        list.push_back({{"role", message.role}, {"content", message.content}});
    subject.input = json::dump(list);
    return subject;
}

Response judged(Case subject, const repair::CompiledRecipe& recipe, repair::Tokens tokens = 0)
{
    const schema::Judgement judgement =
        subject.error.empty() ? schema::judge(subject.output, recipe.contractFor(subject))
                              : schema::Judgement{.verdict = schema::Verdict::Error, .error = subject.error};
    Response answer{std::move(subject), judgement.verdict, {}, judgement.valid() ? "" : judgement.headline(), tokens};
    const json::Document output(answer.subject.output);
    if (!answer.isError())
        answer.right =
            repair::isRight(answer.subject.expected, judgement.valid() ? &output.root() : nullptr, recipe->ignored);
    if (judgement.valid() && answer.right == false)
        answer.problem = repair::differencesFrom(answer.subject.expected, output.root(), recipe->ignored)[0].describe();
    return answer;
}

repair::Request requestFor(const Case& subject, const RerunPlan& plan)
{
    const schema::SchemaPtr schema = plan.recipe.contractFor(subject).schema;
    // Only a schema that was logged with the request was part of it. Telling of any other would be a change of its own.
    repair::Request request{
        .messages = originalRequest(subject, subject.schema.empty() ? *schema::Contract::anySchema() : *schema),
        .wantsConstraint = plan.constrained,
        .approach = repair::Approach::Again};
    if (plan.constrained && !json::isBlank(schema->text()))
        request.constraint = json::dump(schema::plainForm(schema->root()));
    return request;
}

std::vector<std::string> rowOf(const std::string& name, const std::vector<const Response*>& answers, bool wasSent)
{
    repair::RightCounts counts;
    repair::Tokens tokens = 0;
    for (const Response* answer : answers) {
        counts.add(answer->right, false);
        tokens = repair::add(tokens, answer->tokens);
    }
    const size_t errors = std::ranges::count_if(answers, &Response::isError);
    const auto share = [](size_t part, size_t whole) {
        return whole > 0 ? concat(percent(part, whole), " (", std::to_string(part), " of ", std::to_string(whole), ")")
                         : "–";
    };
    return {name,
            share(std::ranges::count(answers, schema::Verdict::Valid, &Response::verdict), answers.size() - errors),
            share(counts.right, counts.expected), std::to_string(errors),
            !wasSent ? "–"
            : tokens ? std::to_string(*tokens)
                     : "unknown"};
}

} // namespace

bool canBeRerun(const Case& subject)
{
    return !json::isBlank(subject.input) && subject.error.empty();
}

std::string systemPromptOf(const Case& subject)
{
    const std::vector<Message> messages = repair::messagesOf(subject.input);
    const auto found = std::ranges::find_if(messages, isSystem);
    return found == messages.end() ? "" : found->content;
}

std::string Response::ending() const
{
    return concat(verdictName(verdict), verdict != schema::Verdict::Valid || !right ? ""
                                        : *right                                    ? ", right"
                                                                                    : ", wrong");
}

runner::Halt rerun(const RerunPlan& plan, repair::Model& model, const runner::Pricing& pricing, runner::Runner& calls,
                   const std::function<void(RerunCase)>& deliver, const std::stop_token& stop)
{
    const auto send = [&](Case subject) -> std::optional<Response> {
        const auto reply = calls.ask(model, pricing, requestFor(subject, plan), stop);
        if (!reply)
            return std::nullopt;
        subject.output = reply->text;
        subject.error = reply->isAttempt() ? "" : reply->error;
        subject.truncated = reply->ending != repair::Ending::Complete;
        subject.stopReason = reply->ending == repair::Ending::TokenCap ? "length" : "";
        subject.model = model.name();
        return judged(std::move(subject), plan.recipe,
                      reply->isAttempt() ? repair::add(reply->inputTokens, reply->outputTokens) : 0);
    };
    const auto work = [&](size_t number) -> std::optional<RerunCase> {
        const Case& subject = plan.cases[number];
        auto changed = send(plan.system ? withSystemPrompt(subject, *plan.system) : subject);
        auto control = changed && plan.hasControl() ? send(subject) : std::nullopt;
        if (!changed || plan.hasControl() != control.has_value())
            return std::nullopt;
        return RerunCase{judged(subject, plan.recipe), std::move(*changed), std::move(control)};
    };
    const auto deliverDone = [&](std::optional<RerunCase> done) {
        if (done)
            deliver(std::move(*done));
    };
    return calls.runAll(runner::countTo(plan.cases.size()), work, deliverDone, stop);
}

Table rerunTable(const std::vector<RerunCase>& cases)
{
    std::vector<const Response*> logged;
    std::vector<const Response*> control;
    std::vector<const Response*> changed;
    for (const RerunCase& one : cases) {
        logged.push_back(&one.logged);
        changed.push_back(&one.changed);
        if (one.control)
            control.push_back(&*one.control);
    }
    Table table{{"Request", "Valid", "Right", "Errors", "Tokens"}, rowOf("As logged", logged, false)};
    if (!control.empty())
        table.push_back(rowOf("Sent again unchanged", control, true));
    table.push_back(rowOf(control.empty() ? "Sent again" : "With the new system prompt", changed, true));
    return table;
}

std::string describeRerun(const std::vector<RerunCase>& cases)
{
    size_t failed = 0;
    size_t passed = 0;
    Pairing pairing;
    for (const RerunCase& one : cases) {
        if (one.changed.isError() || one.logged.isError())
            continue;
        ++(one.logged.passes() ? passed : failed);
        if (one.control && !one.control->isError() && one.control->passes() != one.changed.passes())
            ++(one.changed.passes() ? pairing.wins : pairing.losses);
    }
    if (failed + passed == 0)
        return cases.empty() ? "" : concat("No request was answered: ", cases[0].changed.problem);
    std::vector<std::string> sentences;
    if (failed > 0)
        sentences.push_back(concat(std::to_string(std::ranges::count_if(cases, &RerunCase::isFixed)), " of ",
                                   std::to_string(failed), " that failed now pass."));
    sentences.push_back(passed > 0 ? concat(std::to_string(std::ranges::count_if(cases, &RerunCase::isBroken)), " of ",
                                            std::to_string(passed), " that passed now fail.")
                                   : "No case had passed, so this cannot show what the change breaks.");
    pairing.chance = signTest(pairing.wins, pairing.losses);
    if (cases[0].control)
        sentences.push_back(concat("Against the unchanged request, the new prompt wins ",
                                   json::counted(pairing.wins, "case"), " and loses ", std::to_string(pairing.losses),
                                   pairing.isReal() ? ", which is more than chance (" : ", which may be chance (",
                                   pairing.chanceText(), ")."));
    return json::joined(sentences, " ");
}

} // namespace mendbench::compare
