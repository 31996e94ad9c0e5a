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

} // namespace mendbench::repair
