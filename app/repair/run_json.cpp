#include "repair/run_json.h"

#include "json/decimal.h"

#include <array>
#include <charconv>
#include <chrono>
#include <format>

namespace mendbench::repair {
namespace {

using namespace json;

constexpr std::array<std::string_view, 4> endingNames = {"complete", "token_cap", "refusal", "unfinished"};

constexpr std::array<std::string_view, 3> approachNames = {"rewrite", "ask", "again"};

void writeReply(Writer& writer, const Turn& turn)
{
    const Reply& reply = turn.reply;
    writer.field("prompt", turn.prompt)
        .field("model", reply.model)
        .field("ending", endingNames[static_cast<size_t>(reply.ending)]);
    if (!turn.why.empty())
        writer.field("approach", approachNames[static_cast<size_t>(turn.approach)]).field("why", turn.why);
    if (!turn.asked.empty())
        writer.field("asked", turn.asked).field("untold", turn.untold);
    if (!reply.constraint.empty())
        writer.field("constraint", reply.constraint);
    if (reply.text != turn.output)
        writer.field("reply", reply.text);
    writer.field("input_tokens", reply.inputTokens)
        .field("output_tokens", reply.outputTokens)
        .field("seconds", reply.seconds);
    if (reply.cachedInputTokens > 0)
        writer.field("cached_input_tokens", reply.cachedInputTokens);
    if (reply.cached)
        writer.field("cached", true);
}

void writeStep(Writer& writer, const Run& run, const Step& step)
{
    writer.field("source", sourceName(step.source)).field("output", step.output);
    writeJudgement(writer, step.judgement);
    if (step.source == Source::Call)
        writeReply(writer, run.turnOf(step));
    if (step.source == Source::Original && run.subject().truncated)
        writer.field("ending", endingNames[1]);
    if (!step.declined.empty())
        writer.field("declined", step.declined);
    if (step.source == Source::Local) {
        writer.objects("fixes", std::span(step.fixes).first(std::min(step.fixes.size(), schema::maxListedProblems)),
                       [&](const Fix& fix) {
                           writer.field("name", fix.name).field("start", fix.before.start).field("end", fix.before.end);
                       });
    }
}

} // namespace

void writeJudgement(Writer& writer, const schema::Judgement& judgement)
{
    writer.field("verdict", verdictName(judgement.verdict)).field("cut_off", judgement.cutOff);
    writer.objects("problems", judgement.problems, [&](const schema::Problem& problem) {
        writer.field("pointer", problem.pointer).field("message", problem.message).field("rule", problem.rule);
        writer.field("line", problem.position.line).field("column", problem.position.column);
        writer.field("start", problem.span.start).field("end", problem.span.end);
        if (!problem.schemaLocation.empty())
            writer.field("schema_location", problem.schemaLocation);
    });
    if (judgement.problemCount > judgement.problems.size())
        writer.field("problem_count", judgement.problemCount);
    if (!judgement.error.empty())
        writer.field("error", judgement.error);
    if (!judgement.hints.empty()) {
        writer.objects("hints", judgement.hints, [&](Span span) {
            writer.field("message", R"(this reads as a control character; a backslash is written \\)")
                .field("start", span.start)
                .field("end", span.end);
        });
    }
}

void writeDifferences(Writer& writer, const std::vector<Difference>& differences)
{
    if (differences.empty())
        return;
    writer.objects("differences", differences, [&](const Difference& difference) {
        writer.field("pointer", difference.pointer)
            .field("expected", difference.expected)
            .field("found", difference.found);
    });
}

void writeRun(Writer& writer, const Run& run, const Result& result)
{
    writer.field("outcome", outcomeName(result.outcome))
        .field("output", run.steps()[result.step].output)
        .field("right", result.right)
        .field("calls", result.calls);
    writeDifferences(writer, result.differences);
    writer.field("input_tokens", result.inputTokens).field("output_tokens", result.outputTokens);
    writer.field("error", result.error.empty() ? std::nullopt : std::optional(result.error));
    writer.objects("changes", result.changes, [&](const Change& change) {
        writer.field("kind", changeKindName(change.kind))
            .field("pointer", change.pointer)
            .field("faithful", change.faithful());
        writer.field("before", change.before).field("after", change.after).field("note", change.note);
    });
    writer.objects("steps", std::span(run.steps()).first(result.step + 1),
                   [&](const Step& step) { writeStep(writer, run, step); });
}

std::string isoTime(int64_t seconds)
{
    return std::format("{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::seconds(seconds)));
}

void writeId(Writer& writer, const Case& subject, bool numeric)
{
    if (numeric)
        writer.rawField("id", subject.id);
    else
        writer.field("id", subject.id);
}

void writeOrigin(Writer& writer, const Case& subject)
{
    if (subject.time)
        writer.field("time", isoTime(*subject.time));
    if (const Document schema(subject.schema); schema.ok())
        writer.rawField("schema", compact(schema.root()));
    writeContext(writer, subject);
}

std::string runLine(const Run& run, const Result& result, bool numericId)
{
    std::string line;
    line.reserve(3 * run.original().size() + run.subject().input.size() + 512);
    Writer writer(line);
    writer.line([&] {
        writeId(writer, run.subject(), numericId);
        writeRun(writer, run, result);
        writeOrigin(writer, run.subject());
    });
    return line;
}

void writeRightCounts(Writer& writer, const RightCounts& counts)
{
    writer.field("expected", counts.expected)
        .field("right", counts.right)
        .field("valid_but_wrong", counts.validButWrong);
}

void writeTurn(Writer& writer, const Turn& turn)
{
    writer.field("source", sourceName(turn.source)).field("output", turn.output);
    if (turn.source == Source::Call) {
        writeReply(writer, turn);
        writer.field("request", turn.reply.request)
            .field("curl", turn.reply.curl)
            .field("response", turn.reply.response);
    }
}

std::vector<Turn> readTurns(const Value& steps)
{
    std::vector<Turn> turns;
    for (const Value& step : steps.items()) {
        const auto text = [&](std::string_view key) {
            return step.find(key) ? std::string(step.find(key)->text()) : std::string();
        };
        const auto tokens = [&](std::string_view key) {
            return isNumber(text(key)) ? Tokens(Decimal(text(key)).toCount() % INT32_MAX) : std::nullopt;
        };
        const bool restored = text("source") == sourceName(Source::Restored);
        if (!restored && text("source") != sourceName(Source::Call))
            continue;
        Turn& turn =
            turns.emplace_back(Turn{restored ? Source::Restored : Source::Call, text("prompt"), {}, text("output")});
        turn.reply = {.text = step.find("reply") ? text("reply") : turn.output,
                      .ending = static_cast<Ending>(
                          (std::ranges::find(endingNames, text("ending")) - endingNames.begin()) % endingNames.size()),
                      .inputTokens = tokens("input_tokens"),
                      .outputTokens = tokens("output_tokens"),
                      .cachedInputTokens = tokens("cached_input_tokens").value_or(0),
                      .model = text("model"),
                      .cached = text("cached") == "true",
                      .constraint = text("constraint"),
                      .request = text("request"),
                      .curl = text("curl"),
                      .response = text("response")};
        turn.approach = static_cast<Approach>(
            (std::ranges::find(approachNames, text("approach")) - approachNames.begin()) % approachNames.size());
        turn.why = text("why");
        for (auto [key, pointers] : {std::pair("asked", &turn.asked), std::pair("untold", &turn.untold)}) {
            for (const Value& pointer : step.find(key) ? step.find(key)->items() : Value::Children<false>{})
                pointers->emplace_back(pointer.text());
        }
        const std::string seconds = text("seconds");
        std::from_chars(seconds.data(), seconds.data() + seconds.size(), turn.reply.seconds);
    }
    return turns;
}

} // namespace mendbench::repair
