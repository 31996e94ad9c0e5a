#include "ui/compare/compare_page.h"
#include "ui/common/banner.h"
#include "ui/compare/failures_view.h"

#include "compare/reports.h"
#include "store/saved_comparison.h"
#include "store/shipping.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/compare/case_grid.h"
#include "ui/compare/improve_view.h"
#include "ui/compare/past_view.h"
#include "ui/compare/rerun_view.h"
#include "ui/compare/results_view.h"

#include <QFileInfo>
#include <QProgressBar>
#include <QPushButton>
#include <QTabWidget>

namespace mendbench::ui {

using namespace compare;

namespace {

/// Whether the workspace has taught fixes that the comparison did not run with.
bool lacksTaughtFixes(const Plan& plan, Session& session)
{
    return std::ranges::any_of(session.own().recipe()->fixes, [&](const repair::TaughtFix& fix) {
        return !std::ranges::contains(plan.variants[0].recipe->fixes, fix);
    });
}

} // namespace

ComparePage::ComparePage(Session& session, Models& models, const std::function<LogCases()>& logCases)
    : m_session(session)
    , m_models(models)
    , m_tabs(named(new QTabWidget, tr("Comparison"), "compareTabs"))
    , m_editor(new PlanEditor(session, models, logCases))
    , m_results(new ResultsView)
    , m_failures(new FailuresView)
    , m_cases(new CaseGrid(session))
    , m_past(new PastView(session))
    , m_progress(progressBar())
    , m_status(new Banner("compareStatus"))
    , m_resume(primaryButton(tr("Resume"), "resume"))
    , m_review(button(tr("Review"), "reviewComparison", "review"))
    , m_new(button(tr("New comparison"), "newComparison", "add"))
    , m_export(button(tr("Export…"), "exportComparison", "save"))
    , m_loading(session.reporter())
    , m_deciding(session.reporter())
    , m_exporting(session.reporter())
    , m_running([this](const QString& problem) {
        m_session.report(problem);
        refresh();
    })
{
    m_tabs->addTab(m_editor, tr("Set up"));
    m_tabs->addTab(m_results, tr("Results"));
    m_tabs->addTab(m_failures, tr("Failures"));
    m_tabs->addTab(m_cases, tr("Cases"));
    m_tabs->addTab(m_past, tr("Past"));
    auto* improve = new ImproveView(session, models, logCases);
    auto* rerun = new RerunView(session, models, logCases);
    m_tabs->addTab(improve, tr("Improve"));
    m_tabs->addTab(rerun, tr("At the source"));
    m_experiments = {improve, rerun};
    for (Experiment* each : m_experiments)
        connect(each, &Experiment::abilitiesChanged, this, &Page::abilitiesChanged);
    connect(rerun, &RerunView::runChosen, this, &ComparePage::runChosen);
    for (QPushButton* action : {m_resume, m_review, m_new, m_export})
        m_status->addButton(action);
    setLayout(column({m_progress, {m_tabs, 1}, m_status}, tightGap));
    layout()->setContentsMargins(gap, 0, 0, gap);

    m_refreshDelay.setSingleShot(true);
    m_refreshDelay.setInterval(200);
    connect(&m_refreshDelay, &QTimer::timeout, this, &ComparePage::refresh);
    connect(m_tabs, &QTabWidget::currentChanged, this, &ComparePage::refresh);
    connect(m_editor, &PlanEditor::planChanged, this, &Page::abilitiesChanged);
    connect(m_editor, &PlanEditor::startWanted, this, &ComparePage::run);
    connect(m_resume, &QPushButton::clicked, this, &ComparePage::run);
    connect(m_new, &QPushButton::clicked, this, [this] { setUp(); });
    connect(m_review, &QPushButton::clicked, this, [this] { emit reviewWanted(reviewSource()); });
    connect(m_export, &QPushButton::clicked, this, &ComparePage::askToExport);
    const auto openStored = [this](const QString& id) {
        load(id, [history = m_session.history(), id] { return history->loadComparison(id); });
    };
    connect(m_past, &PastView::comparisonChosen, this, openStored);
    connect(improve, &ImproveView::comparisonChosen, this, openStored);
    connect(m_results, &ResultsView::ceilingChosen, this, [this](int chosen) {
        m_session.own().edit(
            tr("Change Ceiling"), [chosen](store::Workspace& workspace) { workspace.recipe.ceiling = chosen; },
            "ceiling");
    });
    connect(m_cases, &CaseGrid::cellChosen, this, [this](size_t cell) {
        const Plan& plan = m_comparison->plan();
        store::SavedRun saved = store::SavedRun::of(m_comparison->finishedRun(cell));
        saved.recipe.ceiling = ceiling();
        saved.explanation =
            tr(R"(Case %1 under the variant "%2".)")
                .arg(oneLine(saved.title, 80), toQString(plan.variants[m_comparison->variantOf(cell)].name))
                .toStdString();
        emit runChosen(saved);
    });
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Session::Answers) != 0)
            followAnswers();
        if ((parts & (Session::Loop | Session::Prompts)) != 0)
            refresh();
    });
    refresh();
    openLatest(logCases);
}

int ComparePage::ceiling() const
{
    return std::min(m_session.own().recipe()->ceiling, m_comparison->plan().ceiling());
}

void ComparePage::openLatest(const std::function<LogCases()>& logCases)
{
    m_loading.start([history = m_session.history()](const auto&) { return history->comparisons(); },
                    [this, logCases](const std::vector<store::ComparisonEntry>& entries) {
                        // Someone with a model or a log has come to compare, and might take the sample's results for
                        // their own.
                        const bool stays =
                            m_staysOnSetUp || (entries.empty() && (!m_models.endpoints().empty() || logCases().index));
                        if (entries.empty())
                            openFile(":/samples/comparison.json");
                        else
                            load(entries[0].id, [history = m_session.history(), id = entries[0].id] {
                                return history->loadComparison(id);
                            });
                        m_isSample = entries.empty();
                        m_staysOnSetUp = stays;
                    });
}

void ComparePage::followAnswers()
{
    if (!m_comparison || m_running.running())
        return;
    const store::Workspace& workspace = m_session.own().workspace();
    m_undecided = m_undecided.value_or(*m_comparison);
    m_deciding.start([comparison = *m_undecided, decisions = workspace.decisions, ignored = workspace.recipe.ignored](
                         const auto&) { return comparison.judgedBy(decisions, ignored); },
                     [this](Comparison decided) {
                         m_comparison = std::move(decided);
                         refresh();
                     });
}

Experiment* ComparePage::experiment() const
{
    return qobject_cast<Experiment*>(m_tabs->currentWidget());
}

void ComparePage::casesChanged()
{
    m_editor->refresh();
    std::ranges::for_each(m_experiments, &Experiment::replan);
}

bool ComparePage::canStop() const
{
    return m_running.running() || std::ranges::any_of(m_experiments, &Experiment::isRunning);
}

void ComparePage::stop()
{
    m_running.requestStop();
    std::ranges::for_each(m_experiments, &Experiment::stop);
}

std::vector<repair::Case> ComparePage::chosenCases() const
{
    std::vector<repair::Case> cases;
    if (!m_comparison || m_tabs->currentIndex() == SetUp || m_tabs->currentIndex() >= Past)
        return cases;
    const Plan& plan = m_comparison->plan();
    std::set<size_t> numbers;
    for (const size_t cell : m_tabs->currentIndex() == Cases ? m_cases->selectedCells() : std::vector<size_t>())
        numbers.insert(m_comparison->caseOf(cell));
    for (size_t number = 0; number < plan.cases.size(); ++number) {
        if (numbers.empty() || numbers.contains(number))
            cases.push_back(plan.variants.back().recipe.withItsSchema(plan.cases[number]));
    }
    return cases;
}

ReviewSource ComparePage::reviewSource() const
{
    if (!m_comparison)
        return {};
    return {tr("The comparison on %1").arg(toQString(m_comparison->plan().title)), m_comparison->cellCount(),
            [comparison = m_undecided.value_or(*m_comparison), ceiling = ceiling()](size_t number) {
                const Cell* cell = comparison.cell(number);
                return cell && cell->byCeiling[ceiling].outcome == repair::Outcome::Review
                           ? repair::Proposal::of(comparison.finishedRun(number), ceiling)
                           : std::nullopt;
            }};
}

void ComparePage::setUp(Tab tab)
{
    m_staysOnSetUp = true;
    m_tabs->setCurrentIndex(tab);
    m_tabs->currentWidget()->setFocus();
}

void ComparePage::openFile(const QString& path)
{
    load({}, [path] { return store::parseComparison(system::readTextFile(path, qint64{1} << 30), path); });
}

void ComparePage::load(const QString& id, const std::function<Comparison()>& read)
{
    if (m_running.running())
        return m_session.report(tr("Stop the running comparison before opening another."));
    m_isSample = m_staysOnSetUp = false;
    m_loading.start([read](const auto&) { return read(); },
                    [this, id](Comparison comparison) {
                        m_comparison = std::move(comparison);
                        m_undecided.reset();
                        followAnswers();
                        m_id = id;
                        m_notice.clear();
                        if (!m_staysOnSetUp)
                            m_tabs->setCurrentIndex(Results);
                        refresh();
                    });
}

/// A comparison from a file names another person's models, so only the user's own can go on.
bool ComparePage::canResume() const
{
    if (!m_comparison || m_id.isEmpty() || m_running.running())
        return false;
    for (size_t cell = 0; cell < m_comparison->cellCount(); ++cell) {
        if (!m_comparison->cell(cell) || !m_comparison->cell(cell)->failure.empty())
            return true;
    }
    return false;
}

bool ComparePage::canRun() const
{
    if (experiment())
        return experiment()->canRun();
    return m_tabs->currentIndex() == SetUp ? !m_running.running() && m_editor->comparison() : canResume();
}

void ComparePage::run()
{
    if (experiment())
        experiment()->run();
    else if (m_running.running())
        m_session.report(tr("Stop the running comparison before starting another."));
    else if (canRun() && m_tabs->currentIndex() == SetUp)
        start(*m_editor->comparison(), store::History::newId());
    else if (canResume())
        start(*m_comparison, m_id);
}

void ComparePage::start(const Comparison& comparison, const QString& id)
{
    std::vector<std::string> labels;
    for (const Variant& variant : comparison.plan().variants) {
        if (!variant.isBaseline() && !m_models.find(variant.model))
            return m_session.report(tr("This comparison uses the model \"%1\", which is not set up. Add a model of "
                                       "that name under Run > Add or Edit a Model.")
                                        .arg(toQString(variant.model)));
        labels.push_back(variant.model);
    }
    m_loading.cancel();
    m_session.inform({});
    m_models.acquireAll(labels, this, [this, comparison, id](const std::vector<Models::ModelPtr>& models) {
        m_deciding.cancel();
        m_undecided.reset();
        m_comparison = comparison;
        m_id = id;
        m_isSample = false;
        launch(models);
    });
}

void ComparePage::launch(const std::vector<Models::ModelPtr>& models)
{
    const auto showCell = [this](size_t number, const std::shared_ptr<const Cell>& cell) {
        m_comparison->setCell(number, cell);
        m_notice.clear();
        if (!m_refreshDelay.isActive())
            m_refreshDelay.start();
    };
    const auto showNotice = [this](const QString& notice) {
        m_notice = notice;
        refreshStatus();
    };
    m_notice.clear();
    m_running.start(
        [comparison = *m_comparison, id = m_id, history = m_session.history(),
         execution = Execution{models, m_session.runnerSettings()}, showCell, showNotice,
         report = m_session.reporter()](const LatestJob::Context& context) mutable {
            execution.cellDone = [&](size_t number, const std::shared_ptr<const Cell>& cell) {
                context.post([=] { showCell(number, cell); });
            };
            execution.save = [&](const Comparison& sofar) { history->saveComparison(id, sofar); };
            execution.settings.listener.notice = context.relay(showNotice);
            execution.settings.warn = context.relay(report);
            return runComparison(comparison, execution, context.stop);
        },
        [this](runner::Halt halt) {
            m_notice =
                halt == runner::Halt::BudgetSpent ? tr("The budget is spent. Resume spends as much again.") : QString();
            followAnswers();
            refresh();
        });
    m_tabs->setCurrentIndex(Results);
    refresh();
}

void ComparePage::refresh()
{
    for (const Tab tab : {Results, Failures, Cases})
        m_tabs->setTabEnabled(tab, m_comparison.has_value());
    if (m_comparison && m_tabs->currentIndex() == Results)
        m_results->show(*m_comparison, ceiling());
    else if (m_comparison && m_tabs->currentIndex() == Failures)
        m_failures->show(*m_comparison, ceiling());
    else if (m_comparison && m_tabs->currentIndex() == Cases)
        m_cases->show(*m_comparison, ceiling());
    refreshStatus();
    emit abilitiesChanged();
}

void ComparePage::refreshStatus()
{
    m_progress->setVisible(m_running.running());
    if (!m_comparison || m_tabs->currentIndex() == SetUp || m_tabs->currentIndex() >= Past)
        return m_status->clear();
    const Plan& plan = m_comparison->plan();
    const size_t done = m_comparison->doneCount();
    m_progress->setValue(static_cast<int>(1000 * done / std::max<size_t>(m_comparison->cellCount(), 1)));
    QStringList parts{
        m_isSample ? tr("This is a sample, not your data. Recorded from %1").arg(toQString(plan.variants[0].model))
                   : toQString(plan.title),
        plural(std::ssize(plan.cases), tr("%1 case"), tr("%1 cases"))};
    if (done < m_comparison->cellCount())
        parts << tr("%1 of %2 runs done").arg(number(done), number(m_comparison->cellCount()));
    parts << (m_session.own().recipe()->ceiling > plan.ceiling() ? tr("it ran only to ceiling %1").arg(plan.ceiling())
                                                                 : tr("at ceiling %1").arg(ceiling()));
    for (size_t cell = 0; cell < m_comparison->cellCount(); ++cell) {
        if (const Cell* result = m_comparison->cell(cell); result && !result->failure.empty()) {
            parts << sentence(oneLine(result->failure, 200));
            break;
        }
    }
    const auto edited = std::ranges::find_if(plan.variants, [this](const Variant& variant) {
        return !variant.isBaseline() && m_session.own().workspace().hasChanged(variant.recipe->prompt);
    });
    if (edited != plan.variants.end())
        parts << tr(R"(the prompt "%1" has changed since)").arg(toQString(edited->recipe->prompt.name));
    if (lacksTaughtFixes(plan, m_session) && !m_isSample)
        parts << tr("fixes have been taught since");
    if (!m_notice.isEmpty())
        parts << m_notice;
    const bool resumable = canResume();
    m_status->setMessage(parts.join(" · "),
                         resumable || edited != plan.variants.end() ? Banner::caution()
                         : m_isSample ? Banner::news()
                                      : Look{{}, "compare", m_running.running() ? Tone::Accent : Tone::Muted});
    m_resume->setVisible(resumable);
    bool awaitsReview = false;
    for (size_t cell = 0; cell < m_comparison->cellCount() && !awaitsReview; ++cell)
        awaitsReview = m_comparison->cell(cell) &&
                       m_comparison->cell(cell)->byCeiling[ceiling()].outcome == repair::Outcome::Review;
    m_review->setVisible(awaitsReview && !m_running.running());
    m_new->setVisible(!m_running.running());
}

void ComparePage::askToExport()
{
    if (m_comparison) {
        exportTo(
            askSavePath(this, tr("Export Comparison"), "comparison",
                        tr("HTML report (*.html);;CSV (*.csv);;Runs as JSON lines (*.jsonl);;The chosen recipe, with "
                           "Python that uses it (*.py);;The whole comparison (*.json)")));
    }
}

void ComparePage::exportTo(const QString& path)
{
    if (path.isEmpty())
        return;
    const size_t variant = m_results->chosenVariant().value_or(bestWithModel(*m_comparison, ceiling()));
    const Variant& chosen = m_comparison->plan().variants[variant];
    const providers::Endpoint endpoint =
        m_models.find(chosen.model) ? *m_models.find(chosen.model)
                                    : providers::Endpoint{.baseUrl = "http://127.0.0.1:8080/v1", .model = chosen.model};
    m_results->show(*m_comparison, ceiling());
    m_exporting.start(
        [comparison = *m_comparison, path,
         options = store::ReportOptions{ceiling(), variant, endpoint, m_results->chartsAsSvg()}](const auto&) {
            for (const auto& [file, content] : store::reportFor(path, comparison, options))
                system::writeFile(file, content);
            return true;
        },
        [this, path, name = toQString(chosen.name), isStale = lacksTaughtFixes(m_comparison->plan(), m_session)](bool) {
            if (path.endsWith(".py") && isStale)
                return m_session.report(
                    tr("Exported the recipe of \"%1\" to %2 as it was measured, without the fixes that you "
                       "have taught since. To ship those, compare again or save the workspace.")
                        .arg(name, store::recipePathFor(path)));
            m_session.inform(path.endsWith(".py")
                                 ? tr("Exported the recipe of \"%1\" to %2, and the lines that use it to %3. Select "
                                      "another under Results to export that one.")
                                       .arg(name, store::recipePathFor(path), QFileInfo(path).fileName())
                                 : tr("Exported to %1.").arg(path));
        });
}

} // namespace mendbench::ui
