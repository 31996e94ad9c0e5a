#include "ui/repair/problems_panel.h"

#include "ui/common/widgets.h"
#include "ui/repair/step_strip.h"

#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace mendbench::ui {

using schema::Verdict;

namespace {

/// Makes a row as tall as its wrapped text.
class WrappingDelegate final : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeWidget* list)
        : QStyledItemDelegate(list)
        , m_list(list)
    {
        connect(list->header(), &QHeaderView::sectionResized, this, [this] { emit sizeHintChanged({}); });
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect room(0, 0, m_list->columnWidth(0) - 2 * wideGap - tightGap, 0);
        return {0, option.fontMetrics
                           .boundingRect(room, m_list->wordWrap() ? Qt::TextWordWrap : Qt::TextSingleLine,
                                         index.data().toString())
                           .height() +
                       gap};
    }

private:
    QTreeWidget* m_list;
};

} // namespace

ProblemsPanel::ProblemsPanel(const QString& name)
    : m_layers(new StepStrip(tr("Layers"), name + "Layers", false))
    , m_list(listView(tr("Problems"), name))
{
    m_list->setItemDelegate(new WrappingDelegate(m_list));
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    hugRows(m_list);
    setLayout(column({m_layers, {m_list, 1}}, tightGap));
    layout()->setSizeConstraint(QLayout::SetMaximumSize);
    const auto choose = [this] {
        const size_t index = currentRow(m_list);
        if (index < m_spans.size() && !m_list->selectedItems().isEmpty())
            emit spanChosen(m_spans[index]);
        emit choiceChanged();
    };
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, choose);
    connect(m_list, &QTreeWidget::itemClicked, this, choose);
    show(nullptr);
}

void ProblemsPanel::show(const schema::Judgement* judgement, const std::string& declined)
{
    const Verdict verdict = judgement ? judgement->verdict : Verdict::Error;
    std::vector<StepStrip::Chip> chips;
    for (const Verdict layer : {Verdict::Syntax, Verdict::Shape, Verdict::Semantic}) {
        const Look look = lookOf(layer);
        const bool passed = verdict == Verdict::Valid || (isFailure(verdict) && layer < verdict);
        const QString question = layer == Verdict::Syntax  ? tr("Is it JSON?")
                                 : layer == Verdict::Shape ? tr("Are the right keys and containers there?")
                                                           : tr("Do the values obey the rules?");
        const Look state = passed ? Look{tr("passed"), "valid", Tone::Valid}
                                  : Look{layer == verdict ? tr("failed") : tr("not reached"), look.iconName, look.tone};
        chips.push_back({look.name, state, !passed && layer != verdict, question + ' ' + sentence(state.name) + '.'});
    }
    m_layers->setChips(std::move(chips));

    const QSignalBlocker blocker(m_list);
    m_list->clear();
    m_spans.clear();
    m_problems = judgement ? judgement->problems.size() : 0;
    setEmptyHint(m_list,
                 judgement ? tr("No problems. This output passes all three layers.") : tr("Problems are listed here."));
    if (!judgement)
        return;
    const QIcon mark = lookOf(verdict).icon();
    // Wrapping costs a layout for each row, so a long list goes without.
    m_list->setUniformRowHeights(m_problems > 30);
    m_list->setWordWrap(m_problems <= 30);
    for (const schema::Problem& problem : judgement->problems) {
        addRow(m_list, {toQString(problem.message)}, mark);
        m_spans.push_back(problem.span);
    }
    if (!judgement->hints.empty()) {
        addRow(m_list,
               {tr(R"(Hint: an escape such as \f in \frac reads as a control character. A backslash is written \\.)")},
               icon("info", Tone::Accent));
        m_spans.push_back(judgement->hints[0]);
    }
    if (judgement->problemCount > m_problems)
        addRow(m_list,
               {tr("The first %1 of %2 problems are listed.").arg(number(m_problems), number(judgement->problemCount))},
               icon("info", Tone::Muted));
    if (verdict == Verdict::Error)
        addRow(m_list, {tr("Not judged: %1").arg(toQString(judgement->error))}, mark);
    if (verdict == Verdict::Text)
        addRow(m_list, {tr("A plain chat turn: no JSON was asked for, and it holds none.")}, mark);
    if (!declined.empty())
        addRow(m_list, {tr("Not mended locally, since that would be a guess: %1").arg(toQString(declined))},
               icon("info", Tone::Muted));
}

void ProblemsPanel::walk(int direction)
{
    const auto count = static_cast<int>(m_spans.size());
    if (count == 0)
        return;
    const int current = m_list->indexOfTopLevelItem(m_list->selectedItems().value(0));
    m_list->clearSelection();
    m_list->setCurrentItem(
        m_list->topLevelItem(current < 0 && direction < 0 ? count - 1 : (current + count + direction) % count));
}

std::optional<size_t> ProblemsPanel::chosen() const
{
    const auto index = static_cast<size_t>(m_list->indexOfTopLevelItem(m_list->selectedItems().value(0)));
    return index < m_problems ? std::optional(index) : std::nullopt;
}

} // namespace mendbench::ui
