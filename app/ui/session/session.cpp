#include "ui/session/session.h"
#include "ui/common/banner.h"

#include "ui/common/widgets.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace mendbench::ui {
namespace {

using store::Workspace;

/// After a pause this long, typing starts a new undo step.
constexpr int mergeMilliseconds = 1000;

unsigned differences(const Workspace& a, const Workspace& b)
{
    const auto part = [](bool differs, Session::Part bit) { return differs ? bit : 0U; };
    return part(a.schema != b.schema || a.schemaFile != b.schemaFile || a.formats != b.formats, Session::Schema) |
           part(a.rules != b.rules, Session::Rules) |
           part(a.prompts != b.prompts || a.prompt != b.prompt, Session::Prompts) |
           part(a.ceiling != b.ceiling || a.mendLocally != b.mendLocally, Session::Loop) |
           part(a.savedOutputs != b.savedOutputs || a.schemaVersions != b.schemaVersions, Session::Saved) |
           part(a.logs != b.logs || a.logFields != b.logFields, Session::Logs);
}

} // namespace

class Session::SettingsCommand final : public QUndoCommand {
public:
    SettingsCommand(Session& session, const QString& description, Workspace after, QString mergeKey)
        : QUndoCommand(description)
        , m_session(session)
        , m_before(session.settings())
        , m_after(std::move(after))
        , m_mergeKey(std::move(mergeKey))
    {
        m_age.start();
    }

    void redo() override { m_session.applySettings(m_after); }
    void undo() override { m_session.applySettings(m_before); }
    int id() const override { return m_mergeKey.isEmpty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = *static_cast<const SettingsCommand*>(other);
        if (next.m_mergeKey != m_mergeKey || m_age.restart() > mergeMilliseconds)
            return false;
        m_after = next.m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Session& m_session;
    Workspace m_before;
    Workspace m_after;
    QString m_mergeKey;
    QElapsedTimer m_age;
};

/// Holds only what changed, since an output may be megabytes long.
class Session::OutputCommand final : public QUndoCommand {
public:
    OutputCommand(Session& session, const json::Edit& edit)
        : QUndoCommand(Session::tr("Edit Output"))
        , m_session(session)
        , m_start(edit.span.start)
        , m_removed(edit.span.in(session.m_workspace.output))
        , m_added(edit.text)
    {
        m_age.start();
    }

    void redo() override { exchange(m_removed, m_added); }
    void undo() override { exchange(m_added, m_removed); }
    int id() const override { return m_merged || (m_added.size() <= 4 && m_removed.size() <= 4) ? 2 : -1; }

    bool mergeWith(const QUndoCommand* other) override
    {
        const auto& next = *static_cast<const OutputCommand*>(other);
        const bool typing = next.m_removed.empty() && next.m_start == m_start + m_added.size();
        const bool erasing = next.m_added.empty() && m_added.empty() && next.m_start + next.m_removed.size() == m_start;
        if (!(typing || erasing) || m_age.restart() > mergeMilliseconds)
            return false;
        m_added += next.m_added;
        m_removed.insert(0, next.m_removed);
        m_start = std::min(m_start, next.m_start);
        return m_merged = true;
    }

private:
    void exchange(const std::string& from, const std::string& to)
    {
        m_session.m_workspace.output.replace(m_start, from.size(), to);
        m_session.announce(Output);
    }

    Session& m_session;
    size_t m_start;
    std::string m_removed;
    std::string m_added;
    QElapsedTimer m_age;
    bool m_merged = false;
};

Session::Session(bool forNewWork)
    : m_draft(std::make_shared<const store::DraftSlot>(forNewWork))
    , m_draftJob([this](const QString& cause) { report(tr("Unsaved edits cannot be kept safe: %1").arg(cause)); })
{
    m_undo.setUndoLimit(500);
    connect(&m_undo, &QUndoStack::cleanChanged, this, &Session::fileStateChanged);
    connect(&m_undo, &QUndoStack::indexChanged, this, [this](int index) {
        if (m_undo.command(index) == m_visit) // undone by hand
            m_visit = nullptr;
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
    announce(Everything);
    m_draftTimer.stop();
}

Session::~Session()
{
    m_undo.disconnect(this);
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
        m_undo.resetClean();
    else
        attempt([this] { return m_file.changedOnDisk() && open(m_file.path()); });
    return true;
}

void Session::saveDraft()
{
    if (isVisiting())
        return;
    m_draftJob.start(
        [slot = m_draft, draft = store::DraftSlot::Draft{m_workspace, m_file, isModified()}](const auto&) {
            slot->save(draft);
            return true;
        },
        [](bool) {});
}

repair::Setup Session::setup() const
{
    return {m_contract, m_workspace.currentPrompt().text, m_workspace.ceiling, m_workspace.mendLocally};
}

Workspace Session::settings()
{
    std::string output = std::exchange(m_workspace.output, {});
    Workspace copy = m_workspace;
    m_workspace.output = std::move(output);
    return copy;
}

void Session::applySettings(Workspace settings)
{
    const unsigned parts = differences(m_workspace, settings);
    settings.output = std::move(m_workspace.output);
    m_workspace = std::move(settings);
    announce(parts);
}

void Session::announce(unsigned parts)
{
    if ((parts & ~Loop) != 0)
        m_visit = nullptr;
    if ((parts & Rules) != 0)
        m_contract.rules = rules::ScriptRules::make(m_workspace.rules);
    if ((parts & Schema) != 0) {
        m_contract.schema = std::make_shared<const schema::Schema>(m_workspace.schema, m_workspace.schemaOptions());
        const QString& path = m_workspace.schemaFile;
        if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.contains(path)) {
            if (!watched.isEmpty())
                m_watcher.removePaths(watched);
            if (QFileInfo(path).isFile())
                m_watcher.addPaths({path, QFileInfo(path).path()});
        }
    }
    if (!m_draftTimer.isActive())
        m_draftTimer.start();
    emit changed(parts);
}

void Session::edit(const QString& description, const std::function<void(Workspace&)>& change, const QString& mergeKey)
{
    Workspace after = settings();
    change(after);
    if (differences(m_workspace, after) != 0)
        m_undo.push(new SettingsCommand(*this, description, std::move(after), mergeKey));
}

void Session::setSchema(const QString& description, const std::string& text, const QString& mergeKey)
{
    edit(description, [&](Workspace& workspace) { workspace.schema = text; }, mergeKey);
}

void Session::editOutput(const json::Edit& edit)
{
    m_undo.push(new OutputCommand(*this, edit));
}

bool Session::setOutput(std::string_view text)
{
    if (text.size() > json::maxOutputBytes) {
        report(tr("That text is larger than the limit of 16 MB for one output, so nothing was changed."));
        return false;
    }
    if (text != m_workspace.output)
        editOutput(json::editBetween(m_workspace.output, text));
    return true;
}

void Session::adopt(const store::SavedRun& run)
{
    m_undo.beginMacro(tr("Open Run"));
    edit({}, [&](Workspace& workspace) {
        if (std::exchange(workspace.schema, run.schema) != run.schema)
            workspace.schemaFile.clear();
        workspace.rules = run.rules;
        workspace.ceiling = run.ceiling;
        workspace.mendLocally = run.mendLocally;
        // A prompt of the same name but other words must not be overwritten.
        repair::Prompt prompt = run.prompt;
        for (int number = 2; workspace.findPrompt(prompt.name) && *workspace.findPrompt(prompt.name) != prompt;
             ++number)
            prompt.name = json::concat(run.prompt.name, " ", std::to_string(number));
        if (!workspace.findPrompt(prompt.name))
            workspace.prompts.push_back(prompt);
        workspace.prompt = prompt.name;
    });
    setOutput(run.original);
    m_undo.endMacro();
}

void Session::visit(const store::SavedRun& run)
{
    endVisit();
    saveDraft();
    adopt(run);
    m_visit = m_undo.command(m_undo.index() - 1);
}

void Session::endVisit()
{
    const QUndoCommand* first = std::exchange(m_visit, nullptr);
    if (!first)
        return;
    for (bool done = false; !done && m_undo.canUndo(); m_undo.undo())
        done = m_undo.command(m_undo.index() - 1) == first;
    emit visitUndone();
}

void Session::openSchema(const QString& path)
{
    attempt([&] {
        m_schemaOnDisk = system::readTextFile(path);
        edit(tr("Open Schema"), [&](Workspace& workspace) {
            workspace.schema = m_schemaOnDisk;
            workspace.schemaFile = QFileInfo(path).absoluteFilePath();
        });
    });
}

void Session::reloadSchema()
{
    const QString path = m_workspace.schemaFile;
    if (!QFileInfo(path).isFile())
        return;
    m_watcher.addPath(path);
    attempt([&] {
        const std::string text = system::readTextFile(path);
        const bool editedHere = m_workspace.schema != m_schemaOnDisk;
        // An empty file is most likely one that is being written.
        if (text.empty() || text == std::exchange(m_schemaOnDisk, text) || text == m_workspace.schema)
            return;
        setSchema(tr("Reload Schema"), text);
        if (editedHere)
            inform(tr("%1 changed on disk and was reloaded. Undo brings back your edits.")
                       .arg(QFileInfo(path).fileName()));
    });
}

void Session::reset(Workspace workspace, store::WorkspaceFile file)
{
    m_workspace = std::move(workspace);
    m_file = std::move(file);
    m_undo.clear();
    m_schemaOnDisk = m_workspace.schema;
    if (QFileInfo(m_workspace.schemaFile).isFile())
        attempt([this] { m_schemaOnDisk = system::readTextFile(m_workspace.schemaFile); });
    announce(Everything);
    emit fileStateChanged();
    if (m_schemaOnDisk != m_workspace.schema)
        inform(tr("This workspace's schema differs from %1, which it was opened from. Open that file again to use it.")
                   .arg(m_workspace.schemaFile));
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
    endVisit();
    return attempt([&] {
        store::WorkspaceFile file(path);
        file.save(m_workspace);
        m_file = file;
        m_undo.setClean();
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
