#include "cli/commands.h"
#include "cli/console.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    using namespace mendbench::cli;
    Arguments arguments;
    if (const auto status = parseArguments(argc, argv, arguments))
        return *status;
    const QCoreApplication application(argc, argv);
    try {
        const int status = arguments.command(arguments);
        flushOutput();
        return status;
    } catch (const std::bad_alloc&) {
        printMessage("error: there is not enough memory for this input");
        return exitError;
    } catch (const std::exception& error) {
        printMessage(std::string("error: ") + error.what());
        return exitError;
    }
}
