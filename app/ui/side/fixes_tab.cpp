#include "ui/side/fixes_tab.h"

#include "ui/common/banner.h"
#include "ui/common/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QToolButton>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

using store::Workspace;

/// Whatever is not JSON is taken as text, so that quotes can be left off.
std::string jsonOf(const QLineEdit* field, bool isKey)
{
    const std::string text = field->text().trimmed().toStdString();
    const json::Document document(text);
    if (document.ok() && (!isKey || document.root().isString()))
        return compact(document.root());
    return text.empty() || json::isOneOf(text[0], "\"[{") ? text : json::quote(text);
}

} // namespace

FixesTab::FixesTab(Session& session)
    : m_session(session)
    , m_list(listView(tr("Taught fixes"), "taughtFixes", {},
                      tr("A taught fix replaces a value at fault, or a key's name, with no call. Press Always on the "
                         "Review page, or add one below.")))
    , m_remove(iconButton(tr("Remove"), "removeFix", "remove"))
    , m_kind(comboBox(tr("Kind"), "fixKind", {tr("A value"), tr("A key's name")}))
    , m_place(lineEdit(tr("Place"), "fixPlace"))
    , m_from(lineEdit(tr("From"), "fixFrom", R"("urgent")"))
    , m_to(lineEdit(tr("To"), "fixTo", R"("bug")"))
    , m_fault(new Banner("fixFault"))
    , m_ignored(lineEdit(tr("Fields left out"), "ignoredFields", "/summary, /lines/*/note"))
{
    QToolButton* add = iconButton(tr("Add fix"), "addFix", "add");
    for (QToolButton* action : {add, m_remove})
        action->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* form = new QFormLayout;
    for (QWidget* field : std::initializer_list<QWidget*>{m_kind, m_place, m_from, m_to})
        form->addRow(field->accessibleName(), field);
    m_form = panel(form);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(m_list);
    setLayout(column({column({{m_list, 1}, row({add, m_remove, {}}, 2), m_form, m_fault}, tightGap),
                      column({note(tr("Not compared with expected answers")), m_ignored}, tightGap)},
                     wideGap));
    static_cast<QBoxLayout*>(layout())->setStretch(0, 1);
    layout()->setContentsMargins(0, tightGap, 0, 0);

    connect(add, &QToolButton::clicked, this, [this] {
        if (m_list->topLevelItemCount() == std::ssize(m_session.recipe().fixes))
            addRow(m_list, {tr("New fix")}, icon("pending", Tone::Muted));
        m_list->setCurrentItem(m_list->topLevelItem(m_list->topLevelItemCount() - 1));
        m_place->setFocus();
    });
    connect(m_remove, &QToolButton::clicked, this, [this] {
        m_session.edit(tr("Remove Fix"), [this](Workspace& workspace) {
            if (const size_t number = currentRow(m_list); number < workspace.recipe.fixes.size())
                workspace.recipe.fixes.erase(workspace.recipe.fixes.begin() + static_cast<ptrdiff_t>(number));
        });
        refresh();
    });
    for (QLineEdit* field : {m_place, m_from, m_to})
        connect(field, &QLineEdit::textEdited, this, &FixesTab::changeFix);
    connect(m_kind, &QComboBox::activated, this, &FixesTab::changeFix);
    connect(m_ignored, &QLineEdit::textEdited, this, &FixesTab::changeIgnored);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &FixesTab::showFix);
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & (Session::Fixes | Session::Answers)) != 0)
            refresh();
    });
    refresh();
}

void FixesTab::refresh()
{
    const int current = std::max(m_list->indexOfTopLevelItem(m_list->currentItem()), 0);
    {
        const QSignalBlocker blocker(m_list);
        m_list->clear();
        for (const repair::TaughtFix& fix : m_session.recipe().fixes)
            addRow(m_list, {oneLine(fix.describe())}, lookOf(repair::ChangeKind::Taught).icon());
        m_list->setCurrentItem(m_list->topLevelItem(std::min(current, m_list->topLevelItemCount() - 1)));
    }
    if (m_isEditing)
        return;
    showFix();
    m_ignored->setText(toQString(json::joined(m_session.recipe().ignored, ", ")));
}

void FixesTab::showFix()
{
    const std::vector<repair::TaughtFix>& fixes = m_session.recipe().fixes;
    const repair::TaughtFix fix = currentRow(m_list) < fixes.size() ? fixes[currentRow(m_list)] : repair::TaughtFix();
    m_form->setVisible(m_list->currentItem() != nullptr);
    m_remove->setEnabled(m_list->currentItem() != nullptr);
    m_kind->setCurrentIndex(fix.renamesKey ? 1 : 0);
    m_place->setText(toQString(fix.place));
    m_place->setPlaceholderText(fix.renamesKey ? tr("the top object, or its path") : "/category");
    m_from->setText(toQString(fix.from));
    m_to->setText(toQString(fix.to));
    m_fault->clear();
}

void FixesTab::changeFix()
{
    const bool isKey = m_kind->currentIndex() == 1;
    const repair::TaughtFix fix{m_place->text().trimmed().toStdString(), jsonOf(m_from, isKey), jsonOf(m_to, isKey),
                                isKey};
    const std::string fault = fix.from.empty() || fix.to.empty() ? "it needs both values" : fix.fault();
    m_fault->setMessage(fault.empty() ? QString() : tr("Not kept yet: %1.").arg(toQString(fault)), Banner::caution());
    if (!fault.empty())
        return;
    const QScopedValueRollback editing(m_isEditing, true);
    m_session.edit(
        tr("Edit Fix"),
        [&](Workspace& workspace) {
            std::vector<repair::TaughtFix>& fixes = workspace.recipe.fixes;
            (currentRow(m_list) < fixes.size() ? fixes[currentRow(m_list)] : fixes.emplace_back()) = fix;
        },
        "fix");
}

void FixesTab::changeIgnored()
{
    std::vector<std::string> places;
    for (const QString& part : m_ignored->text().split(',')) {
        if (const QString place = part.trimmed(); !place.isEmpty())
            places.push_back((place.startsWith('/') ? place : '/' + place).toStdString());
    }
    const QScopedValueRollback editing(m_isEditing, true);
    m_session.edit(tr("Leave Field Out"), [&](Workspace& workspace) { workspace.recipe.ignored = places; }, "ignored");
}

} // namespace mendbench::ui
