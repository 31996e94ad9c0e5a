#include "providers/ollama.h"

#include <QUrl>

#include <bit>

namespace mendbench::providers {

using namespace json;

std::string ollamaUrl(const Endpoint& endpoint, std::string_view route)
{
    constexpr std::string_view chatRoute = "/v1/chat/completions";
    const std::string chat = routeUrl(endpoint, "chat");
    const bool isVendor = std::ranges::any_of(presets(), [&](const Preset& preset) {
        return !preset.keyVariable.empty() && originOf(std::string(preset.baseUrl)) == originOf(chat);
    });
    if (isVendor || serverOf(endpoint).isAzure() || !endpoint.localModel.empty() || !chat.ends_with(chatRoute))
        return {};
    return concat(chat.substr(0, chat.size() - chatRoute.size()), "/api/", route);
}

int contextFor(size_t tokens)
{
    return static_cast<int>(std::bit_ceil(std::clamp<size_t>(tokens, 4096, 1 << 20)));
}

Json ollamaBody(const Json& chat, int context)
{
    // The other route also sets these two to 1 if they are left out.
    Json body{{"truncate", false}, {"shift", false}, {"options", {{"temperature", 1}, {"top_p", 1}}}};
    body["options"]["repeat_penalty"] = 1;
    if (context > 0)
        body["options"]["num_ctx"] = context;
    for (const auto& [name, value] : chat.items()) {
        if (isOneOf(name, {"model", "messages", "stream", "tools"}))
            body[name] = value;
        else if (isOneOf(name,
                         {"temperature", "top_p", "seed", "frequency_penalty", "presence_penalty", "repeat_penalty"}))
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

} // namespace mendbench::providers
