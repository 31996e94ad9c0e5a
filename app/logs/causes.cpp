#include "logs/causes.h"

#include <array>

namespace mendbench::logs {
namespace {

using json::Fault;
using schema::Check;

Cause causeOfSyntax(Fault fault)
{
    switch (fault) {
    case Fault::Fence:
    case Fault::Prose:
    case Fault::Reasoning:
    case Fault::Tag:
    case Fault::ByteOrderMark:
    case Fault::RepeatedAnswer:
    case Fault::Escaped:
        return Cause::Wrapping;
    case Fault::Empty:
        return Cause::Empty;
    case Fault::NoJson:
        return Cause::NoJson;
    default:
        return isCutOff(fault) ? Cause::CutOff : isMendable(fault) ? Cause::Punctuation : Cause::Unreadable;
    }
}

bool describesAType(const json::Value& value)
{
    const json::Value* type = value.find("type");
    return type && json::isOneOf(type->text(), {"object", "array", "string", "integer", "number", "boolean"});
}

/// The output has a schema's frame, or a field's definition where its value belongs.
bool echoesSchema(const json::Value& root, const schema::Judgement& judgement)
{
    const json::Value* properties = root.find("properties");
    if (properties && properties->isObject() && (describesAType(root) || root.find("required") || root.find("$schema")))
        return true;
    return std::ranges::any_of(judgement.problems, [&](const schema::Problem& problem) {
        const bool atTop = problem.check == Check::Type && problem.path.rfind('/') == 0;
        const json::Value* value = atTop ? root.find(std::string_view(problem.path).substr(1)) : nullptr;
        return value && describesAType(*value);
    });
}

} // namespace

std::string_view causeName(Cause cause)
{
    constexpr std::array<std::string_view, causeCount> names = {
        "text or a fence around the JSON",
        "slips in JSON's punctuation",
        "null in optional keys",
        "a key given twice",
        "keys that the schema does not have",
        "values of the wrong type",
        "values in the wrong format",
        "values past a limit",
        "values that are not among those allowed",
        "other breaches of the schema",
        "a business rule is broken",
        "null in required values",
        "required keys are missing",
        "JSON with no one certain reading",
        "calls to an undeclared tool",
        "the model echoes the schema",
        "a refusal or prose, with no JSON",
        "empty outputs",
        "outputs that are cut off",
    };
    return names[static_cast<size_t>(cause)];
}

Cause causeOf(const schema::Problem& problem)
{
    const bool isNull = problem.found == "null";
    switch (problem.check) {
    case Check::Syntax:
        return causeOfSyntax(problem.fault);
    case Check::RepeatedKey:
        return Cause::DuplicateKey;
    case Check::MissingKey:
        return Cause::MissingKey;
    case Check::UnexpectedKey:
    case Check::KeyName:
        return Cause::ExtraKey;
    case Check::Type:
    case Check::Listed:
    case Check::NoAlternative:
        if (isNull)
            return problem.isOptional ? Cause::OptionalNull : Cause::RequiredNull;
        return problem.check == Check::Type     ? Cause::WrongType
               : problem.check == Check::Listed ? Cause::NotAllowed
                                                : Cause::Other;
    case Check::Pattern:
    case Check::Format:
        return Cause::WrongForm;
    case Check::Bound:
    case Check::Length:
    case Check::ItemCount:
    case Check::KeyCount:
    case Check::TupleLength:
        return Cause::PastLimit;
    case Check::Rule:
        return Cause::BrokenRule;
    case Check::UndeclaredTool:
        return Cause::UndeclaredTool;
    default:
        return Cause::Other;
    }
}

Cause causeOf(const schema::Judgement& judgement, const json::Document& output)
{
    Cause hardest = Cause::Wrapping;
    for (const schema::Problem& problem : judgement.problems)
        hardest = std::max(hardest, causeOf(problem));
    if (judgement.cutOff && hardest != Cause::NoJson)
        return Cause::CutOff;
    const bool mayEcho = judgement.verdict != schema::Verdict::Syntax && hardest != Cause::UndeclaredTool;
    return mayEcho && echoesSchema(output.root(), judgement) ? Cause::EchoedSchema : hardest;
}

} // namespace mendbench::logs
