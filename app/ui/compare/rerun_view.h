#pragma once

#include "compare/rerun.h"
#include "ui/compare/experiment.h"

class QCheckBox;
class QTreeWidget;

namespace mendbench::ui {

class CodeEditor;

/// Sends cases' original requests again with another system prompt or model, and shows what that fixes and breaks.
class RerunView final : public Experiment {
    Q_OBJECT

public:
    RerunView(Session& session, Models& models, std::function<LogCases()> logCases);

signals:
    void runChosen(const mendbench::store::SavedRun& run);

private:
    Planner planner(const CasePicker::Draw& draw) override;
    std::vector<std::string> modelLabels() const override { return {m_endpoint.label}; }
    void launch(const std::vector<Models::ModelPtr>& models) override;
    void showResults();

    compare::RerunPlan m_plan;
    providers::Endpoint m_endpoint;
    /// The cases' commonest system prompt. Until the user edits it, the editor follows this.
    std::string m_loggedSystem;
    repair::CompiledRecipe m_judgedBy;
    std::vector<compare::RerunCase> m_done;
    /// The case of each row.
    std::vector<size_t> m_listed;

    CodeEditor* m_system;
    QComboBox* m_model;
    QCheckBox* m_constrain;
    QCheckBox* m_control;
    QTreeWidget* m_totals;
    QTreeWidget* m_cases;
    QTimer m_showDelay;
};

} // namespace mendbench::ui
