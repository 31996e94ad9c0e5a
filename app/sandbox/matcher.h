#pragma once

#include "schema/pattern.h"

#include <QJSValue>
#include <QObject>

#include <map>

namespace mendbench::sandbox {

/// The matcher behind resources/rules/patterns.js. No rule can reach it.
class Matcher final : public QObject {
    Q_OBJECT

public:
    /// The engine owns it.
    explicit Matcher(QJSEngine& engine);

    /// Both throw in the script if the expression cannot be compiled, or takes too many steps.
    Q_INVOKABLE bool test(const QString& source, const QString& flags, const QString& text);
    /// The first match from `from` on, as a list of [start, end, name] for it and each group; or null.
    Q_INVOKABLE QJSValue find(const QString& source, const QString& flags, const QString& text, int from);

private:
    /// Null, with an error thrown, if it is at fault.
    const schema::Pattern* compiled(const QString& source, const QString& flags);
    void fail(const QString& source, const QString& cause);
    void setSubject(const QString& text);
    /// Between the script's UTF-16 positions and UTF-8 offsets. Each walks from where the last one ended.
    size_t offsetOf(qsizetype position);
    qsizetype positionOf(size_t offset);

    QJSEngine& m_engine;
    std::map<std::pair<QString, QString>, schema::Pattern> m_patterns;
    QString m_subject;
    std::string m_bytes;
    qsizetype m_position = 0;
    size_t m_offset = 0;
};

} // namespace mendbench::sandbox
