#include "ui/session/session.h"
#include "ui/common/banner.h"

#include "ui/common/widgets.h"

#include <QFileInfo>
#include <QSettings>

namespace mendbench::ui {

using store::Workspace;

Session::Session(bool forNewWork)
    : m_draft(std::make_shared<const store::DraftSlot>(forNewWork))
    , m_draftJob([this](const QString& cause) { report(tr("Unsaved edits cannot be kept safe: %1").arg(cause)); })
{
    follow(m_own);
    m_undoGroup.setActiveStack(m_own.undoStack());
    connect(m_own.undoStack(), &QUndoStack::cleanChanged, this, &Session::fileStateChanged);
    connect(&m_own, &Desk::changed, this, [this](unsigned parts) {
        if ((parts & Schema) != 0)
            watchSchemaFile();
        if (!m_draftTimer.isActive())
            m_draftTimer.start();
    });
    for (QTimer* timer : {&m_draftTimer, &m_reloadTimer}) {
        timer->setSingleShot(true);
        timer->setInterval(timer == &m_draftTimer ? 500 : 100);
    }
    connect(&m_draftTimer, &QTimer::timeout, this, &Session::saveDraft);
    connect(&m_reloadTimer, &QTimer::timeout, this, &Session::reloadSchema);
    // Editors save by replacing the file, which only its folder notices.
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_reloadTimer, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_reloadTimer, qOverload<>(&QTimer::start));
}

Session::~Session()
{
    m_own.undoStack()->disconnect(this);
    if (m_draftTimer.isActive())
        saveDraft();
    m_draftJob.wait();
}

bool Session::restoreDraft()
{
    std::optional<store::DraftSlot::Draft> draft;
    attempt([&] { draft = m_draft->load(); });
    if (!draft)
        return false;
    reset(std::move(draft->workspace), draft->file);
    if (draft->modified)
        m_own.undoStack()->resetClean();
    else
        attempt([this] { return m_file.changedOnDisk() && open(m_file.path()); });
    return true;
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
    if (std::exchange(m_budget, budget) != budget)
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
    attempt([&] {
        const std::string text = system::readTextFile(path);
        m_schemaOnDisk = m_shown == &m_own ? text : m_schemaOnDisk;
        edit(tr("Open Schema"), [&](Workspace& workspace) {
            workspace.recipe.schema = text;
            workspace.recipe.schemaFiles.clear();
            workspace.schemaFile = QFileInfo(path).absoluteFilePath();
        });
    });
}

void Session::watchSchemaFile()
{
    const QString& path = m_own.workspace().schemaFile;
    const QStringList watched = m_watcher.files() + m_watcher.directories();
    if (watched.contains(path))
        return;
    if (!watched.isEmpty())
        m_watcher.removePaths(watched);
    if (QFileInfo(path).isFile())
        m_watcher.addPaths({path, QFileInfo(path).path()});
}

void Session::reloadSchema()
{
    const QString path = m_own.workspace().schemaFile;
    if (!QFileInfo(path).isFile())
        return;
    m_watcher.addPath(path);
    attempt([&] {
        const std::string text = system::readTextFile(path);
        const std::string& current = m_own.workspace().recipe.schema;
        const bool editedHere = current != m_schemaOnDisk;
        // An empty file is most likely one that is being written.
        if (text.empty() || text == std::exchange(m_schemaOnDisk, text) || text == current)
            return;
        m_own.edit(tr("Reload Schema"), [&](Workspace& workspace) { workspace.recipe.schema = text; });
        if (editedHere)
            inform(tr("%1 changed on disk and was reloaded. Undo brings back your edits.")
                       .arg(QFileInfo(path).fileName()));
    });
}

void Session::reset(Workspace workspace, store::WorkspaceFile file)
{
    endLoan();
    m_file = std::move(file);
    m_schemaOnDisk = workspace.recipe.schema;
    if (QFileInfo(workspace.schemaFile).isFile())
        attempt([&] { m_schemaOnDisk = system::readTextFile(workspace.schemaFile); });
    m_own.reset(std::move(workspace));
    emit fileStateChanged();
    if (m_schemaOnDisk != m_own.workspace().recipe.schema)
        inform(tr("This workspace's schema differs from %1, which it was opened from. Open that file again to use it.")
                   .arg(m_own.workspace().schemaFile));
}

bool Session::open(const QString& path)
{
    return attempt([&] {
        store::WorkspaceFile file(path);
        Workspace workspace = file.load();
        reset(std::move(workspace), file);
    });
}

bool Session::saveAs(const QString& path)
{
    return attempt([&] {
        store::WorkspaceFile file(path);
        file.save(m_own.workspace());
        m_file = file;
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
