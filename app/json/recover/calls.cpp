#include "json/recover/calls.h"

#include "json/recover/notations.h"
#include "json/recover/tokens.h"

namespace mendbench::json::recovery {
namespace {

constexpr size_t notFound = std::string_view::npos;

size_t identifierEnd(std::string_view text, size_t at)
{
    constexpr size_t longestName = 200;
    const size_t limit = at + longestName;
    while (at < limit && isAscii(byteAt(text, at)) && (isWordByte(byteAt(text, at)) || isOneOf(byteAt(text, at), ".-")))
        ++at;
    return at;
}

size_t skipSpaces(std::string_view text, size_t at)
{
    while (isSpace(byteAt(text, at)))
        ++at;
    return at;
}

bool wantsEnvelope(const Outline& outline)
{
    return outline.declares("name") && outline.declares("arguments");
}

const Outline& argumentsOf(const Outline& outline)
{
    return wantsEnvelope(outline) ? outline.member("arguments") : outline;
}

Candidate callOf(Fault fault, std::string_view text, Span span, Span tool, const std::string& arguments,
                 const Outline& outline)
{
    if (wantsEnvelope(outline))
        return rewritten(fault, span,
                         concat(R"({"name": )", quote(tool.in(text)), R"(, "arguments": )", arguments, "}"));
    Candidate call = rewritten(fault, span, arguments);
    call.found.tool = tool;
    return call;
}

struct XmlTag {
    /// Without any namespace or vendor's prefix.
    std::string_view element;
    /// What `=x` or `name="x"` gives.
    Span name;
    std::string_view source;
    size_t end = 0;
    bool closing = false;
};

XmlTag xmlTagAt(std::string_view text, size_t at)
{
    XmlTag tag{.end = tagEnd(text, at)};
    if (tag.end == at)
        return tag;
    tag.source = Span{at, tag.end}.in(text);
    tag.closing = tag.source[1] == '/';
    const size_t elementEnd = tag.source.find_first_of(" =>");
    size_t elementStart = elementEnd;
    while (isLetter(tag.source[elementStart - 1]) || tag.source[elementStart - 1] == '_')
        --elementStart;
    tag.element = Span{elementStart, elementEnd}.in(tag.source);
    size_t equals = tag.source[elementEnd] == '=' ? elementEnd : tag.source.find(" name=");
    if (equals != notFound) {
        const size_t start = tag.source.find_first_not_of("\"'", tag.source.find('=', equals) + 1);
        tag.name = {at + start, at + tag.source.find_first_of("\"'>", start)};
    }
    return tag;
}

/// The tool's name, and where its parameters start.
std::pair<Span, size_t> xmlCallHead(std::string_view text, const XmlTag& opening)
{
    if (isOneOf(opening.element, {"function", "invoke"}))
        return {opening.name, skipSpaces(text, opening.end)};
    const size_t start = skipSpaces(text, opening.end);
    const Span name{start, opening.element == "tool_call" ? identifierEnd(text, start) : start};
    return {name, skipSpaces(text, name.end)};
}

/// The tag that closes `opening`; its `end` is 0 if none does.
XmlTag closingTag(std::string_view text, const XmlTag& opening)
{
    for (size_t at = text.find('<', opening.end); at != notFound; at = text.find('<', at + 1)) {
        if (const XmlTag tag = xmlTagAt(text, at); tag.element == opening.element)
            return tag.closing ? tag : XmlTag();
    }
    return {};
}

/// One line break on each side belongs to the layout.
std::string_view contentBetween(std::string_view text, const XmlTag& opening, const XmlTag& closing)
{
    std::string_view content = Span{opening.end, closing.end - closing.source.size()}.in(text);
    for (const std::string_view lineBreak : {"\r\n", "\n"}) {
        if (content.starts_with(lineBreak)) {
            content.remove_prefix(lineBreak.size());
            content.remove_suffix(content.ends_with(lineBreak) ? lineBreak.size() : 0);
            break;
        }
    }
    return content;
}

Span pythonCallee(std::string_view text, size_t at)
{
    at += byteAt(text, at) == '[' ? 1 : text.substr(at).starts_with("print(") ? 6 : 0;
    return {at, identifierEnd(text, at)};
}

/// The round bracket that closes the one at `open`.
size_t closingParenthesis(std::string_view text, size_t open)
{
    char quote = '\0';
    for (size_t at = open, depth = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote != '\0') {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (isOneOf(c, "\"'")) {
            quote = c;
        } else if (c == '(') {
            ++depth;
        } else if (c == ')' && --depth == 0) {
            return at;
        }
    }
    return notFound;
}

} // namespace

bool startsXmlCall(std::string_view text, size_t at)
{
    const XmlTag opening = xmlTagAt(text, at);
    if (opening.closing || opening.element.empty())
        return false;
    const auto [tool, parameters] = xmlCallHead(text, opening);
    return tool.size() > 0 && isOneOf(xmlTagAt(text, parameters).element, {"parameter", "arg_key"});
}

std::optional<Candidate> readXmlCall(std::string_view text, size_t start, const Outline& outline)
{
    const XmlTag opening = xmlTagAt(text, start);
    auto [tool, at] = xmlCallHead(text, opening);
    std::vector<std::string> members;
    const auto finish = [&, tool = tool](Fault fault, size_t end) {
        return callOf(fault, text, {start, end}, tool, concat("{", joined(members, ", "), "}"), outline);
    };
    std::string_view key;
    for (XmlTag tag = xmlTagAt(text, at); !tag.closing || tag.element != opening.element; tag = xmlTagAt(text, at)) {
        const XmlTag closing = tag.element.empty() || tag.closing ? XmlTag() : closingTag(text, tag);
        key = tag.element == "parameter" ? tag.name.in(text) : key;
        if (closing.end == 0 || (key.empty() && tag.element != "arg_key"))
            return finish(closingTag(text, opening).end == 0 ? Fault::CutOff : Fault::Unexpected, text.size());
        const std::string_view content = contentBetween(text, tag, closing);
        if (tag.element == "arg_key") {
            key = trimmed(content);
        } else {
            const bool isText = tag.source.find(R"(string="true")") != notFound;
            members.push_back(concat(
                quote(key), ": ", isText ? quote(content) : typedByOutline(content, argumentsOf(outline).member(key))));
            key = {};
        }
        at = skipSpaces(text, closing.end);
    }
    return finish(key.empty() ? Fault::XmlCall : Fault::MissingValue, tagEnd(text, at));
}

bool startsPythonCall(std::string_view text, size_t at)
{
    const Span callee = pythonCallee(text, at);
    if (callee.size() < 2 || byteAt(text, callee.end) != '(')
        return false;
    const size_t key = skipSpaces(text, callee.end + 1);
    const size_t equals = skipSpaces(text, identifierEnd(text, key));
    return equals > key && byteAt(text, equals) == '=' && byteAt(text, equals + 1) != '=';
}

std::optional<Candidate> readPythonCall(std::string_view text, size_t start, const Outline& outline)
{
    const Span callee = pythonCallee(text, start);
    const size_t close = closingParenthesis(text, callee.end);
    if (close == notFound)
        return callOf(Fault::CutOff, text, {start, text.size()}, callee, "{}", outline);
    const bool enclosed = callee.start > start;
    const bool alone = !enclosed || isOneOf(byteAt(text, close + 1), "])");
    const size_t end = close + (enclosed && alone ? 2 : 1);
    if (!enclosed && !endsLine(text, end))
        return std::nullopt;

    // The reader takes `key=value` for a member, so the arguments need only braces round them.
    const std::string braced = concat("{", Span{callee.end + 1, close}.in(text), "}");
    const Candidate arguments = readCandidate(braced, 0, argumentsOf(outline), false);
    // In Python, a word without quotes is a variable.
    const bool literal = arguments.found.answer.end == braced.size() &&
                         std::ranges::none_of(arguments.found.findings, [](const Finding& finding) {
                             return !isMendable(finding.fault) || finding.fault == Fault::BareValue ||
                                    finding.fault == Fault::MissingQuote || finding.fault == Fault::Comment;
                         });
    const OwnedDocument json(mendedText(braced, arguments));
    const Fault fault = !alone ? Fault::TwoAnswers : literal && json.ok() ? Fault::PythonCall : Fault::Unreadable;
    return callOf(fault, text, {start, end}, callee, json.ok() ? compact(json.root()) : "{}", outline);
}

} // namespace mendbench::json::recovery
