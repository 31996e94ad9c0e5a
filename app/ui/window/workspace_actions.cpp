#include "ui/window/workspace_actions.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/repair/loan_banner.h"

#include <QFileInfo>
#include <QSettings>

namespace mendbench::ui {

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

void WorkspaceActions::keepOutput()
{
    repair::Case subject = m_session.repairDesk().workspace().subject;
    const QString suggestion = subject.id.empty()
                                   ? tr("Output %1").arg(m_session.own().workspace().keptCases.size() + 1)
                                   : toQString(subject.id);
    subject.id = askText(m_window, tr("Keep Output"),
                         tr("Kept outputs can be opened again, and compared on. Its name:"), suggestion)
                     .toStdString();
    if (!subject.id.empty())
        m_session.own().edit(tr("Keep Output"),
                             [&](store::Workspace& workspace) { workspace.keptCases.push_back(subject); });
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
