#pragma once

#include <optional>
#include <string>

namespace mendbench::rules {

/// A program that runs beside this one and swaps messages with it. Unlike QProcess, it works on any thread.
class HelperProcess {
public:
    enum class End { OutOfTime, Crashed };

    /// Throws std::system_error if it cannot be started.
    explicit HelperProcess(const std::string& program);
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    ~HelperProcess();

    /// A failure shows in the next receive().
    void send(std::string_view message) const;
    /// Nothing if the helper has ended.
    std::optional<std::string> receive();
    /// Stops the helper if it still runs, and says how it ended.
    End end();
    /// False in a forked copy of the process that started it, which must leave it alone.
    bool isOurs() const;

private:
    int m_socket = -1;
    int m_process = -1;
    int m_starter = -1;
    std::string m_unread;
};

/// The path of a program that lies beside the running one.
std::string programBeside(std::string_view name);

/// The other side, in the helper.
namespace helper {

void send(std::string_view message);
/// Nothing once the program that started this one has gone.
std::optional<std::string> receive();
/// This process ends when it passes either. Time is the processor's, so a busy machine does not use it up.
void limitMemory(size_t bytes);
/// From now on.
void limitTime(double seconds);

} // namespace helper
} // namespace mendbench::rules
