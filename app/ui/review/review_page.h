#pragma once

#include "ui/common/page.h"
#include "ui/session/session.h"

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QStackedWidget;
class QToolButton;
class QTreeWidget;

namespace mendbench::ui {

class Banner;
class ProposalView;

/// The queue of repairs that need a person's word, with alike ones as one item. It is worked by keyboard.
class ReviewPage final : public Page {
    Q_OBJECT

public:
    /// A decision is for the whole item, or for the case on show.
    enum class Scope { Item, Case };

    explicit ReviewPage(Session& session);

    bool canRun() const override { return false; }
    bool canStop() const override { return m_isCorrecting || m_loading.running(); }
    void run() override {}
    void stop() override;
    /// Those that have been accepted or corrected or, if none has, the current item's.
    std::vector<repair::Case> chosenCases() const override;

    void load(const ReviewSource& source);
    bool isEmpty() const { return m_items.empty(); }
    /// Whether there is an item to decide, and its output is not being edited.
    bool canDecide() const { return !isEmpty() && !m_isCorrecting; }
    bool canTeach() const { return canDecide() && !m_lessons.empty(); }
    bool isCorrecting() const { return m_isCorrecting; }

    void accept(Scope scope);
    void reject(Scope scope);
    void teach();
    void startCorrecting();
    void saveCorrection(Scope scope);
    void editNote();
    /// Goes to the next item that is open.
    void advance();
    void walkCases(int direction);

private:
    QWidget* buildQueue();
    const repair::ReviewItem& item() const;
    const repair::Proposal& proposal() const { return item().proposals[m_case]; }
    std::span<const repair::Proposal> proposalsIn(Scope scope) const;
    /// For the whole item: those that are open or, if none is, all.
    std::vector<repair::Proposal> undecidedIn(Scope scope) const;
    void decided(Scope scope);
    void saveNote();
    void refreshRows();
    void showItem();
    void refreshControls();

    Session& m_session;
    QString m_source;
    std::vector<repair::ReviewItem> m_items;
    /// For each item, how many of its cases have each Ruling.
    std::vector<std::array<size_t, 4>> m_rulings;
    size_t m_case = 0;
    std::vector<repair::TaughtFix> m_lessons;
    bool m_isCorrecting = false;

    QStackedWidget* m_stack;
    QProgressBar* m_progress;
    QLabel* m_title;
    QTreeWidget* m_list;
    QLabel* m_caseTitle;
    QToolButton* m_previous;
    QToolButton* m_next;
    ProposalView* m_view;
    Banner* m_fault;
    QLineEdit* m_note;
    QWidget* m_deciding = nullptr;
    QWidget* m_correcting = nullptr;
    QPushButton* m_always;
    QPushButton* m_saveOne;
    QPushButton* m_saveAll;
    LatestJob m_loading;
};

} // namespace mendbench::ui
