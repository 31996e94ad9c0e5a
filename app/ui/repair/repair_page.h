#pragma once

#include "ui/common/page.h"
#include "ui/repair/run_controller.h"

class QComboBox;
class QPushButton;

namespace mendbench::ui {

class Banner;
class CodeEditor;
class DetailTabs;
class LoanBanner;
class OutputPane;
class StepStrip;

/// One output, its steps and its outcome.
class RepairPage final : public Page {
    Q_OBJECT

public:
    RepairPage(Session& session, Models& models);

    bool canRun() const override { return m_controller.canCall() && !isBlank(); }
    bool canStep() const override { return canRun(); }
    bool canStop() const override { return m_controller.isBusy(); }
    void run() override { start(repair::maxCeiling); }
    void step() override { start(1); }
    void stop() override { m_controller.stop(); }
    std::vector<std::string> sampleOutputs() const override;
    std::vector<repair::Case> chosenCases() const override;
    ReviewSource reviewSource() const override;

    RunController& controller() { return m_controller; }
    /// The one that shows the current step.
    CodeEditor* editor() const;
    /// Each replaces the workspace's own case. A new output keeps the input.
    void openOutput(std::string_view text);
    void openCase(const repair::Case& subject);
    /// Both put the run on loan. An example's replies wait as a recording, to be played with Step or Run.
    void openRun(const store::SavedRun& run);
    void openExample(const store::SavedRun& example);
    /// For a first start: the example's output becomes the workspace's, to be typed over.
    void startWith(const store::SavedRun& example);
    /// The recording is offered only while the page is in view.
    void setInView(bool inView);
    void pasteOutput();
    /// Moves along the steps. Past the end of an example's, it plays the next recorded reply.
    void walk(int direction);
    void focusSteps();
    void showDiff();
    /// Leaves out the controls for editing, and shows the original on its own.
    void setPresenting(bool presenting);
    /// While presenting, shows or hides what the model was asked.
    void toggleInput();
    bool canRunAgain() const;
    void runAgainFromHere();
    bool hasResult() const
    {
        return m_controller.analysis()->last().judgement.valid() && !m_controller.analysis()->last().output.empty();
    }
    void copyResult();
    void saveResult();

signals:
    void ruleChosen(mendbench::json::Span schemaSpan);
    void modelWanted();

private:
    bool lend(const store::SavedRun& run, const std::vector<repair::Turn>& turns);
    /// There is nothing to judge yet. An empty output that came from a model is a failure like any other.
    bool isBlank() const;
    void start(int calls);
    void choose(size_t step);
    void refresh();
    void refreshSteps();
    void refreshTakes();
    void refreshStatus();
    bool recordingIsStale() const;

    Session& m_session;
    Models& m_models;
    RunController m_controller;
    /// The next analysis moves the choice to its last step.
    bool m_followEnd = false;
    bool m_walking = false;
    bool m_presenting = false;
    bool m_presentsInput = false;
    std::shared_ptr<providers::RecordedModel> m_hiddenRecording;
    Banner* m_about;
    LoanBanner* m_loan;
    StepStrip* m_steps;
    QComboBox* m_takes;
    QPushButton* m_again;
    OutputPane* m_output;
    DetailTabs* m_details;
    Banner* m_status;
    QPushButton* m_chooseModel;
    QPushButton* m_review;
    QPushButton* m_copy;
    QPushButton* m_save;
};

} // namespace mendbench::ui
