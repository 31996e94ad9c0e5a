#pragma once

#include "ui/compare/case_picker.h"
#include "ui/session/models.h"

class QComboBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace mendbench::ui {

class Banner;

/// A tab of the Compare page that is set up, run and read in one place. It draws its plan again whenever anything
/// changes, and says the most that it could take.
class Experiment : public QWidget {
    Q_OBJECT

public:
    bool canRun() const { return m_isPlanned && !isRunning(); }
    bool isRunning() const { return m_acquiring || m_job.running(); }
    void run();
    void stop();
    void replan();

signals:
    void abilitiesChanged();

protected:
    Experiment(Session& session, Models& models, CasePicker* cases, const QString& name, const QString& startText);

    /// Works out, on another thread, what a start would do. It gives that in words, and a function for the GUI thread
    /// that keeps it. It throws if the plan cannot run.
    using Planner = std::function<std::pair<std::string, std::function<void()>>()>;
    virtual Planner planner(const CasePicker::Draw& draw) = 0;
    /// The labels of the models to start with.
    virtual std::vector<std::string> modelLabels() const = 0;
    /// Starts job() on the plan that was last kept.
    virtual void launch(const std::vector<Models::ModelPtr>& models) = 0;

    /// Lays out the set-up above the budget and the start button, and the results below them.
    void fill(QLayout* setUp, QWidget* results);
    /// A box of the user's models, which starts at the toolbar's.
    QComboBox* modelBox(const QString& accessibleName, const QString& name);
    const providers::Endpoint& endpointOf(const QComboBox* box) const;
    Session& session() const { return m_session; }
    Banner& status() const { return *m_status; }
    LatestJob& job() { return m_job; }
    /// A negative share shows only that it is busy.
    void showProgress(double share);
    void refreshControls();
    void showEvent(QShowEvent* event) override;

private:
    Session& m_session;
    Models& m_models;
    CasePicker* m_cases;
    QLabel* m_estimate;
    QPushButton* m_start;
    QProgressBar* m_progress;
    Banner* m_status;
    bool m_isPlanned = false;
    /// Owns the wait for the models, so that deleting it abandons the wait.
    std::unique_ptr<QObject> m_acquiring;
    LatestJob m_planning;
    LatestJob m_job;
};

} // namespace mendbench::ui
