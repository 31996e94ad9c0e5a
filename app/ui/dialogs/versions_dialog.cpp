#include "ui/dialogs/versions_dialog.h"

#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/repair/diff_view.h"

#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace mendbench::ui {
namespace {

constexpr int noteColumn = 2;

QString dateOf(qint64 time)
{
    return QDateTime::fromMSecsSinceEpoch(time).toString("MMM d HH:mm");
}

} // namespace

VersionsDialog::VersionsDialog(Session& session, QWidget* parent)
    : QDialog(parent)
    , m_session(session)
    , m_list(listView(tr("Versions"), "promptVersions", {tr("Version"), tr("First run"), tr("Note")},
                      tr("Each prompt is kept here once it has been run.")))
    , m_against(comboBox(tr("Compare with"), "versionAgainst",
                         {tr("From the version before"), tr("From the prompt as it is now")}))
    , m_diff(new DiffView(session.reporter()))
    , m_results(listView(tr("Results"), "versionResults", {tr("When"), tr("Cases"), tr("Model"), tr("Result")},
                         tr("A version's results are listed here.")))
    , m_note(lineEdit(tr("Note"), "versionNote", tr("A note, such as what you changed and why")))
    , m_delete(button(tr("Delete"), "deleteVersion", "remove"))
    , m_restore(primaryButton(tr("Restore"), "restoreVersion"))
    , m_loading(session.reporter())
{
    QPushButton* close = button(tr("Close"), "closeVersions");
    m_diff->addControl(m_against);
    fillDialog(this, tr("Prompt Versions"),
               column({{splitter(Qt::Horizontal, "versions",
                                 {{m_list, 2}, {column({{m_diff, 5}, m_note, {m_results, 2}}), 3}}),
                        1},
                       row({m_delete, {}, close, m_restore})}),
               {1020, 560});
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &VersionsDialog::showVersion);
    connect(m_against, &QComboBox::activated, this, &VersionsDialog::showVersion);
    connect(m_note, &QLineEdit::textEdited, this, &VersionsDialog::saveNote);
    connect(m_restore, &QPushButton::clicked, this, [this] {
        m_session.edit(tr("Restore Prompt"),
                       [this](store::Workspace& workspace) { workspace.restorePrompt(chosen()->prompt); });
        accept();
    });
    connect(m_delete, &QPushButton::clicked, this, [this] {
        if (askChoice(this, tr("Delete this version and its results for good?"), {tr("Delete")}) == 0 &&
            m_session.attempt([this] { m_session.history()->deletePromptVersion(chosen()->id); }))
            load();
    });
    showVersion();
    load();
}

store::PromptVersion* VersionsDialog::chosen()
{
    return currentRow(m_list) < m_versions.size() ? &m_versions[currentRow(m_list)] : nullptr;
}

void VersionsDialog::load()
{
    m_loading.start([history = m_session.history()](const auto&) { return history->promptVersions(); },
                    [this](std::vector<store::PromptVersion> versions) {
                        const repair::Prompt& current = m_session.recipe().prompt;
                        std::ranges::reverse(versions);
                        std::ranges::stable_partition(versions, [&](const store::PromptVersion& version) {
                            return version.prompt.name == current.name;
                        });
                        m_list->clear();
                        m_versions = std::move(versions);
                        for (const store::PromptVersion& version : m_versions)
                            addRow(m_list, {(version.prompt == current ? tr("%1 v%2, in use") : tr("%1 v%2"))
                                                .arg(oneLine(version.prompt.name), number(version.number)),
                                            dateOf(version.time), version.note});
                        fitColumns(m_list, 28);
                        m_list->setCurrentItem(m_list->topLevelItem(0));
                        showVersion();
                    });
}

void VersionsDialog::showVersion()
{
    const store::PromptVersion* version = chosen();
    for (QWidget* control : std::initializer_list<QWidget*>{m_note, m_delete, m_restore})
        control->setEnabled(version != nullptr);
    m_results->clear();
    m_note->setText(version ? version->note : QString());
    if (!version)
        return m_diff->clear(tr("A version's changes are shown here."));
    const auto earlier = std::ranges::find_if(m_versions, [&](const store::PromptVersion& other) {
        return other.prompt.name == version->prompt.name && other.number + 1 == version->number;
    });
    m_diff->compare(m_against->currentIndex() == 1 ? m_session.recipe().prompt.text
                                                   : (earlier == m_versions.end() ? *version : *earlier).prompt.text,
                    version->prompt.text);
    for (const store::PromptResult& result : version->results)
        addRow(m_results, {dateOf(result.time), result.title.isEmpty() ? tr("Single runs") : result.title, result.model,
                           toQString(result.describe())});
    fitColumns(m_results, 16);
}

void VersionsDialog::saveNote()
{
    chosen()->note = m_note->text();
    m_list->currentItem()->setText(noteColumn, m_note->text());
    m_session.attempt([this] { m_session.history()->setPromptNote(chosen()->id, chosen()->note); });
}

} // namespace mendbench::ui
