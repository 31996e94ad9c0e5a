#include "ui/side/prompt_tab.h"
#include "ui/common/banner.h"

#include "repair/strategy.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/dialogs/versions_dialog.h"
#include "ui/editor/code_editor.h"
#include "ui/side/pinned_cases.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTabWidget>
#include <QToolButton>

namespace mendbench::ui {
namespace {

using store::Workspace;

/// Offers the variables' names after "{{".
class TemplateEditor final : public CodeEditor {
public:
    TemplateEditor()
        : CodeEditor(PromptTab::tr("Prompt template"), "promptTemplate", Language::Template)
        , m_completer(new QCompleter(this))
    {
        auto* names = new QStandardItemModel(m_completer);
        for (const auto& [name, meaning] : repair::promptVariables()) {
            names->appendRow(new QStandardItem(toQString(name)));
            names->item(names->rowCount() - 1)->setToolTip(plainTooltip(toQString(meaning)));
        }
        m_completer->setModel(names);
        m_completer->setWidget(this);
        connect(this, &CodeEditor::edited, this, [this] { offer(); });
        connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& name) {
            if (const auto typed = nameBeingTyped())
                replace({*typed, name.toStdString() + (text().compare(typed->end, 2, "}}") == 0 ? "" : "}}")});
            m_completer->popup()->hide();
        });
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool forPopup =
            QList<int>{Qt::Key_Return, Qt::Key_Enter, Qt::Key_Tab, Qt::Key_Escape}.contains(event->key());
        if (forPopup && m_completer->popup()->isVisible())
            event->ignore();
        else
            CodeEditor::keyPressEvent(event);
    }

    bool focusNextPrevChild(bool next) override
    {
        return !m_completer->popup()->isVisible() && CodeEditor::focusNextPrevChild(next);
    }

private:
    std::optional<json::Span> nameBeingTyped() const
    {
        json::Span name = selection();
        while (json::isWordByte(json::byteAt(text(), name.start - 1)))
            --name.start;
        const size_t tagEnd = name.start - (json::isOneOf(json::byteAt(text(), name.start - 1), "#^/") ? 1 : 0);
        return std::string_view(text()).substr(0, tagEnd).ends_with("{{") ? std::optional(name) : std::nullopt;
    }

    void offer()
    {
        const auto typed = nameBeingTyped();
        if (!typed)
            return m_completer->popup()->hide();
        m_completer->setCompletionPrefix(toQString(typed->in(text())));
        const QRect place = cursorRect().translated(viewport()->pos());
        m_completer->complete(QRect(place.topLeft(), QSize(20 * fontMetrics().averageCharWidth(), place.height())));
        m_completer->popup()->setCurrentIndex(m_completer->completionModel()->index(0, 0));
    }

    QCompleter* m_completer;
};

} // namespace

PromptTab::PromptTab(Session& session, Models& models, RunController& controller)
    : m_session(session)
    , m_controller(controller)
    , m_names(comboBox(tr("Prompt"), "promptName"))
    , m_rename(iconButton(tr("Rename this prompt"), "renamePrompt", "rename"))
    , m_delete(iconButton(tr("Delete this prompt"), "deletePrompt", "remove"))
    , m_editor(new TemplateEditor)
    , m_fault(new Banner("promptFault"))
    , m_laterModel(lineEdit(tr("Model for later calls"), "laterModel", tr("the same model")))
    , m_size(note())
    , m_preview(CodeEditor::viewer(tr("Prompt preview"), "promptPreview", Language::Plain))
    , m_pinned(new PinnedCases(session, models))
{
    QToolButton* versions = iconButton(tr("Versions that were run"), "showVersions", "history");
    QToolButton* improve = iconButton(tr("Improve…"), "improvePrompt", "mend");
    improve->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    improve->setToolTip(tr("Have a model rewrite this prompt, and test the rewrites"));
    auto* below = named(new QTabWidget, tr("Preview and pinned cases"), "promptTrials");
    below->addTab(panel(column({m_size, {m_preview, 1}}, tightGap)), tr("Preview"));
    below->addTab(m_pinned, tr("Pinned"));
    below->setCornerWidget(improve);
    const auto showPinned = [this, below] { below->setCurrentWidget(m_pinned); };
    if (!session.own().workspace().pinnedCases.empty())
        showPinned();
    auto* tryIt = new QShortcut(this);
    tryIt->setKeys({QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});
    tryIt->setContext(Qt::WidgetWithChildrenShortcut);
    connect(tryIt, &QShortcut::activated, this, showPinned);
    connect(tryIt, &QShortcut::activated, m_pinned, &PinnedCases::tryPrompt);
    connect(m_pinned, &PinnedCases::pinWanted, this, &PromptTab::pinWanted);
    connect(improve, &QToolButton::clicked, this, &PromptTab::improveWanted);
    connect(versions, &QToolButton::clicked, this, [this] { opened(new VersionsDialog(m_session, window())); });
    QToolButton* copy = iconButton(tr("Copy this prompt"), "duplicatePrompt", "copy");
    setFocusProxy(m_editor);
    m_size->setObjectName("promptSize");
    m_preview->setPlaceholderText(
        tr("When the output on the Repair page has a problem, its prompt is previewed here."));
    setLayout(column({row({{m_names, 1}, versions, copy, m_rename, m_delete}, 2),
                      {splitter(Qt::Vertical, "prompt",
                                {{column({{m_editor, 1},
                                          note(tr("Type {{ for variables. Editing a built-in prompt makes a copy.")),
                                          m_fault},
                                         tightGap),
                                  1},
                                 {below, 1}}),
                       1},
                      row({label(tr("Later calls")), {m_laterModel, 1}})},
                     tightGap));
    m_laterModel->setToolTip(tr("The name of a stronger model on the same server, for every call after the first"));
    connect(m_laterModel, &QLineEdit::textEdited, this, [this](const QString& name) {
        m_session.edit(
            tr("Name a Later Model"),
            [&](Workspace& workspace) { workspace.recipe.laterModel = name.trimmed().toStdString(); }, "laterModel");
    });
    layout()->setContentsMargins(0, tightGap, 0, 0);

    connect(m_names, &QComboBox::textActivated, this, [this](const QString& name) {
        m_session.edit(tr("Choose Prompt"), [&](Workspace& workspace) {
            workspace.recipe.prompt = *workspace.findPrompt(name.toStdString());
        });
    });
    connect(copy, &QToolButton::clicked, this, [this] {
        m_session.edit(tr("Copy Prompt"), [](Workspace& workspace) {
            workspace.usePrompt(workspace.renumbered(workspace.recipe.prompt));
        });
    });
    connect(m_rename, &QToolButton::clicked, this, &PromptTab::rename);
    connect(m_delete, &QToolButton::clicked, this, [this] {
        m_session.edit(tr("Delete Prompt"), [](Workspace& workspace) {
            std::erase(workspace.prompts, std::exchange(workspace.recipe.prompt, repair::Recipe().prompt));
        });
    });
    connect(m_editor, &CodeEditor::edited, this, &PromptTab::changeText);
    connect(&session, &Session::changed, this, [this](unsigned parts) {
        if ((parts & Session::Prompts) == 0)
            return;
        refresh();
        m_previewDelay.start(0);
    });
    m_previewDelay.setSingleShot(true);
    connect(&m_previewDelay, &QTimer::timeout, this, &PromptTab::preview);
    connect(&controller, &RunController::analysed, this,
            [this] { m_previewDelay.start(m_preview->text().size() > 8000 ? 300 : 0); });
    refresh();
}

void PromptTab::showEvent(QShowEvent* /*event*/)
{
    preview();
}

void PromptTab::refresh()
{
    const Workspace& workspace = m_session.workspace();
    m_names->clear();
    for (const auto* prompts : {&repair::builtInPrompts(), &workspace.prompts}) {
        if (m_names->count() > 0 && !prompts->empty())
            m_names->insertSeparator(m_names->count());
        for (const repair::Prompt& prompt : *prompts)
            m_names->addItem(toQString(prompt.name));
    }
    const repair::Prompt& current = workspace.recipe.prompt;
    m_names->setCurrentText(toQString(current.name));
    const bool own = std::ranges::count(workspace.prompts, current) > 0;
    m_rename->setEnabled(own);
    m_delete->setEnabled(own);
    m_editor->setText(current.text);
    if (m_laterModel->text().trimmed() != toQString(workspace.recipe.laterModel))
        m_laterModel->setText(toQString(workspace.recipe.laterModel));
    const auto faults = repair::checkTemplate(current.text);
    m_editor->setMarks(marksFor(faults));
    m_fault->setMessage(faults.empty() ? QString() : sentence(toQString(faults[0].message)),
                        !faults.empty() && faults[0].warning ? Banner::caution() : Banner::problem());
}

void PromptTab::preview()
{
    if (!isVisible())
        return;
    // With no call ahead, the first one stands in.
    const repair::Run& whole = m_controller.analysis()->run;
    const repair::Run run = whole.needsCall() ? whole : whole.rewoundTo(0);
    const auto faults = repair::checkTemplate(run.recipe()->prompt.text);
    const bool ofThisPage = &m_session.shown() == &m_session.repairDesk();
    const bool hasPrompt =
        ofThisPage && !run.stepToRepair().judgement.problems.empty() && !run.original().empty() && run.plan().approach;
    const std::string prompt = (hasPrompt || (ofThisPage && run.needsCall())) && (faults.empty() || faults[0].warning)
                                   ? nextRequest(run).transcript()
                                   : "";
    m_preview->setText(prompt);
    m_size->setText(prompt.empty()
                        ? QString()
                        : tr("%1 characters, about %2 tokens")
                              .arg(number(json::countCharacters(prompt)), number(repair::estimateTokens(prompt))));
}

void PromptTab::changeText()
{
    m_session.edit(
        tr("Edit Prompt"),
        [this](Workspace& workspace) { workspace.editPrompt({workspace.recipe.prompt.name, m_editor->text()}); },
        "prompt");
}

void PromptTab::rename()
{
    const std::string name = askText(this, tr("Rename Prompt"), tr("Name:"), m_names->currentText()).toStdString();
    if (name.empty() || name == m_session.recipe().prompt.name)
        return;
    if (m_session.workspace().findPrompt(name))
        return m_session.report(tr("There is already a prompt called \"%1\".").arg(toQString(name)));
    m_session.edit(tr("Rename Prompt"),
                   [&](Workspace& workspace) { workspace.editPrompt({name, workspace.recipe.prompt.text}); });
}

} // namespace mendbench::ui
