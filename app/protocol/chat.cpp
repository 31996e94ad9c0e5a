#include "protocol/chat.h"

#include "protocol/constraint.h"

namespace mendbench::protocol {
namespace {

using namespace json;

/// A tokeniser splits at least between words, after three digits, and round a run of punctuation.
int64_t fewestTokens(std::string_view text)
{
    const auto kindOf = [](char c) {
        return isDigit(c) ? 'd' : isSpace(c) ? 's' : !isAscii(c) || isLetter(c) ? 'w' : 'p';
    };
    constexpr int64_t longestWordToken = 24;
    int64_t count = 0;
    for (size_t start = 0, end = 0; start < text.size(); start = end) {
        const char kind = kindOf(text[start]);
        while (end < text.size() && kindOf(text[end]) == kind)
            ++end;
        const auto size = static_cast<int64_t>(end - start);
        count += kind == 'w'               ? 1 + size / longestWordToken
                 : kind == 'd'             ? (size + 2) / 3
                 : kind == 'p' && size > 1 ? 1
                                           : 0;
    }
    return count;
}

size_t hashOfConstraint(const repair::Request& request)
{
    return std::hash<std::string>()(request.constraint);
}

} // namespace

bool Chat::couldConstrain(const repair::Request& request) const
{
    return (m_mode == JsonMode::Schema || (m_mode == JsonMode::Auto && request.wantsConstraint)) &&
           !constraintFields(m_server, request.constraint).is_null();
}

bool Chat::constrains(const repair::Request& request) const
{
    if (!couldConstrain(request))
        return false;
    const std::scoped_lock lock(m_mutex);
    return !m_refusesAll && !m_refused.contains(hashOfConstraint(request));
}

bool Chat::refusesAll() const
{
    const std::scoped_lock lock(m_mutex);
    return m_refusesAll;
}

void Chat::noteTaken()
{
    const std::scoped_lock lock(m_mutex);
    m_tookOne = true;
}

void Chat::noteRefused(const repair::Request& request, std::string_view complaint)
{
    constexpr size_t refusalsOfAll = 3;
    // It may be this schema, or that the server takes none.
    const std::string said = lowerAscii(complaint);
    const bool unsupported = said.contains("support") && !said.contains("invalid schema");
    const std::scoped_lock lock(m_mutex);
    m_refused.insert(hashOfConstraint(request));
    m_refusesAll = !m_tookOne && (unsupported || m_refused.size() >= refusalsOfAll);
}

Json Chat::body(const repair::Request& request) const
{
    const bool anthropic = m_server.api == Api::Anthropic;
    Json body{{"messages", Json::array()}};
    for (const auto& [role, content] : request.messages) {
        if (anthropic && role == "system")
            body["system"] = concat(textAt(body, {"system"}), body.contains("system") ? "\n\n" : "", content);
        else
            body["messages"].push_back({{"role", role}, {"content", content}});
    }
    if (const Json fields = constraintFields(m_server, request.constraint); !fields.is_null())
        body.update(fields);
    else if ((m_mode == JsonMode::Json || (m_mode == JsonMode::Schema && !refusesAll())) && !anthropic &&
             lowerAscii(request.transcript()).contains("json"))
        body["response_format"] = {{"type", "json_object"}};
    return body;
}

void Chat::finish(repair::Reply& reply, const repair::Request& request) const
{
    if (const Json fields = constraintFields(m_server, request.constraint); !fields.is_null())
        reply.constraint =
            dump(fields.contains("output_config") ? at(fields, {"output_config", "format", "schema"})
                                                  : at(fields, {"response_format", "json_schema", "schema"}));
    const std::string prompt = request.transcript();
    if (reply.isAttempt() && wasCut(prompt, reply.inputTokens.value_or(0))) {
        reply.ending = repair::Ending::Failed;
        reply.error = concat("the server cut the prompt: it read only ", std::to_string(reply.inputTokens.value_or(0)),
                             " tokens of ", std::to_string(prompt.size()), " bytes; give the model a larger context");
    }
}

bool wasCut(std::string_view prompt, int64_t countedTokens)
{
    // No context is smaller; a lower count comes from a server that leaves out what it had cached.
    constexpr int64_t smallestCut = 250;
    return countedTokens >= smallestCut && countedTokens < fewestTokens(prompt) * 4 / 5;
}

} // namespace mendbench::protocol
