#include "repair/model.h"

#include "json/text.h"

namespace mendbench::repair {

std::string transcriptOf(const std::vector<Message>& messages)
{
    if (messages.size() == 1 && messages[0].role == "user")
        return messages[0].content;
    std::string text;
    for (const auto& [role, content] : messages)
        text += json::concat(text.empty() ? "[" : "\n\n[", role, "]\n", content);
    return text;
}

Request Request::unconstrained() const
{
    Request plain = *this;
    if (!statedForm.empty())
        plain.messages.back().content += "\n\n" + statedForm;
    plain.constraint.clear();
    plain.statedForm.clear();
    return plain;
}

Ending endingOf(std::string_view finishReason)
{
    using json::isOneOf;
    if (finishReason == "stop")
        return Ending::Complete;
    // Some add a cause, as in "content_filter: RECITATION"; Vercel's library writes "tool-calls".
    std::string reason = json::lowerAscii(json::trimmed(finishReason.substr(0, finishReason.find(':'))));
    std::ranges::replace(reason, '-', '_');
    if (isOneOf(reason, {"stop", "end_turn", "stop_sequence", "tool_calls", "tool_call", "tool_use", "function_call",
                         "eos", "eos_token", "complete", "completed", "finished", "done", "success", "ok"}))
        return Ending::Complete;
    if (isOneOf(reason, {"length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded",
                         "token_cap"}))
        return Ending::TokenCap;
    if (isOneOf(reason, {"refusal", "content_filter", "content_filtered", "guardrail_intervened", "safety",
                         "recitation", "prohibited_content", "blocklist", "spii"}))
        return Ending::Refusal;
    return isOneOf(reason, {"error", "abort", "aborted", "insufficient_system_resource"}) ? Ending::Failed
                                                                                          : Ending::Unfinished;
}

bool leavesUnfinished(std::string_view finishReason)
{
    return !finishReason.empty() && endingOf(finishReason) != Ending::Complete;
}

} // namespace mendbench::repair
