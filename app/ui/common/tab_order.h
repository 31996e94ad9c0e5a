#pragma once

#include <QWidgetList>

namespace mendbench::ui {

/// Makes Tab go through the controls in these widgets in reading order. Qt's own order is that of their making.
void orderTabsAsLaidOut(const QWidgetList& roots);

} // namespace mendbench::ui
