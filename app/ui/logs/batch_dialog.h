#pragma once

#include "logs/index.h"
#include "ui/session/models.h"
#include "ui/session/session.h"

#include "repair/outcome_counts.h"
#include <QDialog>

class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace mendbench::ui {

/// Repairs some records of a log, after saying the most calls that it could take, and exports the results.
class BatchDialog final : public QDialog {
    Q_OBJECT

public:
    BatchDialog(Session& session, Models& models, logs::IndexPtr index, std::vector<uint32_t> rows, QWidget* parent);

    void exportTo(const QString& path);

signals:
    void runChosen(const mendbench::repair::Run& run, const std::string& id);

private:
    /// What cannot be worked out again for one record.
    struct Done {
        repair::Outcome outcome = repair::Outcome::Failed;
        std::vector<repair::Turn> turns;
        std::string error;
    };
    struct Work;

    void start(const Models::ModelPtr& model);
    void add(std::vector<Done> more);
    void showProgress();

    Session& m_session;
    std::shared_ptr<const Work> m_work;
    std::vector<Done> m_done;
    std::vector<size_t> m_listed;
    repair::OutcomeCounts m_outcomes;
    size_t m_calls = 0;

    QLabel* m_totals;
    QProgressBar* m_progress;
    QTreeWidget* m_results;
    QPushButton* m_start;
    QPushButton* m_stop;
    QPushButton* m_export;
    LatestJob m_job;
};

} // namespace mendbench::ui
