#include "ui/side/rules_tab.h"

#include "rules/rules.h"
#include "ui/common/banner.h"
#include "ui/common/widgets.h"
#include "ui/editor/code_editor.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {

using store::Workspace;

RulesTab::RulesTab(Session& session, RunController& controller)
    : m_session(session)
    , m_controller(controller)
    , m_list(listView(
          tr("Rules"), "rules", {tr("Rule"), tr("Values met")},
          tr("A rule checks what a schema cannot, such as that the lines add up to the total. Add one below.")))
    , m_remove(iconButton(tr("Remove"), "removeRule", "remove"))
    , m_place(lineEdit(tr("Place"), "rulePlace", tr("the whole output, or a path such as /lines/*")))
    , m_expression(new CodeEditor(tr("Expression"), "ruleExpression", Language::Plain))
    , m_message(lineEdit(tr("Message"), "ruleMessage", tr("what to tell the model")))
    , m_fault(new Banner("ruleFault"))
{
    QToolButton* add = iconButton(tr("Add rule"), "addRule", "add");
    for (QToolButton* action : {add, m_remove})
        action->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setFocusProxy(m_list);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_expression->setPlaceholderText("end >= start");
    m_form = panel(
        column({label(tr("Place")),
                m_place,
                label(tr("Must be true (JavaScript)")),
                {m_expression, 1},
                note(tr(R"(Keys are variables, as are value, parent and root. sum(lines, "price") adds up a list.)")),
                label(tr("Message")),
                m_message},
               tightGap));
    setLayout(column({{m_list, 2}, row({add, m_remove, {}}, 2), {m_form, 3}, m_fault}, tightGap));
    layout()->setContentsMargins(0, tightGap, 0, 0);

    connect(add, &QToolButton::clicked, this, [this] {
        m_session.edit(tr("Add Rule"), [](Workspace& workspace) { workspace.recipe.rules.emplace_back(); });
        m_list->setCurrentItem(m_list->topLevelItem(m_list->topLevelItemCount() - 1));
        m_expression->setFocus();
    });
    connect(m_remove, &QToolButton::clicked, this, [this] {
        m_session.edit(tr("Remove Rule"), [this](Workspace& workspace) {
            workspace.recipe.rules.erase(workspace.recipe.rules.begin() + *chosen());
        });
    });
    connect(m_place, &QLineEdit::textEdited, this, &RulesTab::changeRule);
    connect(m_message, &QLineEdit::textEdited, this, &RulesTab::changeRule);
    connect(m_expression, &CodeEditor::edited, this, &RulesTab::changeRule);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &RulesTab::showRule);
    connect(&controller, &RunController::analysed, this, &RulesTab::refresh);
    connect(&session, &Session::valuesMetChanged, this, &RulesTab::refresh);
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & (Session::Rules | Session::Schema)) != 0)
            refresh();
    });
    refresh();
}

std::optional<size_t> RulesTab::chosen() const
{
    const size_t index = currentRow(m_list);
    return index < m_session.recipe().rules.size() ? std::optional(index) : std::nullopt;
}

std::string RulesTab::faultOf(size_t rule) const
{
    if (m_session.workspace().withheld.rules)
        return "it does not run until you trust this workspace";
    if (std::string error = rules::faultIn(m_session.recipe().rules[rule], *m_session.contract().schema);
        !error.empty())
        return error;
    const std::string& error = m_controller.analysis()->last().judgement.error;
    return m_controller.isFresh() && &m_session.shown() == &m_session.repairDesk() && rules::blamedRule(error) == rule
               ? error
               : "";
}

void RulesTab::refresh()
{
    const auto& rules = m_session.recipe().rules;
    const std::vector<size_t>& met = m_session.isRepairPageInView()
                                         ? m_controller.analysis()->last().judgement.valuesMet
                                         : m_session.valuesMetInLog();
    const int current = std::max(m_list->indexOfTopLevelItem(m_list->currentItem()), 0);
    {
        const QSignalBlocker blocker(m_list);
        m_list->clear();
        for (size_t i = 0; i < rules.size(); ++i) {
            const QString text = oneLine(rules[i].message.empty() ? rules[i].expression : rules[i].message);
            const bool counted = i < met.size() && !json::isBlank(rules[i].expression);
            const Look look = !faultOf(i).empty()      ? Banner::problem()
                              : counted && met[i] == 0 ? Banner::caution()
                                                       : lookOf(schema::Verdict::Semantic);
            addRow(m_list, {text.isEmpty() ? tr("New rule") : text, counted ? number(met[i]) : "–"}, look.icon());
        }
        m_list->setCurrentItem(m_list->topLevelItem(std::min(current, m_list->topLevelItemCount() - 1)));
    }
    showRule();
}

void RulesTab::showRule()
{
    const auto index = chosen();
    m_form->setVisible(index.has_value());
    m_remove->setEnabled(index.has_value());
    m_fault->setMessage(index ? sentence(toQString(faultOf(*index))) : QString(), Banner::problem());
    if (!index)
        return;
    const repair::Rule& rule = m_session.recipe().rules[*index];
    m_expression->setText(rule.expression);
    for (const auto& [input, text] :
         {std::pair(m_place, toQString(rule.place)), std::pair(m_message, toQString(rule.message))}) {
        if (input->text() != text)
            input->setText(text);
    }
}

void RulesTab::changeRule()
{
    const repair::Rule rule{m_place->text().toStdString(), m_expression->text(), m_message->text().toStdString()};
    m_session.edit(tr("Edit Rule"), [&](Workspace& workspace) { workspace.recipe.rules[*chosen()] = rule; }, "rule");
}

} // namespace mendbench::ui
