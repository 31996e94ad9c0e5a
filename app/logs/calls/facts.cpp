#include "logs/calls/facts.h"

#include "logs/calls/names.h"
#include "json/document.h"

#include <unordered_map>

namespace mendbench::logs {
namespace {

using namespace json;
using Vocabulary = std::unordered_map<std::string_view, KeyMeaning>;

/// Simple names, the surest first in each list. A name with a dot matches the end of a dotted key.
Vocabulary makeVocabulary()
{
    Vocabulary all;
    const auto add = [&](Clue clue, std::optional<Fact> fact, std::initializer_list<std::string_view> names) {
        uint8_t doubt = 0;
        for (const std::string_view name : names)
            all[name] = {clue, fact, doubt++};
    };
    const auto states = [&](Fact fact, std::initializer_list<std::string_view> names) {
        add(Clue::States, fact, names);
    };
    states(Fact::Id, {"customid", "id", "spanid", "runid", "requestid", "responseid", "uuid", "traceid"});
    states(Fact::Time,
           {"starttime", "startedat", "starteddatetime", "starttimeunixnano", "requesttime", "timestamp", "datetimeutc",
            "created", "createdat", "createtime", "timeunixnano", "asctime", "datetime", "ts", "time", "date"});
    states(Fact::Model, {"resolvedmodel", "response.model", "model", "modelname", "model.name", "modelversion",
                         "lsmodelname", "modelid", "model.id"});
    states(Fact::Stop, {"finishreason", "stopreason", "donereason", "finishreasons", "reason", "status"});
    states(Fact::InputTokens,
           {"prompttokens", "inputtokens", "prompttokencount", "promptevalcount", "inputusage", "tokencount.prompt"});
    states(Fact::OutputTokens, {"completiontokens", "outputtokens", "candidatestokencount", "evalcount", "outputusage",
                                "tokencount.completion"});
    states(Fact::TokenCap, {"maxtokens", "maxcompletiontokens", "maxoutputtokens", "numpredict"});
    states(Fact::Error, {"error", "errorstr", "errormessage", "exception", "exception.message", "blockreason",
                         "statusmessage", "message"});
    states(Fact::SystemPrompt, {"system", "systemprompt", "systeminstruction", "systeminstructions", "instructions"});
    states(Fact::Schema, {"schema", "jsonschema", "schemajson", "responseschema", "responsejsonschema", "outputschema",
                          "guidedjson", "responseformat", "format", "structuredoutputschema"});
    states(Fact::Tools, {"tools", "functions", "tool.definitions", "tooldefinitions", "functiondeclarations"});
    states(Fact::JsonMode, {"type", "responsemimetype", "output.type", "toolchoice"});
    states(Fact::Setting, {"temperature", "paralleltoolcalls"});
    add(Clue::Sent, Fact::Expected, {"expected", "expectedoutput", "groundtruth", "target", "ideal"});
    add(Clue::Sent, Fact::Input, {"prompt", "prompts", "userprompt", "question", "contents", "input", "inputs"});
    add(Clue::Sent, {},
        {"request", "requestbody", "input.value", "input.messages", "inputmessages", "spaninputs", "prompt.messages",
         "promptjson", "history", "chathistory", "messagehistory", "examples"});
    add(Clue::Output, {}, {"output", "output.value", "spanoutputs", "outputs", "response.text", "response.object"});
    add(Clue::ToolCalls, {}, {"toolcalls"});
    add(Clue::Ignored, {},
        {"headers", "cookies", "logprobs", "serialized", "timings", "toolresults", "embedding", "traceinputs",
         "traceoutputs"});
    add(Clue::StepKind, {},
        {"runtype", "span.kind", "spankind", "spantype", "observation.type", "operation.name", "calltype"});
    return all;
}

bool isSchemaObject(const Value& value)
{
    const Value* type = value.find("type");
    return value.find("properties") || value.find("$ref") || value.find("anyOf") || value.find("oneOf") ||
           value.find("allOf") || (type && isOneOf(lowerAscii(type->text()), {"object", "array"}));
}

bool statesFailure(const Value& value, std::string_view key, const Value& holder)
{
    if (!hasSimpleName(key, "message") && !simpleName(key).ends_with("statusmessage"))
        return (value.isString() && !value.text().empty()) || (value.isObject() && value.size() > 0);
    // A span's status has a message, and so has much else.
    const Value* level = fieldNamed(holder, {"code", "statuscode", "level"});
    return value.isString() && !value.text().empty() && level &&
           (level->text() == "2" || level->text().ends_with("ERROR"));
}

bool statesJsonMode(const Value& value, std::string_view key)
{
    if (!simpleName(key).ends_with("toolchoice"))
        return isOneOf(value.text(), {"json_object", "json_schema"}) ||
               (key != "type" && isOneOf(unquoted(value.text()), {"json", "application/json"}));
    return !isOneOf(value.isObject() ? textNamed(value, {"type"}) : unquoted(value.text()), {"auto", "none", ""});
}

} // namespace

std::string_view Facts::text(Fact fact) const
{
    const Value* value = (*this)[fact].value;
    return !value ? "" : unquoted((value->isArray() && value->size() > 0 ? firstChild(*value) : *value).text());
}

void Facts::offer(Fact fact, const Statement& statement)
{
    const Statement& best = (*this)[fact];
    // A record's own id, time and error stand nearest its top, whatever they are called.
    const bool byDepth = fact == Fact::Id || fact == Fact::Time || fact == Fact::Error;
    const auto order = [&](const Statement& one) {
        return byDepth ? std::pair(one.depth, one.doubt) : std::pair(one.doubt, one.depth);
    };
    if (statement.value && (!best.value || order(statement) < order(best)))
        set(fact, statement);
}

void Facts::offerAll(const Facts& inner)
{
    for (size_t fact = 0; fact < factCount; ++fact)
        offer(static_cast<Fact>(fact), inner.m_best[fact]);
}

void Facts::fillFrom(const Facts& outer)
{
    for (size_t fact = 0; fact < factCount; ++fact)
        m_best[fact] = m_best[fact].value ? m_best[fact] : outer.m_best[fact];
}

KeyMeaning meaningOf(std::string_view key)
{
    static const Vocabulary vocabulary = makeVocabulary();
    constexpr size_t longestKey = 100;
    const std::string simple = key.size() > longestKey ? "" : simpleName(key);
    const size_t last = simple.rfind('.');
    const size_t beforeLast = last == std::string::npos || last == 0 ? last : simple.rfind('.', last - 1);
    for (const size_t dot : {beforeLast, last}) {
        const auto found = vocabulary.find(std::string_view(simple).substr(dot + 1));
        // In "gen_ai.system" and "service.instance.id", the last word alone misleads.
        if (found != vocabulary.end() && (dot == std::string::npos || !isOneOf(found->first, {"system", "id", "type"})))
            return found->second;
        if (last == std::string::npos)
            break;
    }
    return {};
}

bool canState(Fact fact, const Value& value, std::string_view key, const Value& holder, std::string_view holderKey)
{
    const bool words = value.isString() && !value.text().empty();
    switch (fact) {
    case Fact::Id:
        return words || value.isNumber();
    case Fact::Time: // a smaller number is a duration
        return (words && value.text().size() > 7) ||
               (value.isNumber() && std::min(value.text().find('.'), value.text().size()) > 8);
    case Fact::Model:
        return words && !isOneOf(value.text()[0], "{[");
    case Fact::Stop:
        return key == "reason"   ? words && hasSimpleName(holderKey, "incompletedetails")
               : key == "status" ? words && textNamed(holder, {"object"}) == "response"
                                 : words || (value.isArray() && value.size() > 0);
    case Fact::InputTokens:
    case Fact::OutputTokens:
    case Fact::TokenCap:
        return isNumber(value.text());
    case Fact::Error:
        return statesFailure(value, key, holder);
    case Fact::Schema:
        return isSchemaObject(value);
    case Fact::Tools:
        return value.isContainer() && value.size() > 0;
    case Fact::JsonMode:
        return statesJsonMode(value, key);
    case Fact::Setting:
        return true;
    default:
        return words || value.size() > 0;
    }
}

bool namesOtherStep(std::string_view kind)
{
    return isOneOf(simpleName(unquoted(kind)),
                   {"chain", "tool", "agent", "retriever", "embedding", "embeddings", "aembedding", "parser", "prompt",
                    "workflow", "task", "span", "event", "executetool", "invokeagent", "createagent", "reranker",
                    "guardrail", "evaluator"});
}

} // namespace mendbench::logs
