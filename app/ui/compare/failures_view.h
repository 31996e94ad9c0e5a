#pragma once

#include "compare/comparison.h"

#include <QWidget>

class QTreeWidget;

namespace mendbench::ui {

/// A comparison's figures by layer, by step and by failure group, as whole tables on one scrolling page.
class FailuresView final : public QWidget {
    Q_OBJECT

public:
    FailuresView();
    void show(const compare::Comparison& comparison, int ceiling);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHeights();

    QTreeWidget* m_layers;
    QTreeWidget* m_flow;
    QTreeWidget* m_groups;
};

} // namespace mendbench::ui
