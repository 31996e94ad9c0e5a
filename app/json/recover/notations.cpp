#include "json/recover/notations.h"

#include "json/recover/tokens.h"
#include "json/yaml.h"

namespace mendbench::json::recovery {
namespace {

/// Moves a later value's findings and edits into `joined`.
void appendRecovery(Recovery& joined, Recovery later)
{
    for (Finding finding : later.findings) {
        finding.firstEdit += joined.edits.size();
        joined.findings.push_back(finding);
    }
    std::ranges::move(later.edits, std::back_inserter(joined.edits));
    joined.answer.end = later.answer.end;
}

} // namespace

Candidate rewritten(Fault fault, Span span, std::string json)
{
    const Kind kind = json.starts_with('{') ? Kind::Object : json.starts_with('[') ? Kind::Array : Kind::String;
    return {{{{fault, span, 0, 1}}, {{span, std::move(json)}}, span}, kind, true};
}

std::string typedByOutline(std::string_view text, const Outline& outline)
{
    const Document value(trimmed(text));
    const bool typed = value.ok() && !value.root().isString() && outline.allows(value.root().kind());
    return typed ? std::string(value.text()) : quote(text);
}

void joinJsonLines(std::string_view text, const Outline& outline, Candidate& first)
{
    const auto nextObject = [&](size_t at) {
        const size_t next = text.find_first_not_of(" \t\r\n,", at);
        return byteAt(text, next) == '{' ? next : 0;
    };
    const Outline& item = outline.item();
    const auto isItem = [&](const Candidate& line) {
        return item.members.empty() ||
               std::ranges::any_of(line.rootKeys, [&](std::string_view key) { return item.declares(key); });
    };
    const size_t start = first.found.answer.start;
    if (!outline.wants(Kind::Array) || first.kind != Kind::Object || nextObject(first.found.answer.end) == 0 ||
        !isItem(first))
        return;
    Recovery joined{.answer = {start, start}};
    std::vector<Edit> punctuation{{{start, start}, "["}};
    std::string_view previous;
    for (size_t at = start; previous.empty() || at != 0; at = nextObject(joined.answer.end)) {
        Candidate line = readCandidate(text, at, item, false);
        const Span span = line.found.answer;
        // The same line again may be a second item, or a model that is looping.
        if (span.in(text) == previous || (!isItem(line) && !line.found.cutOff()))
            line.found.findings.push_back({Fault::TwoAnswers, span});
        if (!previous.empty() && !Span{joined.answer.end, at}.in(text).contains(','))
            punctuation.push_back({{joined.answer.end, joined.answer.end}, ","});
        previous = span.in(text);
        appendRecovery(joined, std::move(line.found));
    }
    punctuation.push_back({{joined.answer.end, joined.answer.end}, "]"});
    const auto count = static_cast<uint32_t>(punctuation.size());
    appendRecovery(joined, {{{Fault::JsonLines, {start, start + 1}, 0, count}}, std::move(punctuation), joined.answer});
    first = {std::move(joined), Kind::Array, true};
}

bool startsYaml(std::string_view text, size_t at, const Outline& outline)
{
    // What comes before must be set apart from it, or the document may have started earlier.
    const std::string_view before = text.substr(0, at).substr(at - std::min<size_t>(at, 12));
    const std::string_view lead = trimmed(before);
    const bool fenced = lead.ends_with("```yaml") || lead.ends_with("```yml");
    if (!fenced && !lead.empty() && !lead.ends_with("```") && !lead.ends_with("---") && !isOneOf(lead.back(), ":>"))
        return false;
    if (text.substr(at).starts_with("- "))
        return fenced || outline.wants(Kind::Array);
    const auto key = keyAt(text, at);
    return key && !key->opened && text[key->valueAt - 1] == ':' && (fenced || outline.declares(key->name.in(text)));
}

std::optional<Candidate> readYaml(std::string_view text, size_t at, const Outline& outline)
{
    const std::string_view body = trimmed(text.substr(at, text.find("\n```", at) - at));
    auto json = yamlToJson(body, outline);
    const Document document(json ? std::string_view(*json) : "");
    if (!document.ok())
        return std::nullopt;
    // A line such as `Note: …` or `answer: {…}` is prose that happens to be YAML.
    const Value& root = document.root();
    for (const auto member : root.members()) {
        if ((!outline.members.empty() && !outline.declares(member.key.text())) ||
            (root.size() == 1 && body.contains('{')))
            return std::nullopt;
    }
    return rewritten(Fault::Yaml, {at, at + body.size()}, pretty(root));
}

std::optional<Candidate> readBareAnswer(std::string_view text, size_t at, const Outline& outline)
{
    const std::string_view written = trimmed(text.substr(at));
    const std::string_view word = written.substr(0, written.size() - (written.ends_with('.') ? 1 : 0));
    const size_t start = written.data() - text.data();
    for (const Value* allowed : outline.listed) {
        if (allowed->isString() && allowed->text().size() == word.size() && foldCase(allowed->text()) == foldCase(word))
            return rewritten(Fault::BareAnswer, {start, start + written.size()}, quote(word));
    }
    return std::nullopt;
}

} // namespace mendbench::json::recovery
