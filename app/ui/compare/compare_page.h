#pragma once

#include "store/saved_run.h"
#include "ui/common/page.h"
#include "ui/compare/plan_editor.h"

class QProgressBar;
class QTabWidget;

namespace mendbench::ui {

class Banner;
class CaseGrid;
class Experiment;
class FailuresView;
class PastView;
class ResultsView;

/// Runs variants over a set of outputs, and shows which to ship.
class ComparePage final : public Page {
    Q_OBJECT

public:
    enum Tab { SetUp, Results, Failures, Cases, Past, Improve, AtTheSource };

    ComparePage(Session& session, Models& models, const std::function<LogCases()>& logCases);

    bool canRun() const override;
    bool canStop() const override;
    void run() override;
    void stop() override;
    std::vector<repair::Case> chosenCases() const override;
    ReviewSource reviewSource() const override;

    /// Goes to a tab that sets work up.
    void setUp(Tab tab = SetUp);
    void openFile(const QString& path);
    /// By the suffix: .html, .csv, .jsonl, .json or .py.
    void exportTo(const QString& path);
    void askToExport();
    void casesChanged();

signals:
    void runChosen(const mendbench::store::SavedRun& run);

private:
    void load(const QString& id, const std::function<compare::Comparison()>& read);
    void openLatest(const std::function<LogCases()>& logCases);
    void start(const compare::Comparison& comparison, const QString& id);
    void launch(const std::vector<Models::ModelPtr>& models);
    void followAnswers();
    /// Null unless its tab is open.
    Experiment* experiment() const;
    void refresh();
    void refreshStatus();
    int ceiling() const;
    bool canResume() const;

    Session& m_session;
    Models& m_models;
    std::optional<compare::Comparison> m_comparison;
    /// The same before the user's decisions gave its cases answers, if they did.
    std::optional<compare::Comparison> m_undecided;
    /// Its id in the history; empty for the sample or a file.
    QString m_id;
    QString m_notice;
    bool m_isSample = false;
    /// The comparison that is being loaded must not take the user away from the set-up.
    bool m_staysOnSetUp = false;

    QTabWidget* m_tabs;
    PlanEditor* m_editor;
    ResultsView* m_results;
    FailuresView* m_failures;
    CaseGrid* m_cases;
    PastView* m_past;
    std::vector<Experiment*> m_experiments;
    QProgressBar* m_progress;
    Banner* m_status;
    QPushButton* m_resume;
    QPushButton* m_review;
    QPushButton* m_new;
    QPushButton* m_export;
    QTimer m_refreshDelay;
    LatestJob m_loading;
    LatestJob m_deciding;
    LatestJob m_exporting;
    LatestJob m_running;
};

} // namespace mendbench::ui
