#include "repair/prompt.h"

#include "repair/case.h"
#include "repair/splice.h"
#include "schema/keywords.h"
#include "schema/plain_form.h"
#include "json/pointer.h"

#include <kainjow/mustache.hpp>

#include <array>

namespace mendbench::repair {
namespace {

using namespace json;
using kainjow::mustache::data;
using schema::Problem;

constexpr std::array variables = std::to_array<Variable>({
    {"output", "The latest output"},
    {"input", "What the model was asked; as a section, when that is known"},
    {"error", "Its problems, one a line, with alike ones grouped"},
    {"schema", "The schema on one line"},
    {"types", "The schema as compact TypeScript"},
    {"brief_error", "A one-line error, such as \"semantic: invalid category\""},
    {"layer", "syntax, shape or semantic"},
    {"attempt", "The number of this call, from 1"},
    {"system", "Section, at the very start: the system message"},
    {"problems", "Section: once for each problem"},
    {"path", "In problems and questions: the JSON Pointer"},
    {"message", "In problems: the full message"},
    {"found", "In problems and questions: the value at fault"},
    {"rule", "In problems: the keyword or rule that failed; in questions, a rule's message"},
    {"count", "In problems: how many are alike"},
    {"history", "Section: once for each earlier failure, with its own output and error"},
    {"focus", "Section: when the reply can give just the values at fault, which are then spliced in"},
    {"asking", "Section: when this call asks questions"},
    {"questions", "Section: once for each value that is asked about; the answers are spliced in"},
    {"name", "In questions: the key for the answer"},
    {"type", "In questions: its type, allowed values and limits, unless it is any text"},
    {"mentioned", "In questions: of the allowed texts of a list, those that the input mentions"},
    {"unmentioned", "In questions, beside mentioned: the other allowed texts"},
    {"description", "In questions: the field's description"},
    {"default", "In questions: the field's default"},
    {"neighbours", "In questions: the values beside it that tell which one is meant"},
    {"optional", "In questions, a section: when the key may be left out"},
    {"passages", "The input; with questions, of a long one only the passages that matter, and with none the output"},
    {"request", "Alone in a template: the original request is sent again"},
    {"reply_form", "With focus or questions: the form that the reply should take"},
    {"needs_schema", "In focus, a section: when the errors alone do not describe the values"},
});

struct Group {
    const Problem* first;
    size_t count = 1;
};

/// At most 20 groups of alike problems; `unlisted` receives how many problems they leave out.
std::vector<Group> groupProblems(const schema::Judgement& judgement, size_t& unlisted)
{
    constexpr size_t mostGroups = 20;
    std::vector<Group> groups;
    unlisted = judgement.problemCount;
    for (const Problem& problem : judgement.problems) {
        const auto alike = std::ranges::find_if(groups, [&](const Group& group) {
            return group.first->rule == problem.rule && group.first->path == problem.path &&
                   group.first->key == problem.key;
        });
        if (alike == groups.end() && groups.size() == mostGroups)
            continue;
        if (alike == groups.end())
            groups.push_back({&problem});
        else
            ++alike->count;
        --unlisted;
    }
    return groups;
}

std::string briefError(const schema::Judgement& judgement)
{
    const Problem& problem = judgement.problems.front();
    const std::string name = problem.pointer.empty() ? "value" : lastToken(problem.pointer);
    std::string text = "invalid " + name;
    if (problem.check == schema::Check::Syntax)
        text = concat("invalid JSON at line ", std::to_string(problem.position.line), ", column ",
                      std::to_string(problem.position.column));
    else if (!problem.key.empty())
        text = concat(problem.check == schema::Check::MissingKey ? "missing" : "unexpected", " key ", problem.key);
    return concat(verdictName(judgement.verdict), ": ", text);
}

data describeFailure(const Failure& failure)
{
    const std::string layer(verdictName(failure.judgement->verdict));
    size_t unlisted = 0;
    std::vector<std::string> lines;
    data problems{data::type::list};
    for (const auto& [problem, count] : groupProblems(*failure.judgement, unlisted)) {
        const std::string where = problem->check == schema::Check::Syntax ? "" : problem->path + ", ";
        lines.push_back(concat(layer, ": ", problem->message,
                               count > 1 ? concat(" (", where, std::to_string(count), " times)") : ""));
        problems.push_back(kainjow::mustache::object{{"path", problem->pointer},
                                                     {"message", problem->message},
                                                     {"found", problem->found},
                                                     {"rule", problem->rule},
                                                     {"count", std::to_string(count)}});
    }
    if (unlisted > 0)
        lines.push_back(concat("and ", counted(unlisted, "more problem")));
    return kainjow::mustache::object{{"output", std::string(failure.output)},
                                     {"error", joined(lines, "\n")},
                                     {"layer", layer},
                                     {"brief_error", briefError(*failure.judgement)},
                                     {"problems", problems}};
}

/// False, not empty text, so that a section can leave a heading out.
data textOrFalse(const std::string& text)
{
    return isBlank(text) ? data(false) : data(text);
}

std::string listOf(std::vector<std::string> texts)
{
    std::ranges::transform(texts, texts.begin(), [](const std::string& text) { return quote(text); });
    return texts.empty() ? "" : concat("[", joined(texts, ", "), "]");
}

data describeQuestions(const std::vector<Question>& questions)
{
    data list{data::type::list};
    for (const Question& question : questions)
        list.push_back(kainjow::mustache::object{{"name", question.name},
                                                 {"path", question.pointer},
                                                 {"type", question.form == Json{{"type", "string"}}
                                                              ? data(false)
                                                              : data(schema::typeScriptOf(question.form, true))},
                                                 {"mentioned", textOrFalse(listOf(question.mentioned))},
                                                 {"unmentioned", textOrFalse(joined(question.unmentioned, "/"))},
                                                 {"description", textOrFalse(question.description)},
                                                 {"default", textOrFalse(question.defaultValue)},
                                                 {"found", textOrFalse(question.found)},
                                                 {"neighbours", textOrFalse(question.neighbours)},
                                                 {"rule", textOrFalse(question.rule)},
                                                 {"optional", question.optional}});
    return list;
}

struct Tag {
    Span span;
    char sigil;
    std::string_view name;
};

std::vector<Tag> findTags(std::string_view text)
{
    std::vector<Tag> tags;
    for (size_t start = text.find("{{"); start != std::string_view::npos;
         start = text.find("{{", tags.back().span.end)) {
        const std::string_view closer = byteAt(text, start + 2) == '{' ? "}}}" : "}}";
        const size_t end = text.find(closer, start);
        if (end == std::string_view::npos) {
            tags.push_back({{start, start + 2}, '?', {}});
            break;
        }
        const std::string_view inside = trimmed(Span{start + closer.size(), end}.in(text));
        const char sigil = isOneOf(byteAt(inside, 0), "#^/&!>=") ? inside[0] : ' ';
        tags.push_back({{start, end + closer.size()}, sigil, trimmed(inside.substr(sigil == ' ' ? 0 : 1))});
        if (sigil == '=')
            break; // other delimiters from here on
    }
    return tags;
}

struct SystemSection {
    Span content;
    size_t end;
};

std::optional<SystemSection> findSystemSection(const std::vector<Tag>& tags)
{
    const auto closer =
        std::ranges::find_if(tags, [](const Tag& tag) { return tag.sigil == '/' && tag.name == "system"; });
    if (closer == tags.end() || tags[0].sigil != '#' || tags[0].name != "system")
        return std::nullopt;
    return SystemSection{{tags[0].span.end, closer->span.start}, closer->span.end};
}

} // namespace

std::span<const Variable> promptVariables()
{
    return variables;
}

std::vector<schema::Diagnostic> checkTemplate(const std::string& text)
{
    std::vector<std::string_view> names(variables.size());
    std::ranges::transform(variables, names.begin(), &Variable::name);
    std::vector<schema::Diagnostic> found;
    const std::vector<Tag> tags = findTags(text);
    for (const Tag& tag : tags) {
        if (tag.sigil == '?') {
            found.push_back({tag.span, "this tag is never closed with }}"});
        } else if (tag.name == "system" && tag.sigil != '/' &&
                   (tag.sigil != '#' || !isBlank(text.substr(0, tag.span.start)))) {
            found.push_back({tag.span, "a system message goes at the very start, between {{#system}} and {{/system}}"});
        } else if (tag.name == "request" && !sendsRequestAgain(text)) {
            found.push_back({tag.span, "{{request}} sends the original request as it was, so it must stand alone"});
        } else if (!isOneOf(tag.sigil, "!=/") && std::ranges::find(names, tag.name) == names.end()) {
            const auto meant = schema::nearMiss(tag.name, names);
            found.push_back({tag.span, concat("there is no variable ", quote(shortened(tag.name, 40)),
                                              meant ? concat("; did you mean ", quote(*meant), "?") : "")});
        }
    }
    constexpr size_t mostTags = 2000;
    if (tags.size() > mostTags)
        found.push_back({tags[mostTags].span, "a prompt may hold 2,000 tags at most"});
    else if (const kainjow::mustache::mustache parsed(text); found.empty() && !parsed.is_valid())
        found.push_back({tags.empty() ? Span() : tags.back().span, parsed.error_message()});
    if (found.empty() && std::ranges::none_of(tags, [](const Tag& tag) {
            return isOneOf(tag.name, {"output", "input", "passages", "request"}) || tag.sigil == '=';
        }))
        found.push_back(
            {{}, "the prompt has neither {{output}} nor {{input}}, so the model will not see what to repair", true});
    return found;
}

bool asksQuestions(std::string_view templateText)
{
    return std::ranges::any_of(findTags(templateText),
                               [](const Tag& tag) { return tag.sigil == '#' && tag.name == "questions"; });
}

bool sendsRequestAgain(std::string_view templateText)
{
    return trimmed(templateText) == "{{request}}";
}

bool asksForFocus(std::string_view templateText)
{
    return std::ranges::any_of(findTags(templateText),
                               [](const Tag& tag) { return tag.sigil == '#' && tag.name == "focus"; });
}

std::vector<Message> fillTemplate(const std::string& templateText, const TemplateValues& given)
{
    if (const auto faults = checkTemplate(templateText); !faults.empty() && !faults[0].warning)
        throw std::invalid_argument("the prompt has a fault: " + faults[0].message);
    const schema::Judgement& judgement = *given.failures.back().judgement;
    data values = describeFailure(given.failures.back());
    data history{data::type::list};
    for (const Failure& earlier : given.failures.first(given.failures.size() - 1))
        history.push_back(describeFailure(earlier));
    values.set("history", history);
    values.set("schema", given.schema.promptText());
    values.set("attempt", std::to_string(given.failures.size()));
    const Inquiry& inquiry = given.plan.inquiry;
    const bool asking = !inquiry.questions.empty();
    values.set("input", textOrFalse(inputText(given.input)));
    values.set("passages", textOrFalse(asking ? given.plan.passages : inputText(given.input)));
    values.set("asking", asking);
    values.set("questions", describeQuestions(inquiry.questions));
    if (templateText.contains("types"))
        values.set("types", schema::typeScriptOf(schema::plainForm(given.schema.root(), true)));
    values.set("focus", !given.focus.empty());
    values.set("reply_form", asking ? inquiry.replyForm() : replyForm(given.focus));
    values.set("needs_schema", judgement.verdict == schema::Verdict::Shape ||
                                   std::ranges::any_of(judgement.problems, [](const Problem& problem) {
                                       return problem.found.empty() || isOneOf(problem.found[0], "[{");
                                   }));
    const auto render = [&](std::string_view text) {
        kainjow::mustache::mustache parsed{std::string(text)};
        parsed.set_custom_escape([](const std::string& raw) { return raw; });
        return parsed.render(values);
    };
    const auto system = findSystemSection(findTags(templateText));
    if (!system)
        return {{"user", render(templateText)}};
    const std::string_view whole = templateText;
    std::vector<Message> messages{{"system", render(trimmed(system->content.in(whole)))},
                                  {"user", render(trimmed(whole.substr(system->end)))}};
    if (isBlank(messages[0].content))
        messages.erase(messages.begin());
    return messages;
}

int64_t estimateTokens(std::string_view text)
{
    // About four letters of English make a token; punctuation and other scripts take more.
    size_t quarters = 0;
    for (const char c : text)
        quarters += isLetter(c) || c == ' ' ? 1 : isAscii(c) ? 3 : 2;
    return static_cast<int64_t>((quarters + 3) / 4);
}

} // namespace mendbench::repair
