#include "support/random_json.h"

#include "json/text.h"

#include <rapidcheck.h>

#include <cstdlib>

namespace mendbench::testing {
namespace {

std::string oneOf(std::initializer_list<const char*> choices)
{
    return choices.begin()[pick(choices.size())];
}

std::string randomValue(int depth, bool container)
{
    const size_t kind = container ? 4 + pick(2) : pick(depth > 0 ? 6 : 4);
    if (kind == 0)
        return oneOf({"0", "-12", "3.50", "1e3", "123456789012345678901234567890", "0.001", "true", "false", "null",
                      "{}", "[]"});
    if (kind < 4)
        return json::quote(randomText());
    std::vector<std::string> children;
    for (size_t i = 0, count = 1 + pick(4); i < count; ++i) {
        const std::string key =
            kind == 4 ? json::quote(oneOf({"id", "name", "note", "שם"}) + std::to_string(i)) + ": " : "";
        children.push_back(key + randomValue(depth - 1, false));
    }
    return json::concat(kind == 4 ? "{" : "[", json::joined(children, ", "), kind == 4 ? "}" : "]");
}

} // namespace

bool holdsForAll(const std::function<bool(std::string&)>& property)
{
    setenv("RC_PARAMS", "seed=1 max_success=300", 0);
    return rc::check([&] {
        std::string shown;
        const bool holds = property(shown);
        RC_LOG(shown);
        RC_ASSERT(holds);
    });
}

size_t pick(size_t count)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, count));
}

std::string randomText()
{
    std::vector<std::string> words(pick(5));
    for (std::string& word : words)
        word = oneOf({"plain", "word,", "it's", "\"quoted\"", "خطا", "ભૂલ", "🙂", "{x}", "[1]", "a:b", "C:\\temp",
                      "two\nlines", "//", "#1", "```", "...", "“wide”", "}", "True"});
    return json::joined(words, " ");
}

std::string randomDocument()
{
    return randomValue(3, true);
}

} // namespace mendbench::testing
