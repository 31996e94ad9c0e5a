#include "ui/common/tab_order.h"

#include <QLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace mendbench::ui {
namespace {

void collectStops(QWidget* widget, QWidgetList& stops);

void collectStops(const QLayout* layout, QWidgetList& stops)
{
    for (int i = 0; layout && i < layout->count(); ++i) {
        collectStops(layout->itemAt(i)->widget(), stops);
        collectStops(layout->itemAt(i)->layout(), stops);
    }
}

void collectStops(QWidget* widget, QWidgetList& stops)
{
    if (!widget)
        return;
    if (const auto* tabs = qobject_cast<QTabWidget*>(widget)) {
        stops << tabs->tabBar();
        collectStops(tabs->currentWidget(), stops);
    } else if (const auto* splitter = qobject_cast<QSplitter*>(widget)) {
        for (int i = 0; i < splitter->count(); ++i)
            collectStops(splitter->widget(i), stops);
    } else if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
        collectStops(area->widget(), stops);
    } else if ((widget->focusPolicy() & Qt::TabFocus) != 0) {
        stops << widget;
    } else {
        collectStops(widget->layout(), stops);
    }
}

} // namespace

void orderTabsAsLaidOut(const QWidgetList& roots)
{
    QWidgetList stops;
    for (QWidget* root : roots)
        collectStops(root, stops);
    for (qsizetype i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

} // namespace mendbench::ui
