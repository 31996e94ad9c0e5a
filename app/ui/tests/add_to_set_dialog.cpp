#include "ui/tests/add_to_set_dialog.h"

#include "ui/common/widgets.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace mendbench::ui {

AddToSetDialog::AddToSetDialog(Session& session, std::vector<repair::Case> cases, std::function<bool()> save,
                               QWidget* parent)
    : QDialog(parent)
    , m_session(session)
    , m_cases(std::move(cases))
    , m_save(std::move(save))
    , m_name(comboBox(tr("Test set"), "setName"))
{
    QLabel* where = note();
    QPushButton* cancel = button(tr("Cancel"), "cancel");
    QPushButton* add = primaryButton(tr("Add"), "addToSet");
    add->setDefault(true);
    m_name->setEditable(true);
    m_name->setCompleter(nullptr);
    for (const std::string& name : session.testSets().names())
        m_name->addItem(toQString(name));
    const auto describe = [this, where, add] {
        const std::string name = m_name->currentText().trimmed().toStdString();
        const std::string fault = store::TestSets::faultInName(name);
        const QString path = m_session.testSets().pathOf(name);
        where->setText(!fault.empty()           ? sentence(toQString(fault)) + '.'
                       : !path.isEmpty()        ? tr("%1, beside the workspace").arg(QFileInfo(path).fileName())
                       : name == store::keptSet ? tr("It gets its file when you save the workspace.")
                                                : tr("A set is a file beside the workspace, so that is saved first."));
        add->setEnabled(fault.empty());
    };
    connect(m_name, &QComboBox::editTextChanged, this, describe);
    const QString last = QSettings().value("testSet").toString();
    m_name->setEditText(m_name->findText(last) >= 0 ? last
                        : m_name->count() > 0       ? m_name->itemText(0)
                                                    : store::keptSet);
    m_name->lineEdit()->selectAll();
    describe();
    const auto answered =
        std::ranges::count_if(m_cases, [](const repair::Case& subject) { return !subject.expected.empty(); });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(add, &QPushButton::clicked, this, &AddToSetDialog::accept);
    fillDialog(this, tr("Add to Test Set"),
               column({label(plural(std::ssize(m_cases), tr("%1 case"), tr("%1 cases")) +
                             tr(", %1 with an expected answer").arg(number(answered))),
                       row({label(tr("Test set")), {m_name, 1}}),
                       where,
                       {},
                       row({{}, cancel, add})}),
               {460, 180});
    m_name->setFocus();
}

void AddToSetDialog::accept()
{
    const std::string name = m_name->currentText().trimmed().toStdString();
    const bool hasFile = !m_session.file().path().isEmpty();
    if (!store::TestSets::faultInName(name).empty() || (!hasFile && name != store::keptSet && !m_save()))
        return;
    size_t added = 0;
    const bool succeeded = m_session.attempt([&] {
        if (!m_session.file().path().isEmpty())
            added = m_session.testSets().add(name, m_cases);
        else
            m_session.own().edit(tr("Add to Test Set"), [&](store::Workspace& workspace) {
                added = store::keep(workspace.keptCases, m_cases);
            });
    });
    if (succeeded) {
        QSettings().setValue("testSet", toQString(name));
        emit m_session.testSetsChanged();
        m_session.inform(
            plural(static_cast<qint64>(added), tr(R"(Added %1 case to "%2".)"), tr(R"(Added %1 cases to "%2".)"))
                .arg(toQString(name)) +
            (added < m_cases.size() ? tr(" It had the rest, and now has their latest answers.") : QString()) +
            tr(" Run it on the Tests page."));
    }
    QDialog::accept();
}

} // namespace mendbench::ui
