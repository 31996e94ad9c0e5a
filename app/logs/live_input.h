#pragma once

#include "logs/log.h"

namespace mendbench::logs {

/// Standard input, for a program that writes a line and waits for its answer.
class LiveInput {
public:
    /// Waits for the first lines. If each is a record by itself, the log holds only those, and nextLines() gives the
    /// rest. Any other kind of log is read to its end.
    Log open(const Mapping& mapping);
    /// Waits for at least one whole line. Empty at the end.
    std::string nextLines();

private:
    bool readMore();

    std::string m_unread;
    bool m_ended = false;
    /// The log is known to have a record on each line.
    bool m_isOpen = false;
};

} // namespace mendbench::logs
