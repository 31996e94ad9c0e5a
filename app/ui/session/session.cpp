#include "ui/session/session.h"

#include "logs/log.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"

#include <QFileInfo>
#include <QSettings>

namespace mendbench::ui {

using store::Workspace;

namespace {

/// Calls `visit(key, limit)` for each limit of a budget.
template <typename Visit>
void forEachLimit(runner::Budget& budget, Visit visit)
{
    visit("budget/calls", budget.calls);
    visit("budget/tokens", budget.tokens);
    visit("budget/money", budget.money);
}

} // namespace

Session::Session(bool forNewWork)
    : m_draft(std::make_shared<const store::DraftSlot>(forNewWork))
    , m_draftJob([this](const QString& cause) { report(tr("Unsaved edits cannot be kept safe: %1").arg(cause)); })
{
    forEachLimit(m_budget, []<typename Number>(const char* key, std::optional<Number>& limit) {
        if (const double stored = QSettings().value(key).toDouble(); stored > 0)
            limit = static_cast<Number>(stored);
    });
    follow(m_own);
    connect(this, &Session::fileStateChanged, this, &Session::testSetsChanged);
    m_undoGroup.setActiveStack(m_own.undoStack());
    connect(m_own.undoStack(), &QUndoStack::cleanChanged, this, &Session::fileStateChanged);
    connect(&m_own, &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Logs) != 0)
            guardLogs();
        if ((parts & Saved) != 0)
            emit testSetsChanged();
        if (!m_draftTimer.isActive())
            m_draftTimer.start();
    });
    m_draftTimer.setSingleShot(true);
    m_draftTimer.setInterval(500);
    connect(&m_draftTimer, &QTimer::timeout, this, &Session::saveDraft);
}

Session::~Session()
{
    m_own.undoStack()->disconnect(this);
    if (m_draftTimer.isActive())
        saveDraft();
    m_draftJob.wait();
    m_draft->confirmLoaded();
}

bool Session::restoreDraft()
{
    std::optional<store::DraftSlot::Draft> draft;
    attempt([&] { draft = m_draft->load(); });
    if (!draft)
        return false;
    constexpr int survivedMilliseconds = 5000;
    QTimer::singleShot(survivedMilliseconds, this, [this] { m_draft->confirmLoaded(); });
    reset(std::move(draft->workspace), draft->file);
    if (draft->modified)
        m_own.undoStack()->resetClean();
    else
        attempt([this] { return m_file.changedOnDisk() && open(m_file.path()); });
    return true;
}

bool Session::takeOver(std::unique_ptr<store::DraftSlot> slot)
{
    if (!slot)
        return false;
    m_draftJob.cancel();
    m_draftJob.wait();
    std::exchange(m_draft, std::move(slot))->discard();
    return restoreDraft();
}

bool Session::restoreDecisionsOn(const QStringList& logs)
{
    return takeOver(store::DraftSlot::withDecisionsOn(logs));
}

void Session::decide(const QString& description, repair::Decisions::ByCase decisions,
                     const std::vector<repair::TaughtFix>& lessons)
{
    m_own.edit(description, [&](Workspace& workspace) {
        workspace.decisions.set(std::move(decisions));
        for (const repair::TaughtFix& lesson : lessons)
            teach(workspace.recipe.fixes, lesson);
    });
    saveDraft();
}

void Session::saveDraft()
{
    m_draftJob.start(
        [slot = m_draft, draft = store::DraftSlot::Draft{m_own.workspace(), m_file, isModified()}](const auto&) {
            slot->save(draft);
            return true;
        },
        [](bool) {});
}

bool Session::saveDraftNow()
{
    m_draftTimer.stop();
    m_draftJob.cancel();
    m_draftJob.wait();
    return attempt([this] { m_draft->save({m_own.workspace(), m_file, isModified()}); });
}

void Session::guardLogs()
{
    const store::Workspace& workspace = m_own.workspace();
    m_logGuard.protect([paths = workspace.logs + workspace.withheld.logs](const QString& file) {
        return logs::isPartOf(paths, file);
    });
}

void Session::trust()
{
    const bool saved = !isModified();
    m_own.edit(tr("Trust Workspace"), store::trust);
    if (saved)
        m_own.undoStack()->setClean();
    if (!m_file.path().isEmpty())
        store::rememberTrust({}, m_file.path(), m_file.digest());
    if (m_loan && m_loan->desk().workspace().withheld.rules)
        m_loan->desk().edit(tr("Trust Workspace"), store::trust);
    m_schemaFollower.follow(false);
}

void Session::follow(Desk& desk)
{
    m_undoGroup.addStack(desk.undoStack());
    connect(&desk, &Desk::changed, this, [this, &desk](unsigned parts) {
        if (&desk == &repairDesk())
            emit repairDeskChanged(parts);
        if (&desk == m_shown)
            emit changed(parts);
    });
}

void Session::setRepairPageInView(bool inView)
{
    m_repairPageInView = inView;
    Desk* const wanted = inView ? &repairDesk() : &m_own;
    m_undoGroup.setActiveStack(wanted->undoStack());
    if (std::exchange(m_shown, wanted) != wanted)
        emit changed(Everything);
    emit valuesMetChanged();
}

void Session::setValuesMetInLog(const std::vector<size_t>& counts)
{
    if (std::exchange(m_valuesMetInLog, counts) != counts)
        emit valuesMetChanged();
}

void Session::lend(repair::Case subject, repair::Recipe recipe)
{
    auto loan = std::make_unique<Loan>(std::move(subject), std::move(recipe), m_own.workspace());
    follow(loan->desk());
    replaceLoan(std::move(loan));
}

void Session::replaceLoan(std::unique_ptr<Loan> loan)
{
    if (!loan && !m_loan)
        return;
    m_loan.swap(loan);
    m_shown = m_repairPageInView ? &repairDesk() : &m_own;
    m_undoGroup.setActiveStack(m_shown->undoStack());
    emit loanChanged();
    emit repairDeskChanged(Everything);
    if (m_repairPageInView)
        emit changed(Everything);
}

void Session::setBudget(const runner::Budget& budget)
{
    if (std::exchange(m_budget, budget) == budget)
        return;
    forEachLimit(m_budget, [](const char* key, auto limit) {
        QSettings().setValue(key, static_cast<double>(limit.value_or(0)));
    });
    emit budgetChanged();
}

runner::Settings Session::runnerSettings() const
{
    return {.archive = m_history.get(), .budget = m_budget, .parallel = QSettings().value("parallel", 4).toInt()};
}

void Session::edit(const QString& description, const std::function<void(Workspace&)>& change, const QString& mergeKey)
{
    m_shown->edit(description, change, mergeKey);
}

void Session::setSchema(const QString& description, const std::string& text, const QString& mergeKey)
{
    edit(description, [&](Workspace& workspace) { workspace.recipe.schema = text; }, mergeKey);
}

void Session::openSchema(const QString& path)
{
    if (path.endsWith(".py"))
        emit pythonTypeWanted(path);
    else
        m_schemaFollower.open(path);
}

void Session::reset(Workspace workspace, store::WorkspaceFile file)
{
    endLoan();
    m_file = std::move(file);
    m_own.reset(std::move(workspace));
    emit fileStateChanged();
    m_schemaFollower.follow(false);
}

bool Session::open(const QString& path)
{
    return attempt([&] {
        store::WorkspaceFile file(path);
        Workspace workspace = file.load();
        if (takeOver(store::DraftSlot::withEditsTo(path)))
            return inform(tr("Your unsaved edits to %1 are back. For the file as it was saved, open it again and "
                             "discard them.")
                              .arg(QFileInfo(path).fileName()));
        reset(std::move(workspace), file);
    });
}

bool Session::saveAs(const QString& path)
{
    return attempt([&] {
        store::WorkspaceFile file(path);
        const store::TestSets sets(path, m_own.workspace());
        if (file.path() != m_file.path())
            testSets().copyTo(sets);
        Workspace saved = m_own.workspace();
        if (!saved.keptCases.empty())
            sets.add(store::keptSet, std::exchange(saved.keptCases, {}));
        file.save(saved);
        m_file = file;
        m_own.edit(tr("Move Kept Outputs to Their Test Set"),
                   [](Workspace& workspace) { workspace.keptCases.clear(); });
        m_own.undoStack()->setClean();
        saveDraft();
        emit fileStateChanged();
    });
}

void Session::report(const QString& problem)
{
    emit message(sentence(problem), Banner::problem());
}

void Session::inform(const QString& news)
{
    emit message(news, Banner::news());
}

bool Session::attempt(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        report(QString::fromUtf8(error.what()));
        return false;
    }
}

std::function<void(const QString&)> Session::reporter()
{
    return [this](const QString& problem) { report(problem); };
}

} // namespace mendbench::ui
