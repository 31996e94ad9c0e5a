#include "cli/console.h"

#include "system/platform.h"
#include "json/text.h"

#include <QString>

#include <format>
#include <system_error>

namespace mendbench::cli {
namespace {

constexpr const char* clearLine = "\r\x1B[K";

[[noreturn]] void failToWrite()
{
    throw std::system_error(errno, std::generic_category(), "standard output");
}

/// Writes as \u009B and so on the characters past C0 that drive a terminal or reorder what it shows. In JSON, which has
/// them only in strings, the value stays the same.
std::string withControlsEscaped(std::string_view text)
{
    std::string out;
    for (size_t at = 0; at < text.size();) {
        const auto [code, size, valid] = json::characterAt(text, at);
        const bool isControl =
            (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (isControl || !valid)
            out += QString::asprintf("\\u%04X", static_cast<unsigned>(code)).toStdString();
        else
            out += text.substr(at, size);
        at += size;
    }
    return out;
}

} // namespace

void printOutput(std::string_view text)
{
    static const bool isShown = system::isTerminal(stdout);
    const std::string escaped = isShown ? withControlsEscaped(text) : "";
    text = isShown ? escaped : text;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        failToWrite();
}

void flushOutput()
{
    if (std::fflush(stdout) != 0)
        failToWrite();
}

void printMessage(std::string_view message)
{
    // Unlike std::println, this does not throw if standard error is closed.
    std::fputs(json::concat(system::isTerminal(stderr) ? clearLine : "", plain(message), "\n").c_str(), stderr);
}

std::string plain(std::string_view text)
{
    const bool isSimple = std::ranges::all_of(text, [](char c) { return json::isAscii(c) && c != 0x7F; });
    std::string out = isSimple ? std::string(text) : withControlsEscaped(text);
    std::ranges::replace_if(out, json::isControl, ' ');
    return out;
}

std::string alignedTable(const std::vector<std::vector<std::string>>& rows)
{
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], json::countCharacters(row[column]));
    }
    std::string out;
    for (const auto& row : rows) {
        for (size_t column = 0; column < row.size(); ++column)
            out.append(plain(row[column])).append(widths[column] + 2 - json::countCharacters(row[column]), ' ');
        out.erase(out.find_last_not_of(' ') + 1) += '\n';
    }
    return out;
}

ProgressBar::ProgressBar(bool sharesScreen)
    : m_enabled(system::isTerminal(stderr) && !(sharesScreen && system::isTerminal(stdout)))
{
}

ProgressBar::~ProgressBar()
{
    if (m_shown)
        std::fputs(clearLine, stderr);
}

void ProgressBar::show(double share)
{
    constexpr size_t width = 30;
    const auto now = std::chrono::steady_clock::now();
    if (!m_enabled || now - m_last < std::chrono::milliseconds(100))
        return;
    m_last = now;
    m_shown = true;
    std::string bar(static_cast<size_t>(std::clamp(share, 0.0, 1.0) * width), '#');
    bar.resize(width, '.');
    std::fputs(std::format("\r[{}] {:3.0f}%", bar, 100 * share).c_str(), stderr);
}

} // namespace mendbench::cli
