#pragma once

#include "protocol/server.h"
#include "repair/model.h"

namespace mendbench::protocol {

/// Turns a successful response's body into a reply, however its bytes are split. The body may be a stream of
/// server-sent events or, from a server that ignores `stream`, one JSON object.
class ReplyDecoder {
public:
    explicit ReplyDecoder(Api api)
        : m_api(api)
    {
    }

    /// False once there is no point in reading on.
    bool feed(std::string_view bytes);
    /// The answer so far, without reasoning that came in fields of its own.
    const std::string& text() const { return m_reply.text; }
    /// The body of an error that came under a successful status, or that a finish reason stands for; empty if there is
    /// none.
    const std::string& errorBody() const { return m_errorBody; }
    /// A body with no finish reason gives a failed reply.
    repair::Reply finish();

private:
    class Event;

    void endLine();
    void endEvent();

    Api m_api;
    enum { Unknown, Stream, Whole } m_form = Unknown;
    std::string m_line;
    std::string m_data;
    bool m_afterReturn = false;
    size_t m_received = 0;

    repair::Reply m_reply;
    std::string m_toolArguments;
    std::string m_refusal;
    std::string m_finishReason;
    std::string m_errorBody;
};

} // namespace mendbench::protocol
