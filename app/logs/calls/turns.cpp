#include "logs/calls/turns.h"

#include "logs/calls/names.h"

#include <array>

namespace mendbench::logs {
namespace {

using namespace json;

std::optional<Speaker> speakerOf(std::string_view word)
{
    constexpr size_t longestWord = 24;
    if (word.empty() || word.size() > longestWord)
        return std::nullopt;
    const std::string simple = simpleName(word);
    std::string_view name = simple;
    for (const std::string_view suffix : {"chunk", "message"})
        name.remove_suffix(name.ends_with(suffix) ? suffix.size() : 0);
    if (isOneOf(name, {"assistant", "ai", "model", "gpt", "chatbot"}))
        return Speaker::Assistant;
    if (isOneOf(name, {"user", "human", "userprompt", "retryprompt"}))
        return Speaker::User;
    if (isOneOf(name, {"system", "developer", "systemprompt"}))
        return Speaker::System;
    return isOneOf(name, {"tool", "function", "toolreturn"}) ? std::optional(Speaker::Tool) : std::nullopt;
}

const Value* contentOf(const Value& message)
{
    return fieldNamed(message, {"content", "parts", "blocks", "contents", "text", "value"});
}

std::string kindOf(const Value& part)
{
    return simpleName(textNamed(part, {"type", "partkind", "blocktype"}));
}

std::optional<ToolCall> asToolCall(const Value& part, bool expected)
{
    const std::string index(part.find("index") ? part.find("index")->text() : "");
    if (const Value* inner = fieldNamed(part, {"function", "functioncall", "toolcall", "tooluse"});
        inner && inner->isObject()) {
        auto call = asToolCall(*inner, true);
        if (call)
            call->index = index;
        return call;
    }
    if (!expected && !isOneOf(kindOf(part), {"tooluse", "toolcall", "functioncall", "invalidtoolcall"}))
        return std::nullopt;
    const Value* arguments = fieldNamed(part, {"arguments", "args", "input", "toolkwargs", "argumentsjson"});
    const std::string_view name = textNamed(part, {"name", "toolname", "functionname"});
    if (!arguments && name.empty())
        return std::nullopt;
    return ToolCall{std::string(name), arguments ? outputText(*arguments) : "", index};
}

void addText(Speech& speech, std::string_view text)
{
    // A reply's parts are pieces of one text; a request's are paragraphs.
    const bool apart = speech.text && speech.speaker != Speaker::Assistant;
    speech.text = concat(speech.text.value_or(""), apart ? "\n" : "", text);
}

void addPart(Speech& speech, const Value& part)
{
    if (!part.isObject())
        return part.isString() ? addText(speech, part.text()) : void();
    if (const Value* inner = fieldNamed(part, {"messagecontent"}))
        return addPart(speech, *inner);
    const std::string kind = kindOf(part);
    const Value* thought = part.find("thought");
    if (kind.contains("thinking") || kind.starts_with("reasoning") || (thought && thought->isTrue()))
        return;
    if (auto call = asToolCall(part, false))
        return speech.calls.push_back(std::move(*call));
    const bool asked = speech.speaker != Speaker::Assistant;
    const Value* text = asked ? fieldNamed(part, {"text", "content", "response", "result", "output", "functionresponse",
                                                  "toolresult", "toolcallresult"})
                              : fieldNamed(part, {"text", "content", "refusal"});
    if (text && (asked || text->isString()))
        addText(speech, text->isString() ? std::string(text->text()) : compact(*text));
    else if (asked)
        addText(speech, "[not text]");
}

/// LangChain keeps the calls as they came and as it parsed them; only the former show what the model wrote.
std::vector<ToolCall> callsOf(const Value& message)
{
    std::vector<ToolCall> calls;
    for (const Value* holder : {fieldNamed(message, {"additionalkwargs"}), &message}) {
        if (!holder || !calls.empty())
            continue;
        for (const std::string_view name : {"toolcalls", "invalidtoolcalls"}) {
            if (const Value* list = fieldNamed(*holder, {name}))
                std::ranges::move(readToolCalls(*list), std::back_inserter(calls));
        }
        const Value* single = calls.empty() ? fieldNamed(*holder, {"functioncall"}) : nullptr;
        if (auto call = single ? asToolCall(*single, true) : std::nullopt)
            calls.push_back(std::move(*call));
    }
    return calls;
}

/// A list of parts, rather than a list that the model wrote and the log parsed.
bool listsParts(const Value& content)
{
    return content.isArray() &&
           (content.size() == 0 || firstChild(content).isString() ||
            fieldNamed(firstChild(content), {"type", "partkind", "blocktype", "text", "functioncall", "toolcall",
                                             "tooluse", "messagecontent", "functionresponse", "toolresult",
                                             "toolcallresult", "inlinedata", "reasoningcontent", "reasoning"}));
}

} // namespace

std::string_view speakerName(Speaker speaker)
{
    constexpr std::array<std::string_view, 4> names = {"system", "user", "assistant", "tool"};
    return names[static_cast<size_t>(speaker)];
}

std::string Speech::words() const
{
    std::vector<std::string> all;
    all.reserve(calls.size());
    for (const ToolCall& call : calls)
        all.push_back(call.arguments);
    return calls.empty() ? text.value_or("") : joined(all, "\n");
}

void Speech::append(const Speech& piece)
{
    if (piece.text)
        text = std::move(text).value_or("") + *piece.text;
    for (const ToolCall& part : piece.calls) {
        if (!part.name.empty() || calls.empty()) {
            calls.push_back(part);
            continue;
        }
        const auto known = std::ranges::find(calls.rbegin(), calls.rend(), part.index, &ToolCall::index);
        (known != calls.rend() ? *known : calls.back()).arguments += part.arguments;
    }
}

std::optional<MessageNode> asMessage(const Value& value)
{
    if (!value.isObject() || value.size() == 0)
        return std::nullopt;
    if (const auto speaker = speakerOf(textNamed(value, {"role", "from"}))) {
        // An application's own "role" has other company.
        const bool speaks = value.size() <= 2 || contentOf(value) ||
                            fieldNamed(value, {"toolcalls", "functioncall", "refusal", "finishreason"}) ||
                            value.find("content");
        return speaks ? std::optional(MessageNode{&value, *speaker}) : std::nullopt;
    }
    if (const Value* only = value.size() == 1 ? value.find("message") : nullptr)
        return asMessage(*only);
    const Value* inner = value.find("kwargs") ? value.find("kwargs") : value.find("data");
    std::string_view type = textNamed(value, {"type"});
    if (const Value* path = value.find("lc") ? value.find("id") : nullptr; path && path->isArray())
        type = path->after()[-1].text();
    if (const auto speaker = speakerOf(type); speaker && (inner ? inner : &value)->find("content"))
        return MessageNode{inner ? inner : &value, *speaker};
    if (isOneOf(type, {"function_call", "function_call_output", "reasoning"}) &&
        fieldNamed(value, {"callid", "summary"}))
        return MessageNode{&value, type == "function_call_output" ? Speaker::Tool : Speaker::Assistant};
    const std::string_view kind = value.find("parts") ? textNamed(value, {"kind"}) : "?";
    if (isOneOf(kind, {"request", "response", ""}) && listsParts(*value.find("parts")))
        return MessageNode{&value, kind == "response" ? Speaker::Assistant : Speaker::User};
    return std::nullopt;
}

bool holdsSpeech(std::string_view key)
{
    return std::ranges::any_of(std::array{"role", "content", "parts", "blocks", "contents", "text", "value",
                                          "toolcalls", "invalidtoolcalls", "functioncall", "arguments",
                                          "additionalkwargs", "parsed"},
                               [&](const char* name) { return hasSimpleName(key, name); });
}

Speech readSpeech(const MessageNode& message)
{
    const Value& body = *message.body;
    Speech speech{message.speaker};
    const Value* content = contentOf(body);
    const std::string_view type = textNamed(body, {"type"});
    if (type.starts_with("function_call") || type == "reasoning") {
        addPart(speech, body);
    } else if (content && listsParts(*content)) {
        for (const Value& part : content->items())
            addPart(speech, part);
    } else if (content &&
               !(content->isObject() && content->size() == 1 && keyOf(firstChild(*content)).text().starts_with('$'))) {
        speech.text = outputText(*content); // {"$": …} stands for a text that is stored elsewhere in the record
    }
    if (speech.calls.empty())
        speech.calls = callsOf(body);
    for (const Value* holder : {&body, speech.isEmpty() ? fieldNamed(body, {"additionalkwargs"}) : nullptr}) {
        if (holder && speech.isEmpty() && !textNamed(*holder, {"refusal"}).empty())
            speech.text = textNamed(*holder, {"refusal"});
    }
    return speech;
}

std::optional<Speech> readStreamPiece(const Value& event)
{
    const Value* delta = event.find("delta");
    const Value* block = event.find("content_block");
    const std::string index(event.find("index") ? event.find("index")->text() : "");
    if (auto call = block ? asToolCall(*block, false) : std::nullopt)
        return Speech{.calls = {{call->name, {}, index}}};
    if (!delta)
        return std::nullopt;
    const std::string_view type = textNamed(event, {"type"});
    if (delta->isString())
        return type == "response.output_text.delta" ? std::optional(Speech{.text = std::string(delta->text())})
                                                    : std::nullopt;
    if (!delta->isObject() || (index.empty() && type != "message_delta" && !event.find("finish_reason")))
        return std::nullopt;
    if (const Value* partial = delta->find("partial_json"))
        return Speech{.calls = {{{}, std::string(partial->text()), index}}};
    return readSpeech({delta, Speaker::Assistant});
}

std::vector<ToolCall> readToolCalls(const Value& list)
{
    std::vector<ToolCall> calls;
    for (const Value& item : list.items()) {
        if (auto call = asToolCall(item, true))
            calls.push_back(std::move(*call));
    }
    return calls;
}

void appendSpeeches(std::vector<Speech>& conversation, const MessageNode& message)
{
    const Value* parts = textNamed(*message.body, {"kind"}) == "request" ? message.body->find("parts") : nullptr;
    if (!parts)
        return conversation.push_back(readSpeech(message));
    if (const std::string_view rules = textNamed(*message.body, {"instructions"});
        !rules.empty() && conversation.empty())
        conversation.push_back({Speaker::System, std::string(rules)});
    for (const Value& part : parts->items())
        addPart(conversation.emplace_back(Speech{speakerOf(kindOf(part)).value_or(Speaker::User)}), part);
}

std::string conversationJson(const std::vector<Speech>& conversation)
{
    std::string out = "[";
    for (const Speech& speech : conversation) {
        if (speech.isEmpty())
            continue;
        out += concat(out.size() > 1 ? "," : "", R"({"role":")", speakerName(speech.speaker), R"(","content":)");
        appendQuoted(out, speech.words());
        out += '}';
    }
    return out.size() > 1 ? out + ']' : "";
}

std::string outputText(const Value& value)
{
    return value.isContainer() && value.text().contains('\r') ? pretty(value) : std::string(value.text());
}

} // namespace mendbench::logs
