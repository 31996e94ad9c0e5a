#include "ui/window/workspace_actions.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/repair/loan_banner.h"
#include "ui/tests/add_to_set_dialog.h"

#include <QFileInfo>
#include <QSettings>

namespace mendbench::ui {
namespace {

/// A case that the workspace's schema judges follows later edits of that. False if no case is left, which it reports.
bool prepareToKeep(std::vector<repair::Case>& cases, Session& session)
{
    std::erase_if(cases, [](const repair::Case& subject) { return !subject.error.empty(); });
    const std::string own = repair::Decisions::digestOfJson(session.own().recipe()->schema);
    for (repair::Case& subject : cases) {
        subject.expected = session.decisions().expectedOf(subject);
        if (repair::Decisions::digestOfJson(subject.schema) == own)
            subject.schema.clear();
    }
    if (cases.empty())
        session.inform(WorkspaceActions::tr("Select one or more cases on this page first."));
    return !cases.empty();
}

} // namespace

bool WorkspaceActions::mayDiscard()
{
    if (!leaveLoan(m_session, m_window))
        return false;
    if (!m_session.isModified())
        return true;
    const int choice = askChoice(m_window, tr("This workspace has unsaved changes."), {tr("Save"), tr("Discard")});
    return choice == 1 || (choice == 0 && save());
}

void WorkspaceActions::startNew()
{
    if (mayDiscard())
        m_session.reset();
}

void WorkspaceActions::open(const QString& path)
{
    // A file that will be refused must not cost the user a question.
    if (m_session.attempt([&] { store::WorkspaceFile(path).load(); }) && mayDiscard() && m_session.open(path))
        remember(path);
}

bool WorkspaceActions::save()
{
    const QString path = m_session.file().path();
    bool changed = false;
    if (path.isEmpty() || !m_session.attempt([&] { changed = m_session.file().changedOnDisk(); }))
        return saveAs();
    const int choice =
        changed ? askChoice(m_window, tr("%1 has changed on disk since it was opened.").arg(QFileInfo(path).fileName()),
                            {tr("Save As…"), tr("Overwrite")})
                : 1;
    return choice == 0 ? saveAs() : choice == 1 && m_session.saveAs(path);
}

bool WorkspaceActions::saveAs()
{
    const QString path =
        askSavePath(m_window, tr("Save Workspace"), "workspace", tr("Mendbench workspace (*.mendbench.json)"));
    if (path.isEmpty() || !m_session.saveAs(path))
        return false;
    remember(path);
    return true;
}

void WorkspaceActions::addToTestSet(std::vector<repair::Case> cases)
{
    if (prepareToKeep(cases, m_session))
        opened(new AddToSetDialog(m_session, std::move(cases), [this] { return save(); }, m_window));
}

void WorkspaceActions::pin(std::vector<repair::Case> cases)
{
    constexpr size_t mostPinned = 12;
    std::vector<repair::Case> pinned = m_session.own().workspace().pinnedCases;
    if (!prepareToKeep(cases, m_session))
        return;
    store::keep(pinned, cases);
    if (pinned.size() > mostPinned)
        return m_session.report(tr("At most %1 cases can be pinned. For more, use a test set.").arg(mostPinned));
    m_session.own().edit(tr("Pin Cases"), [&](store::Workspace& workspace) { workspace.pinnedCases = pinned; });
}

void WorkspaceActions::remember(const QString& path)
{
    constexpr int mostRecent = 10;
    QStringList recent = QStringList{QFileInfo(path).absoluteFilePath()} + recentFiles();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, mostRecent));
}

QStringList WorkspaceActions::recentFiles()
{
    return QSettings().value("recent").toStringList();
}

} // namespace mendbench::ui
