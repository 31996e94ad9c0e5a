#pragma once

#include "ui/common/looks.h"

#include <QLabel>

class QAbstractButton;
class QBoxLayout;
class QTimer;

namespace mendbench::ui {

/// A message on a tinted ground, with an icon, and room for buttons. It hides while it has no text.
class Banner final : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const QString& name, bool closable = false);

    void setMessage(const QString& text, const Look& look);
    void clear() { setMessage({}, {}); }
    /// Leaves a problem or caution on show.
    void clearNews();
    QString text() const { return m_label->text(); }
    void addButton(QAbstractButton* button);
    /// Shows it over the foot of a widget, so that nothing moves when it comes and goes. News then goes by itself.
    void floatOver(QWidget* page);

    static Look problem() { return {{}, "warning", Tone::Syntax}; }
    static Look caution() { return {{}, "warning", Tone::Shape}; }
    static Look news() { return {{}, "info", Tone::Accent}; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void place();

    QLabel* m_label;
    QBoxLayout* m_buttons;
    Look m_look;
    /// Null unless it floats.
    QTimer* m_expiry = nullptr;
};

} // namespace mendbench::ui
