#include "ui/common/theme.h"

#include "system/files.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QStyleHints>

#include <QProxyStyle>
#include <QStyleOption>
#include <QWidget>
#include <array>

namespace mendbench::ui {
namespace {

using Colours = std::array<QRgb, 16>;
constexpr Colours light = {0x1C2330, 0x5B6577, 0xF4F6F9, 0xFFFFFF, 0xDDE1E8, 0xC2C8D3, 0x2563C9, 0x12794A,
                           0xC4381B, 0x9A6400, 0x7443C7, 0x566070, 0x0A7285, 0x1F4F9E, 0x2B6A4F, 0x0B6F86};
constexpr Colours dark = {0xE3E7EE, 0x9AA4B5, 0x1B1F27, 0x12151B, 0x2E3440, 0x454D5C, 0x6EA4FF, 0x4FCB8D,
                          0xFF8566, 0xE8B339, 0xB794FF, 0xA4AEBF, 0x5CCBDD, 0x8FB8FF, 0x9BD3B4, 0x6CCFE3};

bool isDark()
{
    return QGuiApplication::palette().window().color().lightness() < 128;
}

bool systemIsDark()
{
    static const bool startedDark = isDark();
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    if (const auto scheme = QGuiApplication::styleHints()->colorScheme(); scheme != Qt::ColorScheme::Unknown)
        return scheme == Qt::ColorScheme::Dark;
#endif
    return startedDark;
}

QColor mixed(const QColor& ground, const QColor& tone, double strength)
{
    const auto mix = [&](int from, int to) { return qRound(from + (to - from) * strength); };
    return {mix(ground.red(), tone.red()), mix(ground.green(), tone.green()), mix(ground.blue(), tone.blue())};
}

QString styleSheet()
{
    QString sheet = system::toQString(system::readTextFile(":/style.qss"));
    const std::initializer_list<std::pair<const char*, QColor>> names = {
        {"@text", colour(Tone::Text)},          {"@muted", colour(Tone::Muted)},     {"@window", colour(Tone::Window)},
        {"@base", colour(Tone::Base)},          {"@line", colour(Tone::Line)},       {"@edge", colour(Tone::Edge)},
        {"@accent", colour(Tone::Accent)},      {"@hover", wash(Tone::Muted, 0.12)}, {"@tint", wash(Tone::Accent)},
        {"@selection", wash(Tone::Accent, 0.2)}};
    for (const auto& [name, value] : names)
        sheet.replace(name, value.name());
    return sheet;
}

/// Under a style sheet, widgets take a new font or palette only when it is set again.
void restyleWindows()
{
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (!window->styleSheet().isEmpty())
            applyStyleSheet(*window);
    }
}

/// Fusion's own outlines vanish on a dark ground.
class OutlinedFusion final : public QProxyStyle {
public:
    OutlinedFusion()
        : QProxyStyle("Fusion")
    {
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox)
            outline(*option, *painter, Tone::Muted);
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_SpinBox || control == CC_ComboBox)
            outline(*option, *painter, Tone::Edge);
    }

private:
    static void outline(const QStyleOption& option, QPainter& painter, Tone tone)
    {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(colour(!option.state.testFlag(State_Enabled)   ? Tone::Line
                              : option.state.testFlag(State_HasFocus) ? Tone::Accent
                                                                      : tone));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
        painter.restore();
    }
};

} // namespace

void applyTheme(ThemeChoice choice)
{
    const Colours& colours =
        (systemIsDark() ? choice != ThemeChoice::Light : choice == ThemeChoice::Dark) ? dark : light;
    const auto of = [&](Tone tone) { return QColor(colours[static_cast<size_t>(tone)]); };
    QPalette palette(of(Tone::Window), of(Tone::Window));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, of(Tone::Text));
        palette.setColor(QPalette::Disabled, role, mixed(of(Tone::Window), of(Tone::Text), 0.4));
    }
    palette.setColor(QPalette::Base, of(Tone::Base));
    palette.setColor(QPalette::AlternateBase, of(Tone::Window));
    palette.setColor(QPalette::ToolTipBase, of(Tone::Base));
    palette.setColor(QPalette::PlaceholderText, of(Tone::Muted));
    palette.setColor(QPalette::Highlight, mixed(of(Tone::Base), of(Tone::Accent), 0.32));
    palette.setColor(QPalette::Link, of(Tone::Accent));
    if (!dynamic_cast<OutlinedFusion*>(QApplication::style()))
        QApplication::setStyle(new OutlinedFusion);
    QApplication::setPalette(palette);
    restyleWindows();
}

void applyZoom(double zoom)
{
    static const double systemSize = std::max(QApplication::font().pointSizeF(), 9.5);
    QFont font = QApplication::font();
    font.setPointSizeF(systemSize * zoom);
    QApplication::setFont(font);
    restyleWindows();
}

void applyStyleSheet(QWidget& window)
{
    window.setStyleSheet(styleSheet());
}

QColor colour(Tone tone)
{
    return (isDark() ? dark : light)[static_cast<size_t>(tone)];
}

QColor wash(Tone tone, double strength)
{
    return mixed(colour(Tone::Base), colour(tone), strength * (isDark() ? 1.3 : 1));
}

QColor seriesColour(size_t index)
{
    // Okabe and Ito's set, without its yellow and black.
    constexpr std::array<QRgb, 6> series = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00};
    return QColor(series[index % series.size()]).lighter(isDark() ? 120 : 100);
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

} // namespace mendbench::ui
