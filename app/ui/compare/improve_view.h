#pragma once

#include "compare/improve.h"
#include "ui/compare/experiment.h"

class QCheckBox;
class QSpinBox;
class QTreeWidget;

namespace mendbench::ui {

class DiffView;

/// Improve this prompt: its set-up, the candidates with their diffs, and the verdict on the held-out cases.
class ImproveView final : public Experiment {
    Q_OBJECT

public:
    ImproveView(Session& session, Models& models, std::function<LogCases()> logCases);

signals:
    /// Of the held-out comparison in the history.
    void comparisonChosen(const QString& id);

private:
    Planner planner(const CasePicker::Draw& draw) override;
    std::vector<std::string> modelLabels() const override;
    void launch(const std::vector<Models::ModelPtr>& models) override;
    void showFound(const compare::Improvement& found, bool isFinal);
    void showCandidate();
    void adopt();

    compare::ImprovePlan m_plan;
    providers::Endpoint m_writerEndpoint;
    compare::Improvement m_found;
    QString m_heldOutId;

    QComboBox* m_model;
    QComboBox* m_writer;
    QSpinBox* m_rewrites;
    QCheckBox* m_examples;
    QTreeWidget* m_candidates;
    DiffView* m_diff;
    QPushButton* m_open;
    QPushButton* m_adopt;
};

} // namespace mendbench::ui
