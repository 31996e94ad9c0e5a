#pragma once

#include "ui/logs/log_controller.h"

#include <QTabWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace mendbench::ui {

class Chart;

/// A log's verdicts over time, and by any one or two fields. Choosing a bar filters the table, and choosing it again
/// undoes that.
class Trends final : public QTabWidget {
    Q_OBJECT

public:
    Trends(Session& session, LogController& controller);

    void refresh();

private:
    void showOverTime();
    void showBreakdown();
    void listFields();
    void chooseFields();
    void chooseSlice(int number);
    bool isChosen(const logs::Slice& slice) const;

    LogController& m_controller;
    ViewPtr m_view;
    Chart* m_overTime;
    QLabel* m_shifts;
    QComboBox* m_field;
    QComboBox* m_crossed;
    QPushButton* m_versions;
    Chart* m_breakdown;
};

} // namespace mendbench::ui
