#include "ui/common/looks.h"

#include "system/files.h"

#include <QCoreApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace mendbench::ui {
namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(Words)
};

class IconEngine final : public QIconEngine {
public:
    IconEngine(QString name, Tone tone)
        : m_name(std::move(name))
        , m_tone(tone)
    {
    }

    QIconEngine* clone() const override { return new IconEngine(m_name, m_tone); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        static const json::OwnedDocument shapes(system::readTextFile(":/icons.json"));
        const QString stroke = colour(mode == QIcon::Disabled ? Tone::Edge : m_tone).name();
        const QString key = QString("%1 %2 %3").arg(m_name, stroke).arg(size.width());
        QPixmap drawn;
        const json::Value* shape = shapes.root().find(m_name.toStdString());
        if (!shape || size.isEmpty() || QPixmapCache::find(key, &drawn))
            return drawn;
        drawn = QPixmap(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        QSvgRenderer(
            QString(
                R"(<svg viewBox="0 0 16 16"><path d="%1" fill="none" stroke="%2" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>)")
                .arg(system::toQString(shape->text()), stroke)
                .toUtf8())
            .render(&painter);
        painter.end();
        QPixmapCache::insert(key, drawn);
        return drawn;
    }

private:
    QString m_name;
    Tone m_tone;
};

} // namespace

QIcon icon(const QString& name, Tone tone)
{
    return QIcon(new IconEngine(name, tone));
}

Look lookOf(schema::Verdict verdict, bool cutOff)
{
    switch (verdict) {
    case schema::Verdict::Valid:
        return {Words::tr("Valid"), "valid", Tone::Valid};
    case schema::Verdict::Syntax:
        return cutOff ? Look{Words::tr("Cut off"), "cut", Tone::Syntax}
                      : Look{Words::tr("Syntax"), "syntax", Tone::Syntax};
    case schema::Verdict::Shape:
        return {Words::tr("Shape"), "shape", Tone::Shape};
    case schema::Verdict::Semantic:
        return {Words::tr("Semantic"), "semantic", Tone::Semantic};
    case schema::Verdict::Text:
        return {Words::tr("Text"), "chat", Tone::Muted};
    default:
        return {Words::tr("Error"), "error", Tone::Error};
    }
}

Look lookOf(repair::Outcome outcome)
{
    switch (outcome) {
    case repair::Outcome::Valid:
        return lookOf(schema::Verdict::Valid);
    case repair::Outcome::Repaired:
        return {Words::tr("Repaired"), "valid", Tone::Valid};
    case repair::Outcome::Review:
        return {Words::tr("Review"), "review", Tone::Review};
    case repair::Outcome::Failed:
        return {Words::tr("Failed"), "failed", Tone::Syntax};
    case repair::Outcome::Text:
        return lookOf(schema::Verdict::Text);
    default:
        return lookOf(schema::Verdict::Error);
    }
}

Look lookOf(repair::Outcome outcome, std::optional<bool> right)
{
    Look look = lookOf(outcome);
    if (!right || outcome == repair::Outcome::Failed)
        return look;
    return *right ? Look{Words::tr("%1, right").arg(look.name), "right", Tone::Valid}
                  : Look{Words::tr("%1, wrong").arg(look.name), "wrong", Tone::Syntax};
}

Look lookOf(repair::ChangeKind kind)
{
    switch (kind) {
    case repair::ChangeKind::Form:
        return {Words::tr("Form only"), "mend", Tone::Muted};
    case repair::ChangeKind::AskedFor:
        return {Words::tr("Asked for"), "valid", Tone::Valid};
    case repair::ChangeKind::Taught:
        return {Words::tr("Taught"), "taught", Tone::Valid};
    case repair::ChangeKind::Chosen:
        return {Words::tr("Chosen"), "review", Tone::Review};
    case repair::ChangeKind::NotAskedFor:
        return {Words::tr("Not asked for"), "warning", Tone::Review};
    default:
        return {Words::tr("Invented"), "warning", Tone::Review};
    }
}

} // namespace mendbench::ui
