#include "schema/long_repeats.h"

#include "json/text.h"

#include <charconv>
#include <optional>

namespace mendbench::schema {
namespace {

using namespace json;

constexpr size_t unbounded = SIZE_MAX;
constexpr size_t block = 32;

struct Repeat {
    size_t least = 0;
    size_t most = 0;
    /// Of its text.
    size_t size = 0;
};

/// Reads "{2}", "{2,}" or "{2,9}" at the start of a text.
std::optional<Repeat> repeatAt(std::string_view text)
{
    if (!text.starts_with('{') || !isDigit(byteAt(text, 1)))
        return std::nullopt;
    Repeat repeat;
    const char* end = text.data() + text.size();
    const char* at = std::from_chars(text.data() + 1, end, repeat.least).ptr;
    repeat.most = at != end && *at == ',' ? unbounded : repeat.least;
    if (repeat.most == unbounded)
        at = std::from_chars(at + 1, end, repeat.most).ptr;
    repeat.size = at - text.data() + 1;
    return at != end && *at == '}' && repeat.least <= repeat.most ? std::optional(repeat) : std::nullopt;
}

/// `one` and `many` are calls of a group and of a block of it. Each count has one way to match.
std::string repeated(const std::string& one, const std::string& many, const Repeat& repeat)
{
    const auto exactly = [](const std::string& call, size_t count) {
        return concat(call, "{", std::to_string(count), "}");
    };
    const auto upTo = [](const std::string& call, size_t count) {
        return concat(call, "{0,", std::to_string(count), "}");
    };
    const std::string needed = exactly(many, repeat.least / block) + exactly(one, repeat.least % block);
    const size_t spare = repeat.most - repeat.least;
    if (repeat.most == unbounded || spare < block)
        return needed + (repeat.most == unbounded ? one + "*" : upTo(one, spare));
    return concat(needed, "(?:", exactly(many, spare / block), upTo(one, spare % block), "|",
                  upTo(many, spare / block - 1), upTo(one, block - 1), ")");
}

} // namespace

std::string foldLongRepeats(std::string_view pattern)
{
    std::string out;
    std::string definitions;
    std::vector<size_t> open;
    bool inClass = false;
    for (size_t at = 0; at < pattern.size(); ++at) {
        const char c = pattern[at];
        if (c == '\\') {
            if (!inClass && isOneOf(byteAt(pattern, at + 1), "123456789k"))
                return {};
            out += pattern.substr(at++, 2);
            continue;
        }
        out += c;
        if (!inClass && c == '(')
            open.push_back(out.size() - 1);
        if (!inClass && c == ')' && !open.empty()) {
            if (const auto repeat = repeatAt(pattern.substr(at + 1));
                repeat && (repeat->most == unbounded ? repeat->least : repeat->most) > 4) {
                const std::string name = "folded" + std::to_string(at);
                const std::string one = concat("(?:(?&", name, "))");
                definitions += concat("(?<", name, ">", out.substr(open.back()), ")(?<", name, "s>", one, "{",
                                      std::to_string(block), "})");
                out.replace(open.back(), std::string::npos, repeated(one, concat("(?:(?&", name, "s))"), *repeat));
                at += repeat->size + (byteAt(pattern, at + repeat->size + 1) == '?' ? 1 : 0);
            }
            open.pop_back();
        }
        inClass = inClass ? c != ']' : c == '[';
    }
    return definitions.empty() ? "" : concat(out, "(?(DEFINE)", definitions, ")");
}

} // namespace mendbench::schema
