#include "providers/context.h"

#include <QUrl>

#include <bit>

namespace mendbench::providers {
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

} // namespace

std::string ollamaUrl(const Endpoint& endpoint, std::string_view route)
{
    constexpr std::string_view chatRoute = "/v1/chat/completions";
    const std::string chat = routeUrl(endpoint, "chat");
    const bool isVendor = std::ranges::any_of(presets(), [&](const Preset& preset) {
        return !preset.keyVariable.empty() && originOf(std::string(preset.baseUrl)) == originOf(chat);
    });
    if (isVendor || isAzureHost(endpoint) || !endpoint.localModel.empty() || !chat.ends_with(chatRoute))
        return {};
    return concat(chat.substr(0, chat.size() - chatRoute.size()), "/api/", route);
}

int contextFor(size_t tokens)
{
    return static_cast<int>(std::bit_ceil(std::clamp<size_t>(tokens, 4096, 1 << 20)));
}

Json ollamaBody(const Json& chat, int context)
{
    // The other route sets these to 1 if they are left out, and both must answer alike.
    Json body{
        {"truncate", false}, {"shift", false}, {"options", {{"temperature", 1}, {"top_p", 1}, {"num_ctx", context}}}};
    for (const auto& [name, value] : chat.items()) {
        if (isOneOf(name, {"model", "messages", "stream", "tools"}))
            body[name] = value;
        else if (isOneOf(name, {"temperature", "top_p", "seed", "frequency_penalty", "presence_penalty"}))
            body["options"][name] = value;
        else if (name == "stop")
            body["options"][name] = value.is_string() ? Json::array({value}) : value;
        else if (name == "max_tokens")
            body["options"]["num_predict"] = value;
        else if (name == "reasoning_effort")
            body["think"] = value == "none" ? Json(false) : value;
        else if (name == "response_format" && at(value, {"type"}) != "text")
            body["format"] = value.contains("json_schema") ? at(value, {"json_schema", "schema"}) : Json("json");
    }
    return body;
}

bool wasCut(std::string_view prompt, int64_t countedTokens)
{
    // No context is smaller; a lower count comes from a server that leaves out what it had cached.
    constexpr int64_t smallestCut = 250;
    return countedTokens >= smallestCut && countedTokens < fewestTokens(prompt) * 4 / 5;
}

} // namespace mendbench::providers
