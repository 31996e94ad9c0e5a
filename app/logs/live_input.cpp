#include "logs/live_input.h"

#include "logs/spool.h"
#include "system/files.h"

#include <unistd.h>

namespace mendbench::logs {

bool LiveInput::readMore()
{
    constexpr size_t blockSize = 256 << 10;
    const size_t kept = m_unread.size();
    ssize_t count = 0;
    m_unread.resize_and_overwrite(kept + blockSize, [&](char* bytes, size_t) {
        while (!m_ended && (count = read(STDIN_FILENO, bytes + kept, blockSize)) < 0 && errno == EINTR) {
        }
        return kept + std::max<ssize_t>(count, 0);
    });
    if (count < 0)
        throw system::FileError("-", qt_error_string());
    m_ended = count == 0;
    return !m_ended;
}

std::string LiveInput::nextLines()
{
    for (size_t searched = m_unread.size(); readMore(); searched = m_unread.size()) {
        if (std::string_view(m_unread).substr(searched).contains('\n')) {
            const size_t end = m_unread.rfind('\n') + 1;
            std::string lines = std::exchange(m_unread, m_unread.substr(end));
            lines.resize(end);
            return lines;
        }
        // Of a line past the limit on records, only enough is kept to refuse it.
        if (m_isOpen)
            m_unread.resize(std::min(m_unread.size(), maxRecordBytes + 1));
    }
    return std::exchange(m_unread, {});
}

Log LiveInput::open(const Mapping& mapping)
{
    std::string first = nextLines();
    while (!m_ended && json::isBlank(first))
        first += nextLines();
    const auto copyOfFirst = [&] {
        Scratch scratch;
        scratch.write(first);
        return scratch;
    };
    if (const std::string_view start = json::trimmed(first); start.starts_with('{')) {
        try {
            // A first line that is damaged says nothing of the format.
            auto file = std::make_shared<const LogFile>("-", mapping, std::stop_token(), copyOfFirst().finish());
            m_isOpen = json::Document(start.substr(0, start.find('\n'))).ok() && file->hasLinesAsGiven() &&
                       !file->format().findsCalls && (!file->isGuessed() || file->mapping().at("output") == "output");
            if (m_isOpen)
                return {std::move(file)};
        } catch (const UnknownFormat&) {
            if (m_ended)
                throw;
        }
    }
    Scratch whole = copyOfFirst();
    do
        whole.write(std::exchange(m_unread, {}));
    while (readMore());
    return {std::make_shared<const LogFile>("-", mapping, std::stop_token(), whole.finish())};
}

} // namespace mendbench::logs
