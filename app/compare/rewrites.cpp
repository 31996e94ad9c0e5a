#include "compare/rewrites.h"

#include "json/tree.h"

namespace mendbench::compare {
namespace {

using namespace json;

constexpr std::string_view plainVariables = R"({{input}} is the question that the JSON should answer.
{{schema}} is the JSON Schema that it must meet.
{{output}} is the broken JSON.
{{error}} says what is wrong with it.)";

constexpr std::string_view opener = "<template>";
constexpr std::string_view closer = "</template>";

constexpr std::array<std::string_view, 4> approaches = {
    "Give the assistant every fact that it lacked in these cases.",
    "Say plainly what the reply must look like.",
    "Add a rule against the mistake that these cases share.",
    "Keep it short, and put the instruction last.",
};

std::string onOneLine(std::string_view text, size_t limit)
{
    const Document document(text);
    std::string line = document.ok() ? compact(document.root()) : std::string(trimmed(text));
    std::ranges::replace(line, '\n', ' ');
    return shortened(line, limit);
}

std::string accountOf(const repair::Run& run)
{
    constexpr size_t longest = 300;
    const repair::Case& subject = run.subject();
    return concat(
        subject.input.empty() ? "" : concat("Question: ", onOneLine(repair::inputText(subject.input), longest), "\n"),
        "Broken JSON: ", onOneLine(subject.output, longest),
        "\nThe assistant replied: ", onOneLine(run.turns().empty() ? "" : run.turns().back().reply.text, longest),
        "\nWhat was wrong: ", onOneLine(run.result().firstConcern(), longest), "\n\n");
}

/// Text in a template must not open a tag.
std::string literally(std::string text)
{
    for (size_t at = 0; (at = text.find("{{", at)) != std::string::npos;)
        text.insert(at + 1, " ");
    return text;
}

/// A system section must stay at the start, so the lead goes inside it.
std::string ledBy(std::string_view lead, std::string_view templateText)
{
    constexpr std::string_view system = "{{#system}}";
    return std::string(templateText).insert(templateText.starts_with(system) ? system.size() : 0, lead);
}

} // namespace

repair::Request rewriteRequest(const std::string& templateText, std::span<const repair::Run> wrong, size_t number)
{
    std::string cases;
    for (const repair::Run& run : wrong)
        cases += accountOf(run);
    const std::string_view variables =
        repair::asksQuestions(templateText)
            ? "Keep each {{tag}} of the current template, in the same order, and change only the words between them."
            : plainVariables;
    const std::string text =
        concat("An assistant repairs broken JSON. It went wrong in these cases.\n\n", cases,
               "Its prompt is this Mustache template:\n", opener, "\n", templateText, "\n", closer,
               "\n\nWrite a better template, for any such case and not only these. ",
               approaches[number % approaches.size()], " Its placeholders are filled in for each case:\n", variables);
    return {.messages = {{"user", text}},
            .constraint = R"({"type":"object","properties":{"template":{"type":"string"}},"required":["template"]})",
            .wantsConstraint = true,
            .statedForm = R"(Reply with only this JSON: {"template": "…"})",
            .attempt = static_cast<int>(number) + 1,
            .leastTokenCap = static_cast<int>(300 + 2 * repair::estimateTokens(templateText))};
}

std::string templateIn(const repair::Reply& reply)
{
    const OwnedDocument answer = repair::parseMended(reply.text, reply.ending != repair::Ending::Complete);
    const Value* text = answer.ok() ? answer.root().find("template") : nullptr;
    std::string_view found = text && text->isString() ? trimmed(text->text()) : "";
    // The request shows the current template between these tags, and some models copy them.
    found.remove_prefix(found.starts_with(opener) ? opener.size() : 0);
    found.remove_suffix(found.ends_with(closer) ? closer.size() : 0);
    return std::string(trimmed(found));
}

std::string flawIn(const std::string& templateText)
{
    if (templateText.empty())
        return "the reply held no template";
    for (const schema::Diagnostic& fault : repair::checkTemplate(templateText)) {
        if (!fault.warning)
            return fault.message;
    }
    return !templateText.contains("{{") ? "it has no variable, so it shows the model nothing" : "";
}

std::string withMissingFacts(const std::string& templateText)
{
    const auto uses = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view name) {
            return templateText.contains(concat(name, "}}")) || templateText.contains(concat(name, " }}"));
        });
    };
    const std::string before = concat(uses({"input", "passages"}) ? "" : "{{#input}}Question: {{input}}\n{{/input}}",
                                      uses({"schema", "types"}) ? "" : "Type: {{types}}\n");
    const std::string after = uses({"error", "problems"}) ? "" : "\n{{error}}\nWrite only the corrected JSON.";
    if (repair::asksQuestions(templateText) || (before.empty() && after.empty()))
        return {};
    return ledBy(before, trimmed(templateText)) + after;
}

bool makesGoodExample(const repair::Case& subject)
{
    constexpr size_t longest = 1200;
    return Document(subject.expected).ok() && !subject.expected.contains(R"("$any")") &&
           !subject.expected.contains(R"("$ignore")") &&
           subject.input.size() + subject.output.size() + subject.expected.size() < longest;
}

std::string withExamples(const std::string& templateText, std::span<const repair::Case> examples)
{
    std::string text;
    for (const repair::Case& subject : examples) {
        if (!subject.input.empty())
            text += concat("Example input: ", onOneLine(repair::inputText(subject.input), SIZE_MAX), "\n");
        text += concat("Wrong: ", onOneLine(subject.output, SIZE_MAX),
                       "\nRight: ", onOneLine(subject.expected, SIZE_MAX), "\n\n");
    }
    return ledBy(literally(text), templateText);
}

} // namespace mendbench::compare
