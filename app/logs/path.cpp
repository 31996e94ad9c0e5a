#include "logs/path.h"

#include "json/pointer.h"

namespace mendbench::logs {
namespace {

using namespace json;

bool equalButForCase(std::string_view left, std::string_view right)
{
    return std::ranges::equal(left, right, [](char a, char b) { return a == b || (isLetter(a) && (a ^ b) == ' '); });
}

const Value* member(const Value& object, std::string_view name)
{
    const Value* otherCase = nullptr;
    for (const auto [key, value] : object.members()) {
        if (key.text().size() != name.size() || ((byteAt(key.text(), 0) ^ byteAt(name, 0)) & ~' ') != 0)
            continue;
        if (key.text() == name)
            return &value;
        if (equalButForCase(key.text(), name))
            otherCase = &value;
    }
    return otherCase;
}

} // namespace

Path::Path(std::string_view text)
{
    for (const std::string& token : pointerTokens(text == "." ? "" : text)) {
        const size_t equals = token.find('=');
        const bool negated = equals != std::string::npos && byteAt(token, equals - 1) == '!';
        if (equals == std::string::npos)
            m_steps.push_back({token == "*" ? Step::Every : Step::Key, token});
        else
            m_steps.push_back({negated ? Step::Unequal : Step::Equal, token.substr(0, equals - (negated ? 1 : 0)),
                               token.substr(equals + 1)});
    }
    if (!m_steps.empty() && m_steps[0].kind == Step::Key)
        m_firstKeyLength = uint64_t{1} << (m_steps[0].key.size() % 64);
}

bool Path::startsAt(std::string_view key) const
{
    return m_steps.empty() || equalButForCase(m_steps[0].key, key);
}

uint64_t Path::keyLengthsOf(const Value& value)
{
    uint64_t lengths = value.isObject() ? 0 : UINT64_MAX;
    for (const auto entry : value.members())
        lengths |= uint64_t{1} << (entry.key.text().size() % 64);
    return lengths;
}

const Value& PathWalker::entered(const Value& value)
{
    if (!value.isString() || !isOneOf(byteAt(value.text(), 0), "[{"))
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): values live in their document
    auto known = std::ranges::find(m_entered, &value, [](const auto& entry) { return entry.first; });
    const Document& inside =
        known != m_entered.end() ? known->second : m_entered.emplace_back(&value, Document(value.text())).second;
    return inside.ok() ? inside.root() : value;
}

void PathWalker::walk(const Value& from, const Path& path, size_t step, std::vector<const Value*>& found)
{
    if (step == path.m_steps.size())
        return found.push_back(&from);
    const Path::Step& next = path.m_steps[step];
    const Value& at = entered(from);
    if (next.kind == Path::Step::Key) {
        if (const Value* child = at.isArray() ? resolve(at, next.key) : member(at, next.key))
            walk(*child, path, step + 1, found);
        return;
    }
    const auto keep = [&](const Value& item) {
        const Value* field = member(item, next.key);
        if (next.kind == Path::Step::Every ||
            (field && field->text() == next.value) == (next.kind == Path::Step::Equal))
            walk(item, path, step + 1, found);
    };
    for (const Value& item : at.items())
        keep(item);
    if (at.isObject() && next.kind != Path::Step::Every)
        keep(at);
}

void PathWalker::findAll(const Value& from, const Paths& paths, std::vector<const Value*>& found)
{
    const size_t before = found.size();
    for (size_t i = 0; i < paths.size() && found.size() == before; ++i) {
        walk(from, paths[i], 0, found);
        std::erase_if(found, [](const Value* value) { return value->isNull(); });
    }
}

const Value* PathWalker::find(const Value& from, const Paths& paths)
{
    for (const Path& path : paths) {
        if (reaches(from, path) && !m_scratch[0]->isNull() && !m_scratch[0]->text().empty())
            return m_scratch[0];
    }
    return nullptr;
}

bool PathWalker::reaches(const Value& from, const Path& path)
{
    m_scratch.clear();
    walk(from, path, 0, m_scratch);
    return !m_scratch.empty();
}

} // namespace mendbench::logs
