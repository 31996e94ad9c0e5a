#include "repair/splice.h"

#include "repair/mend.h"
#include "json/pointer.h"

namespace mendbench::repair {
namespace {

using namespace json;

/// Models answer by pointer, by bare key, or with the whole output again.
const Value* findAnswer(const Value& reply, const std::string& pointer, const std::vector<std::string>& focus)
{
    if (const Value* exact = reply.find(pointer))
        return exact;
    if (const Value* nested = resolve(reply, pointer))
        return nested;
    if (const Value* unslashed = reply.find(pointer.substr(1)))
        return unslashed;
    const std::string key = lastToken(pointer);
    const auto sharing =
        std::ranges::count_if(focus, [&](const std::string& other) { return lastToken(other) == key; });
    if (sharing == 1 && reply.find(key))
        return reply.find(key);
    return focus.size() == 1 && !reply.isObject() ? &reply : nullptr;
}

} // namespace

std::vector<std::string> findFocus(const schema::Judgement& judgement)
{
    constexpr size_t mostValues = 20;
    if (judgement.problemCount > mostValues)
        return {};
    std::vector<std::string> focus;
    for (const schema::Problem& problem : judgement.problems) {
        const bool missing = problem.check == schema::Check::MissingKey && !problem.nearKey;
        if (!missing && (problem.layer != schema::Verdict::Semantic || problem.pointer.empty()))
            return {};
        const std::string pointer = missing ? childPointer(problem.pointer, problem.key) : problem.pointer;
        if (std::ranges::none_of(focus,
                                 [&](const std::string& outer) { return (pointer + '/').starts_with(outer + '/'); }))
            focus.push_back(pointer);
    }
    return focus;
}

std::string replyForm(const std::vector<std::string>& focus)
{
    std::vector<std::string> members;
    members.reserve(focus.size());
    for (const std::string& pointer : focus)
        members.push_back(quote(pointer) + ": …");
    return concat("{", joined(members, ", "), "}");
}

std::string splice(std::string_view output, const std::vector<std::string>& focus, std::string_view reply,
                   bool unfinished)
{
    const OwnedDocument answer = parseMended(reply, unfinished);
    std::string result(output);
    if (!answer.ok() || answer.hasRepeatedKeys() ||
        (unfinished && !answer.root().isObject() && !answer.root().isArray()))
        return result;
    for (const std::string& pointer : focus) {
        if (const Value* value = findAnswer(answer.root(), pointer, focus))
            result = withValue(result, pointer, answer.source(*value));
    }
    return result;
}

} // namespace mendbench::repair
