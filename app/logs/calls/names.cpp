#include "logs/calls/names.h"

#include <array>

namespace mendbench::logs {
namespace {

using namespace json;

constexpr bool isSeparator(char c)
{
    return c == '_' || c == '-' || c == ' ' || c == '@';
}

constexpr char lowerLetter(char c)
{
    return isUpper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
}

} // namespace

std::string simpleName(std::string_view name)
{
    std::string simple;
    for (const char c : name) {
        if (!isSeparator(c))
            simple += lowerLetter(c);
    }
    return simple;
}

bool hasSimpleName(std::string_view name, std::string_view simple)
{
    size_t matched = 0;
    for (const char c : name) {
        if (!isSeparator(c) && lowerLetter(c) != byteAt(simple, matched++))
            return false;
    }
    return matched == simple.size();
}

const Value* fieldNamed(const Value& object, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names) {
        for (const auto [key, value] : object.members()) {
            if (!value.isNull() && hasSimpleName(key.text(), name))
                return &value;
        }
    }
    return nullptr;
}

std::string_view textNamed(const Value& object, std::initializer_list<std::string_view> names)
{
    const Value* value = fieldNamed(object, names);
    return value && value->isString() ? value->text() : std::string_view();
}

std::string_view unquoted(std::string_view text)
{
    return text.size() > 1 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

bool isUsualOutputName(std::string_view name)
{
    constexpr std::array names = {
        "output", "modeloutput",   "rawoutput",   "llmoutput",   "outputtext", "completion", "response",
        "reply",  "modelresponse", "llmresponse", "rawresponse", "generation", "prediction", "responsetext",
        "answer", "generatedtext", "result",      "content",     "text",       "raw",        "json"};
    return std::ranges::any_of(names, [&](const char* usual) { return hasSimpleName(name, usual); });
}

bool endsInOutputWord(std::string_view name)
{
    return std::ranges::any_of(std::array{"output", "answer", "response", "completion", "reply", "generation"},
                               [simple = simpleName(name)](const char* word) {
                                   return simple.ends_with(word) && !simple.starts_with("expected");
                               });
}

} // namespace mendbench::logs
