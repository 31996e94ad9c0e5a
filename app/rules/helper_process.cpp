#include "rules/helper_process.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace mendbench::rules {
namespace {

constexpr int outOfTimeStatus = 124;

/// A message is its size and then its bytes.
using Size = uint32_t;

void sendOn(int socket, std::string_view message)
{
    const auto size = static_cast<Size>(message.size());
    std::string frame(sizeof size, '\0');
    std::memcpy(frame.data(), &size, sizeof size);
    frame += message;
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

std::optional<std::string> receiveOn(int socket, std::string& unread)
{
    thread_local std::array<char, 1 << 16> block;
    for (Size size = 0;;) {
        if (unread.size() >= sizeof size)
            std::memcpy(&size, unread.data(), sizeof size);
        if (unread.size() >= sizeof size + size) {
            std::string message = unread.substr(sizeof size, size);
            unread.erase(0, sizeof size + size);
            return message;
        }
        const ssize_t count = read(socket, block.data(), block.size());
        if (count == 0 || (count < 0 && errno != EINTR))
            return std::nullopt;
        unread.append(block.data(), std::max<ssize_t>(count, 0));
    }
}

} // namespace

HelperProcess::HelperProcess(const std::string& program)
    : m_starter(getpid())
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), program);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // In a group of its own, it outlives a Ctrl+C that its starter survives.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string name = program;
    const std::array<char*, 2> arguments{name.data(), nullptr};
    const int failure = posix_spawn(&m_process, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    m_socket = ends[0];
    if (failure != 0) {
        close(m_socket);
        throw std::system_error(failure, std::generic_category(), program);
    }
}

HelperProcess::~HelperProcess()
{
    end();
    close(m_socket);
}

void HelperProcess::send(std::string_view message) const
{
    sendOn(m_socket, message);
}

std::optional<std::string> HelperProcess::receive()
{
    return receiveOn(m_socket, m_unread);
}

HelperProcess::End HelperProcess::end()
{
    int status = 0;
    if (const int process = std::exchange(m_process, -1); process > 0 && isOurs()) {
        kill(process, SIGKILL);
        waitpid(process, &status, 0);
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == outOfTimeStatus ? End::OutOfTime : End::Crashed;
}

bool HelperProcess::isOurs() const
{
    return m_starter == getpid();
}

std::string programBeside(std::string_view name)
{
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(name);
}

void helper::send(std::string_view message)
{
    sendOn(STDIN_FILENO, message);
}

std::optional<std::string> helper::receive()
{
    static std::string unread;
    return receiveOn(STDIN_FILENO, unread);
}

void helper::limitMemory(size_t bytes)
{
    const rlimit noDump{0, 0};
    setrlimit(RLIMIT_CORE, &noDump);
    rlimit memory{};
    getrlimit(RLIMIT_DATA, &memory);
    memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, bytes);
    setrlimit(RLIMIT_DATA, &memory);
}

void helper::limitTime(double seconds)
{
    // One steady timer counts down, so that setting a limit costs no system call.
    constexpr suseconds_t tick = 50'000;
    static std::atomic<int> ticksLeft;
    ticksLeft = 1 + static_cast<int>(seconds * 1e6 / tick);
    [[maybe_unused]] static const int started = [] {
        std::signal(SIGPROF, [](int) {
            if (--ticksLeft < 0)
                _exit(outOfTimeStatus);
        });
        const itimerval timer{{0, tick}, {0, tick}};
        return setitimer(ITIMER_PROF, &timer, nullptr);
    }();
}

} // namespace mendbench::rules
