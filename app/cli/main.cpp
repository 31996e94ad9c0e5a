#include "cli/commands.h"
#include "cli/console.h"

#include <QCoreApplication>

#ifdef MENDBENCH_MIMALLOC
#include <mimalloc.h>

namespace {

/// Thousands of compiled schemas are a tenth quicker from large pages. It must run before any library allocates.
[[gnu::used, gnu::section(".preinit_array")]] void (*const useLargePages)() = [] {
    mi_option_enable(mi_option_large_os_pages);
    mi_option_set(mi_option_eager_commit_delay, 0);
};

} // namespace
#endif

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
