#include "repair/asking/inquiry.h"
#include "repair/mend.h"
#include "json/pointer.h"

namespace mendbench::repair {
namespace {

using namespace json;

bool takesNull(const Json& form)
{
    if (form.contains("enum"))
        return std::ranges::count(form["enum"], Json()) > 0;
    return std::ranges::count(at(form, {"type"}), Json("null")) > 0 ||
           std::ranges::any_of(at(form, {"anyOf"}), takesNull);
}

/// Without a constraint, models also answer with the whole output again, or with the one value alone.
const Value* answerTo(const Question& question, const Value& reply, bool alone)
{
    if (const Value* named = reply.find(question.name))
        return named;
    if (const Value* inPlace = question.placesStray ? nullptr : resolve(reply, question.pointer))
        return inPlace;
    return alone && !reply.isObject() ? &reply : nullptr;
}

} // namespace

std::string Inquiry::constraint() const
{
    Json schema{{"type", "object"}, {"properties", Json::object()}, {"required", Json::array()}};
    for (const Question& question : questions) {
        Json options = question.form.contains("anyOf") ? question.form["anyOf"] : Json::array({question.form});
        options.push_back({{"type", "null"}});
        Json& form = schema["properties"][question.name] = question.form;
        if (question.isTold && !question.optional)
            form.emplace("minItems", 1);
        else if (!form.empty() && !takesNull(form))
            form = {{"anyOf", options}};
        schema["required"].push_back(question.name);
    }
    return dump(schema);
}

std::string Inquiry::replyForm() const
{
    std::vector<std::string> members;
    members.reserve(questions.size());
    for (const Question& question : questions)
        members.push_back(quote(question.name) + ": …");
    return concat("{", joined(members, ", "), "}");
}

Answered applyAnswers(std::string_view output, const Inquiry& inquiry, std::string_view reply, bool unfinished)
{
    const OwnedDocument answers = parseMended(reply, unfinished);
    Answered result{std::string(output)};
    std::string& text = result.output;
    if (!answers.ok() || answers.hasRepeatedKeys() || (unfinished && !answers.root().isContainer()))
        return result;
    bool anyAnswer = inquiry.questions.empty();
    for (const Question& question : inquiry.questions) {
        const Value* answer = answerTo(question, answers.root(), inquiry.questions.size() == 1);
        if (!answer)
            continue;
        anyAnswer = true;
        if ((answer->isNull() && question.optional) || (question.mustQuoteInput && !inquiry.input.has(*answer))) {
            text = withoutValue(text, question.pointer);
        } else if (answer->isNull() && !takesNull(question.form)) {
            result.untold.push_back(question.pointer);
        } else if (!question.placesStray) {
            text = withValue(text, question.pointer, answers.source(*answer));
        } else if (const std::string home = childPointer(parentPointer(question.pointer), answer->text());
                   std::ranges::count(question.form["enum"], Json(answer->text())) > 0 &&
                   sourceAt(text, home).empty()) {
            const Document before(text);
            if (const Value* stray = resolve(before.root(), question.pointer))
                text = applyEdits(text, {{keyOf(*stray).span(), quote(answer->text())}});
        }
    }
    for (const auto& [pointer, value] : inquiry.settled)
        text = withValue(text, pointer, value);
    // A stray key may hold what was asked for, so it stays until there is an answer.
    for (const std::string& pointer :
         std::span(inquiry.dropped).first(anyAnswer && result.untold.empty() ? inquiry.dropped.size() : 0))
        text = withoutValue(text, pointer);
    return result;
}

} // namespace mendbench::repair
