#pragma once

#include "compare/execution.h"
#include "ui/compare/case_picker.h"
#include "ui/session/models.h"
#include "ui/session/session.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QPushButton;
class QSpinBox;
class QToolButton;

namespace mendbench::ui {

/// Picks the cases, the variants and the budget of a comparison, and says the most that it could take.
class PlanEditor final : public QWidget {
    Q_OBJECT

public:
    PlanEditor(Session& session, Models& models, std::function<LogCases()> logCases);

    /// Null while the plan is being drawn up, or cannot run.
    const std::shared_ptr<const compare::Comparison>& comparison() const { return m_comparison; }
    /// Draws the plan up again.
    void refresh();

signals:
    void planChanged();
    void startWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct VariantRow {
        QComboBox* prompt;
        QComboBox* model;
        QComboBox* schema;
        QCheckBox* local;
        QToolButton* remove;
    };

    QLayout* buildLimits();
    void addVariant();
    void restoreVariants();
    /// After the user has changed the variants.
    void keepVariants();
    void refreshChoices();
    std::vector<compare::Variant> variants(const repair::CompiledRecipe& shared) const;

    Session& m_session;
    Models& m_models;
    std::shared_ptr<const compare::Comparison> m_comparison;

    CasePicker* m_cases;
    QGridLayout* m_grid;
    std::vector<VariantRow> m_rows;
    /// Until the user picks a prompt here, the first two variants follow the side panel's.
    bool m_promptsChosen = false;
    QSpinBox* m_repeats = nullptr;
    QCheckBox* m_reuse = nullptr;
    QLabel* m_estimate;
    QPushButton* m_start;
    LatestJob m_planning;
};

} // namespace mendbench::ui
