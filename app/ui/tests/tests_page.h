#pragma once

#include "ui/common/page.h"
#include "ui/session/trial.h"

class QComboBox;
class QProgressBar;
class QPushButton;
class QStackedWidget;
class QTreeWidget;

namespace mendbench::ui {

class Banner;
class CaseDetail;

/// The workspace's test sets: their cases, and which got better or worse than the baseline.
class TestsPage final : public Page {
    Q_OBJECT

public:
    TestsPage(Session& session, Models& models);

    bool canRun() const override { return !m_cases.empty() && !m_trial.isRunning(); }
    bool canStop() const override { return m_trial.isRunning(); }
    void run() override;
    void stop() override { m_trial.stop(); }
    std::vector<repair::Case> chosenCases() const override;
    /// Cases that have an expected answer need no review.
    ReviewSource reviewSource() const override;

    void writeJunit(const QString& path);

signals:
    void runChosen(const mendbench::store::SavedRun& run);
    /// A set's baseline is a file beside the workspace, which must have one first.
    void saveWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildContent();
    std::string setName() const;
    /// Reads the files again, and drops a result that is of other cases.
    void reload();
    void showCases();
    void showStatus();
    /// Null unless every case has been run.
    const Trial::Result* result() const;
    repair::Run runOf(size_t number) const;
    std::vector<size_t> selected() const;
    void keepBaseline();
    void removeCases();
    void removeSet();

    Session& m_session;
    Models& m_models;
    Trial m_trial;
    std::vector<repair::Case> m_cases;
    /// The case of each row.
    std::vector<size_t> m_listed;
    /// The result that was made the baseline.
    std::shared_ptr<const Trial::Result> m_kept;

    QStackedWidget* m_stack;
    QProgressBar* m_progress;
    QComboBox* m_sets;
    QPushButton* m_run;
    QPushButton* m_remove;
    QTreeWidget* m_list;
    CaseDetail* m_detail;
    Banner* m_status;
    QPushButton* m_review;
    QPushButton* m_baseline;
    QPushButton* m_junit;
};

} // namespace mendbench::ui
