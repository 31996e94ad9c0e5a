#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace mendbench::cli {

/// Both throw if standard output cannot be written.
void printOutput(std::string_view text);
void flushOutput();
/// One line on standard error.
void printMessage(std::string_view message);
/// Text from a log or a server, without the control characters that a terminal would obey.
std::string plain(std::string_view text);
/// Rows in aligned columns.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows);

/// A bar on standard error, if that is a terminal and the work takes a while.
class ProgressBar {
public:
    /// With `sharesScreen`, lines are being printed too, so a bar is shown only if those go elsewhere.
    explicit ProgressBar(bool sharesScreen);
    ~ProgressBar();

    void show(double share);

private:
    bool m_enabled;
    bool m_shown = false;
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

} // namespace mendbench::cli
