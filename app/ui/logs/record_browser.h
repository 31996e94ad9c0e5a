#pragma once

#include "ui/logs/log_controller.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace mendbench::ui {

class CodeEditor;
class ProblemsPanel;
class RecordModel;

/// The table of a log's records, and beside it the current one with its marks.
class RecordBrowser final : public QWidget {
    Q_OBJECT

public:
    RecordBrowser(Session& session, LogController& controller);

    void refresh();
    /// The index's row for the current record.
    std::optional<uint32_t> currentRow() const;
    /// The selection if it is of several records, or else all that the filter shows.
    std::vector<uint32_t> chosenRows() const;
    bool hasSelection() const;
    void goToFailure(int direction);
    void focusTable();

signals:
    void recordActivated();
    void selectionChanged();

protected:
    void changeEvent(QEvent* event) override;

private:
    void showRecord();
    void fitTable();

    LogController& m_controller;
    ViewPtr m_view;
    RecordModel* m_model;
    QTableView* m_table;
    QLabel* m_facts;
    CodeEditor* m_output;
    ProblemsPanel* m_problems;
    LatestJob m_reading;
};

} // namespace mendbench::ui
