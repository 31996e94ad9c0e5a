#include "ui/compare/experiment.h"

#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/session/budget_form.h"

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>

namespace mendbench::ui {

Experiment::Experiment(Session& session, Models& models, CasePicker* cases, const QString& name,
                       const QString& startText)
    : m_session(session)
    , m_models(models)
    , m_cases(cases)
    , m_estimate(named(note(), tr("Estimate"), name + "Estimate"))
    , m_start(primaryButton(startText, name + "Start"))
    , m_progress(progressBar())
    , m_status(new Banner(name + "Status"))
    , m_planning([this](const QString& problem) {
        m_estimate->setText(sentence(problem) + (problem.endsWith('.') ? "" : "."));
    })
    , m_job([this](const QString& problem) {
        m_status->setMessage(sentence(problem), Banner::problem());
        refreshControls();
    })
{
    setFocusProxy(cases);
    connect(m_start, &QPushButton::clicked, this, &Experiment::run);
    connect(cases, &CasePicker::changed, this, &Experiment::replan);
    connect(&session.own(), &Desk::changed, this, &Experiment::replan);
    connect(&models, &Models::changed, this, &Experiment::replan, Qt::QueuedConnection);
}

void Experiment::fill(QLayout* setUp, QWidget* results)
{
    setLayout(column({m_cases,
                      setUp,
                      new BudgetForm(m_session),
                      row({{m_estimate, 1}, m_start}),
                      m_progress,
                      {results, 1},
                      m_status}));
    layout()->setContentsMargins(0, gap, 0, 0);
}

QComboBox* Experiment::modelBox(const QString& accessibleName, const QString& name)
{
    QComboBox* box = comboBox(accessibleName, name);
    box->setPlaceholderText(tr("none is set up"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(14);
    const auto list = [this, box] {
        const QString current = box->currentText();
        box->clear();
        for (const providers::Endpoint& endpoint : m_models.endpoints())
            box->addItem(toQString(endpoint.label));
        box->setCurrentIndex(0);
        box->setCurrentText(m_models.chosen() ? toQString(m_models.chosen()->label) : QString());
        box->setCurrentText(current);
    };
    list();
    connect(&m_models, &Models::changed, box, list);
    connect(box, &QComboBox::activated, this, &Experiment::replan);
    return box;
}

const providers::Endpoint& Experiment::endpointOf(const QComboBox* box) const
{
    return m_models.endpoints().at(box->currentIndex());
}

void Experiment::showEvent(QShowEvent* /*event*/)
{
    replan();
}

void Experiment::replan()
{
    m_planning.cancel();
    m_isPlanned = false;
    refreshControls();
    if (!isVisible())
        return;
    if (m_models.endpoints().empty())
        return m_estimate->setText(tr("This needs a model. Add one under Run > Add or Edit a Model."));
    const CasePicker::Draw draw = m_cases->draw();
    if (!draw.obstacle.isEmpty())
        return m_estimate->setText(draw.obstacle);
    m_planning.start([plan = planner(draw)](const auto&) { return plan(); },
                     [this](const std::pair<std::string, std::function<void()>>& drawn) {
                         drawn.second();
                         m_estimate->setText(toQString(drawn.first));
                         m_isPlanned = true;
                         refreshControls();
                     });
}

void Experiment::run()
{
    if (!canRun())
        return;
    m_status->clear();
    showProgress(-1);
    m_acquiring = std::make_unique<QObject>();
    m_models.acquireAll(modelLabels(), m_acquiring.get(), [this](const std::vector<Models::ModelPtr>& models) {
        m_acquiring.release()->deleteLater();
        if (std::ranges::count(models, nullptr) == 0)
            launch(models);
        refreshControls();
    });
    refreshControls();
}

void Experiment::stop()
{
    m_acquiring.reset();
    m_job.requestStop();
    refreshControls();
}

void Experiment::showProgress(double share)
{
    m_progress->setRange(0, share < 0 ? 0 : 1000);
    m_progress->setValue(static_cast<int>(1000 * share));
}

void Experiment::refreshControls()
{
    m_start->setEnabled(canRun());
    m_progress->setVisible(isRunning());
    emit abilitiesChanged();
}

} // namespace mendbench::ui
