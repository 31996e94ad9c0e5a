#pragma once

#include "ui/logs/log_controller.h"

#include <QWidget>

class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

class CausesPanel;
class Trends;

/// A log's totals, causes, failure groups and charts. Choosing any of them filters the table, and choosing it again
/// undoes that.
class Overview final : public QWidget {
    Q_OBJECT

public:
    Overview(Session& session, LogController& controller);

    /// The row of totals, which the page places itself.
    QWidget* totals() const { return m_totals; }
    void refresh();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showTotals();
    void arrangeTiles();
    void showGroups();

    LogController& m_controller;
    ViewPtr m_view;
    QWidget* m_totals;
    std::map<logs::Show, QToolButton*> m_tiles;
    QTreeWidget* m_groups;
    std::vector<std::pair<schema::Verdict, std::string>> m_groupNames;
    CausesPanel* m_causes;
    Trends* m_trends;
};

} // namespace mendbench::ui
