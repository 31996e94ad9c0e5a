// Ends as soon as a window has been painted. With EMPTY_WINDOW it links none of Mendbench, and is the baseline.

#ifndef EMPTY_WINDOW
#include "ui/window/main_window.h"
#endif

#include <QApplication>
#include <QMainWindow>
#include <QTimer>

namespace {

class FirstPaint final : public QObject {
protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Paint)
            QTimer::singleShot(0, [] { std::_Exit(0); });
        return false;
    }
};

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
#ifdef EMPTY_WINDOW
    QMainWindow window;
#else
    mendbench::ui::restoreAppearance();
    mendbench::ui::MainWindow window;
#endif
    FirstPaint watcher;
    window.installEventFilter(&watcher);
    window.resize(1280, 720);
    window.show();
    return QApplication::exec();
}
