#include "ui/compare/rerun_view.h"

#include "ui/common/banner.h"
#include "ui/common/telling_apart.h"
#include "ui/common/widgets.h"
#include "ui/compare/results_view.h"
#include "ui/editor/code_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

#include <numeric>

namespace mendbench::ui {
namespace {

using namespace compare;

std::string commonestSystemPrompt(const std::vector<repair::Case>& cases)
{
    std::map<std::string, size_t> counts;
    for (const repair::Case& subject : cases)
        ++counts[systemPromptOf(subject)];
    return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// With its place in the list: what was broken comes first.
std::pair<int, Look> lookOfCase(const RerunCase& one)
{
    if (one.isBroken())
        return {0, {RerunView::tr("Now fails"), "failed", Tone::Syntax}};
    if (one.changed.isError())
        return {1, lookOf(schema::Verdict::Error)};
    if (!one.changed.passes())
        return {2, {RerunView::tr("Still fails"), "failed", Tone::Muted}};
    return one.isFixed() ? std::pair(3, Look{RerunView::tr("Fixed"), "valid", Tone::Valid})
                         : std::pair(4, Look{RerunView::tr("Still passes"), "valid", Tone::Muted});
}

} // namespace

RerunView::RerunView(Session& session, Models& models, std::function<LogCases()> logCases)
    : Experiment(session, models, new CasePicker(session, std::move(logCases), "rerun", CasePicker::WholeLog), "rerun",
                 tr("Send again"))
    , m_system(new CodeEditor(tr("System prompt"), "rerunSystem", Language::Plain))
    , m_model(modelBox(tr("Model"), "rerunModel"))
    , m_constrain(remembered(checkBox(tr("Hold replies to the schema"), "rerunConstrain"), false))
    , m_control(remembered(checkBox(tr("Also send it unchanged"), "rerunControl"), true))
    , m_totals(listView(tr("Totals"), "rerunTotals"))
    , m_cases(listView(
          tr("Cases"), "rerunCases", {tr("Result"), tr("Case"), tr("Was"), tr("Now")},
          tr("Edit the system prompt or choose another model, and see whether failures stop at their source.")))
{
    tellApart(m_cases, 1);
    m_system->setPlaceholderText(tr("These requests have no system prompt. Write one here."));
    m_control->setToolTip(
        tr("Some failures go away on any second try. This tells those from the ones that your prompt cures."));
    m_totals->hide();
    m_cases->setUniformRowHeights(true);
    fill(row({label(tr("Model")), {m_model, 1}, m_constrain, m_control}),
         splitter(Qt::Horizontal, "rerun",
                  {{column({note(tr("System prompt; {{system}} is each case's own")), {m_system, 1}}, tightGap), 2},
                   {column({m_totals, {m_cases, 1}}), 3}}));
    m_showDelay.setSingleShot(true);
    m_showDelay.setInterval(200);
    connect(&m_showDelay, &QTimer::timeout, this, &RerunView::showResults);
    connect(m_system, &CodeEditor::edited, this, &Experiment::replan);
    for (QCheckBox* option : {m_constrain, m_control})
        connect(option, &QCheckBox::toggled, this, &Experiment::replan);
    connect(m_cases, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        const repair::Case& subject = m_done[m_listed[m_cases->indexOfTopLevelItem(item)]].changed.subject;
        store::SavedRun saved = store::SavedRun::of({subject, m_judgedBy});
        saved.explanation = tr("The new answer to the request of case %1.").arg(oneLine(subject.id, 80)).toStdString();
        emit runChosen(saved);
    });
}

Experiment::Planner RerunView::planner(const CasePicker::Draw& draw)
{
    const bool isEdited = m_system->text() != m_loggedSystem;
    const RerunPlan wanted{{},
                           draw.recipe,
                           isEdited ? std::optional(m_system->text()) : std::nullopt,
                           m_constrain->isChecked(),
                           m_control->isChecked()};
    const auto keep = [this, isEdited, endpoint = endpointOf(m_model)](const RerunPlan& plan,
                                                                       const std::string& logged) {
        m_plan = plan;
        m_endpoint = endpoint;
        if (!isEdited)
            m_system->setText(m_loggedSystem = logged);
    };
    return [wanted, keep, cases = draw.cases] {
        RerunPlan plan = wanted;
        plan.cases = cases();
        std::erase_if(plan.cases, std::not_fn(canBeRerun));
        if (plan.cases.empty())
            throw std::invalid_argument("none of these cases has an input to send again; if the log holds one, name it "
                                        "under Log > Choose Fields");
        return std::pair(json::concat(json::counted(plan.cases.size(), "case"), ", ",
                                      json::counted(plan.calls(), "call"),
                                      plan.system ? "." : ", each with its own system prompt."),
                         [keep, plan, logged = commonestSystemPrompt(plan.cases)] { keep(plan, logged); });
    };
}

void RerunView::launch(const std::vector<Models::ModelPtr>& models)
{
    m_done.clear();
    m_judgedBy = m_plan.recipe;
    showResults();
    const auto add = [this, total = static_cast<double>(m_plan.cases.size())](const RerunCase& one) {
        m_done.push_back(one);
        showProgress(static_cast<double>(m_done.size()) / total);
        if (!m_showDelay.isActive())
            m_showDelay.start();
    };
    job().start(
        [plan = m_plan, model = models[0], pricing = m_endpoint.pricing(), settings = session().runnerSettings(), add,
         history = session().history(), report = session().reporter()](const LatestJob::Context& context) mutable {
            settings.warn = context.relay(report);
            runner::Runner calls(settings);
            return rerun(
                plan, *model, pricing, calls,
                [&](RerunCase one) { context.post([add, one = std::move(one)] { add(one); }); }, context.stop);
        },
        [this](runner::Halt halt) {
            showResults();
            if (halt == runner::Halt::BudgetSpent)
                session().inform(tr("The budget is spent. Sending again goes on from there."));
            refreshControls();
        });
}

void RerunView::showResults()
{
    constexpr size_t mostListed = 2000;
    m_showDelay.stop();
    m_cases->clear();
    m_listed.resize(m_done.size());
    std::ranges::iota(m_listed, 0);
    std::ranges::stable_sort(m_listed, {}, [this](size_t number) { return lookOfCase(m_done[number]).first; });
    m_listed.resize(std::min(m_listed.size(), mostListed));
    for (const size_t number : m_listed) {
        const RerunCase& one = m_done[number];
        const Look look = lookOfCase(one).second;
        addRow(m_cases,
               {look.name, oneLine(one.logged.subject.id), toQString(one.logged.ending()),
                oneLine(one.changed.passes() ? one.changed.ending() : one.changed.problem)},
               look.icon());
    }
    fitColumns(m_cases, 16);
    showTable(m_totals, rerunTable(m_done));
    m_totals->setFixedHeight(m_totals->header()->sizeHint().height() +
                             m_totals->topLevelItemCount() * m_totals->sizeHintForRow(0) + wideGap);
    m_totals->setVisible(!m_done.empty());
    status().setMessage(toQString(describeRerun(m_done)),
                        std::ranges::any_of(m_done, &RerunCase::isBroken) ? Banner::caution() : Banner::news());
}

} // namespace mendbench::ui
