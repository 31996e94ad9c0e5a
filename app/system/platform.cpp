#include "system/platform.h"

#include <QProcess>

#include <csignal>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace mendbench::system {

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

long long modifiedTime(int descriptor)
{
    struct stat status{};
    fstat(descriptor, &status);
    return status.st_mtim.tv_sec * 1000LL + status.st_mtim.tv_nsec / 1'000'000;
}

int freeLoopbackPort()
{
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const bool bound = probe >= 0 && bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0;
    close(probe);
    return bound ? ntohs(address.sin_port) : 0;
}

void tieToThisProcess([[maybe_unused]] QProcess& process)
{
#ifdef __linux__
    process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
#endif
}

} // namespace mendbench::system
