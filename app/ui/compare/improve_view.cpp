#include "ui/compare/improve_view.h"

#include "compare/rewrites.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/compare/results_view.h"
#include "ui/repair/diff_view.h"
#include "ui/session/trial.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTreeWidget>

namespace mendbench::ui {

using namespace compare;

ImproveView::ImproveView(Session& session, Models& models, std::function<LogCases()> logCases)
    : Experiment(session, models, new CasePicker(session, std::move(logCases), "improve", CasePicker::Failures),
                 "improve", tr("Improve this prompt"))
    , m_model(modelBox(tr("The model that repairs"), "improveModel"))
    , m_writer(modelBox(tr("The model that rewrites"), "improveWriter"))
    , m_rewrites(remembered(spinBox(tr("Rewrites"), "rewrites", 0, 16, ImprovePlan().rewrites)))
    , m_examples(remembered(checkBox(tr("Try examples"), "tryExamples"), true))
    , m_candidates(listView(tr("Candidates"), "candidates", {},
                            tr("A model reads the cases that the side panel's prompt gets wrong, and rewrites it. "
                               "Rewrites compete on half "
                               "of the cases, and the best is tested on the other half.")))
    , m_diff(new DiffView(session.reporter()))
    , m_open(button(tr("Held-out cases"), "openHeldOut"))
    , m_adopt(button({}, "adoptPrompt"))
{
    m_examples->setToolTip(
        tr("Also try the prompt led by some accepted reviews, or other cases with an expected answer"));
    status().addButton(m_open);
    status().addButton(m_adopt);
    fill(row({label(tr("Repairs by")), {m_model, 1}, m_rewrites, label(tr("rewrites by")), {m_writer, 1}, m_examples}),
         splitter(Qt::Horizontal, "improve", {{m_candidates, 1}, {m_diff, 1}}));
    connect(m_rewrites, &QSpinBox::valueChanged, this, &Experiment::replan);
    connect(m_examples, &QCheckBox::toggled, this, &Experiment::replan);
    connect(m_candidates, &QTreeWidget::currentItemChanged, this, &ImproveView::showCandidate);
    connect(m_open, &QPushButton::clicked, this, [this] { emit comparisonChosen(m_heldOutId); });
    connect(m_adopt, &QPushButton::clicked, this, &ImproveView::adopt);
    showCandidate();
}

Experiment::Planner ImproveView::planner(const CasePicker::Draw& draw)
{
    const ImprovePlan wanted{.title = draw.title,
                             .current = variantOf(draw.recipe, &endpointOf(m_model)),
                             .rewrites = m_rewrites->value(),
                             .withExamples = m_examples->isChecked()};
    const auto keep = [this, writer = endpointOf(m_writer)](const ImprovePlan& plan) {
        m_plan = plan;
        m_writerEndpoint = writer;
    };
    return [wanted, keep, cases = draw.cases] {
        ImprovePlan plan = wanted;
        plan.split(cases());
        return std::pair(json::concat("The prompt ", json::quote(plan.current.name), ": ", plan.describe()),
                         [keep, plan] { keep(plan); });
    };
}

std::vector<std::string> ImproveView::modelLabels() const
{
    return {m_plan.current.model, m_writerEndpoint.label};
}

void ImproveView::launch(const std::vector<Models::ModelPtr>& models)
{
    m_heldOutId = store::History::newId();
    const auto showSoFar = [this](const Improvement& found) { showFound(found, false); };
    job().start(
        [plan = m_plan,
         improver = Improver{models[0], models[1], m_writerEndpoint.pricing(), session().runnerSettings()}, showSoFar,
         id = m_heldOutId, history = session().history(),
         report = session().reporter()](const LatestJob::Context& context) mutable {
            improver.settings.warn = context.relay(report);
            improver.progressed = [&](const Improvement& found) {
                context.post([showSoFar, found] { showSoFar(found); });
            };
            improver.keepHeldOut = [&](const Comparison& heldOut) { history->saveComparison(id, heldOut); };
            return improver.run(plan, context.stop);
        },
        [this](const Improvement& found) {
            showFound(found, true);
            refreshControls();
        });
}

void ImproveView::showFound(const Improvement& found, bool isFinal)
{
    m_found = found;
    showTable(m_candidates, found.table());
    status().setMessage(toQString(found.status), !isFinal         ? Banner::news()
                                                 : found.isBetter ? lookOf(repair::Outcome::Valid)
                                                                  : Look{{}, "info", Tone::Muted});
    if (isFinal)
        m_candidates->setCurrentItem(
            m_candidates->topLevelItem(static_cast<int>(found.winner.value_or(found.candidates.size() - 1))));
    showCandidate();
}

void ImproveView::showCandidate()
{
    const size_t number = currentRow(m_candidates);
    const Candidate* chosen = number < m_found.candidates.size() ? &m_found.candidates[number] : nullptr;
    if (chosen)
        m_diff->compare(m_found.candidates[0].prompt.text, chosen->prompt.text);
    else
        m_diff->clear(tr("A candidate's changes are shown here."));
    m_open->setVisible(m_found.heldOut.has_value());
    m_adopt->setVisible(chosen && number > 0 && !isRunning() && flawIn(chosen->prompt.text).empty());
    m_adopt->setText(m_found.isBetter && m_found.winner == number ? tr("Adopt") : tr("Adopt anyway"));
}

void ImproveView::adopt()
{
    const repair::Prompt& prompt = m_found.candidates.at(currentRow(m_candidates)).prompt;
    session().own().edit(tr("Adopt Prompt"), [&](store::Workspace& workspace) { workspace.usePrompt(prompt); });
    session().inform(tr(R"(The prompt is now "%1". The earlier one is still in the Prompt tab.)")
                         .arg(toQString(session().own().recipe()->prompt.name)));
}

} // namespace mendbench::ui
