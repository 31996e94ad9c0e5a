#include "ui/window/menus.h"

#include "compare/reports.h"
#include "ui/charts/chart.h"
#include "ui/common/questions.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_page.h"
#include "ui/dialogs/command_palette.h"
#include "ui/dialogs/gallery.h"
#include "ui/dialogs/versions_dialog.h"
#include "ui/editor/code_editor.h"
#include "ui/logs/export_path.h"
#include "ui/logs/logs_page.h"
#include "ui/logs/record_browser.h"
#include "ui/repair/diff_view.h"
#include "ui/repair/problems_panel.h"
#include "ui/repair/repair_page.h"
#include "ui/review/review_page.h"
#include "ui/session/budget_form.h"
#include "ui/side/schema_tab.h"
#include "ui/side/side_panel.h"
#include "ui/tests/tests_page.h"
#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

namespace mendbench::ui {

using store::Workspace;

template <typename PageType>
PageType* Menus::openPage() const
{
    return qobject_cast<PageType*>(&m_window.currentPage());
}

Menus::Menus(MainWindow& window)
    : QObject(&window)
    , m_window(window)
{
    addFileMenu();
    addEditMenu();
    addSchemaMenu();
    addRunMenu();
    addLogMenu();
    addReviewMenu();
    addViewMenu();
    addHelpMenu();
    connect(&window, &MainWindow::pageChanged, this, &Menus::refresh);
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& shortcut, const std::function<void()>& run,
                    std::function<bool()> enabled)
{
    QAction* action = menu->addAction(text, shortcut, this, run);
    if (!shortcut.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), shortcut.toString(QKeySequence::NativeText)));
    if (enabled)
        m_conditions.emplace_back(action, std::move(enabled));
    return action;
}

void Menus::refresh()
{
    for (const auto& [action, enabled] : m_conditions)
        action->setEnabled(enabled());
    m_pages[openPage<RepairPage>()    ? 0
            : openPage<LogsPage>()    ? 1
            : openPage<ComparePage>() ? 2
            : openPage<ReviewPage>()  ? 3
                                      : 4]
        ->setChecked(true);
}

void Menus::addFileMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&File"));
    WorkspaceActions* workspace = &m_window.workspaceActions();
    const auto onRepair = [this] {
        return openPage<RepairPage>() &&
               (m_window.session().loan() || !m_window.session().workspace().subject.output.empty());
    };
    add(menu, tr("&New Workspace"), QKeySequence::New, [workspace] { workspace->startNew(); });
    add(menu, tr("&Open…"), QKeySequence::Open, [this] {
        m_window.openPaths(askOpenPaths(&m_window, tr("Open an Output, Log or Workspace"), tr("All files (*)"), true));
    });
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : WorkspaceActions::recentFiles())
            recent->addAction(literal(path), this, [this, path] { m_window.openPaths({path}); });
        if (recent->isEmpty())
            recent->addAction(tr("No recent files"))->setEnabled(false);
    });
    m_tools << add(menu, tr("&Examples…"), tr("Ctrl+E"), [this] { m_window.showGallery(); });
    m_tools.last()->setIcon(icon("examples"));
    m_tools.last()->setIconText(tr("Examples"));
    QMenu* examples = menu->addMenu(tr("Open Example"));
    connect(examples, &QMenu::aboutToShow, this, [this, examples] {
        examples->clear();
        for (const QString& path : Gallery::builtInPaths()) {
            const store::SavedRun example = Gallery::load(path);
            examples->addAction(literal(toQString(example.title)), this,
                                [this, example] { m_window.repairPage().openExample(example); });
        }
    });
    add(menu, tr("&History…"), tr("Ctrl+H"), [this] { m_window.showHistory(); });
    menu->addSeparator();
    add(menu, tr("&Save Workspace"), QKeySequence::Save, [workspace] { workspace->save(); });
    add(menu, tr("Save Workspace &As…"), tr("Ctrl+Shift+S"), [workspace] { workspace->saveAs(); });
    menu->addSeparator();
    add(
        menu, tr("Save Result…"), {}, [this] { m_window.repairPage().saveResult(); },
        [this] { return openPage<RepairPage>() && openPage<RepairPage>()->hasResult(); });
    add(menu, tr("Save Run as Example…"), {}, [this] { saveAsExample(); }, onRepair);
    add(menu, tr("Export Run…"), {}, [this] { exportRun(); }, onRepair);
    add(
        menu, tr("Export Comparison…"), {}, [this] { m_window.comparePage().askToExport(); },
        [this] { return openPage<ComparePage>() != nullptr; });
    add(
        menu, tr("Save Chart As…"), {},
        [this] {
            if (auto* chart = partInView<Chart>())
                chart->askToSave();
        },
        [this] { return openPage<LogsPage>() || openPage<ComparePage>(); });
    menu->addSeparator();
    add(menu, tr("&Quit"), tr("Ctrl+Q"), [this] { m_window.close(); });
}

void Menus::addEditMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Edit"));
    Session* session = &m_window.session();
    for (const bool redo : {false, true}) {
        QUndoGroup& edits = session->undoGroup();
        QAction* action = redo ? edits.createRedoAction(this, tr("&Redo")) : edits.createUndoAction(this, tr("&Undo"));
        action->setShortcuts(redo ? QList<QKeySequence>{tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}
                                  : QList<QKeySequence>{QKeySequence::Undo});
        action->disconnect(&edits);
        connect(action, &QAction::triggered, this, [this, redo] { m_window.undo(redo); });
        menu->addAction(action);
    }
    menu->addSeparator();
    // A text field takes these keys itself; here they come from the menu, or from anywhere else.
    const auto send = [this](const char* slot) {
        QWidget* focused = m_window.focusWidget();
        return focused && focused->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0 &&
               QMetaObject::invokeMethod(focused, slot);
    };
    add(menu, tr("Cu&t"), QKeySequence::Cut, [send] { send("cut"); });
    add(menu, tr("&Copy"), QKeySequence::Copy, [send] { send("copy"); });
    add(menu, tr("&Paste"), QKeySequence::Paste, [this, send] {
        const auto* editor = qobject_cast<CodeEditor*>(m_window.focusWidget());
        if (((editor && editor->isReadOnly()) || !send("paste")) && openPage<RepairPage>())
            m_window.repairPage().pasteOutput();
    });
    add(menu, tr("Paste as &New Output"), tr("Ctrl+Shift+V"), [this] { m_window.repairPage().pasteOutput(); });
    add(
        menu, tr("Copy Result"), tr("Ctrl+Shift+C"), [this] { m_window.repairPage().copyResult(); },
        [this] { return openPage<RepairPage>() && openPage<RepairPage>()->hasResult(); });
    menu->addSeparator();
    const auto editor = [this] {
        auto* focused = qobject_cast<CodeEditor*>(m_window.focusWidget());
        return focused ? focused : openPage<RepairPage>() ? openPage<RepairPage>()->editor() : nullptr;
    };
    add(menu, tr("&Find"), QKeySequence::Find, [this, editor] {
        if (editor())
            editor()->showFind();
        else if (openPage<LogsPage>())
            openPage<LogsPage>()->focusSearch();
    });
    add(menu, tr("Reformat &JSON"), tr("Ctrl+Shift+I"), [session, editor] {
        if (!editor() || !editor()->reformat())
            session->inform(tr("Only an editable text that is valid JSON can be reformatted."));
    });
    menu->addSeparator();
    add(menu, tr("Add to &Test Set…"), tr("Ctrl+D"), [this] { m_window.addToTestSet(); });
    add(menu, tr("Pin to the Prompt Tab"), tr("Ctrl+Shift+D"), [this] { m_window.pinCases(); });
}

void Menus::addSchemaMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Schema"));
    SchemaTab* tab = m_window.sidePanel().schemaTab();
    m_window.addAction(add(menu, tr("&Open Schema…"), tr("Ctrl+Shift+O"), [tab] { tab->openFile(); }));
    connect(menu, &QMenu::aboutToShow, this, [this, menu, tab, open = menu->actions()[0]] {
        tab->fillMenu(*menu);
        menu->insertAction(menu->actions()[0], open);
        menu->addSeparator();
        menu->addAction(tr("Edit Schema"), this, [this] { m_window.editInSidePanel(0); });
        menu->addAction(tr("Edit Rules"), this, [this] { m_window.editInSidePanel(1); });
        menu->addAction(tr("Edit Prompt"), this, [this] { m_window.editInSidePanel(2); });
        menu->addAction(tr("Edit Taught Fixes"), this, [this] { m_window.editInSidePanel(SidePanel::Fixes); });
    });
}

void Menus::addRunMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Run"));
    const auto page = [this] { return &m_window.currentPage(); };
    const auto addTool = [&](const QString& text, const QKeySequence& shortcut, const char* name, void (Page::*run)(),
                             bool (Page::*enabled)() const) {
        m_tools << add(menu, text, shortcut, [=] { (page()->*run)(); }, [=] { return (page()->*enabled)(); });
        m_tools.last()->setIcon(icon(name, Tone::Accent));
        m_tools.last()->setObjectName(name);
    };
    addTool(tr("&Run"), tr("Ctrl+R"), "run", &Page::run, &Page::canRun);
    addTool(tr("&Step"), tr("Ctrl+T"), "step", &Page::step, &Page::canStep);
    addTool(tr("St&op"), tr("Esc"), "stop", &Page::stop, &Page::canStop);
    const auto onRepair = [this] { return openPage<RepairPage>() != nullptr; };
    add(
        menu, tr("Run &Again from This Step"), tr("Ctrl+Shift+R"), [this] { m_window.repairPage().runAgainFromHere(); },
        [this] { return openPage<RepairPage>() && openPage<RepairPage>()->canRunAgain(); });
    menu->addSeparator();
    add(menu, tr("&Next Step"), tr("Alt+Right"), [this] { m_window.repairPage().walk(1); }, onRepair);
    add(menu, tr("&Previous Step"), tr("Alt+Left"), [this] { m_window.repairPage().walk(-1); }, onRepair);
    menu->addSeparator();
    const auto changeLoop = [this](const QString& name, int step, bool toggle) {
        m_window.session().edit(name, [=](Workspace& workspace) {
            workspace.recipe.ceiling = std::clamp(workspace.recipe.ceiling + step, 0, repair::maxCeiling);
            workspace.recipe.mendLocally ^= toggle;
        });
    };
    add(menu, tr("Raise Ceiling"), tr("Ctrl+]"), [=] { changeLoop(tr("Change Ceiling"), 1, false); });
    add(menu, tr("Lower Ceiling"), tr("Ctrl+["), [=] { changeLoop(tr("Change Ceiling"), -1, false); });
    add(menu, tr("Turn Local Mending On or Off"), {}, [=] { changeLoop(tr("Mend Locally"), 0, true); });
    add(menu, tr("&Budget…"), {}, [this] { BudgetForm::openDialog(m_window.session(), &m_window); });
    add(menu, tr("New &Comparison"), {}, [this] { m_window.comparePage().setUp(); });
    add(menu, tr("&Improve This Prompt"), {}, [this] { m_window.comparePage().setUp(ComparePage::Improve); });
    add(menu, tr("Send the Original Requests Again"), {},
        [this] { m_window.comparePage().setUp(ComparePage::AtTheSource); });
    add(menu, tr("Prompt &Versions…"), {}, [this] { opened(new VersionsDialog(m_window.session(), &m_window)); });
    add(menu, tr("Add or Edit a &Model…"), tr("Ctrl+M"), [this] { m_window.showModels(); });
}

void Menus::addLogMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Log"));
    const auto logs = [this] { return &m_window.logsPage(); };
    const auto hasLog = [this] { return openPage<LogsPage>() && openPage<LogsPage>()->controller().view(); };
    add(menu, tr("&Open Log…"), tr("Ctrl+L"), [logs] { logs()->askToOpen(); });
    add(menu, tr("Open &Folder of Outputs…"), {}, [logs] { logs()->askToOpen(true); });
    add(menu, tr("Open the &Sample Log"), {}, [logs] { logs()->openSample(); });
    add(menu, tr("&Read Again"), {}, [logs] { logs()->controller().reload(); }, hasLog);
    add(menu, tr("Choose Fields…"), {}, [logs] { logs()->editFields(); }, hasLog);
    add(menu, tr("&Close Log"), {}, [logs] { logs()->controller().open({}); }, hasLog);
    menu->addSeparator();
    add(menu, tr("&Next Failure"), tr("N"), [logs] { logs()->browser().goToFailure(1); }, hasLog);
    add(menu, tr("&Previous Failure"), tr("P"), [logs] { logs()->browser().goToFailure(-1); }, hasLog);
    add(menu, tr("Open Record on the Repair Page"), {}, [logs] { logs()->openRecord(); }, hasLog);
    add(menu, tr("Edit This Record's Schema"), {}, [logs] { logs()->useRecordSchema(); }, hasLog);
    menu->addSeparator();
    add(menu, tr("Repair Records…"), {}, [logs] { logs()->run(); }, hasLog);
    add(menu, tr("Show Repair Results"), tr("Ctrl+Shift+L"), [logs] { logs()->showBatch(); });
    add(
        menu, tr("&Export Records…"), {}, [this, logs] { logs()->exportRecords(askExportPath(&m_window, "records")); },
        hasLog);
}

void Menus::addReviewMenu()
{
    using Scope = ReviewPage::Scope;
    QMenu* menu = m_window.menuBar()->addMenu(tr("Rev&iew"));
    add(
        menu, tr("Review This Page's Repairs"), tr("Ctrl+Shift+E"), [this] { m_window.review(); },
        [this] { return !openPage<ReviewPage>(); });
    menu->addSeparator();
    const auto addKey = [&](const QString& text, const QKeySequence& key, const std::function<void(ReviewPage&)>& run,
                            bool (ReviewPage::*enabled)() const = &ReviewPage::canDecide) {
        return add(
            menu, text, key, [this, run] { run(*openPage<ReviewPage>()); },
            [this, enabled] { return openPage<ReviewPage>() && (openPage<ReviewPage>()->*enabled)(); });
    };
    addKey(tr("Accept"), tr("A"), [](ReviewPage& page) { page.accept(Scope::Item); });
    addKey(tr("Accept This Case Only"), tr("Shift+A"), [](ReviewPage& page) { page.accept(Scope::Case); });
    addKey(tr("Always: Accept and Teach the Fix"), tr("W"), &ReviewPage::teach, &ReviewPage::canTeach);
    addKey(tr("Reject"), tr("R"), [](ReviewPage& page) { page.reject(Scope::Item); });
    addKey(tr("Reject This Case Only"), tr("Shift+R"), [](ReviewPage& page) { page.reject(Scope::Case); });
    addKey(tr("Correct by Hand"), tr("C"), &ReviewPage::startCorrecting);
    addKey(
        tr("Save the Correction"), tr("Ctrl+Return"), [](ReviewPage& page) { page.saveCorrection(Scope::Item); },
        &ReviewPage::isCorrecting);
    addKey(
        tr("Save the Correction for This Case Only"), tr("Ctrl+Shift+Return"),
        [](ReviewPage& page) { page.saveCorrection(Scope::Case); }, &ReviewPage::isCorrecting);
    addKey(tr("Write a Note"), tr("N"), &ReviewPage::editNote);
    menu->addSeparator();
    addKey(tr("Next Open Item"), tr("J"), &ReviewPage::advance);
    addKey(tr("Next Case"), Qt::Key_Right, [](ReviewPage& page) { page.walkCases(1); });
    addKey(tr("Previous Case"), Qt::Key_Left, [](ReviewPage& page) { page.walkCases(-1); });
}

template <typename Part>
Part* Menus::partInView() const
{
    QList<Part*> parts = m_window.currentPage().findChildren<Part*>();
    parts.removeIf([](const Part* part) { return !part->isVisible(); });
    auto* focused = qobject_cast<Part*>(m_window.focusWidget());
    return focused ? focused : parts.value(0);
}

void Menus::addReadingActions(QMenu* menu)
{
    const auto addForEditor = [&](const QString& text, const QKeySequence& keys,
                                  const std::function<void(CodeEditor&)>& run) {
        add(menu, text, keys, [this, run] {
            const bool onOutput = openPage<RepairPage>() && !qobject_cast<CodeEditor*>(m_window.focusWidget());
            if (CodeEditor* editor = onOutput ? openPage<RepairPage>()->editor() : partInView<CodeEditor>())
                run(*editor);
        });
    };
    addForEditor(tr("Indent the View, or Not"), tr("Ctrl+I"),
                 [](CodeEditor& editor) { editor.setIndented(!editor.isIndented()); });
    addForEditor(tr("Fold or Unfold"), tr("F9"), &CodeEditor::toggleFoldAtCursor);
    addForEditor(tr("Unfold All"), tr("Shift+F9"), &CodeEditor::unfoldAll);
    addForEditor(tr("Copy Path"), tr("Ctrl+Alt+C"), &CodeEditor::copyPath);
    for (const int direction : {1, -1}) {
        add(menu, direction > 0 ? tr("Next Problem") : tr("Previous Problem"),
            direction > 0 ? tr("F8") : tr("Shift+F8"), [this, direction] {
                if (auto* problems = partInView<ProblemsPanel>())
                    problems->walk(direction);
            });
    }
    for (const int direction : {1, -1}) {
        add(menu, direction > 0 ? tr("Next Change") : tr("Previous Change"), direction > 0 ? tr("F7") : tr("Shift+F7"),
            [this, direction] {
                if (auto* diff = partInView<DiffView>())
                    diff->walkChanges(direction);
                else if (openPage<RepairPage>())
                    openPage<RepairPage>()->showDiff();
            });
    }
}

void Menus::addViewMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&View"));
    m_pages = {add(menu, tr("&Repair"), tr("Ctrl+1"), [this] { m_window.repairPage(); }),
               add(menu, tr("&Logs"), tr("Ctrl+2"), [this] { m_window.logsPage().browser().focusTable(); }),
               add(menu, tr("&Compare"), tr("Ctrl+3"), [this] { m_window.comparePage(); }),
               add(menu, tr("Re&view"), tr("Ctrl+4"),
                   [this] {
                       // An empty queue takes what the page that is left has to review.
                       const ReviewSource source = m_window.currentPage().reviewSource();
                       ReviewPage& page = m_window.reviewPage();
                       page.setFocus();
                       if (page.isEmpty() && source.count > 0)
                           page.load(source);
                   }),
               add(menu, tr("T&ests"), tr("Ctrl+5"), [this] { m_window.testsPage().setFocus(); })};
    auto* pages = new QActionGroup(this);
    for (int i = 0; i < m_pages.size(); ++i) {
        pages->addAction(m_pages[i])->setCheckable(true);
        m_pages[i]->setIcon(icon(std::array{"mend", "logs", "compare", "review", "tests"}[i]));
        m_pages[i]->setIconVisibleInMenu(false);
    }
    menu->addSeparator();
    addReadingActions(menu);
    menu->addSeparator();
    QAction* side = menu->addAction(tr("&Side Panel"), tr("Ctrl+B"));
    QAction* present = menu->addAction(tr("&Present"), tr("F5"));
    side->setCheckable(true);
    present->setCheckable(true);
    connect(side, &QAction::triggered, &m_window, &MainWindow::setSidePanelShown);
    connect(&m_window, &MainWindow::pageChanged, side, [this, side] { side->setChecked(m_window.isSidePanelShown()); });
    connect(present, &QAction::toggled, &m_window, &MainWindow::setPresenting);

    // While presenting, these keys and a clicker's page keys work from anywhere but a text field.
    const auto addKeys = [&](const QList<QKeySequence>& keys, const std::function<void()>& run) {
        QAction* action = m_window.addAction(QString(), this, run);
        action->setShortcuts(keys);
        m_conditions.emplace_back(action, [this, present] { return present->isChecked() && openPage<RepairPage>(); });
    };
    addKeys({Qt::Key_Left, Qt::Key_PageUp}, [this] { m_window.repairPage().walk(-1); });
    addKeys({Qt::Key_Right, Qt::Key_PageDown}, [this] { m_window.repairPage().walk(1); });
    addKeys({Qt::Key_Up}, [this] { m_window.walkExamples(-1); });
    addKeys({Qt::Key_Down}, [this] { m_window.walkExamples(1); });
    addKeys({Qt::Key_I}, [this] { m_window.repairPage().toggleInput(); });
    addKeys({Qt::Key_S}, [this] {
        m_window.sidePanel().setCurrentIndex(SidePanel::Schema);
        m_window.setSidePanelShown(!m_window.isSidePanelShown());
    });
    QAction* leave = m_window.addAction(QString(), Qt::Key_Escape, present, &QAction::toggle);
    m_conditions.emplace_back(leave,
                              [this, present] { return present->isChecked() && !m_window.currentPage().canStop(); });
    connect(present, &QAction::toggled, this, &Menus::refresh);
    menu->addSeparator();
    add(menu, tr("Zoom &In"), {}, [this] { m_window.zoomBy(1); })->setShortcuts({tr("Ctrl++"), tr("Ctrl+=")});
    add(menu, tr("Zoom &Out"), QKeySequence::ZoomOut, [this] { m_window.zoomBy(-1); });
    add(menu, tr("&Actual Size"), tr("Ctrl+0"), [this] { m_window.zoomBy(0); });
    QMenu* themes = menu->addMenu(tr("&Theme"));
    auto* choices = new QActionGroup(this);
    for (const QString& name : {tr("Follow the System"), tr("Light"), tr("Dark")}) {
        const auto choice = static_cast<int>(choices->actions().size());
        QAction* theme = choices->addAction(add(themes, name, {}, [choice] {
            QSettings().setValue("theme", choice);
            applyTheme(static_cast<ThemeChoice>(choice));
        }));
        theme->setCheckable(true);
        theme->setChecked(QSettings().value("theme").toInt() == choice);
    }
}

void Menus::addHelpMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Help"));
    add(menu, tr("&Command Palette…"), {}, [this] {
        opened(new CommandPalette(*m_window.menuBar(), &m_window));
    })->setShortcuts({tr("Ctrl+K"), tr("Ctrl+Shift+P")});
    add(menu, tr("&About Mendbench"), {}, [this] {
        QMessageBox::about(&m_window, tr("About Mendbench"),
                           tr("Mendbench %1\n\nValidates and repairs the JSON that models return, and shows every "
                              "step. It checks form, never facts.")
                               .arg(MENDBENCH_VERSION));
    });
}

void Menus::saveAsExample()
{
    store::SavedRun example = store::SavedRun::of(m_window.repairPage().controller().currentRun());
    example.title = askText(&m_window, tr("Save as Example"), tr("Title:"), {}).toStdString();
    if (example.title.empty())
        return;
    example.explanation =
        askText(&m_window, tr("Save as Example"), tr("What it shows, in a sentence or two:"), {}).toStdString();
    if (m_window.session().attempt([&] { Gallery::saveAsOwn(example); }))
        m_window.session().inform(tr("Saved. It is under Examples, after the built-in ones."));
}

void Menus::exportRun()
{
    const repair::Run run = m_window.repairPage().controller().currentRun();
    static const QRegularExpression unsafe(R"([^\w.-]+)");
    const QString id = toQString(run.subject().id).replace(unsafe, "-").right(60);
    const QString path = askSavePath(&m_window, tr("Export Run"), id.isEmpty() ? "run" : "run-" + id,
                                     tr("HTML page of its steps (*.html);;Run that Mendbench can play (*.json)"));
    if (path.isEmpty())
        return;
    store::SavedRun saved = store::SavedRun::of(run);
    saved.explanation =
        askText(&m_window, tr("Export Run"), tr("A note for whoever reads it, or nothing:"), {}).toStdString();
    if (m_window.session().attempt([&] {
            system::writeFile(path,
                              path.endsWith(".json") ? serialise(saved) : compare::htmlOfRun(run, saved.explanation));
        }))
        m_window.session().inform(tr("Exported to %1.").arg(path));
}

} // namespace mendbench::ui
