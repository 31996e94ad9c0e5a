#include "ui/side/pinned_cases.h"

#include "ui/common/widgets.h"

#include <QPushButton>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {

PinnedCases::PinnedCases(Session& session, Models& models)
    : m_session(session)
    , m_models(models)
    , m_trial(session, models)
    , m_list(listView(tr("Pinned cases"), "pinnedCases", {},
                      tr("Pin a few cases from any page, and try each edit of the prompt on them here.")))
    , m_status(named(note(), tr("Result"), "pinnedStatus"))
    , m_reply(named(note(), tr("Reply"), "pinnedReply"))
    , m_unpin(iconButton(tr("Unpin this case"), "unpin", "remove"))
    , m_try(button({}, "tryPrompt"))
{
    QToolButton* pin = iconButton(tr("Pin the page's selected cases (Ctrl+Shift+D)"), "pin", "pin");
    m_list->setColumnCount(2);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_try->setToolTip(tr("Run the pinned cases with this prompt and the toolbar's model (Ctrl+Enter)"));
    setLayout(column({{m_list, 1}, m_reply, row({pin, m_unpin, {m_status, 1}, m_try}, 2)}, tightGap));
    layout()->setContentsMargins(0, tightGap, 0, 0);

    connect(pin, &QToolButton::clicked, this, &PinnedCases::pinWanted);
    connect(m_unpin, &QToolButton::clicked, this, [this] {
        m_session.own().edit(tr("Unpin Case"), [this](store::Workspace& workspace) {
            if (const size_t number = currentRow(m_list); number < workspace.pinnedCases.size())
                workspace.pinnedCases.erase(workspace.pinnedCases.begin() + static_cast<ptrdiff_t>(number));
        });
    });
    connect(m_try, &QPushButton::clicked, this, [this] { m_trial.isRunning() ? m_trial.stop() : tryPrompt(); });
    connect(m_list, &QTreeWidget::currentItemChanged, this, &PinnedCases::showReply);
    connect(&m_trial, &Trial::changed, this, &PinnedCases::refresh);
    connect(&session, &Session::testSetsChanged, this, &PinnedCases::refresh);
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & Session::Prompts) != 0)
            refresh();
    });
    refresh();
}

void PinnedCases::tryPrompt()
{
    if (!m_models.chosen())
        return m_session.inform(tr("Choose a model in the toolbar first."));
    if (pinned().empty() || m_trial.isRunning())
        return;
    // Each try is held against the one before it.
    const auto& last = m_trial.result();
    compare::Baseline baseline(last ? compare::Baseline::textOf(last->report.checks) : "");
    std::vector<repair::Case> cases = m_tried = pinned();
    for (repair::Case& subject : cases)
        subject.expected = m_session.decisions().expectedOf(subject);
    m_trial.start(tr("Pinned cases").toStdString(), std::move(cases), m_session.recipe().prompt, std::move(baseline));
}

void PinnedCases::refresh()
{
    if (m_tried != pinned() ||
        (m_trial.result() && !m_trial.isRunning() && m_trial.result()->report.checks.size() != m_tried.size()))
        m_trial.clear();
    const auto& result = m_trial.result();
    const bool isStale =
        result && result->comparison.plan().variants[0].recipe->prompt.text != m_session.recipe().prompt.text;
    const int current = std::max(m_list->indexOfTopLevelItem(m_list->currentItem()), 0);
    m_list->clear();
    for (size_t number = 0; number < pinned().size(); ++number) {
        const compare::CaseCheck* check = result ? &result->report.checks[number] : nullptr;
        const Look look = check ? lookOf(check->now.outcome, check->now.right) : Look{tr("not tried"), "pending"};
        const bool moved = check && check->before && check->trend() != compare::Trend::Same;
        addRow(m_list,
               {oneLine(pinned()[number].id),
                look.name + (moved ? " · " + toQString(trendName(check->trend())) : QString())},
               icon(look.iconName, isStale ? Tone::Muted : look.tone));
    }
    fitColumns(m_list, 16);
    m_list->setCurrentItem(m_list->topLevelItem(std::min(current, m_list->topLevelItemCount() - 1)));
    const auto passing =
        result ? std::ranges::count_if(result->report.checks, &compare::CaseEnding::passes, &compare::CaseCheck::now)
               : 0;
    m_status->setText(m_trial.isRunning() ? tr("Running…")
                      : isStale           ? tr("The prompt has changed")
                      : result            ? tr("%1 of %2 pass").arg(passing).arg(pinned().size())
                                          : QString());
    m_try->setText(m_trial.isRunning() ? tr("Stop") : tr("Try"));
    m_try->setEnabled(!pinned().empty());
    m_unpin->setEnabled(!pinned().empty());
    showReply();
}

void PinnedCases::showReply()
{
    const auto& result = m_trial.result();
    QStringList lines;
    if (const size_t number = currentRow(m_list); result && number < result->report.checks.size()) {
        if (const auto& turns = result->comparison.cell(number)->turns; !turns.empty())
            lines << tr("Reply: %1").arg(oneLine(turns.back().reply.text, 100).simplified());
        if (const std::string& reason = result->report.checks[number].now.reason; !reason.empty())
            lines << sentence(oneLine(reason, 100));
    }
    m_reply->setText(lines.join('\n'));
    m_reply->setVisible(!lines.isEmpty());
}

} // namespace mendbench::ui
