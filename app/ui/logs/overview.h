#pragma once

#include "ui/logs/log_controller.h"

#include <QWidget>

class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

class Chart;

/// A log's totals, failure groups and charts. Choosing any of them filters the table, and choosing it again undoes
/// that.
class Overview final : public QWidget {
    Q_OBJECT

public:
    explicit Overview(LogController& controller);

    /// The row of totals, which the page places itself.
    QWidget* totals() const { return m_totals; }
    void refresh();

private:
    void showTotals();
    void showGroups();
    void showCharts();
    template <typename Value>
    void toggle(std::optional<Value> logs::Query::* filter, const Value& value);

    LogController& m_controller;
    ViewPtr m_view;
    QWidget* m_totals;
    std::map<logs::Show, QToolButton*> m_tiles;
    QTreeWidget* m_groups;
    std::vector<std::pair<schema::Verdict, std::string>> m_groupNames;
    Chart* m_overTime;
    Chart* m_byModel;
    std::vector<size_t> m_modelOrder;
};

} // namespace mendbench::ui
