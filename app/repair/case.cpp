#include "repair/case.h"

#include "json/document.h"

namespace mendbench::repair {
namespace {

using namespace json;

/// Content is text, or a list of parts of which some hold text.
std::string contentText(const Value& content)
{
    if (content.isString())
        return std::string(content.text());
    std::vector<std::string> parts;
    for (const Value& part : content.items()) {
        const Value* text = part.isString() ? &part : part.find("text");
        parts.emplace_back(text ? text->text() : "[not text]");
    }
    return content.isObject() ? compact(content) : joined(parts, "\n");
}

} // namespace

std::vector<Message> messagesOf(std::string_view input)
{
    const Document document(trimmed(input).starts_with('[') ? input : "");
    if (!document.ok())
        return {};
    std::vector<Message> messages;
    for (const Value& message : document.root().items()) {
        const Value* role = message.find("role");
        const Value* content = message.find("content") ? message.find("content") : message.find("parts");
        if (!role || !role->isString())
            return {};
        messages.push_back({std::string(role->text()), content ? contentText(*content) : ""});
    }
    return messages;
}

std::string inputText(std::string_view input)
{
    const std::vector<Message> messages = messagesOf(input);
    return messages.empty() ? std::string(input) : transcriptOf(messages);
}

void writeTextOrJson(Writer& writer, std::string_view key, const std::string& text)
{
    if (text.empty())
        return;
    if (const Document parsed(isOneOf(text[0], "[{") ? std::string_view(text) : ""); parsed.ok())
        writer.rawField(key, text.find_first_of("\r\n") == std::string::npos ? text : compact(parsed.root()));
    else
        writer.field(key, text);
}

void writeContext(Writer& writer, const Case& subject)
{
    writeTextOrJson(writer, "input", subject.input);
    writeTextOrJson(writer, "expected", subject.expected);
    for (const auto& [key, text] :
         {std::pair("tool", &subject.tool), {"finish_reason", &subject.stopReason}, {"model", &subject.model}}) {
        if (!text->empty())
            writer.field(key, *text);
    }
    if (subject.isChat)
        writer.field("chat_turn", true);
    writeTextOrJson(writer, "fields", subject.fields);
}

} // namespace mendbench::repair
