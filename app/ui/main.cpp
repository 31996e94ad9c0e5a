#include "ui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QStyleHints>

#include <malloc.h>

int main(int argc, char** argv)
{
    using namespace mendbench::ui;
    // Left to itself, glibc keeps the memory of each freed copy of a long output.
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    QApplication application(argc, argv);
    QApplication::setOrganizationName("mendbench");
    QApplication::setApplicationName("mendbench");
    QApplication::setApplicationVersion(MENDBENCH_VERSION);
    QApplication::setDesktopFileName("mendbench");
    QApplication::setWindowIcon(QIcon(":/mendbench.svg"));

    QCommandLineParser parser;
    parser.setApplicationDescription(MainWindow::tr("Validates and repairs the JSON that models return."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("file", MainWindow::tr("An output, a log or a workspace."), "[FILE...]");
    parser.addOption({"schema", MainWindow::tr("The schema to judge by: JSON, YAML or models.py:Ticket."), "FILE"});
    parser.addOption({"workspace", MainWindow::tr("The workspace to open first."), "FILE"});
    parser.process(application);

    restoreAppearance();
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, &application, restoreAppearance);
#endif
    MainWindow window({parser.values("workspace") + parser.positionalArguments(), parser.value("schema")});
    window.show();
    return QApplication::exec();
}
