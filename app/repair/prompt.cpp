#include "repair/prompt.h"

#include "repair/splice.h"
#include "schema/keywords.h"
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
    {"error", "Its problems, one a line, with alike ones grouped"},
    {"schema", "The schema on one line"},
    {"brief_error", "A one-line error, such as \"semantic: invalid category\""},
    {"layer", "syntax, shape or semantic"},
    {"attempt", "The number of this call, from 1"},
    {"problems", "Section: once for each problem"},
    {"path", "In problems: the JSON Pointer"},
    {"message", "In problems: the full message"},
    {"found", "In problems: the value at fault"},
    {"rule", "In problems: the keyword or rule that failed"},
    {"count", "In problems: how many are alike"},
    {"history", "Section: once for each earlier failure, with its own output and error"},
    {"focus", "Section: when the reply can give just the values at fault, which are then spliced in"},
    {"reply_form", "In focus: the form that the reply should take"},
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
    if (found.empty() &&
        std::ranges::none_of(tags, [](const Tag& tag) { return tag.name == "output" || tag.sigil == '='; }))
        found.push_back({{}, "the prompt has no {{output}}, so the model will not see what to repair", true});
    return found;
}

Request buildRequest(const std::string& templateText, std::span<const Failure> failures, const schema::Schema& schema)
{
    if (const auto faults = checkTemplate(templateText); !faults.empty() && !faults[0].warning)
        throw std::invalid_argument("the prompt has a fault: " + faults[0].message);
    Request request;
    data values = describeFailure(failures.back());
    data history{data::type::list};
    for (const Failure& earlier : failures.first(failures.size() - 1))
        history.push_back(describeFailure(earlier));
    values.set("history", history);
    values.set("schema", schema.promptText());
    request.attempt = static_cast<int>(failures.size());
    values.set("attempt", std::to_string(request.attempt));

    const auto tags = findTags(templateText);
    const schema::Judgement& judgement = *failures.back().judgement;
    if (std::ranges::any_of(tags, [](const Tag& tag) { return tag.sigil == '#' && tag.name == "focus"; }))
        request.focus = findFocus(judgement);
    values.set("focus", !request.focus.empty());
    values.set("reply_form", replyForm(request.focus));
    values.set("needs_schema", judgement.verdict == schema::Verdict::Shape ||
                                   std::ranges::any_of(judgement.problems, [](const Problem& problem) {
                                       return problem.found.empty() || isOneOf(problem.found[0], "[{");
                                   }));
    if (request.focus.empty() && !isBlank(schema.text()))
        request.schema = schema.ownPromptText();

    kainjow::mustache::mustache parsed(templateText);
    parsed.set_custom_escape([](const std::string& text) { return text; });
    request.prompt = parsed.render(values);
    return request;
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
