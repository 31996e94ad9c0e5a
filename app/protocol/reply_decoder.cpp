#include "protocol/reply_decoder.h"

#include "json/tree.h"

#include <utility>

namespace mendbench::protocol {

using namespace json;

using json::isOneOf;
using repair::Ending;

/// Reads one event, or a whole body, of either protocol.
class ReplyDecoder::Event {
public:
    explicit Event(ReplyDecoder& decoder)
        : m_decoder(decoder)
        , m_reply(decoder.m_reply)
    {
    }

    void read(const std::string& data)
    {
        const Json event = parseJson(data);
        if (event.is_null())
            m_reply.error = "the server sent something that is not JSON";
        else if (!at(event, {"error"}).is_null() || !at(event, {"0", "error"}).is_null() ||
                 !at(event, {"choices", "0", "error"}).is_null())
            m_decoder.m_errorBody = data;
        else if (m_decoder.m_api == Api::Anthropic)
            readAnthropic(event);
        else if (m_decoder.m_api == Api::Ollama)
            readOllama(event);
        else
            readChat(event);
    }

private:
    static void keep(std::string& target, const std::string& value) { target = value.empty() ? target : value; }

    static void keep(repair::Tokens& target, const Json& value)
    {
        if (value.is_number_unsigned() && value.get<uint64_t>() <= INT32_MAX)
            target = value.get<int64_t>();
    }

    void keepCached(const Json& value)
    {
        repair::Tokens cached = m_reply.cachedInputTokens;
        keep(cached, value);
        m_reply.cachedInputTokens = cached.value_or(0);
    }

    void readContent(const Json& content)
    {
        if (content.is_string())
            m_reply.text += content.get_ref<const std::string&>();
        for (const Json& part : content.is_array() ? content : Json::array())
            readBlock(part);
    }

    void readBlock(const Json& block)
    {
        const std::string type = textAt(block, {"type"});
        if (type == "text" || type == "text_delta")
            m_reply.text += textAt(block, {"text"});
        else if (type == "input_json_delta")
            m_decoder.m_toolArguments += textAt(block, {"partial_json"});
        else if (type == "tool_use" && !at(block, {"input"}).empty())
            m_decoder.m_toolArguments += dump(at(block, {"input"}));
    }

    void readChat(const Json& event)
    {
        const Json& choice = at(event, {"choices", "0"});
        const Json& message = at(choice, {choice.contains("delta") ? "delta" : "message"});
        readContent(at(message, {"content"}));
        m_decoder.m_refusal += textAt(message, {"refusal"});
        const Json& call = at(message, {"tool_calls", "0"});
        if (at(call, {"index"}).is_null() || at(call, {"index"}) == 0)
            m_decoder.m_toolArguments += textAt(call, {"function", "arguments"});
        keep(m_decoder.m_finishReason, textAt(choice, {"finish_reason"}));
        if (m_decoder.m_form == Whole && m_decoder.m_finishReason.empty() && message.is_object())
            m_decoder.m_finishReason = "stop";
        keep(m_reply.model, textAt(event, {"model"}));
        keep(m_reply.inputTokens, at(event, {"usage", "prompt_tokens"}));
        keep(m_reply.outputTokens, at(event, {"usage", "completion_tokens"}));
        // Gemini counts thinking only in the total.
        repair::Tokens total;
        keep(total, at(event, {"usage", "total_tokens"}));
        if (total && m_reply.inputTokens && *total >= *m_reply.inputTokens)
            m_reply.outputTokens = std::max(m_reply.outputTokens.value_or(0), *total - *m_reply.inputTokens);
        keepCached(at(event, {"usage", "prompt_tokens_details", "cached_tokens"}));
        keepCached(at(event, {"usage", "prompt_cache_hit_tokens"}));
    }

    void readOllama(const Json& event)
    {
        readContent(at(event, {"message", "content"}));
        if (const Json& arguments = at(event, {"message", "tool_calls", "0", "function", "arguments"});
            !arguments.is_null())
            m_decoder.m_toolArguments = dump(arguments);
        keep(m_decoder.m_finishReason, textAt(event, {"done_reason"}));
        keep(m_reply.model, textAt(event, {"model"}));
        keep(m_reply.inputTokens, at(event, {"prompt_eval_count"}));
        keep(m_reply.outputTokens, at(event, {"eval_count"}));
    }

    void readAnthropic(const Json& event)
    {
        const Json& message = event.contains("message") ? at(event, {"message"}) : event;
        readContent(at(message, {"content"}));
        readBlock(at(event, {"content_block"}));
        readBlock(at(event, {"delta"}));
        keep(m_decoder.m_finishReason, textAt(message, {"stop_reason"}) + textAt(event, {"delta", "stop_reason"}));
        keep(m_reply.model, textAt(message, {"model"}));
        keep(m_reply.outputTokens, at(message, {"usage", "output_tokens"}));
        keepCached(at(message, {"usage", "cache_read_input_tokens"}));
        // Its input count leaves out what was cached.
        repair::Tokens input;
        keep(input, at(message, {"usage", "input_tokens"}));
        for (const std::string_view name : {"cache_read_input_tokens", "cache_creation_input_tokens"}) {
            repair::Tokens cached = 0;
            keep(cached, at(message, {"usage", name}));
            input = repair::add(input, cached);
        }
        m_reply.inputTokens = std::max(m_reply.inputTokens, input);
    }

    ReplyDecoder& m_decoder;
    repair::Reply& m_reply;
};

bool ReplyDecoder::feed(std::string_view bytes)
{
    for (const char c : bytes) {
        if (m_form == Unknown && (json::isSpace(c) || !json::isAscii(c)))
            continue;
        if (m_form == Unknown)
            m_form = m_api != Api::Ollama && (c == '{' || c == '[') ? Whole : Stream;
        if (m_form == Whole)
            m_data += c;
        else if (c != '\r' && c != '\n')
            m_line += c;
        else if (c == '\r' || !m_afterReturn)
            endLine();
        m_afterReturn = c == '\r';
    }
    // An event wraps a token in some hundred bytes, so the stream may be far longer than the reply.
    m_received += bytes.size();
    const size_t held = m_reply.text.size() + m_toolArguments.size() + m_refusal.size();
    if (held > json::maxOutputBytes || m_line.size() + m_data.size() > 4 * json::maxOutputBytes ||
        m_received > 8 * json::maxOutputBytes)
        m_reply.error = "the reply passed the limit of 16 MB; set a token cap";
    return m_reply.error.empty() && m_errorBody.empty();
}

void ReplyDecoder::endLine()
{
    if (m_api == Api::Ollama) // each line is an event
        m_data = std::exchange(m_line, {});
    if (m_line.empty())
        endEvent();
    else if (m_line.starts_with("data:"))
        m_data.append(m_line, 5) += '\n';
    m_line.clear();
}

void ReplyDecoder::endEvent()
{
    const std::string data(json::trimmed(std::exchange(m_data, {})));
    if (!data.empty() && data != "[DONE]" && m_reply.error.empty())
        Event(*this).read(data);
}

repair::Reply ReplyDecoder::finish()
{
    if (m_form == Stream && !m_line.empty())
        endLine();
    // A last event that lacks its blank line counts if it is whole.
    if (json::Document(m_data).ok())
        endEvent();
    repair::Reply reply = m_reply;
    if (!m_toolArguments.empty())
        reply.text = m_toolArguments;
    if (reply.text.size() > json::maxOutputBytes)
        reply.error = "the reply passed the limit of 16 MB; set a token cap";
    if (reply.error.empty() && m_finishReason.empty())
        reply.error = "the reply broke off before the server had finished it";
    reply.text += m_refusal;
    reply.ending = m_refusal.empty() ? repair::endingOf(m_finishReason) : Ending::Refusal;
    // With no text and no known reason, the model has had no turn.
    const bool outage = reply.ending == Ending::Failed || (reply.ending == Ending::Unfinished && reply.text.empty() &&
                                                           reply.outputTokens.value_or(0) == 0);
    if (outage && reply.error.empty() && m_errorBody.empty())
        m_errorBody =
            dump({{"error", {{"code", 503}, {"message", "the reply ended with " + json::quote(m_finishReason)}}}});
    if (!reply.error.empty() || !m_errorBody.empty())
        reply.ending = Ending::Failed;
    return reply;
}

} // namespace mendbench::protocol
