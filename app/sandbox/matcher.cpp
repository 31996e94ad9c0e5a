#include "sandbox/matcher.h"

#include "system/files.h"

#include <QJSEngine>

namespace mendbench::sandbox {
namespace {

/// The UTF-16 units of the character that starts with this byte; 0 inside a character.
int unitsAt(char byte)
{
    return json::isContinuationByte(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

} // namespace

Matcher::Matcher(QJSEngine& engine)
    : QObject(&engine)
    , m_engine(engine)
{
}

void Matcher::fail(const QString& source, const QString& cause)
{
    m_engine.throwError(QJSValue::SyntaxError, QString("the regular expression /%1/ %2").arg(source.left(60), cause));
}

const schema::Pattern* Matcher::compiled(const QString& source, const QString& flags)
{
    constexpr size_t mostKept = 500;
    if (m_patterns.size() > mostKept)
        m_patterns.clear();
    auto found = m_patterns.find({source, flags});
    if (found == m_patterns.end()) {
        const QString options = QString(flags.contains('i') ? "(?i)" : "") + (flags.contains('m') ? "(?m)" : "");
        found = m_patterns.try_emplace({source, flags}, (options + source).toStdString()).first;
    }
    if (found->second.error().empty())
        return &found->second;
    fail(source, "cannot be used: " + system::toQString(found->second.error()));
    return nullptr;
}

void Matcher::setSubject(const QString& text)
{
    if (text.isSharedWith(m_subject) && text.size() == m_subject.size())
        return;
    m_subject = text;
    m_bytes = text.toStdString();
    m_position = 0;
    m_offset = 0;
}

size_t Matcher::offsetOf(qsizetype position)
{
    while (m_position > position)
        m_position -= unitsAt(m_bytes[--m_offset]);
    while (m_offset < m_bytes.size() && (m_position < position || unitsAt(m_bytes[m_offset]) == 0))
        m_position += unitsAt(m_bytes[m_offset++]);
    return m_offset;
}

qsizetype Matcher::positionOf(size_t offset)
{
    while (m_offset > offset)
        m_position -= unitsAt(m_bytes[--m_offset]);
    while (m_offset < offset)
        m_position += unitsAt(m_bytes[m_offset++]);
    return m_position;
}

bool Matcher::test(const QString& source, const QString& flags, const QString& text)
{
    const schema::Pattern* pattern = compiled(source, flags);
    const std::optional<bool> found = pattern ? pattern->search(text.toStdString()) : false;
    if (!found)
        fail(source, "took too many steps");
    return found.value_or(false);
}

QJSValue Matcher::find(const QString& source, const QString& flags, const QString& text, int from)
{
    const schema::Pattern* pattern = compiled(source, flags);
    if (!pattern)
        return {};
    setSubject(text);
    const auto groups = pattern->find(m_bytes, offsetOf(from));
    if (!groups)
        fail(source, "took too many steps, or repeats too much to give its groups");
    if (!groups || groups->empty())
        return QJSValue::NullValue;
    QVariantList list;
    for (const auto& [span, name] : *groups) {
        list.append(QVariant(QVariantList{span ? positionOf(span->start) : -1, span ? positionOf(span->end) : -1,
                                          system::toQString(name)}));
    }
    return m_engine.toScriptValue(list);
}

} // namespace mendbench::sandbox
