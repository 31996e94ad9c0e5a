#include "ui/logs/causes_panel.h"

#include "ui/common/widgets.h"
#include "ui/repair/diff_view.h"

#include <QDialog>
#include <QPushButton>
#include <QScrollBar>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

Look lookOfCure(logs::Cure cure)
{
    switch (cure) {
    case logs::Cure::Mending:
        return {CausesPanel::tr("Mends for free"), "mend", Tone::Valid};
    case logs::Cure::RaiseCap:
        return {CausesPanel::tr("Raise the token cap"), "cut", Tone::Accent};
    case logs::Cure::StopEcho:
    case logs::Cure::FixPrompt:
        return {CausesPanel::tr("Change the prompt"), "rename", Tone::Accent};
    case logs::Cure::AllowInSchema:
        return {CausesPanel::tr("Allow in the schema"), "settings", Tone::Accent};
    case logs::Cure::NeedsInput:
        return {CausesPanel::tr("Needs the input"), "warning", Tone::Shape};
    default:
        return {CausesPanel::tr("Needs a model"), "run", Tone::Muted};
    }
}

} // namespace

CausesPanel::CausesPanel(Session& session, LogController& controller)
    : m_session(session)
    , m_controller(controller)
    , m_list(
          listView(tr("Causes of failure"), "causes", {tr("Records"), tr("Cause"), tr("Cheapest cure"), tr("Such as")}))
    , m_advice(named(note(), tr("Advice"), "advice"))
    , m_allow(button(tr("Allow…"), "previewLoosening"))
{
    m_list->setUniformRowHeights(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_allow->setToolTip(tr("Preview the change to the schema that lets these records pass"));
    QBoxLayout* advice = row({{m_advice, 1}, m_allow});
    advice->setContentsMargins(gap, 0, tightGap, tightGap);
    setLayout(column({{m_list, 1}, advice}, tightGap));
    const auto choose = [this](QTreeWidgetItem* item, bool mayUndo) {
        logs::Query query = m_controller.query();
        const logs::Cause cause = m_listed[m_list->indexOfTopLevelItem(item)]->cause;
        query.cause = mayUndo && query.cause == cause ? std::nullopt : std::optional(cause);
        m_controller.setQuery(query);
    };
    connect(m_list, &QTreeWidget::itemClicked, this, [choose](QTreeWidgetItem* item) { choose(item, true); });
    connect(m_list, &QTreeWidget::itemActivated, this, [choose](QTreeWidgetItem* item) { choose(item, false); });
    connect(m_allow, &QPushButton::clicked, this, &CausesPanel::previewLoosening);
}

const logs::Advice* CausesPanel::current() const
{
    const auto chosen = std::ranges::find(m_listed, m_controller.query().cause, &logs::Advice::cause);
    return chosen != m_listed.end() ? *chosen : m_listed.empty() ? nullptr : m_listed[0];
}

void CausesPanel::refresh()
{
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->clear();
    m_listed.clear();
    m_view = m_controller.view();
    if (!m_view)
        return;
    const auto countOf = [this](const logs::Advice* advice) {
        return m_view->causeCounts[static_cast<size_t>(advice->cause)];
    };
    for (const logs::Advice& advice : m_view->advice) {
        if (countOf(&advice) > 0)
            m_listed.push_back(&advice);
    }
    std::ranges::stable_sort(m_listed, std::greater(), countOf);
    for (const logs::Advice* advice : m_listed) {
        QStringList examples;
        for (const auto& [fault, id] : advice->examples)
            examples << oneLine(fault);
        const Look look = lookOfCure(advice->cure);
        QTreeWidgetItem* item = addRow(m_list, {number(countOf(advice)), sentence(toQString(causeName(advice->cause))),
                                                look.name, examples.join(", ")});
        item->setToolTip(1, plainTooltip(item->text(1)));
        item->setIcon(2, look.icon());
        item->setToolTip(2, plainTooltip(toQString(advice->text)));
        if (m_controller.query().cause == advice->cause)
            m_list->setCurrentItem(item);
        QFont font = m_list->font();
        font.setBold(advice == current()); // its advice stands below
        item->setFont(1, font);
    }
    setEmptyHint(m_list, m_view->index->progress < 1 ? tr("Causes follow once the whole log is read.")
                                                     : tr("No record fails."));
    fitColumns(m_list, 36);
    // The cure must stay in view, so in a narrow list the cause gives way.
    const int room = m_list->viewport()->width() - m_list->columnWidth(0) - m_list->columnWidth(2);
    if (m_list->isVisible() && room < m_list->columnWidth(1))
        m_list->setColumnWidth(1, std::max(room, m_list->columnWidth(2)));
    m_list->verticalScrollBar()->setValue(scrolled);
    const logs::Advice* advice = current();
    m_advice->setText(advice ? toQString(advice->text) : QString());
    m_advice->setVisible(advice != nullptr);
    m_allow->setVisible(advice && advice->loosening);
}

void CausesPanel::previewLoosening()
{
    const logs::Advice* advice = current();
    if (!advice || !advice->loosening)
        return;
    const schema::Loosening loosening = *advice->loosening;
    auto* dialog = new QDialog(this);
    auto* diff = new DiffView(m_session.reporter());
    diff->compare(m_view->index->recipe->schema, loosening.text);
    QPushButton* cancel = button(tr("Cancel"), "cancel");
    QPushButton* apply = primaryButton(tr("Change the schema"), "applyLoosening");
    apply->setDefault(true);
    connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    connect(apply, &QPushButton::clicked, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this, [this, loosening] {
        logs::Query query = m_controller.query();
        query.cause.reset();
        m_controller.setQuery(query);
        m_session.own().edit(tr("Allow in the Schema"),
                             [&](store::Workspace& workspace) { workspace.recipe.schema = loosening.text; });
    });
    fillDialog(dialog, tr("Allow in the Schema"),
               column({note(tr("%1. The log is then judged again, and Undo takes the change back.")
                                .arg(toQString(loosening.label))),
                       {diff, 1},
                       row({{}, cancel, apply})}),
               {720, 480});
    opened(dialog);
}

} // namespace mendbench::ui
