#pragma once

#include <QColor>
#include <QFont>

class QWidget;

namespace mendbench::ui {

/// A colour by its meaning; the theme decides how it looks.
enum class Tone : uint8_t {
    Text,
    Muted,
    Window,
    Base,
    Line,
    Edge,
    Accent,
    Valid,
    Syntax,
    Shape,
    Semantic,
    Error,
    Review,
    Key,
    String,
    Number,
};

enum class ThemeChoice : uint8_t { System, Light, Dark };

/// The spacing scale, in pixels.
constexpr int tightGap = 4;
constexpr int gap = 8;
constexpr int wideGap = 16;

void applyTheme(ThemeChoice choice);
/// Scales all text; 1 is the system's size.
void applyZoom(double zoom);
/// Call it once a window is built: under a style sheet, each change of parent styles a widget's whole tree again.
void applyStyleSheet(QWidget& window);

QColor colour(Tone tone);
/// The tone mixed into the background, for filling behind text.
QColor wash(Tone tone, double strength = 0.14);
/// Colours that stay distinct under colour blindness.
QColor seriesColour(size_t index);
QFont codeFont();

} // namespace mendbench::ui
