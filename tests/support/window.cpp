#include "support/window.h"

#include "ui/dialogs/gallery.h"
#include "ui/repair/repair_page.h"
#include "ui/repair/step_strip.h"

#include <QAbstractButton>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QMimeData>
#include <QTabBar>
#include <QTabWidget>
#include <QTreeWidget>

namespace mendbench::testing {
namespace {

constexpr int patience = 30'000;

void require(bool condition, const QString& failure)
{
    if (!condition)
        throw std::runtime_error(failure.toStdString());
}

ui::Launch launchWith(const QStringList& paths)
{
    ui::restoreAppearance();
    return {paths, {}, false};
}

} // namespace

Window::Window(const QStringList& paths)
    : m_window(launchWith(paths))
{
    m_window.show();
    // Xvfb has no window manager to do this. Elsewhere it could take the focus from a dialog that has just opened.
    if (QGuiApplication::platformName() == "xcb" && QTest::qWaitForWindowExposed(&m_window))
        m_window.activateWindow();
    require(QTest::qWaitForWindowActive(&m_window), "the window did not open");
    settle();
}

QStringList Window::rows(const QString& listName) const
{
    QStringList all;
    for (QTreeWidgetItemIterator item(find<QTreeWidget>(listName)); *item; ++item) {
        QStringList cells;
        for (int column = 0; column < (*item)->columnCount(); ++column)
            cells << (*item)->text(column);
        all << cells.join(" | ");
    }
    return all;
}

QString Window::steps(const QString& name) const
{
    QStringList parts;
    for (const ui::StepStrip::Chip& chip : find<ui::StepStrip>(name)->chips())
        parts << QString(chip.faded ? "(%1: %2)" : "%1: %2").arg(chip.title, chip.look.name);
    return parts.join(", ");
}

void Window::click(const QString& name) const
{
    QWidget* widget = find(name);
    require(QTest::qWaitFor([widget] { return widget->isVisible() && widget->isEnabled(); }, patience),
            name + " cannot be clicked");
    QTest::mouseClick(widget, Qt::LeftButton, {},
                      qobject_cast<QCheckBox*>(widget) ? QPoint(6, widget->height() / 2) : QPoint());
}

void Window::clickRow(const QString& listName, int row) const
{
    auto* list = find<QTreeWidget>(listName);
    QTreeWidgetItemIterator item(list);
    require(*(item += row) && list->isVisible(), listName + " does not show that row");
    list->scrollToItem(*item);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(*item).topLeft() + QPoint(20, 8));
}

void Window::clickTab(const QString& tabsName, int index) const
{
    QTabBar* bar = find<QTabWidget>(tabsName)->tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    QCoreApplication::processEvents();
}

void Window::clickStep(size_t index) const
{
    auto* strip = find<ui::StepStrip>("steps");
    QTest::mouseClick(strip, Qt::LeftButton, {}, strip->chipRect(index).center());
}

void Window::choose(const QString& name, const QString& text) const
{
    auto* box = find<QComboBox>(name);
    const int wanted = box->findText(text, Qt::MatchStartsWith);
    require(wanted >= 0, name + " does not offer " + text);
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(wanted, 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
    QCoreApplication::processEvents();
}

void Window::type(const QString& name, const QString& text, bool enter) const
{
    QWidget* field = find(name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    if (enter)
        QTest::keyClick(field, Qt::Key_Return);
}

void Window::paste(const QString& name, std::string_view text) const
{
    QApplication::clipboard()->setText(toQString(text));
    editor(name)->setFocus();
    QTest::keyClick(editor(name), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(editor(name), Qt::Key_V, Qt::ControlModifier);
}

void Window::press(const QKeySequence& keys)
{
    m_window.activateWindow();
    require(QTest::qWaitForWindowActive(&m_window), "the window is not active");
    QTest::keySequence(m_window.windowHandle(), keys);
}

void Window::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter(QPoint(100, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({100, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&m_window, &enter);
    QCoreApplication::sendEvent(&m_window, &release);
}

void Window::pasteOutput(std::string_view text)
{
    clickStep(0);
    paste("original", text);
    settle();
}

void Window::openExample(const QString& title)
{
    press({"Ctrl+E"});
    for (QWidget* card : find<ui::Gallery>({})->findChildren<QWidget*>("example")) {
        if (card->accessibleName() == title)
            QTest::mouseClick(card, Qt::LeftButton);
    }
    settle();
}

void Window::useConcise()
{
    m_window.session().edit({}, [](store::Workspace& workspace) { workspace.usePrompt(ticketRecipe().prompt); });
}

void Window::settle()
{
    const ui::RunController& controller = m_window.findChild<ui::RepairPage*>()->controller();
    require(
        QTest::qWaitFor(
            [&] { return controller.isFresh() && (!controller.isBusy() || controller.awaitsManualReply()); }, patience),
        "the run did not settle");
}

void Window::use(const ModelServer& server)
{
    m_window.models().setEndpoints({server.endpoint()});
    choose("model", "test");
}

void Window::answerNextQuestion(const QString& buttonText)
{
    QTimer::singleShot(10, [buttonText] {
        QWidget* question = QApplication::activeModalWidget();
        if (!question)
            return answerNextQuestion(buttonText);
        for (QAbstractButton* button : question->findChildren<QAbstractButton*>()) {
            if (button->text().remove('&') == buttonText)
                return QTest::mouseClick(button, Qt::LeftButton);
        }
        question->close();
    });
}

} // namespace mendbench::testing
