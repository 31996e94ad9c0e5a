#pragma once

#include "compare/execution.h"
#include "logs/index.h"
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

/// The log that is open on the Logs page, and the rows that are chosen there.
struct LogCases {
    logs::IndexPtr index;
    std::vector<uint32_t> chosen;
};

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
    enum Source { Failures, Chosen, WholeLog, Saved };

    struct VariantRow {
        QComboBox* prompt;
        QComboBox* model;
        QComboBox* schema;
        QCheckBox* local;
        QToolButton* remove;
    };

    QLayout* buildCases();
    QLayout* buildLimits();
    void addVariant();
    void refreshChoices();
    std::vector<compare::Variant> variants(bool ownSchemas) const;
    std::string obstacle(const LogCases& cases) const;

    Session& m_session;
    Models& m_models;
    std::function<LogCases()> m_logCases;
    std::shared_ptr<const compare::Comparison> m_comparison;

    QComboBox* m_source = nullptr;
    QSpinBox* m_sample = nullptr;
    QGridLayout* m_grid;
    std::vector<VariantRow> m_rows;
    /// Until the user picks a prompt here, the first two variants follow the side panel's.
    bool m_promptsChosen = false;
    QSpinBox* m_repeats = nullptr;
    QSpinBox* m_parallel = nullptr;
    QCheckBox* m_reuse = nullptr;
    QLabel* m_estimate;
    QPushButton* m_start;
    LatestJob m_planning;
};

} // namespace mendbench::ui
