#pragma once

#include "store/drafts.h"
#include "store/history.h"
#include "store/test_sets.h"
#include "system/files.h"
#include "ui/common/latest_job.h"
#include "ui/common/looks.h"
#include "ui/session/loan.h"
#include "ui/session/schema_follower.h"

#include <QTimer>
#include <QUndoGroup>

namespace mendbench::ui {

/// What a window has open: the user's workspace with its file and draft, and perhaps something on loan. Only own() is
/// ever saved.
class Session final : public QObject, public WorkspaceParts {
    Q_OBJECT

public:
    /// With `forNewWork`, unsaved edits from an earlier start are left for the next one.
    explicit Session(bool forNewWork = false);
    ~Session() override;

    /// Brings back the last draft. False if there is none.
    bool restoreDraft();
    /// Brings back a draft with unsaved review decisions on just these logs, if there is one.
    bool restoreDecisionsOn(const QStringList& logs);

    /// The user's workspace. The Logs and Compare pages use no other.
    Desk& own() { return m_own; }
    /// What the Repair page holds: the loan, if there is one.
    Desk& repairDesk() { return m_loan ? m_loan->desk() : m_own; }
    /// The desk of the page in view, which the side panel and the toolbar show and edit.
    Desk& shown() const { return *m_shown; }
    void setRepairPageInView(bool inView);
    bool isRepairPageInView() const { return m_repairPageInView; }
    /// For each rule, how many values it met in the open log.
    const std::vector<size_t>& valuesMetInLog() const { return m_valuesMetInLog; }
    void setValuesMetInLog(const std::vector<size_t>& counts);

    // Short for the same on shown().
    const store::Workspace& workspace() const { return m_shown->workspace(); }
    const repair::Recipe& recipe() const { return workspace().recipe; }
    const schema::Contract& contract() const { return m_shown->recipe().contract(); }
    void edit(const QString& description, const std::function<void(store::Workspace&)>& change,
              const QString& mergeKey = {});
    void setSchema(const QString& description, const std::string& text, const QString& mergeKey = {});
    /// Reads a schema; in the user's workspace, again whenever its file changes.
    void openSchema(const QString& path);

    /// An undoable edit of the user's workspace, which goes into the draft at once.
    void decide(const QString& description, repair::Decisions::ByCase decisions,
                const std::vector<repair::TaughtFix>& lessons = {});
    const repair::Decisions& decisions() const { return m_own.workspace().decisions; }
    store::TestSets testSets() const { return {m_file.path(), m_own.workspace()}; }

    /// Null if nothing is on loan.
    Loan* loan() const { return m_loan.get(); }
    /// Both drop any earlier loan. The recipe must hold the files that its schema refers to.
    void lend(repair::Case subject, repair::Recipe recipe);
    void endLoan() { replaceLoan(nullptr); }

    QUndoGroup& undoGroup() { return m_undoGroup; }
    const std::shared_ptr<store::History>& history() const { return m_history; }
    /// What one press of Run, Start or Resume may spend, on any page.
    const runner::Budget& budget() const { return m_budget; }
    void setBudget(const runner::Budget& budget);
    /// For work that holds on to history(), which the settings point to.
    runner::Settings runnerSettings() const;

    const store::WorkspaceFile& file() const { return m_file; }
    bool isModified() const { return m_own.isModified(); }
    void reset(store::Workspace workspace = {}, store::WorkspaceFile file = {});
    /// Lets the workspace run its rules and read the files that it names.
    void trust();
    /// Writes the draft at once. False if that failed, so that unsaved edits would be lost.
    bool saveDraftNow();
    /// Both report a failure themselves. Opening brings back unsaved edits to that file, if a draft has any.
    bool open(const QString& path);
    bool saveAs(const QString& path);

    void report(const QString& problem);
    void inform(const QString& news);
    /// Runs something that may throw, and reports what it throws. Returns whether it succeeded.
    bool attempt(const std::function<void()>& action);
    /// For a LatestJob.
    std::function<void(const QString&)> reporter();

signals:
    /// Of shown() and of repairDesk().
    void changed(unsigned parts);
    void repairDeskChanged(unsigned parts);
    /// A loan has begun or ended. It comes before the two above.
    void loanChanged();
    void budgetChanged();
    /// Whoever writes a test set's file emits it.
    void testSetsChanged();
    void valuesMetChanged();
    void fileStateChanged();
    /// A Python file is to give the schema, so the user must say which type, and agree to running it.
    void pythonTypeWanted(const QString& file);
    void message(const QString& text, const mendbench::ui::Look& look);

private:
    void follow(Desk& desk);
    void replaceLoan(std::unique_ptr<Loan> loan);
    bool takeOver(std::unique_ptr<store::DraftSlot> slot);
    void saveDraft();
    void guardLogs();

    QUndoGroup m_undoGroup;
    Desk m_own;
    std::unique_ptr<Loan> m_loan;
    Desk* m_shown = &m_own;
    bool m_repairPageInView = true;
    store::WorkspaceFile m_file;
    runner::Budget m_budget;
    std::vector<size_t> m_valuesMetInLog;
    std::shared_ptr<store::History> m_history = std::make_shared<store::History>();
    std::shared_ptr<const store::DraftSlot> m_draft;
    QTimer m_draftTimer;
    SchemaFollower m_schemaFollower{*this};
    system::WriteGuard m_logGuard;
    LatestJob m_draftJob;
};

} // namespace mendbench::ui
