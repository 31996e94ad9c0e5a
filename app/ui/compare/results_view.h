#pragma once

#include "compare/tables.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace mendbench::ui {

class Chart;

/// Shows a table in a list, with its first row as the header.
void showTable(QTreeWidget* list, const compare::Table& table);

/// Each variant's figures under one ceiling, who leads, and the ceiling curves.
class ResultsView final : public QWidget {
    Q_OBJECT

public:
    ResultsView();

    void show(const compare::Comparison& comparison, int ceiling);
    /// The selected row, unless it is the baseline.
    std::optional<size_t> chosenVariant() const;
    std::vector<std::string> chartsAsSvg() const;

signals:
    void ceilingChosen(int ceiling);

private:
    QLabel* m_lead;
    QTreeWidget* m_summary;
    QLabel* m_nextCall;
    Chart* m_rates;
    Chart* m_costs;
};

} // namespace mendbench::ui
