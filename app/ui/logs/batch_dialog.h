#pragma once

#include "ui/logs/batch.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

/// Shows a batch: the most calls that it could take, its progress and its results.
class BatchDialog final : public QDialog {
    Q_OBJECT

public:
    BatchDialog(Session& session, std::shared_ptr<Batch> batch, QWidget* parent);

    void exportTo(const QString& path) { m_batch->exportTo(path); }
    /// Goes to a record's row, if it is listed.
    void select(size_t number);

signals:
    void started();
    /// The dialog has closed by then, so that it does not cover the record.
    void resultChosen(size_t number);
    void reviewWanted();

private:
    void refresh();
    void refreshRows();

    std::shared_ptr<Batch> m_batch;
    /// The record and outcome of each row.
    std::vector<std::pair<size_t, repair::Outcome>> m_listed;

    QCheckBox* m_reuse;
    QLabel* m_totals;
    QProgressBar* m_progress;
    QTreeWidget* m_results;
    QPushButton* m_start;
    QPushButton* m_stop;
    QPushButton* m_export;
    QPushButton* m_review;
};

} // namespace mendbench::ui
