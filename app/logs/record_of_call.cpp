#include "logs/calls/names.h"
#include "logs/record.h"
#include "logs/times.h"

namespace mendbench::logs {
namespace {

using namespace json;

/// Empty unless the tools come with their schemas. Some libraries write each tool as a string of JSON.
std::string toolsText(const Facts& facts)
{
    const Value* tools = facts[Fact::Tools].value;
    if (!tools || !tools->text().contains("properties"))
        return {};
    if (!tools->isArray() || !firstChild(*tools).isString())
        return std::string(tools->text());
    std::vector<std::string> each;
    for (const Value& tool : tools->items())
        each.emplace_back(tool.text());
    return concat("[", joined(each, ","), "]");
}

bool asksForJson(const Call& call)
{
    return call.facts.has(Fact::Schema) || call.facts.has(Fact::JsonMode) ||
           std::ranges::any_of(call.conversation(), [](const Speech& speech) {
               const std::string text = speech.speaker <= Speaker::User ? lowerAscii(speech.text.value_or("")) : "";
               return text.contains("json") || text.contains("{\"");
           });
}

void addFacts(Record& record, const Call& call)
{
    const Facts& facts = call.facts;
    record.id = facts.text(Fact::Id);
    record.numericId = facts.has(Fact::Id) && facts[Fact::Id].value->isNumber();
    record.model = facts.text(Fact::Model);
    record.time = parseTime(facts.text(Fact::Time));
    record.unreadableTime = facts.has(Fact::Time) && !record.time;
    record.inputTokens = countOf(facts[Fact::InputTokens].value);
    record.outputTokens = countOf(facts[Fact::OutputTokens].value);
    // Anthropic counts cached input apart.
    if (const Value* usage = facts[Fact::InputTokens].holder; usage && usage->find("input_tokens")) {
        for (const std::string_view name : {"cachereadinputtokens", "cachecreationinputtokens"})
            record.inputTokens = repair::add(record.inputTokens, countOf(fieldNamed(*usage, {name})).value_or(0));
    }
    setStopReason(record, facts.text(Fact::Stop));
    if (record.stopReason.empty())
        record.truncated =
            call.unfinished || (record.outputTokens && record.outputTokens == countOf(facts[Fact::TokenCap].value));
}

void addReplyText(Record& record, const Call& call, bool tellsChatApart)
{
    const Facts& facts = call.facts;
    record.output = call.reply.text.value_or("");
    if (record.output.empty() && facts.has(Fact::Error))
        record.error = failureText(*facts[Fact::Error].value);
    else if (!call.reply.text)
        record.error = concat("the record has no output",
                              record.stopReason.empty() ? "" : "; its stop reason is " + quote(record.stopReason));
    const bool isJson = holdsJson(record.output);
    // JSON that names a tool is a call that leaked into the text.
    if (facts.has(Fact::Schema))
        record.schema = facts[Fact::Schema].value->text();
    else if (isJson && record.output.contains("name"))
        record.schema = toolsText(facts);
    record.isChat = tellsChatApart && !isJson && !isBlank(record.output) && call.showsRequest() && !asksForJson(call);
}

} // namespace

void RecordReader::addCalls(const Value& root, const Format& format)
{
    for (const Call& call : m_finder.find(root)) {
        const std::string input = m_extent != ForChecking ? conversationJson(call.conversation()) : "";
        const auto addRecord = [&]() -> Record& {
            Record& record = add();
            addFacts(record, call);
            record.input = input;
            if (call.facts.has(Fact::Expected))
                record.expected = call.facts[Fact::Expected].value->text();
            return record;
        };
        if (call.reply.calls.empty())
            addReplyText(addRecord(), call, format.tellsChatApart);
        for (const ToolCall& made : call.reply.calls) {
            Record& record = addRecord();
            record.tool = made.name;
            record.output = made.arguments;
            record.schema = toolsText(call.facts);
            if (record.schema.empty() && call.facts.has(Fact::Schema))
                record.schema = call.facts[Fact::Schema].value->text();
        }
    }
}

} // namespace mendbench::logs
