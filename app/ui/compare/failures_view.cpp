#include "ui/compare/failures_view.h"

#include "ui/common/widgets.h"
#include "ui/compare/results_view.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace mendbench::ui {

FailuresView::FailuresView()
    : m_layers(listView(tr("Figures by layer"), "byLayer", {}, tr("No case fails.")))
    , m_flow(listView(tr("Where failures go"), "flow", {}, tr("No case fails.")))
    , m_groups(listView(tr("Good results by failure group"), "byGroup", {}, tr("No case fails.")))
{
    QBoxLayout* tables = column({}, wideGap);
    for (QTreeWidget* list : {m_layers, m_flow, m_groups})
        tables->addLayout(column({label(list->accessibleName(), "heading"), list}, tightGap));
    tables->addStretch();
    setLayout(column({scrolling(panel(tables))}));
    layout()->setContentsMargins(0, gap, 0, 0);
}

void FailuresView::show(const compare::Comparison& comparison, int ceiling)
{
    showTable(m_layers, layerTable(comparison, ceiling));
    showTable(m_flow, flowTable(comparison, ceiling));
    showTable(m_groups, groupTable(comparison, ceiling));
    fitHeights();
}

void FailuresView::fitHeights()
{
    for (QTreeWidget* list : {m_layers, m_flow, m_groups}) {
        const int rows =
            list->topLevelItemCount() > 0 ? list->topLevelItemCount() * list->sizeHintForRow(0) : 3 * wideGap;
        list->setFixedHeight(list->header()->sizeHint().height() + rows + wideGap);
    }
}

void FailuresView::resizeEvent(QResizeEvent* /*event*/)
{
    fitHeights();
}

} // namespace mendbench::ui
