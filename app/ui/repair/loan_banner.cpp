#include "ui/repair/loan_banner.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/session/session.h"

#include <QPushButton>

namespace mendbench::ui {

LoanBanner::LoanBanner(Session& session)
    : m_session(session)
    , m_banner(new Banner("loan"))
    , m_adopt(button(tr("Adopt recipe"), "adoptRecipe"))
    , m_back(button(tr("Back to my work"), "leaveLoan"))
{
    m_adopt->setToolTip(
        tr("Use this schema, rules, prompt and ceiling in your workspace, which is unchanged until then."));
    m_banner->addButton(m_adopt);
    m_banner->addButton(m_back);
    setLayout(column({m_banner}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(m_adopt, &QPushButton::clicked, this, [this] {
        m_session.loan()->adoptRecipe(m_session.own());
        m_session.inform(tr("Your workspace now has this recipe. To take that back, go back to your work and undo."));
        refresh();
    });
    connect(m_back, &QPushButton::clicked, this, [this] { leaveLoan(m_session, this); });
    connect(&session, &Session::loanChanged, this, &LoanBanner::refresh);
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & ~(Desk::Output | Desk::Input)) != 0)
            refresh();
    });
    refresh();
}

void LoanBanner::setAbout(const QString& text, const Look& look)
{
    m_banner->setMessage(text, look);
}

void LoanBanner::setPresenting(bool presenting)
{
    m_presenting = presenting;
    refresh();
}

void LoanBanner::refresh()
{
    const Loan* loan = m_session.loan();
    setHidden(!loan);
    m_adopt->setVisible(loan && !m_presenting && loan->recipeDiffersFrom(m_session.own()));
    m_back->setVisible(!m_presenting);
}

bool leaveLoan(Session& session, QWidget* parent)
{
    if (session.loan() && session.loan()->hasEdits()) {
        const int choice =
            askChoice(parent,
                      LoanBanner::tr("You edited what is on loan on the Repair page. Keeping the edits adopts an "
                                     "edited recipe, and adds an edited output to your kept outputs."),
                      {LoanBanner::tr("Keep Edits"), LoanBanner::tr("Discard")});
        if (choice == 0 && session.loan())
            session.loan()->keepEdits(session.own());
        else if (choice != 1)
            return false;
    }
    session.endLoan();
    return true;
}

} // namespace mendbench::ui
