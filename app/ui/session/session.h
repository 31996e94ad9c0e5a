#pragma once

#include "store/drafts.h"
#include "store/history.h"
#include "store/saved_run.h"
#include "ui/common/latest_job.h"
#include "ui/common/looks.h"

#include <QFileSystemWatcher>
#include <QTimer>
#include <QUndoStack>

namespace mendbench::ui {

/// The workspace that a window has open: its file, its undo history and its compiled contract. The three pages share
/// it.
class Session final : public QObject {
    Q_OBJECT

public:
    enum Part : unsigned {
        Output = 1,
        Schema = 2,
        Rules = 4,
        Prompts = 8,
        Loop = 16,
        Saved = 32,
        Logs = 64,
        Everything = 127
    };

    /// With `forNewWork`, unsaved edits from an earlier start are left for the next one.
    explicit Session(bool forNewWork = false);
    ~Session() override;

    /// Brings back the last draft. False if there is none.
    bool restoreDraft();

    const store::Workspace& workspace() const { return m_workspace; }
    const schema::Contract& contract() const { return m_contract; }
    repair::Setup setup() const;
    QUndoStack* undoStack() { return &m_undo; }
    const std::shared_ptr<store::History>& history() const { return m_history; }

    /// An undoable change to anything but the output. Quick changes with the same `mergeKey` undo as one.
    void edit(const QString& description, const std::function<void(store::Workspace&)>& change,
              const QString& mergeKey = {});
    void setSchema(const QString& description, const std::string& text, const QString& mergeKey = {});
    void editOutput(const json::Edit& edit);
    /// False, with a message, if the text is past the limit.
    bool setOutput(std::string_view text);
    /// Takes a saved run's schema, rules, prompt, ceiling and output, as one undoable step.
    void adopt(const store::SavedRun& run);
    /// Adopts a run only for a look. endVisit() brings the workspace back, unless an edit of anything but the loop's
    /// settings has made the run the user's work. Until then the draft keeps the workspace as it was.
    void visit(const store::SavedRun& run);
    bool isVisiting() const { return m_visit != nullptr; }
    void endVisit();
    /// Reads a schema, and again whenever its file changes.
    void openSchema(const QString& path);

    const store::WorkspaceFile& file() const { return m_file; }
    bool isModified() const { return !m_undo.isClean(); }
    void reset(store::Workspace workspace = {}, store::WorkspaceFile file = {});
    /// Both report a failure themselves.
    bool open(const QString& path);
    bool saveAs(const QString& path);

    void report(const QString& problem);
    void inform(const QString& news);
    /// Runs something that may throw, and reports what it throws. Returns whether it succeeded.
    bool attempt(const std::function<void()>& action);
    /// For a LatestJob.
    std::function<void(const QString&)> reporter();

signals:
    void changed(unsigned parts);
    void fileStateChanged();
    void visitUndone();
    void message(const QString& text, const mendbench::ui::Look& look);

private:
    class SettingsCommand;
    class OutputCommand;

    store::Workspace settings();
    void applySettings(store::Workspace settings);
    void announce(unsigned parts);
    void reloadSchema();
    void saveDraft();

    store::Workspace m_workspace;
    store::WorkspaceFile m_file;
    schema::Contract m_contract;
    QUndoStack m_undo;
    /// The step that began the visit.
    const QUndoCommand* m_visit = nullptr;
    std::shared_ptr<store::History> m_history = std::make_shared<store::History>();
    std::shared_ptr<const store::DraftSlot> m_draft;
    QTimer m_draftTimer;
    QFileSystemWatcher m_watcher;
    QTimer m_reloadTimer;
    std::string m_schemaOnDisk;
    LatestJob m_draftJob;
};

} // namespace mendbench::ui
