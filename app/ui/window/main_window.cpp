#include "ui/window/main_window.h"

#include "ui/common/banner.h"
#include "ui/common/tab_order.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_page.h"
#include "ui/dialogs/gallery.h"
#include "ui/dialogs/history_dialog.h"
#include "ui/dialogs/models_dialog.h"
#include "ui/dialogs/python_type_dialog.h"
#include "ui/logs/logs_page.h"
#include "ui/logs/record_browser.h"
#include "ui/repair/loan_banner.h"
#include "ui/repair/repair_page.h"
#include "ui/review/review_page.h"
#include "ui/side/schema_tab.h"
#include "ui/side/side_panel.h"
#include "ui/tests/tests_page.h"
#include "ui/window/menus.h"
#include "ui/window/tool_bar.h"
#include "ui/window/trust_banner.h"

#include <QDir>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

#include <cmath>

namespace mendbench::ui {
namespace {

constexpr double presentingZoom = 1.5;

double chosenZoom()
{
    return std::pow(1.1, QSettings().value("zoom").toInt());
}

/// Shows the window's messages, from the moment that the session exists.
Banner* messageBanner(Session& session)
{
    auto* banner = new Banner("message", true);
    QObject::connect(&session, &Session::message, banner, &Banner::setMessage);
    return banner;
}

} // namespace

void restoreAppearance()
{
    applyZoom(chosenZoom());
    applyTheme(static_cast<ThemeChoice>(QSettings().value("theme").toInt()));
}

MainWindow::MainWindow(const Launch& launch)
    : m_session(!launch.paths.isEmpty() || !launch.schema.isEmpty())
    , m_message(messageBanner(m_session))
    , m_models(m_session, launch.useKeychain)
    , m_workspaceActions(m_session, this)
    , m_pages(new QStackedWidget)
    , m_repair(new RepairPage(m_session, m_models))
    , m_side(new SidePanel(m_session, m_models, m_repair->controller()))
{
    setAcceptDrops(true);
    addPage(m_repair);
    QWidget* side = panel(column({m_side}));
    side->setObjectName("sidePanel");
    side->layout()->setContentsMargins(gap, tightGap, gap, gap);
    QSplitter* split = splitter(Qt::Horizontal, "window", {{m_pages, 73}, {side, 27}});
    setCentralWidget(panel(column({{split, 1}, trustBanner(m_session)}, 0)));
    m_message->floatOver(centralWidget());

    const Menus* menus = new Menus(*this);
    m_toolBar = new ToolBar(m_session, m_models, menus->pageActions(), menus->toolActions());
    addToolBar(m_toolBar);
    connect(m_toolBar, &ToolBar::modelsDialogWanted, this, &MainWindow::showModels);
    connect(m_repair, &RepairPage::modelWanted, m_toolBar, &ToolBar::offerModels);
    connect(m_repair, &RepairPage::ruleChosen, m_side, &SidePanel::showRule);
    connect(m_side, &SidePanel::pinWanted, this, &MainWindow::pinCases);
    connect(m_side, &SidePanel::improveWanted, this, [this] { comparePage().setUp(ComparePage::Improve); });
    connect(m_side->schemaTab(), &SchemaTab::samplesWanted, this,
            [this] { m_side->schemaTab()->inferFrom(currentPage().sampleOutputs()); });
    connect(m_pages, &QStackedWidget::currentChanged, this, &MainWindow::pageChanged);
    connect(m_pages, &QStackedWidget::currentChanged, this, &MainWindow::fitSidePanel);
    connect(m_pages, &QStackedWidget::currentChanged, m_message, &Banner::clearNews);
    connect(m_pages, &QStackedWidget::currentChanged, this,
            [this] { m_repair->setInView(&currentPage() == m_repair); });
    connect(&m_session, &Session::pythonTypeWanted, this,
            [this](const QString& file) { askForPythonType(this, m_session, file); });
    connect(&m_session, &Session::fileStateChanged, this, &MainWindow::refreshTitle);

    if (!restoreGeometry(QSettings().value("layout/geometry").toByteArray())) {
        constexpr QSize usual(1280, 720);
        constexpr QSize frame(0, 40);
        resize(usual);
        if ((usual + frame).boundedTo(screen()->availableSize()) != usual + frame)
            setWindowState(Qt::WindowMaximized);
    }
    applyStyleSheet(*this);
    refreshTitle();
    start(launch);
}

MainWindow::~MainWindow()
{
    // Widgets and dialogs use the session and the models, which are members and would go first.
    m_pages->disconnect(this);
    disconnect(this, &MainWindow::pageChanged, nullptr, nullptr);
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    if (QWidget* focused = focusWidget())
        focused->clearFocus();
    delete m_toolBar;
    delete m_side;
    delete m_compare;
    delete takeCentralWidget();
}

void MainWindow::start(const Launch& launch)
{
    const bool given = !launch.paths.isEmpty() || !launch.schema.isEmpty();
    if (!given && !m_session.restoreDraft()) {
        m_session.attempt([this] { m_repair->startWith(Gallery::load(Gallery::builtInPaths().value(0))); });
    }
    const bool resumesReview = !launch.paths.isEmpty() && m_session.restoreDecisionsOn(launch.paths);
    openPaths(launch.paths);
    if (resumesReview)
        m_session.inform(tr("Your unsaved decisions on this log are back, with the rest of that workspace."));
    if (!launch.schema.isEmpty()) {
        m_session.openSchema(launch.schema);
        if (m_logs)
            m_logs->controller().preferOwnSchemas(false);
    }
    // Unsaved edits that came back with a named workspace stay marked as such.
    if (QUndoStack* edits = m_session.own().undoStack(); given && edits->cleanIndex() >= 0)
        edits->clear();
    if (&currentPage() == m_repair)
        m_repair->focusSteps();
    emit pageChanged();
}

void MainWindow::addPage(Page* page)
{
    m_pages->addWidget(page);
    connect(page, &Page::abilitiesChanged, this, &MainWindow::pageChanged);
    connect(page, &Page::addToSetWanted, this, &MainWindow::addToTestSet);
    connect(page, &Page::reviewWanted, this, [this](const ReviewSource& source) { reviewPage().load(source); });
}

Page& MainWindow::currentPage() const
{
    return *static_cast<Page*>(m_pages->currentWidget());
}

RepairPage& MainWindow::repairPage()
{
    m_pages->setCurrentWidget(m_repair);
    return *m_repair;
}

LogsPage& MainWindow::builtLogsPage()
{
    if (m_logs)
        return *m_logs;
    m_logs = new LogsPage(m_session, m_models);
    addPage(m_logs);
    connect(&m_logs->controller(), &LogController::viewChanged, this, &MainWindow::fitSidePanel);
    connect(&m_logs->controller(), &LogController::viewChanged, this, [this] {
        const ViewPtr& view = m_logs->controller().view();
        m_session.setValuesMetInLog(view ? view->index->tally.valuesMet() : std::vector<size_t>());
    });
    connect(m_logs, &LogsPage::runChosen, this, [this](const store::SavedRun& run) { repairPage().openRun(run); });
    return *m_logs;
}

LogsPage& MainWindow::logsPage()
{
    m_pages->setCurrentWidget(&builtLogsPage());
    return *m_logs;
}

ComparePage& MainWindow::comparePage()
{
    LogsPage& logs = builtLogsPage();
    if (!m_compare) {
        m_compare = new ComparePage(m_session, m_models, [&logs] {
            logs.controller().catchUp();
            const ViewPtr& view = logs.controller().view();
            return LogCases{view ? view->index : nullptr, logs.browser().chosenRows()};
        });
        addPage(m_compare);
        connect(&logs.controller(), &LogController::viewChanged, m_compare, &ComparePage::casesChanged,
                Qt::QueuedConnection);
        connect(m_compare, &ComparePage::runChosen, this,
                [this](const store::SavedRun& run) { repairPage().openRun(run); });
    }
    m_pages->setCurrentWidget(m_compare);
    return *m_compare;
}

ReviewPage& MainWindow::reviewPage()
{
    if (!m_review)
        addPage(m_review = new ReviewPage(m_session));
    m_pages->setCurrentWidget(m_review);
    return *m_review;
}

TestsPage& MainWindow::testsPage()
{
    if (!m_tests) {
        addPage(m_tests = new TestsPage(m_session, m_models));
        connect(m_tests, &TestsPage::runChosen, this,
                [this](const store::SavedRun& run) { repairPage().openRun(run); });
        connect(m_tests, &TestsPage::saveWanted, &m_workspaceActions, &WorkspaceActions::save);
    }
    m_pages->setCurrentWidget(m_tests);
    return *m_tests;
}

void MainWindow::review()
{
    const ReviewSource source = currentPage().reviewSource();
    if (source.count > 0)
        reviewPage().load(source);
    else
        reviewPage();
}

void MainWindow::addToTestSet()
{
    m_session.attempt([this] { m_workspaceActions.addToTestSet(currentPage().chosenCases()); });
}

void MainWindow::pinCases()
{
    m_session.attempt([this] { m_workspaceActions.pin(currentPage().chosenCases()); });
}

bool MainWindow::openUnlessLog(const QString& path)
{
    const QFileInfo file(path);
    if (file.exists() && (file.isDir() || logs::hasLogSuffix(path)))
        return false;
    QFile probe(path);
    const std::string head = probe.open(QIODevice::ReadOnly) ? probe.read(200).toStdString() : "";
    if (store::looksLikeWorkspace(head)) {
        m_workspaceActions.open(path);
    } else if (head.contains(R"("mendbench_comparison")")) {
        if (mayOpen(this, path))
            comparePage().openFile(path);
    } else if (head.contains(R"("mendbench_run")")) {
        if (mayOpen(this, path))
            repairPage().openExample(Gallery::load(path));
    } else if (QDir::match("*schema.json *schema.yaml *schema.yml *.py", file.fileName())) {
        m_session.openSchema(path);
    } else if (file.size() > system::defaultFileLimit && (file.suffix() == "json" || file.suffix() == "log")) {
        return false;
    } else {
        const std::string text = system::readTextFile(path);
        if (logs::looksLikeLog(text))
            return false;
        repairPage().openOutput(text);
    }
    return true;
}

void MainWindow::openPaths(const QStringList& paths)
{
    QStringList logPaths;
    for (const QString& path : paths) {
        m_session.attempt([&] {
            if (!openUnlessLog(path))
                logPaths << path;
            WorkspaceActions::remember(path);
        });
    }
    if (!logPaths.isEmpty()) {
        builtLogsPage().controller().open(logPaths);
        logsPage().browser().focusTable();
    }
}

void MainWindow::editInSidePanel(int tab)
{
    setSidePanelShown(true);
    m_side->setCurrentIndex(tab);
    m_side->currentWidget()->setFocus();
}

void MainWindow::undo(bool redo)
{
    QUndoGroup& edits = m_session.undoGroup();
    const QString description = redo ? edits.redoText() : edits.undoText();
    unsigned parts = 0;
    const QObject listener;
    connect(&m_session, &Session::changed, &listener, [&](unsigned changed) { parts |= changed; });
    redo ? edits.redo() : edits.undo();

    const Page* page = &currentPage();
    if (page == m_review && (parts & Desk::Answers) != 0)
        return;
    const int tab = (parts & Desk::Schema) != 0    ? SidePanel::Schema
                    : (parts & Desk::Rules) != 0   ? SidePanel::Rules
                    : (parts & Desk::Prompts) != 0 ? SidePanel::Prompt
                    : (parts & Desk::Fixes) != 0   ? SidePanel::Fixes
                                                   : -1;
    bool wasInView = tab < 0 ? (parts & (Desk::Output | Desk::Loop | Desk::Logs)) != 0
                             : isSidePanelShown() && m_side->currentIndex() == tab;
    if (tab >= 0 && !wasInView && !m_presenting) {
        setSidePanelShown(true);
        m_side->setCurrentIndex(tab);
    } else if ((parts & (Desk::Output | Desk::Input)) != 0 && page != m_repair) {
        repairPage();
        wasInView = false;
    } else if (parts == Desk::Logs && page != m_logs) {
        logsPage();
        wasInView = false;
    }
    if (!wasInView && !(parts == Desk::Input && focusWidget() && focusWidget()->objectName() == "input"))
        m_session.inform((redo ? tr("Redid “%1”.") : tr("Undid “%1”.")).arg(description));
}

bool MainWindow::focusNextPrevChild(bool next)
{
    orderTabsAsLaidOut({m_toolBar, centralWidget()}); // pages and rows come and go
    return QMainWindow::focusNextPrevChild(next);
}

void MainWindow::showModels()
{
    opened(new ModelsDialog(m_models, m_session, this));
}

void MainWindow::showHistory()
{
    connect(opened(new HistoryDialog(m_session, this)), &HistoryDialog::runChosen, this,
            [this](const store::SavedRun& run) { repairPage().openRun(run); });
}

void MainWindow::showGallery()
{
    connect(opened(new Gallery(m_session, this)), &Gallery::exampleChosen, this,
            [this](const store::SavedRun& example) { repairPage().openExample(example); });
}

void MainWindow::walkExamples(int direction)
{
    m_session.attempt([&] { repairPage().openExample(Gallery::adjacent(direction)); });
}

void MainWindow::fitSidePanel()
{
    const bool idle = &currentPage() == m_review || (&currentPage() == m_logs && m_logs->ignoresWorkspaceSchema());
    if (std::exchange(m_sideIsIdle, idle) == idle || m_presenting)
        return;
    const bool wasShown = isSidePanelShown();
    if (idle || m_sideMadeWay)
        setSidePanelShown(!idle);
    m_sideMadeWay = idle && wasShown;
}

void MainWindow::setSidePanelShown(bool shown)
{
    m_sideMadeWay = false;
    m_side->parentWidget()->setVisible(shown);
    m_pages->setContentsMargins(0, 0, shown ? 0 : gap, 0);
    emit pageChanged();
}

bool MainWindow::isSidePanelShown() const
{
    return m_side->isVisibleTo(this);
}

void MainWindow::setPresenting(bool presenting)
{
    m_presenting = presenting;
    m_message->clearNews();
    setSidePanelShown(!presenting);
    m_toolBar->setVisible(!presenting);
    m_repair->setPresenting(presenting);
    if (!menuBar()->cornerWidget())
        menuBar()->setCornerWidget(
            label(tr("← → steps · ↑ ↓ examples · S schema · I input · Esc leaves") + "  ", "muted"));
    menuBar()->cornerWidget()->setVisible(presenting);
    applyZoom(chosenZoom() * (presenting ? presentingZoom : 1));
    if (&currentPage() == m_repair)
        m_repair->focusSteps();
}

void MainWindow::zoomBy(int steps)
{
    QSettings().setValue("zoom", steps == 0 ? 0 : std::clamp(QSettings().value("zoom").toInt() + steps, -3, 8));
    applyZoom(chosenZoom() * (m_presenting ? presentingZoom : 1));
}

void MainWindow::refreshTitle()
{
    const QString path = m_session.file().path();
    setWindowTitle((path.isEmpty() ? tr("Untitled") : QFileInfo(path).fileName()) + "[*] – Mendbench");
    setWindowModified(m_session.isModified());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Text dragged within the window is a selection on the move, not a new output.
    if (!event->source() && (event->mimeData()->hasUrls() || event->mimeData()->hasText()))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (paths.isEmpty())
        repairPage().openOutput(event->mimeData()->text().toStdString());
    else if (m_side->isVisible() && m_side->rect().contains(m_side->mapFrom(this, event->position().toPoint())) &&
             !logs::hasLogSuffix(paths[0]))
        m_session.openSchema(paths[0]);
    else
        openPaths(paths);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QSettings().setValue("layout/geometry", saveGeometry());
    event->setAccepted(leaveLoan(m_session, this) &&
                       (!m_session.isModified() || m_session.saveDraftNow() || m_workspaceActions.mayDiscard()));
}

} // namespace mendbench::ui
