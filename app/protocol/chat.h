#pragma once

#include "protocol/server.h"
#include "repair/model.h"
#include "json/tree.h"

#include <mutex>
#include <set>

namespace mendbench::protocol {

/// Words requests for one server, and remembers which constraints it refuses. Threads can share it.
class Chat {
public:
    Chat(Server server, JsonMode mode)
        : m_server(std::move(server))
        , m_mode(mode)
    {
    }

    const Server& server() const { return m_server; }
    /// Whether the mode calls for the request's constraint, and a server of this kind could take it.
    bool couldConstrain(const repair::Request& request) const;
    /// The same, unless this server has refused it.
    bool constrains(const repair::Request& request) const;
    /// Notes that a constrained request got a reply.
    void noteTaken();
    /// Notes that a request got a reply only without its constraint. `complaint` is what the server said of it.
    void noteRefused(const repair::Request& request, std::string_view complaint);

    /// The messages, with any constraint. The model and its settings are the caller's to add.
    json::Json body(const repair::Request& request) const;
    /// Adds the constraint that was sent. It fails a reply to a prompt of which the server read only a part.
    void finish(repair::Reply& reply, const repair::Request& request) const;

private:
    bool refusesAll() const;

    Server m_server;
    JsonMode m_mode;
    mutable std::mutex m_mutex;
    /// The hashes of the constraints that the server has refused.
    std::set<size_t> m_refused;
    bool m_refusesAll = false;
    bool m_tookOne = false;
};

/// Whether the server counted fewer tokens than any tokeniser could make of the prompt.
bool wasCut(std::string_view prompt, int64_t countedTokens);

} // namespace mendbench::protocol
