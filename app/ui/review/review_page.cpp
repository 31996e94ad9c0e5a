#include "ui/review/review_page.h"

#include "runner/parallel.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/review/proposal_view.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

using namespace repair;

constexpr size_t mostProposals = 20'000;

size_t countOf(const std::array<size_t, 4>& rulings, Ruling ruling)
{
    return rulings[static_cast<size_t>(ruling)];
}

Look lookOfRuling(Ruling ruling)
{
    switch (ruling) {
    case Ruling::Accepted:
        return {ReviewPage::tr("Accepted"), "valid", Tone::Valid};
    case Ruling::Corrected:
        return {ReviewPage::tr("Corrected"), "rename", Tone::Accent};
    case Ruling::Rejected:
        return {ReviewPage::tr("Rejected"), "failed", Tone::Syntax};
    default:
        return {ReviewPage::tr("Open"), "review", Tone::Review};
    }
}

std::vector<ReviewItem> itemsOf(const ReviewSource& source, const std::stop_token& stop)
{
    std::vector<Proposal> proposals;
    std::atomic<bool> isFull = false;
    auto numbers = runner::countTo(source.count);
    runner::forEachInOrder(
        runner::coreCount(), 1000, stop, [&] { return isFull ? std::nullopt : numbers(); },
        [&] { return source.proposalAt; },
        [&](std::optional<Proposal> proposal) {
            if (proposal && !isFull)
                proposals.push_back(std::move(*proposal));
            isFull = proposals.size() == mostProposals;
        });
    return groupAlike(std::move(proposals));
}

} // namespace

ReviewPage::ReviewPage(Session& session)
    : m_session(session)
    , m_stack(new QStackedWidget)
    , m_progress(progressBar())
    , m_title(named(clippedLabel("heading"), tr("Progress"), "reviewTitle"))
    , m_list(listView(tr("Review queue"), "reviewQueue", {tr("Cases"), tr("Change")}))
    , m_caseTitle(named(clippedLabel(""), tr("Case"), "reviewCase"))
    , m_previous(iconButton(tr("Previous case (Left)"), "previousCase", "previous"))
    , m_next(iconButton(tr("Next case (Right)"), "nextCase", "next"))
    , m_view(new ProposalView)
    , m_fault(new Banner("correctionFault"))
    , m_note(lineEdit(tr("Note"), "reviewNote", tr("Note (N)")))
    , m_always(button(tr("Always (W)"), "teach", "taught"))
    , m_saveOne(button(tr("Save for this case"), "saveOneCorrection"))
    , m_saveAll(primaryButton({}, "saveCorrection"))
    , m_loading([this](const QString& problem) {
        m_progress->hide();
        m_session.report(problem);
    })
{
    m_progress->setRange(0, 0);
    m_stack->addWidget(
        emptyState(tr("Nothing awaits review"),
                   tr("A repair that passes but cannot be proved ends in review. Press Review on a run, on the results "
                      "of repairing a log, on a comparison or on a test set, and decide each change here once."),
                   {}));
    m_stack->addWidget(buildQueue());
    setLayout(column({m_progress, {m_stack, 1}}, tightGap));
    layout()->setContentsMargins(gap, 0, 0, gap);
    setFocusProxy(m_list);

    connect(m_list, &QTreeWidget::currentItemChanged, this, [this] {
        if (currentRow(m_list) >= m_items.size())
            return;
        const auto open = std::ranges::find(item().proposals, Ruling::Open, [this](const Proposal& one) {
            return rulingOn(one, m_session.decisions());
        });
        m_case = open == item().proposals.end() ? 0 : open - item().proposals.begin();
        showItem();
    });
    connect(m_view, &ProposalView::outputEdited, this, &ReviewPage::refreshControls);
    connect(m_note, &QLineEdit::editingFinished, this, &ReviewPage::saveNote);
    connect(m_note, &QLineEdit::returnPressed, m_list, qOverload<>(&QWidget::setFocus));
    connect(&session.own(), &Desk::changed, this, [this](unsigned parts) {
        if ((parts & (Desk::Answers | Desk::Fixes)) != 0 && !isEmpty())
            refreshRows();
    });
}

QWidget* ReviewPage::buildQueue()
{
    const auto does = [this](QAbstractButton* control, const QString& tip, const std::function<void()>& action) {
        control->setToolTip(tip.isEmpty() ? control->toolTip() : tip);
        connect(control, &QAbstractButton::clicked, this, action);
        return control;
    };
    m_deciding =
        panel(row({does(primaryButton(tr("Accept (A)"), "accept"),
                        tr("Make these outputs their cases' expected answers. Shift+A: this case only."),
                        [this] { accept(Scope::Item); }),
                   does(m_always, {}, [this] { teach(); }),
                   does(button(tr("Reject (R)"), "reject"), tr("Turn these repairs down. Shift+R: this case only."),
                        [this] { reject(Scope::Item); }),
                   does(button(tr("Correct (C)"), "correct"), tr("Write the right answer by hand"),
                        [this] { startCorrecting(); }),
                   {m_note, 1},
                   does(button(tr("Next (J)"), "nextItem"), tr("Go to the next open item"), [this] { advance(); })}));
    m_correcting = panel(row({does(m_saveAll, {}, [this] { saveCorrection(Scope::Item); }),
                              does(m_saveOne, {}, [this] { saveCorrection(Scope::Case); }),
                              does(button(tr("Cancel (Esc)"), "cancelCorrection"), {}, [this] { stop(); }),
                              {}}));
    does(m_previous, {}, [this] { walkCases(-1); });
    does(m_next, {}, [this] { walkCases(1); });
    QAbstractButton* keep =
        does(button(tr("Add to test set…"), "reviewToSet", "tests"),
             tr("Add the accepted and corrected cases, with their answers"), [this] { emit addToSetWanted(); });
    m_list->setUniformRowHeights(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QLayout* detail =
        column({row({{m_caseTitle, 1}, m_previous, m_next}, 0), {m_view, 1}, m_fault, m_deciding, m_correcting});
    return panel(
        column({row({{m_title, 1}, keep}), {splitter(Qt::Horizontal, "review", {{m_list, 3}, {detail, 7}}), 1}}));
}

void ReviewPage::load(const ReviewSource& source)
{
    m_progress->show();
    m_loading.start([source](const LatestJob::Context& context) { return itemsOf(source, context.stop); },
                    [this, title = source.title](std::vector<ReviewItem> items) {
                        m_progress->hide();
                        if (items.empty()) {
                            m_session.inform(tr("%1 has no repair that ends in review.").arg(title));
                            return emit abilitiesChanged();
                        }
                        m_list->clear();
                        m_source = title;
                        m_items = std::move(items);
                        m_rulings.clear();
                        for (const ReviewItem& each : m_items)
                            addRow(m_list, {number(std::ssize(each.proposals)) + " ×", oneLine(each.title)});
                        m_stack->setCurrentIndex(1);
                        refreshRows();
                        fitColumns(m_list);
                        const auto open = std::ranges::find_if(
                            m_rulings, [](const auto& counts) { return countOf(counts, Ruling::Open) > 0; });
                        m_list->setCurrentItem(m_list->topLevelItem(
                            open == m_rulings.end() ? 0 : static_cast<int>(open - m_rulings.begin())));
                        if (isVisible())
                            m_list->setFocus();
                    });
    emit abilitiesChanged();
}

void ReviewPage::stop()
{
    m_loading.cancel();
    m_progress->hide();
    if (!isEmpty()) {
        showItem();
        m_list->setFocus();
    }
    emit abilitiesChanged();
}

const ReviewItem& ReviewPage::item() const
{
    return m_items[std::min(currentRow(m_list), m_items.size() - 1)];
}

std::span<const Proposal> ReviewPage::proposalsIn(Scope scope) const
{
    return scope == Scope::Item ? std::span(item().proposals) : std::span(&proposal(), 1);
}

std::vector<Proposal> ReviewPage::undecidedIn(Scope scope) const
{
    const std::span<const Proposal> all = proposalsIn(scope);
    std::vector<Proposal> open;
    std::ranges::copy_if(all, std::back_inserter(open),
                         [this](const Proposal& one) { return rulingOn(one, m_session.decisions()) == Ruling::Open; });
    return open.empty() ? std::vector(all.begin(), all.end()) : open;
}

std::vector<Case> ReviewPage::chosenCases() const
{
    std::vector<Case> cases;
    const auto add = [&](const Proposal& one) {
        cases.push_back(m_session.decisions().applied(one.subject));
        cases.back().schema = one.contract.schema->text();
    };
    for (const ReviewItem& each : m_items) {
        for (const Proposal& one : each.proposals) {
            if (const Ruling ruling = rulingOn(one, m_session.decisions());
                ruling == Ruling::Accepted || ruling == Ruling::Corrected)
                add(one);
        }
    }
    if (cases.empty() && !isEmpty())
        std::ranges::for_each(item().proposals, add);
    return cases;
}

void ReviewPage::accept(Scope scope)
{
    m_session.decide(tr("Accept"), accepted(undecidedIn(scope), m_session.decisions()));
    decided(scope);
}

void ReviewPage::reject(Scope scope)
{
    m_session.decide(tr("Reject"), rejected(undecidedIn(scope), m_session.decisions()));
    decided(scope);
}

void ReviewPage::teach()
{
    const std::vector<TaughtFix> lessons = m_lessons;
    const Decisions& earlier = m_session.decisions();
    std::vector<Proposal> open = undecidedIn(Scope::Item);
    // Teaching what was decided already must not overturn the exceptions to it.
    if (rulingOn(proposal(), earlier) != Ruling::Rejected)
        std::erase_if(open, [&](const Proposal& one) { return rulingOn(one, earlier) != Ruling::Open; });
    const Decisions::ByCase changed = rulingOn(proposal(), earlier) == Ruling::Corrected
                                          ? corrected(proposal(), earlier.find(proposal().key)->expected, open, earlier)
                                          : accepted(open, earlier);
    Decisions later = earlier;
    later.set(changed);
    if (const std::string objection = objectionTo(lessons, m_items, later, m_session.own().workspace().recipe.fixes);
        !objection.empty())
        return m_fault->setMessage(tr("This does not always hold: %1.").arg(oneLine(objection)), Banner::problem());
    m_session.decide(tr("Teach a Fix"), changed, lessons);
    decided(Scope::Item);
}

void ReviewPage::startCorrecting()
{
    m_isCorrecting = true;
    m_view->setCorrecting(true);
    refreshControls();
}

void ReviewPage::saveCorrection(Scope scope)
{
    const std::string answer = m_view->outputText();
    if (!m_isCorrecting || !schema::judge(answer, proposal().contract).valid())
        return;
    m_session.decide(tr("Correct"), corrected(proposal(), answer, undecidedIn(scope), m_session.decisions()));
    stop();
    // A correction that could be taught stays on show for that.
    if (m_lessons.empty() || scope == Scope::Case || countOf(m_rulings[currentRow(m_list)], Ruling::Open) > 0)
        decided(scope);
}

void ReviewPage::decided(Scope scope)
{
    const auto isOpen = [this](const Proposal& one) { return rulingOn(one, m_session.decisions()) == Ruling::Open; };
    const std::vector<Proposal>& proposals = item().proposals;
    auto open = std::find_if(proposals.begin() + (scope == Scope::Case ? m_case : 0), proposals.end(), isOpen);
    open = open == proposals.end() ? std::ranges::find_if(proposals, isOpen) : open;
    m_list->setFocus();
    if (open == proposals.end())
        return advance();
    m_case = open - proposals.begin();
    showItem();
}

void ReviewPage::editNote()
{
    m_note->setFocus();
    m_note->selectAll();
}

void ReviewPage::saveNote()
{
    if (!m_note->isModified())
        return;
    m_note->setModified(false);
    m_session.decide(tr("Note"),
                     noted(item().proposals, m_note->text().trimmed().toStdString(), m_session.decisions()));
}

void ReviewPage::advance()
{
    for (size_t step = 1; step < m_items.size(); ++step) {
        if (const size_t row = (currentRow(m_list) + step) % m_items.size(); countOf(m_rulings[row], Ruling::Open) > 0)
            return m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(row)));
    }
}

void ReviewPage::walkCases(int direction)
{
    const size_t count = item().proposals.size();
    m_case = (m_case + (direction > 0 ? 1 : count - 1)) % count;
    showItem();
}

void ReviewPage::refreshRows()
{
    size_t cases = 0;
    size_t open = 0;
    std::optional<size_t> reopened;
    const bool isFirst = m_rulings.empty();
    m_rulings.resize(m_items.size());
    for (size_t row = 0; row < m_items.size(); ++row) {
        const auto counts = rulingsOn(m_items[row], m_session.decisions());
        const auto before = std::exchange(m_rulings[row], counts);
        cases += m_items[row].proposals.size();
        open += countOf(counts, Ruling::Open);
        if (before == counts)
            continue;
        if (!isFirst && countOf(counts, Ruling::Open) > countOf(before, Ruling::Open))
            reopened = row;
        const auto commonest = static_cast<Ruling>(std::ranges::max_element(counts) - counts.begin());
        const Look look = lookOfRuling(countOf(counts, Ruling::Open) > 0 ? Ruling::Open : commonest);
        QTreeWidgetItem* listed = m_list->topLevelItem(static_cast<int>(row));
        listed->setIcon(0, look.icon());
        listed->setToolTip(0, look.name);
    }
    m_title->setText(QStringList{m_source,
                                 plural(static_cast<qint64>(cases), tr("%1 case"),
                                        cases < mostProposals ? tr("%1 cases") : tr("the first %1 cases")) +
                                     plural(std::ssize(m_items), tr(" in %1 item"), tr(" in %1 items")),
                                 open > 0 ? tr("%1 open").arg(number(static_cast<qint64>(open))) : tr("all decided")}
                         .join(" · "));
    // Undoing a decision shows what it was about.
    if (reopened)
        m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(*reopened)));
    if (!isFirst)
        showItem();
}

void ReviewPage::showItem()
{
    m_isCorrecting = false;
    const Proposal& shown = proposal();
    const Decisions& decisions = m_session.decisions();
    const Ruling ruling = rulingOn(shown, decisions);
    const Decision* decision = decisions.find(shown.key);
    const std::vector<TaughtFix>& known = m_session.own().workspace().recipe.fixes;
    m_lessons = lessonsOf(shown, decisions, known);
    m_view->setCorrecting(false);
    m_view->showProposal(shown, ruling == Ruling::Corrected ? decision->expected : "");
    m_note->setText(decision ? toQString(decision->note) : QString());

    const size_t count = item().proposals.size();
    QStringList parts{
        count > 1 ? tr("Case %1 of %2").arg(m_case + 1).arg(number(static_cast<qint64>(count))) : QString(),
        oneLine(shown.subject.id, 60), ruling == Ruling::Open ? QString() : lookOfRuling(ruling).name.toLower(),
        isTaught(m_lessons, known) ? tr("taught") : QString()};
    if (!json::isBlank(shown.subject.expected) && ruling == Ruling::Open) {
        const auto differences = differencesFrom(shown.subject.expected, json::Document(shown.output).root(),
                                                 m_session.own().recipe()->ignored);
        parts << (differences.empty()
                      ? tr("matches its expected answer")
                      : tr("differs from its expected answer: %1").arg(oneLine(differences[0].describe())));
    }
    parts.removeAll(QString());
    m_caseTitle->setText(parts.join(" · "));
    m_previous->setVisible(count > 1);
    m_next->setVisible(count > 1);
    refreshControls();
}

void ReviewPage::refreshControls()
{
    const size_t count = item().proposals.size();
    m_deciding->setVisible(!m_isCorrecting);
    m_correcting->setVisible(m_isCorrecting);
    m_always->setEnabled(canTeach());
    m_always->setToolTip(
        m_lessons.empty()
            ? tr("A taught fix replaces a value at fault, or a key's name. This repair does something else.")
            : plainTooltip(
                  tr("Accept, and from now on change %1 with no call").arg(toQString(m_lessons[0].describe()))));
    const schema::Judgement judgement =
        m_isCorrecting ? schema::judge(m_view->outputText(), proposal().contract) : schema::Judgement();
    m_fault->setMessage(judgement.valid() ? QString() : sentence(oneLine(judgement.headline())), Banner::problem());
    const bool isForAll =
        m_isCorrecting && count > 1 && (!judgement.valid() || carriesOver(proposal(), m_view->outputText()));
    m_saveAll->setText(isForAll ? tr("Save for all alike (Ctrl+Enter)") : tr("Save for this case (Ctrl+Enter)"));
    m_saveAll->setEnabled(judgement.valid());
    m_saveOne->setEnabled(judgement.valid());
    m_saveOne->setVisible(isForAll);
    emit abilitiesChanged();
}

} // namespace mendbench::ui
