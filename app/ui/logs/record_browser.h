#pragma once

#include "ui/logs/log_controller.h"

#include <QWidget>

class QMenu;
class QTableView;

namespace mendbench::ui {

class RecordModel;
class RecordPane;

/// The table of a log's records, and beside it the current one.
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
    /// Fills a menu with a switch for each field that can be a column.
    void listColumns(QMenu& menu);

signals:
    void recordActivated();
    void selectionChanged();

protected:
    void changeEvent(QEvent* event) override;

private:
    void showRecord();
    void fitTable();
    void offerCellMenu(QPoint point);

    LogController& m_controller;
    ViewPtr m_view;
    RecordModel* m_model;
    QTableView* m_table;
    RecordPane* m_pane;
};

} // namespace mendbench::ui
