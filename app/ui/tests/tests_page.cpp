#include "ui/tests/tests_page.h"

#include "ui/common/banner.h"
#include "ui/common/case_detail.h"
#include "ui/common/questions.h"
#include "ui/common/telling_apart.h"
#include "ui/common/widgets.h"

#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>
#include <QTreeWidget>

#include <numeric>

namespace mendbench::ui {
namespace {

using compare::CaseCheck;
using compare::Trend;

constexpr size_t mostListed = 2000;

Look lookOfCheck(const CaseCheck& check)
{
    const Look pass{TestsPage::tr("Passes"), "valid", Tone::Valid};
    const Look fail{TestsPage::tr("Fails"), "failed", Tone::Syntax};
    if (check.isError())
        return lookOf(repair::Outcome::Error);
    if (check.trend() == Trend::Better || check.trend() == Trend::Worse)
        return check.failsSet() ? Look{TestsPage::tr("Worse"), fail.iconName, fail.tone}
                                : Look{TestsPage::tr("Better"), pass.iconName, pass.tone};
    return check.failsSet()     ? fail
           : check.now.passes() ? pass
                                : Look{TestsPage::tr("Known failure"), "pending", Tone::Muted};
}

/// What the user must look at comes first.
int urgencyOf(const CaseCheck& check)
{
    return check.failsSet() || check.isError() ? 0 : check.trend() == Trend::Better ? 1 : check.now.passes() ? 3 : 2;
}

} // namespace

TestsPage::TestsPage(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_trial(session, models)
    , m_stack(new QStackedWidget)
    , m_progress(progressBar())
    , m_sets(comboBox(tr("Test set"), "testSet"))
    , m_run(primaryButton(tr("Run the set"), "runSet"))
    , m_remove(button(tr("Remove cases…"), "removeCases"))
    , m_list(listView(tr("Test cases"), "testCases",
                      {tr("Result"), tr("Case"), tr("Outcome"), tr("Baseline"), tr("Note")},
                      tr("This set has no cases.")))
    , m_detail(new CaseDetail(session.own(), "test"))
    , m_status(new Banner("testStatus"))
    , m_review(button(tr("Review"), "reviewSet", "review"))
    , m_baseline(button(tr("Keep as baseline"), "keepBaseline"))
    , m_junit(button(tr("JUnit…"), "writeJunit", "save"))
{
    tellApart(m_list, 1);
    m_stack->addWidget(emptyState(
        tr("Keep the cases that matter as tests"),
        tr("Ctrl+D on any page adds the selected cases, with their expected answers, to a test set: a JSONL file "
           "beside "
           "the workspace. Running it here, or with mendbench-cli test, names each case that got better or worse."),
        {}));
    m_stack->addWidget(buildContent());
    setLayout(column({m_progress, {m_stack, 1}}, tightGap));
    layout()->setContentsMargins(gap, 0, 0, gap);
    setFocusProxy(m_list);

    connect(m_sets, &QComboBox::activated, this, &TestsPage::reload);
    connect(m_run, &QPushButton::clicked, this, &TestsPage::run);
    connect(m_remove, &QPushButton::clicked, this, &TestsPage::removeCases);
    connect(m_review, &QPushButton::clicked, this, [this] { emit reviewWanted(reviewSource()); });
    connect(m_baseline, &QPushButton::clicked, this, &TestsPage::keepBaseline);
    connect(m_junit, &QPushButton::clicked, this, [this] {
        writeJunit(askSavePath(this, tr("Write JUnit XML"), toQString(setName()), tr("JUnit XML (*.xml)")));
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this] {
        if (const size_t row = currentRow(m_list); row < m_listed.size())
            m_detail->showRun(runOf(m_listed[row]), repair::maxCeiling);
        else
            m_detail->showNothing();
    });
    connect(m_list, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        store::SavedRun saved = store::SavedRun::of(runOf(m_listed[m_list->indexOfTopLevelItem(item)]));
        saved.recipe.ceiling = std::max(saved.recipe.ceiling, m_session.own().recipe()->ceiling);
        saved.explanation =
            tr(R"(Case %1 of the test set "%2".)").arg(oneLine(saved.title, 80), toQString(setName())).toStdString();
        emit runChosen(saved);
    });
    connect(&m_trial, &Trial::progressed, this,
            [this] { m_progress->setValue(static_cast<int>(1000 * m_trial.progress())); });
    connect(&m_trial, &Trial::changed, this, &TestsPage::showCases);
    connect(&session, &Session::testSetsChanged, this, &TestsPage::reload);
    connect(&session.own(), &Desk::changed, this, &TestsPage::showStatus);
    connect(&models, &Models::changed, this, &TestsPage::showStatus);
}

QWidget* TestsPage::buildContent()
{
    QToolButton* remove = iconButton(tr("Delete this set"), "removeSet", "remove");
    connect(remove, &QToolButton::clicked, this, &TestsPage::removeSet);
    m_sets->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_sets->setMinimumContentsLength(20);
    m_list->setUniformRowHeights(true);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_baseline->setToolTip(tr("From now on, the set fails only if a case gets worse than this"));
    for (QPushButton* action : {m_review, m_baseline, m_junit})
        m_status->addButton(action);
    m_status->setMinimumHeight(m_junit->sizeHint().height() + wideGap);
    return panel(column({row({label(tr("Test set"), "heading"), m_sets, remove, {}, m_remove, m_run}),
                         {splitter(Qt::Vertical, "tests", {{m_list, 3}, {m_detail, 2}}), 1},
                         m_status}));
}

void TestsPage::showEvent(QShowEvent* /*event*/)
{
    reload();
}

std::string TestsPage::setName() const
{
    return m_sets->currentText().toStdString();
}

void TestsPage::reload()
{
    if (!isVisible())
        return;
    const QString current = m_sets->currentText();
    const store::TestSets sets = m_session.testSets();
    m_sets->clear();
    for (const std::string& name : sets.names())
        m_sets->addItem(toQString(name));
    m_sets->setCurrentText(current);
    m_sets->setToolTip(plainTooltip(sets.pathOf(setName())));
    std::vector<repair::Case> cases;
    if (m_sets->count() > 0)
        m_session.attempt([&] { cases = sets.cases(setName()); });
    m_stack->setCurrentIndex(m_sets->count() > 0 ? 1 : 0);
    if (cases == m_cases && current == m_sets->currentText())
        return showStatus();
    m_trial.clear();
    m_cases = std::move(cases);
    showCases();
}

const Trial::Result* TestsPage::result() const
{
    const Trial::Result* last = m_trial.result().get();
    return last && last->report.checks.size() == m_cases.size() ? last : nullptr;
}

void TestsPage::run()
{
    reload();
    if (canRun())
        m_session.attempt([this] {
            m_session.inform({});
            m_trial.start(setName(), m_cases, m_session.own().recipe()->prompt,
                          m_session.testSets().baseline(setName()));
        });
}

repair::Run TestsPage::runOf(size_t number) const
{
    if (result())
        return result()->comparison.finishedRun(number);
    const repair::CompiledRecipe& own = m_session.own().recipe();
    return {m_cases[number], own.changedTo(m_trial.recipeWith(own->prompt))};
}

void TestsPage::showCases()
{
    m_list->clear();
    m_listed.resize(m_cases.size());
    std::ranges::iota(m_listed, 0);
    const Trial::Result* done = result();
    if (done)
        std::ranges::stable_sort(m_listed, {}, [&](size_t number) { return urgencyOf(done->report.checks[number]); });
    m_listed.resize(std::min(m_listed.size(), mostListed));
    for (const size_t number : m_listed) {
        const repair::Case& subject = m_cases[number];
        if (!done) {
            addRow(
                m_list,
                {tr("Not run"),
                 oneLine(subject.id),
                 {},
                 {},
                 subject.expected.empty() ? tr("No expected answer") : tr("Expects %1").arg(oneLine(subject.expected))},
                icon("pending", Tone::Muted));
            continue;
        }
        const CaseCheck& check = done->report.checks[number];
        const Look look = lookOfCheck(check);
        addRow(m_list,
               {look.name, oneLine(subject.id), lookOf(check.now.outcome, check.now.right).name,
                check.before ? lookOf(check.before->outcome, check.before->right).name : "–",
                sentence(oneLine(check.now.reason))},
               look.icon());
    }
    fitColumns(m_list, 24);
    m_list->setCurrentItem(m_list->topLevelItem(0));
    showStatus();
}

void TestsPage::showStatus()
{
    const Trial::Result* done = m_trial.isRunning() ? nullptr : result();
    const QString how = m_models.chosen() ? tr("with %1").arg(toQString(m_models.chosen()->label))
                                          : tr("with no model, so only local mending and taught fixes apply");
    if (!done) {
        m_status->setMessage(
            m_trial.isRunning()
                ? tr("Running %1…").arg(how)
                : plural(std::ssize(m_cases), tr("%1 case. It runs %2."), tr("%1 cases. They run %2.")).arg(how),
            {{}, "pending", Tone::Muted});
    } else {
        const bool isKept = m_kept == m_trial.result();
        const bool passes = done->report.errors() == 0 && (isKept || done->report.failures() == 0);
        const repair::Recipe& ran = *done->comparison.plan().variants[0].recipe;
        const repair::Recipe now = m_trial.recipeWith(m_session.own().recipe()->prompt);
        m_status->setMessage((isKept   ? tr("Kept as the baseline · ")
                              : passes ? tr("The set passes · ")
                                       : tr("The set fails · ")) +
                                 toQString(done->report.describe()) +
                                 (ran == now                 ? QString()
                                  : ran.prompt != now.prompt ? tr(" · the prompt has changed since")
                                                             : tr(" · the recipe has changed since")),
                             ran != now ? Banner::caution()
                                        : lookOf(passes ? repair::Outcome::Valid : repair::Outcome::Failed));
    }
    m_review->setVisible(done && std::ranges::any_of(done->report.checks, [](const CaseCheck& check) {
                             return check.now.outcome == repair::Outcome::Review && !check.now.right;
                         }));
    m_baseline->setVisible(done && m_kept != m_trial.result());
    m_junit->setVisible(done != nullptr);
    m_progress->setVisible(m_trial.isRunning());
    m_run->setEnabled(canRun());
    m_remove->setEnabled(canRun());
    emit abilitiesChanged();
}

std::vector<size_t> TestsPage::selected() const
{
    std::vector<size_t> numbers;
    for (const QModelIndex& index : m_list->selectionModel()->selectedRows())
        numbers.push_back(m_listed[index.row()]);
    return numbers;
}

std::vector<repair::Case> TestsPage::chosenCases() const
{
    std::vector<repair::Case> cases;
    for (const size_t number : selected()) {
        cases.push_back(m_cases[number]);
        if (cases.back().schema.empty())
            cases.back().schema = m_session.own().recipe()->schema;
    }
    return cases;
}

ReviewSource TestsPage::reviewSource() const
{
    return {tr(R"(The test set "%1")").arg(toQString(setName())), result() ? m_cases.size() : 0,
            [done = m_trial.result()](size_t number) {
                return done->report.checks[number].now.right
                           ? std::nullopt
                           : repair::Proposal::of(done->comparison.finishedRun(number), repair::maxCeiling);
            }};
}

void TestsPage::keepBaseline()
{
    const std::shared_ptr<const Trial::Result> done = m_trial.result();
    if (m_session.file().path().isEmpty() ||
        (setName() == store::keptSet && !m_session.own().workspace().keptCases.empty()))
        emit saveWanted();
    if (!m_session.file().path().isEmpty() &&
        m_session.attempt([&] { m_session.testSets().saveBaseline(done->report); }))
        m_kept = done;
    showStatus();
}

void TestsPage::writeJunit(const QString& path)
{
    if (!path.isEmpty() && result() &&
        m_session.attempt([&] { system::writeFile(path, compare::junitXml({result()->report})); }))
        m_session.inform(tr("Wrote %1.").arg(path));
}

void TestsPage::removeCases()
{
    const std::vector<size_t> numbers = selected();
    const std::string name = setName();
    const std::vector<repair::Case> shown = m_cases;
    if (numbers.empty() || askChoice(this,
                                     plural(std::ssize(numbers), tr("Remove %1 case from this set?"),
                                            tr("Remove %1 cases from this set?")),
                                     {tr("Remove")}) != 0)
        return;
    m_session.attempt([&] {
        if (m_session.testSets().cases(name) != shown)
            throw std::runtime_error("the set's file has changed on disk, so nothing was removed");
        m_session.testSets().remove(name, numbers);
        m_session.own().edit(tr("Remove Cases"), [&](store::Workspace& workspace) {
            // The kept outputs come after the file's cases.
            const size_t first = shown.size() - (name == store::keptSet ? workspace.keptCases.size() : 0);
            for (size_t number = shown.size(); number-- > first;) {
                if (std::ranges::count(numbers, number) > 0)
                    workspace.keptCases.erase(workspace.keptCases.begin() + static_cast<ptrdiff_t>(number - first));
            }
        });
    });
    reload();
}

void TestsPage::removeSet()
{
    const std::string name = setName();
    if (askChoice(this, tr(R"(Delete the test set "%1" and its baseline for good?)").arg(toQString(name)),
                  {tr("Delete")}) != 0)
        return;
    if (m_session.attempt([&] { m_session.testSets().removeSet(name); }) && name == store::keptSet)
        m_session.own().edit(tr("Remove Cases"), [](store::Workspace& workspace) { workspace.keptCases.clear(); });
    emit m_session.testSetsChanged();
}

} // namespace mendbench::ui
