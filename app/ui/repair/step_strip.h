#pragma once

#include "ui/common/looks.h"

#include <QWidget>

namespace mendbench::ui {

/// A row of chips joined by arrows. If it is selectable, the mouse and the arrow keys walk along it.
class StepStrip final : public QWidget {
    Q_OBJECT

public:
    struct Chip {
        QString title;
        /// Its name is the second line, or follows the title in a strip that is not selectable.
        Look look;
        /// Moot, not reached or not yet run.
        bool faded = false;
        QString tooltip;
    };

    StepStrip(const QString& accessibleName, const QString& name, bool selectable);

    const std::vector<Chip>& chips() const { return m_chips; }
    void setChips(std::vector<Chip> chips);
    size_t current() const { return m_current; }
    /// An index past the end means the last chip. Does not emit chosen().
    void setCurrent(size_t index);
    QRect chipRect(size_t index) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

signals:
    void chosen(size_t index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    bool showsName(const Chip& chip) const;
    int chipWidth(const Chip& chip) const;
    void paintChip(QPainter& painter, size_t index) const;
    std::optional<size_t> chipAt(QPoint point) const;

    std::vector<Chip> m_chips;
    size_t m_current = 0;
    bool m_selectable;
};

} // namespace mendbench::ui
